"""The table of users' calibrations."""

from sqlalchemy.orm import Mapped

from app.store.tables.base import Base, Id, declare_cascade_key, declare_set_null_key


class StoredCalibration(Base):
    __tablename__ = "calibrations"
    id: Mapped[Id]
    user_id: Mapped[str] = declare_cascade_key("users")
    # set if derived from a session's files
    participant_id: Mapped[str | None] = declare_set_null_key("participants")
    supervisor_id: Mapped[str | None] = declare_set_null_key("users")
    kind: Mapped[str]  # rest, mist or nback
    taken_utc_s: Mapped[float]
    body: Mapped[str]  # a Calibration, as JSON
