"""Baseline spans and load labels: the edits that are anchored to a sensor recording and belong with it."""

from collections.abc import Container

from sqlalchemy import select

from app.store.database import Db
from app.store.tables.recordings import File
from app.store.tables.sessions import Edit

BASELINE_SPAN_EDIT = "quiet stretch"
LOAD_LABEL_EDIT = "load label"
PHYSIOLOGY_EDIT_KINDS = (BASELINE_SPAN_EDIT, LOAD_LABEL_EDIT)


def list_anchored_edits(db: Db, session_id: str, recording_ids: Container[str]) -> list[Edit]:
    """Return the baseline spans and load labels anchored to `recording_ids`, including superseded ones."""
    query = select(Edit).filter_by(session_id=session_id).where(Edit.kind.in_(PHYSIOLOGY_EDIT_KINDS))
    return [edit for edit in db.scalars(query) if edit.body.get("recording_id") in recording_ids]


def assign_anchored_edits(db: Db, file: File) -> None:
    """Set the owner of the edits anchored to `file` to `file.participant_id`, which may be None."""
    for edit in list_anchored_edits(db, file.session_id, {recording.id for recording in file.recordings}):
        edit.participant_id = file.participant_id
        if edit.kind == BASELINE_SPAN_EDIT:
            edit.anchor = file.participant_id or file.id
