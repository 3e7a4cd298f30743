"""Routes that preview tables of unrecognised format and manage their column mappings."""

from fastapi import APIRouter
from pydantic import Field

from app.api.schemas import CurrentUser, RequestModel
from app.readers.mapping import TableMapping
from app.services.recordings import column_mappings, files, saved_mappings

router = APIRouter(tags=["mappings"])


class FileMappingRequest(RequestModel):
    mapping: TableMapping | str = Field(description="A mapping, or the name of a saved one.")
    remember: bool = Field(
        False, description="Save it, once it has read the file, for tables with its headings."
    )
    replace: bool = Field(False, description="With `remember`, overwrite a saved mapping of the same name.")


@router.get("/sessions/{session_id}/files/{file_id}/preview")
def preview_file(viewer: CurrentUser, session_id: str, file_id: str) -> column_mappings.TablePreview:
    return column_mappings.preview_file(viewer, session_id, file_id)


@router.put("/sessions/{session_id}/files/{file_id}/mapping", name="map_file")
def set_file_mapping(
    viewer: CurrentUser, session_id: str, file_id: str, body: FileMappingRequest
) -> files.FileInfo:
    """Queue the file for import with `mapping`. The session's file list reports the result."""
    return column_mappings.map_file(
        viewer, session_id, file_id, body.mapping, remember=body.remember, replace=body.replace
    )


@router.delete("/sessions/{session_id}/files/{file_id}/pending-mapping", status_code=204)
def discard_pending_mapping(viewer: CurrentUser, session_id: str, file_id: str) -> None:
    """Discard a mapping that failed or has not run yet. The file keeps its existing recordings."""
    column_mappings.discard_pending_mapping(viewer, session_id, file_id)


@router.get("/mappings")
def list_mappings(_: CurrentUser) -> list[TableMapping]:
    return saved_mappings.list_mappings()


@router.post("/mappings", status_code=204)
def save_mapping(viewer: CurrentUser, body: TableMapping, replace: bool = False) -> None:
    """Save a mapping. If a different one has the same name, return 409 unless `replace` is set."""
    saved_mappings.save_mapping(viewer, body, replace=replace)


@router.delete("/mappings", status_code=204, name="forget_mapping")
def delete_mapping(viewer: CurrentUser, name: str) -> None:
    saved_mappings.delete_mapping(viewer, name)
