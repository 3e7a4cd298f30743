"""The labels of live headset recordings, which contain the wearer's name."""

from sqlalchemy import ColumnElement, update

from app.store.database import Db
from app.store.tables.recordings import Recording


def format_headset_label(wearer_name: str) -> str:
    return f"{wearer_name}'s headset"


def relabel_headsets(db: Db, old_name: str, new_name: str, condition: ColumnElement[bool]) -> None:
    """Change the wearer's name in the labels of the live headset recordings that match `condition`."""
    headsets = update(Recording).filter_by(file_id=None, label=format_headset_label(old_name))
    db.execute(headsets.where(condition).values(label=format_headset_label(new_name)))
