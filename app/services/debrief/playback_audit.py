"""Playback reports for the audit log."""

from app.services.common import access, audit
from app.services.common.current_user import Viewer
from app.services.speech import transcripts
from app.store.database import read_transaction


def record_play(viewer: Viewer, session_id: str, stream_id: str) -> None:
    with read_transaction() as db:
        access.require_view_access(db, viewer, session_id)
        transcripts.require_audio_stream(db, session_id, stream_id)
    audit.record_view(viewer, "played a recording", session_id)
