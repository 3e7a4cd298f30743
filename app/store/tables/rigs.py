"""Tables for rigs, their assignments and their live data."""

from sqlalchemy import BigInteger, ForeignKey, Index, Integer, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from app.store.tables.base import (
    Base,
    Id,
    Json,
    TimestampDefaultNow,
    declare_cascade_key,
    declare_set_null_key,
)

# SQLite autoincrements only a plain INTEGER primary key, which is 64 bits wide there.
SerialInteger = BigInteger().with_variant(Integer, "sqlite")


class Rig(Base):
    __tablename__ = "rigs"
    id: Mapped[Id]
    name: Mapped[str] = mapped_column(unique=True)
    token_hash: Mapped[str | None] = mapped_column(unique=True)  # null after revocation
    created_utc_s: Mapped[TimestampDefaultNow]


class Assignment(Base):
    """Assigns a rig's data in [`start_utc_s`, `end_utc_s`). Assignments of one rig never overlap.

    With a session and no user, it covers the whole crew. With a user and no session, it is for a calibration.
    """

    __tablename__ = "assignments"
    id: Mapped[Id]
    rig_id: Mapped[str] = declare_cascade_key("rigs")
    session_id: Mapped[str | None] = declare_cascade_key("sessions")
    participant_id: Mapped[str | None] = declare_cascade_key("participants")
    user_id: Mapped[str | None] = declare_cascade_key("users")
    recording_id: Mapped[str | None] = declare_set_null_key("recordings")  # created at first ingestion
    start_utc_s: Mapped[float]
    end_utc_s: Mapped[float] = mapped_column(index=True)
    # its audio contains only this user's voice
    headset: Mapped[bool] = mapped_column(default=False)
    analysis_due_utc_s: Mapped[float | None] = mapped_column(index=True)  # of a finished calibration


class AssignmentTombstone(Base):
    """The ownership of a deleted assignment's span, which restricts who may claim what the rig sent in it."""

    __tablename__ = "seat_tombstones"
    id: Mapped[Id]
    rig_id: Mapped[str] = declare_cascade_key("rigs")
    start_utc_s: Mapped[float]
    end_utc_s: Mapped[float]
    user_id: Mapped[str | None] = declare_set_null_key(
        "users"
    )  # the wearer; null for a whole crew or an erased user
    # who undid the assignment; null once the span is sealed
    claimant_id: Mapped[str | None] = declare_set_null_key("users")
    transferable: Mapped[bool] = mapped_column(default=False)  # claimable for a user other than `user_id`


class Batch(Base):
    """The deduplication record that makes a resent batch idempotent. Its content is in `chunks`."""

    __tablename__ = "batches"
    __table_args__ = (UniqueConstraint("rig_id", "route", "boot", "seq"),)
    id: Mapped[int] = mapped_column(SerialInteger, primary_key=True)
    rig_id: Mapped[str] = mapped_column(ForeignKey("rigs.id", ondelete="CASCADE"))
    route: Mapped[str]
    boot: Mapped[str]
    seq: Mapped[int] = mapped_column(BigInteger)
    digest: Mapped[bytes]
    received_utc_s: Mapped[float]
    scenario_zero_utc_s: Mapped[float | None]  # for events with scenario-relative timestamps


class Chunk(Base):
    """A segment of one kind of live data. `stream_id` is null until it is ingested for an assignment."""

    __tablename__ = "chunks"
    __table_args__ = (Index(None, "rig_id", "end_utc_s"), Index(None, "stream_id", "rig_id", "end_utc_s"))
    id: Mapped[int] = mapped_column(SerialInteger, primary_key=True)
    rig_id: Mapped[str] = mapped_column(ForeignKey("rigs.id", ondelete="CASCADE"))
    stream_id: Mapped[str | None] = mapped_column(ForeignKey("streams.id", ondelete="CASCADE"))
    kind: Mapped[str]
    unit: Mapped[str]
    channels: Mapped[str]  # newline-separated names
    start_utc_s: Mapped[float]
    end_utc_s: Mapped[float]
    received_utc_s: Mapped[float]
    data: Mapped[bytes]  # see app.store.chunks


class LiveAudioState(Base):
    """The received and transcribed spans of a live audio stream.

    `received` and `transcribed` each hold a list of [start_s, end_s] under the key "spans".
    """

    __tablename__ = "tapes"
    stream_id: Mapped[str] = declare_cascade_key("streams", primary_key=True)
    received: Mapped[Json]
    transcribed: Mapped[Json]
    grew_utc_s: Mapped[TimestampDefaultNow]
    behind: Mapped[bool] = mapped_column(default=False, index=True)


class UtteranceRequest(Base):
    """A simulator's request to transcribe one utterance. It is purged after a few minutes."""

    __tablename__ = "spoken_calls"
    id: Mapped[Id]
    rig_id: Mapped[str] = declare_cascade_key("rigs")
    session_id: Mapped[str | None] = declare_cascade_key("sessions")
    scenario: Mapped[str | None]
    pcm: Mapped[bytes]
    answer: Mapped[Json | None]
    created_utc_s: Mapped[TimestampDefaultNow]


class CalibrationRun(Base):
    """One calibration test in the browser, from its start until a worker has computed its result."""

    __tablename__ = "sittings"
    id: Mapped[Id]
    assignment_id: Mapped[str] = declare_cascade_key("assignments")
    supervisor_id: Mapped[str | None] = declare_set_null_key("users")
    kind: Mapped[str]
    log: Mapped[Json | None]  # sent by the browser when the test ends
    calibration_id: Mapped[str | None] = declare_cascade_key("calibrations")
