"""Routes that export a session's grades, evidence, signals and transcript as files."""

from fastapi import APIRouter, Response

from app.api.downloads import build_download_response, build_download_route_options
from app.api.schemas import CurrentUser
from app.services.grading import exports

router = APIRouter(prefix="/sessions/{session_id}/exports", tags=["exports"])


@router.get("/transcript.vtt", **build_download_route_options("vtt"))
def export_transcript(viewer: CurrentUser, session_id: str, stream_id: str | None = None) -> Response:
    """Export the transcript as WebVTT. With `stream_id`, cue times are relative to that audio or video."""
    return build_download_response(exports.export_transcript(viewer, session_id, stream_id))


@router.get("/{subject}.{format}", **build_download_route_options("csv", "json"))
def export_table(
    viewer: CurrentUser, session_id: str, subject: exports.SessionExportSubject, format: exports.ExportFormat
) -> Response:
    return build_download_response(exports.export_session_table(viewer, session_id, subject, format))
