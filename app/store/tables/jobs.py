"""The jobs table, which is the source of truth. A broker message only notifies a worker."""

from sqlalchemy import UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from app.store.tables.base import Base, Id, TimestampDefaultNow, declare_cascade_key


class Job(Base):
    __tablename__ = "jobs"
    __table_args__ = (UniqueConstraint("kind", "target_id"),)
    id: Mapped[Id]
    kind: Mapped[str]
    target_id: Mapped[str] = mapped_column(index=True)
    session_id: Mapped[str | None] = declare_cascade_key("sessions")
    queue: Mapped[str]
    state: Mapped[str] = mapped_column(index=True)  # queued, running, done, failed
    attempt: Mapped[int] = mapped_column(default=0)
    # rerun: its inputs changed while it was running
    again: Mapped[bool] = mapped_column(default=False)
    claim: Mapped[str | None]
    due_utc_s: Mapped[float]  # lease expiry if running; republish time if queued
    progress: Mapped[float] = mapped_column(default=0.0)
    stage: Mapped[str] = mapped_column(default="")
    error: Mapped[str | None]
    error_code: Mapped[str | None]
    updated_utc_s: Mapped[TimestampDefaultNow]
