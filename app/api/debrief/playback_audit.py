"""Playback reports for the audit log."""

from fastapi import APIRouter

from app.api.schemas import CurrentUser
from app.services.debrief import playback_audit

router = APIRouter(tags=["speech"])


@router.post("/sessions/{session_id}/media/{stream_id}/plays", status_code=204, name="record_play")
def record_playback(viewer: CurrentUser, session_id: str, stream_id: str) -> None:
    """Record that playback has started. Fetching the media is logged separately, as a load."""
    playback_audit.record_play(viewer, session_id, stream_id)
