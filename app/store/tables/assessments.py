"""Tables for grades, self-assessments and comments. Deleting a participant cascades to all of them."""

from datetime import date

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from app.store.tables.base import (
    Base,
    Id,
    Json,
    TimestampDefaultNow,
    declare_cascade_key,
    declare_set_null_key,
)


class Assessment(Base):
    """One version of one user's ratings of one pilot. After signing, only `superseded` changes.

    `kind` is "record" (the authoritative grading), "second" (another instructor's) or "self" (the pilot's
    self-assessment).
    """

    __tablename__ = "assessments"
    __table_args__ = (UniqueConstraint("participant_id", "author_id", "version"),)
    id: Mapped[Id]
    participant_id: Mapped[str] = declare_cascade_key("participants")
    author_id: Mapped[str | None] = declare_set_null_key("users")
    kind: Mapped[str]
    version: Mapped[int] = mapped_column(default=1)
    stamp: Mapped[str] = mapped_column(default="")  # draft version, for optimistic locking
    sheet: Mapped[Json] = mapped_column(default=dict)
    signed_utc_s: Mapped[float | None]
    blind: Mapped[bool] = mapped_column(default=True)  # signed without having seen anyone else's grades
    superseded: Mapped[bool] = mapped_column(default=False)
    # Copied from the session when a grading is signed, so that trends ignore later edits.
    session_day: Mapped[date | None]
    session_title: Mapped[str | None]
    scenario_name: Mapped[str | None]


class SignedCopy(Base):
    """The full signed record, in a separate table so that list and trend queries do not scan it."""

    __tablename__ = "signed_copies"
    assessment_id: Mapped[str] = mapped_column(
        ForeignKey("assessments.id", ondelete="CASCADE"), primary_key=True
    )
    body: Mapped[str]  # JSON stored as text, so that its bytes match `sha256`
    sha256: Mapped[str]


class SignedGrade(Base):
    """One grade of a signed record, denormalised for aggregation in SQL."""

    __tablename__ = "signed_grades"
    __table_args__ = ({"sqlite_with_rowid": False},)
    assessment_id: Mapped[str] = mapped_column(
        ForeignKey("assessments.id", ondelete="CASCADE"), primary_key=True
    )
    competency: Mapped[str] = mapped_column(primary_key=True)
    grade: Mapped[int | None]  # null if not observed


class SignedThreat(Base):
    __tablename__ = "signed_threats"
    __table_args__ = ({"sqlite_with_rowid": False},)
    assessment_id: Mapped[str] = mapped_column(
        ForeignKey("assessments.id", ondelete="CASCADE"), primary_key=True
    )
    # evidence key, identical in both pilots' records
    key: Mapped[str] = mapped_column(primary_key=True)
    scenario: Mapped[str]
    title: Mapped[str]
    outcome: Mapped[str]


class SignedFinding(Base):
    """A finding for or against, of a kind that needs no scenario."""

    __tablename__ = "signed_findings"
    __table_args__ = ({"sqlite_with_rowid": False},)
    assessment_id: Mapped[str] = mapped_column(
        ForeignKey("assessments.id", ondelete="CASCADE"), primary_key=True
    )
    key: Mapped[str] = mapped_column(primary_key=True)
    kind: Mapped[str]
    title: Mapped[str]
    bearing: Mapped[str]


class Comment(Base):
    __tablename__ = "comments"
    id: Mapped[Id]
    participant_id: Mapped[str] = declare_cascade_key("participants")
    author_id: Mapped[str | None] = declare_set_null_key("users")
    text: Mapped[str]
    created_utc_s: Mapped[TimestampDefaultNow]
