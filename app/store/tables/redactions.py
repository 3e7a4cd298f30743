"""The table of redacted copies of signed records that name an erased user."""

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from app.store.tables.base import Base


class RedactedCopy(Base):
    """Displayed instead of the SignedCopy, whose bytes and checksum remain unchanged."""

    __tablename__ = "redacted_copies"
    assessment_id: Mapped[str] = mapped_column(
        ForeignKey("assessments.id", ondelete="CASCADE"), primary_key=True
    )
    body: Mapped[str]  # a SignedRecord, as JSON
