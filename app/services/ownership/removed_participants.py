"""Keeps the edits that name a participant who is removed from a crew.

None of them may pass to the remaining trainee without a person's decision.
"""

from sqlalchemy import select

from app.core.utterance import OTHER_SPEAKER
from app.debrief.verdicts.rulings import UNKNOWN_VERDICT
from app.services.common.access import SessionAccess
from app.services.common.edits import list_current_edits, put_edit
from app.services.debrief.annotation_loader import SUBJECT_REMOVED_KEY
from app.services.speech.transcripts import NAMING_ADAPTER, SPEAKER_EDIT, VOICE_EDIT
from app.speech.assignments import SpeakerAssignment
from app.speech.transcript import WHOLE_RECORDING
from app.store.database import Db
from app.store.tables.recordings import Stream
from app.store.tables.sessions import Edit

_RETAINED_EDIT_KINDS = ("marker", "observation", "ruling", VOICE_EDIT, SPEAKER_EDIT)
_CREW_MARKER_KINDS = ("exercise", "role_swap")


def retain_participant_edits(db: Db, session_access: SessionAccess, participant_id: str) -> None:
    """Clear `participant_id` from its edits, so that deleting the participant does not cascade to them.

    Markers and observations are detached, and rulings need review. Speaker names keep the stale id, which
    `load_stream_speech` reads as another speaker.
    """
    query = select(Edit).filter_by(participant_id=participant_id, superseded=False)
    for edit in db.scalars(query.where(Edit.kind.in_(_RETAINED_EDIT_KINDS))).all():
        edit.participant_id = None
        if edit.kind == "ruling":
            edit.body = edit.body | {"participant_id": None, "found_verdict": UNKNOWN_VERDICT}
        elif edit.kind in ("marker", "observation") and edit.body.get("kind") not in _CREW_MARKER_KINDS:
            edit.body = edit.body | {SUBJECT_REMOVED_KEY: True}
    _name_headset_voices(db, session_access, participant_id)


def _name_headset_voices(db: Db, session_access: SessionAccess, participant_id: str) -> None:
    """A headset stream with no owner and no naming would count for the whole crew."""
    named_anchors = {edit.anchor for edit in list_current_edits(db, session_access.session.id, VOICE_EDIT)}
    body = NAMING_ADAPTER.dump_python(SpeakerAssignment(WHOLE_RECORDING, OTHER_SPEAKER), mode="json")
    for stream_id in db.scalars(
        select(Stream.id).filter_by(participant_id=participant_id, kind="audio")
    ).all():
        if (anchor := f"{stream_id} {WHOLE_RECORDING}") not in named_anchors:
            put_edit(db, session_access, VOICE_EDIT, anchor, body, stream_id=stream_id)
