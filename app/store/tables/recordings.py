"""Tables for uploaded files, their recordings and streams, and computed results."""

from sqlalchemy import BigInteger, false
from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.store.tables.base import (
    Base,
    Id,
    Json,
    TimestampDefaultNow,
    declare_cascade_key,
    declare_set_null_key,
)


class File(Base):
    __tablename__ = "files"
    id: Mapped[Id]
    session_id: Mapped[str] = declare_cascade_key("sessions")
    name: Mapped[str]
    path: Mapped[str | None]  # null after the original is deleted
    sha256: Mapped[str]
    size_bytes: Mapped[int] = mapped_column(BigInteger)
    uploader_id: Mapped[str | None] = declare_set_null_key("users")
    participant_id: Mapped[str | None] = declare_set_null_key("participants")  # owner of its physiology
    purpose: Mapped[str] = mapped_column(default="flight")
    has_physiology: Mapped[bool] = mapped_column(default=False)
    # A possible owner withdrew consent while it had none: physiology is deleted as soon as it is imported.
    withdrawal_pending: Mapped[bool] = mapped_column(default=False, server_default=false())
    created_utc_s: Mapped[TimestampDefaultNow]

    recordings: Mapped[list[Recording]] = relationship(order_by="Recording.created_utc_s", viewonly=True)


class PossibleFileOwner(Base):
    """A user who left a crew while `file_id` had no owner. Their withdrawal of consent still covers it."""

    __tablename__ = "possible_file_owners"
    id: Mapped[Id]
    file_id: Mapped[str] = declare_cascade_key("files")
    user_id: Mapped[str] = declare_cascade_key("users")


class Recording(Base):
    """A set of streams on one device's clock. Its timeline placement is computed at read time."""

    __tablename__ = "recordings"
    id: Mapped[Id]
    session_id: Mapped[str] = declare_cascade_key("sessions")
    file_id: Mapped[str | None] = declare_cascade_key("files")  # null for live data
    format: Mapped[str]
    label: Mapped[str]
    purpose: Mapped[str] = mapped_column(default="flight")  # or "rest", which is not on the timeline
    start_s: Mapped[float | None]
    end_s: Mapped[float | None]
    clock: Mapped[Json]  # a RecordingClock
    paired_with_id: Mapped[str | None] = declare_set_null_key("recordings")
    paired_offset_s: Mapped[float] = mapped_column(default=0.0)
    paired_scale: Mapped[float] = mapped_column(default=1.0)
    closed: Mapped[bool] = mapped_column(default=True)
    notes: Mapped[list[str]] = mapped_column(default=list)
    created_utc_s: Mapped[TimestampDefaultNow]

    streams: Mapped[list[Stream]] = relationship(order_by="Stream.id", lazy="selectin", viewonly=True)


class Stream(Base):
    """One stream of a recording. `kind` is a signal kind, "events", "audio" or "profile"."""

    __tablename__ = "streams"
    id: Mapped[Id]
    recording_id: Mapped[str] = declare_cascade_key("recordings")
    kind: Mapped[str]
    unit: Mapped[str] = mapped_column(default="")
    channels: Mapped[list[str]] = mapped_column(default=list)
    participant_id: Mapped[str | None] = declare_cascade_key("participants")
    count: Mapped[int] = mapped_column(BigInteger, default=0)
    path: Mapped[str | None]
    body: Mapped[Json] = mapped_column(default=dict)  # a Media, or a Profile


class Result(Base):
    """A stored analysis result, which can be recomputed."""

    __tablename__ = "results"
    id: Mapped[Id]
    session_id: Mapped[str] = declare_cascade_key("sessions")
    stream_id: Mapped[str | None] = declare_cascade_key("streams")
    participant_id: Mapped[str | None] = declare_cascade_key("participants")
    kind: Mapped[str]
    start_s: Mapped[float | None]  # for a result that covers part of a growing stream
    end_s: Mapped[float | None]
    inputs_hash: Mapped[str] = mapped_column(default="")
    model: Mapped[str] = mapped_column(default="")
    body: Mapped[str] = mapped_column(default="")  # JSON, as text, which pydantic parses fastest
    path: Mapped[str | None]
    created_utc_s: Mapped[TimestampDefaultNow]
