"""Routes that align a session's recordings on one timeline."""

from fastapi import APIRouter
from pydantic import Field

from app.api.schemas import CurrentUser, RequestModel
from app.clock.offset_and_drift import SyncPoint
from app.services.debrief import alignment
from app.services.recordings import placement

router = APIRouter(prefix="/sessions/{session_id}/alignment", tags=["alignment"])


class SyncPointRequest(RequestModel):
    own_s: float = Field(description="In this recording's own seconds.")
    other_s: float = Field(description="The same instant, in the other recording's own seconds.")


class PairingRequest(RequestModel):
    other_id: str = Field(max_length=100)
    moments: list[SyncPointRequest] = Field(
        min_length=1, max_length=2, description="A second one corrects drift."
    )


class RecordingStartRequest(RequestModel):
    start_utc_s: float


@router.get("")
def get_alignment(viewer: CurrentUser, session_id: str) -> alignment.Alignment:
    """Return the alignment. Time `t` of a recording maps to the Unix time `origin_s + t * scale`."""
    return alignment.get_alignment(viewer, session_id)


@router.get("/{recording_id}/outline", name="get_outline")
def get_recording_preview(
    viewer: CurrentUser, session_id: str, recording_id: str
) -> alignment.RecordingPreview:
    return alignment.get_recording_preview(viewer, session_id, recording_id)


@router.get("/{recording_id}/proposal")
def propose_offset(viewer: CurrentUser, session_id: str, recording_id: str) -> alignment.OffsetProposal:
    """Propose an offset by matching speech in the audio to a log's speech rows or to flight data.

    `moments` is empty if no offset was found.
    """
    return alignment.propose_offset(viewer, session_id, recording_id)


@router.put("/{recording_id}/pairing")
def pair_recording(
    viewer: CurrentUser, session_id: str, recording_id: str, body: PairingRequest
) -> alignment.Alignment:
    sync_points = [SyncPoint(point.own_s, point.other_s) for point in body.moments]
    placement.pair_recordings(viewer, session_id, recording_id, body.other_id, sync_points)
    return alignment.get_alignment(viewer, session_id)


@router.put("/{recording_id}/start")
def move_recording(
    viewer: CurrentUser, session_id: str, recording_id: str, body: RecordingStartRequest
) -> alignment.Alignment:
    """Set the start of `recording_id` to `start_utc_s`. Recordings paired to it shift equally."""
    placement.move_recording(viewer, session_id, recording_id, body.start_utc_s)
    return alignment.get_alignment(viewer, session_id)


@router.delete("/{recording_id}/pairing")
def unpair_recording(viewer: CurrentUser, session_id: str, recording_id: str) -> alignment.Alignment:
    placement.unpair_recording(viewer, session_id, recording_id)
    return alignment.get_alignment(viewer, session_id)
