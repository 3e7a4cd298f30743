"""The latest observation of each rig whose timestamps were ahead of the server's clock."""

from sqlalchemy.orm import Mapped

from app.store.tables.base import Base, declare_cascade_key


class RigClockSkew(Base):
    __tablename__ = "rig_clock_skews"
    rig_id: Mapped[str] = declare_cascade_key("rigs", primary_key=True)
    ahead_s: Mapped[float]
    observed_utc_s: Mapped[float]
