"""Files and rigs that supply the same measurement of one participant."""

from fastapi import APIRouter

from app.api.schemas import CurrentUser
from app.services.recordings import sensor_sources

router = APIRouter(prefix="/sessions/{session_id}", tags=["files"])


@router.get("/source-conflicts")
def list_source_conflicts(viewer: CurrentUser, session_id: str) -> list[sensor_sources.SourceConflict]:
    """List pairs of profiles, rest recordings or overlapping recordings, and which of each is analysed."""
    return sensor_sources.list_conflicts(viewer, session_id)


@router.put("/preferred-sources/{source_id}", status_code=204)
def prefer_source(viewer: CurrentUser, session_id: str, source_id: str) -> None:
    """Analyse `source_id`, a file or live recording, wherever it conflicts with another. Delete nothing."""
    sensor_sources.prefer_source(viewer, session_id, source_id)
