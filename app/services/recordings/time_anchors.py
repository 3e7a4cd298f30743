"""Keeps the stored times of markers, observations and notes valid as a session's recordings change."""

from dataclasses import replace

from pydantic import TypeAdapter
from sqlalchemy import select

from app.clock.edit_positions import AnchorResolver, RecordingTime, TimeAnchor
from app.services.recordings import placement
from app.services.sessions.recording_hooks import register_recording_hook
from app.store.database import Db
from app.store.tables.base import Json
from app.store.tables.recordings import Recording
from app.store.tables.sessions import Edit, TrainingSession

TIMED_EDIT_KINDS = ("marker", "observation", "note")

_ANCHOR_ADAPTER = TypeAdapter(TimeAnchor)


def parse_anchor(serialised_anchor: Json) -> TimeAnchor:
    """Parse an edit's "when" value. Without `references` it is a bare `utc_s`, or in the format of 0.1.0."""
    if "references" in serialised_anchor:
        return _ANCHOR_ADAPTER.validate_python(serialised_anchor)
    if "recording_id" in serialised_anchor:
        return TimeAnchor(
            serialised_anchor["utc_s"],
            (RecordingTime(serialised_anchor["recording_id"], serialised_anchor["own_s"]),),
        )
    return TimeAnchor(serialised_anchor["utc_s"], wall_clock=True)


def dump_anchor(anchor: TimeAnchor) -> Json:
    return _ANCHOR_ADAPTER.dump_python(anchor, mode="json")


def list_timed_edits(db: Db, session_id: str) -> list[Edit]:
    query = select(Edit).filter_by(session_id=session_id, superseded=False)
    return list(db.scalars(query.where(Edit.kind.in_(TIMED_EDIT_KINDS)).order_by(Edit.created_utc_s)))


@register_recording_hook
def refresh_anchors(db: Db, session_id: str) -> None:
    """Store each timed edit's position on the other recordings, in case the next change removes its own.

    The caller must hold the session's row lock.
    """
    if not (edits := list_timed_edits(db, session_id)):
        return
    layout = placement.load_layout(db, db.get_one(TrainingSession, session_id))
    resolver = AnchorResolver.from_layout(layout)
    for edit in edits:
        anchor = resolver.refresh_anchor(parse_anchor(edit.body["when"]))
        edit.body = edit.body | {"when": dump_anchor(anchor)}
    db.flush()


def shift_references(db: Db, recording: Recording, shift_s: float) -> None:
    """Compensate the session's anchors for `shift_s` being added to every time of `recording`."""
    for edit in list_timed_edits(db, recording.session_id):
        anchor = parse_anchor(edit.body["when"])
        references = tuple(
            replace(reference, own_s=reference.own_s + shift_s)
            if reference.recording_id == recording.id
            else reference
            for reference in anchor.references
        )
        edit.body = edit.body | {"when": dump_anchor(replace(anchor, references=references))}
