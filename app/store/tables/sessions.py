"""Tables for documents, training sessions, participants, invitations and edits."""

from datetime import date

from sqlalchemy import ForeignKey, UniqueConstraint, false
from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.store.tables.base import (
    Base,
    Id,
    Json,
    TimestampDefaultNow,
    declare_cascade_key,
    declare_set_null_key,
)
from app.store.tables.users import User


class Document(Base):
    """An immutable version of a scenario, framework, mapping or model."""

    __tablename__ = "documents"
    __table_args__ = (UniqueConstraint("kind", "name", "version"),)
    id: Mapped[Id]
    kind: Mapped[str]
    name: Mapped[str]
    version: Mapped[int]
    body: Mapped[str]
    author_id: Mapped[str | None] = declare_set_null_key("users")
    created_utc_s: Mapped[TimestampDefaultNow]


class TrainingSession(Base):
    __tablename__ = "sessions"
    id: Mapped[Id]
    title: Mapped[str]
    day: Mapped[date]  # for files that carry only times of day
    zone: Mapped[str]
    scenario_id: Mapped[str] = mapped_column(ForeignKey("documents.id"))
    framework_id: Mapped[str] = mapped_column(ForeignKey("documents.id"))
    owner_id: Mapped[str | None] = declare_set_null_key("users")
    solo: Mapped[bool] = mapped_column(default=False)  # a trainee's own practice
    synthetic: Mapped[bool] = mapped_column(default=False)
    # incremented by any change that can affect the debrief
    revision: Mapped[int] = mapped_column(default=0)
    created_utc_s: Mapped[TimestampDefaultNow] = mapped_column(index=True)

    participants: Mapped[list[Participant]] = relationship(order_by="Participant.seat", viewonly=True)


class Participant(Base):
    __tablename__ = "participants"
    __table_args__ = (UniqueConstraint("session_id", "user_id"), UniqueConstraint("session_id", "seat"))
    id: Mapped[Id]
    session_id: Mapped[str] = declare_cascade_key("sessions")
    user_id: Mapped[str] = declare_cascade_key("users")
    seat: Mapped[str]
    role: Mapped[str]  # at the start; markers swap it
    shows_physiology: Mapped[bool] = mapped_column(default=False)  # on the shared screen

    user: Mapped[User] = relationship(lazy="joined", innerjoin=True, viewonly=True)


class Invitation(Base):
    __tablename__ = "invitations"
    session_id: Mapped[str] = declare_cascade_key("sessions", primary_key=True)
    user_id: Mapped[str] = declare_cascade_key("users", primary_key=True)
    grades_second: Mapped[bool] = mapped_column(server_default=false())  # asked for a blind second grading


class Edit(Base):
    """A user's edit. `anchor` never references a result, so the edit survives reanalysis."""

    __tablename__ = "edits"
    id: Mapped[Id]
    session_id: Mapped[str] = declare_cascade_key("sessions")
    author_id: Mapped[str | None] = declare_set_null_key("users")
    participant_id: Mapped[str | None] = declare_cascade_key("participants")  # the subject of the edit
    stream_id: Mapped[str | None] = declare_cascade_key("streams")
    kind: Mapped[str]
    anchor: Mapped[str]
    body: Mapped[Json]
    superseded: Mapped[bool] = mapped_column(default=False)
    created_utc_s: Mapped[TimestampDefaultNow]
