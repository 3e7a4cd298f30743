"""Routes for a session's files."""

from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Header, Request
from fastapi.responses import FileResponse

from app.api.raw_bodies import RAW_BODY_SPEC, receive_upload
from app.api.schemas import CurrentUser
from app.core.errors import InvalidInputError
from app.services.recordings import files, uploads

router = APIRouter(prefix="/sessions/{session_id}/files", tags=["files"])


@router.post("", status_code=201, openapi_extra=RAW_BODY_SPEC)
async def upload_file(
    viewer: CurrentUser,
    request: Request,
    session_id: str,
    name: str,
    participant_id: str | None = None,
    consent: bool = False,
    purpose: Literal["flight", "rest"] = "flight",
    content_length: Annotated[int, Header(include_in_schema=False)] = 0,
) -> files.FileInfo:
    """Upload the request body as a file.

    For sensor data, set `participant_id` and `consent`, or set the owner in a later request.
    """
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise InvalidInputError(
            f"Send {name} as the request's body (curl --data-binary @FILE), not as a form."
        )
    if participant_id is None and (consent or purpose != "flight"):
        raise InvalidInputError(f"Say whose {name} is: add participant_id, from the session's crew.")
    owner = files.FileOwner(participant_id, consent, purpose) if participant_id else None
    store_chunks = partial(
        uploads.store_upload, viewer, session_id, name, owner=owner, declared_bytes=content_length
    )
    return await receive_upload(request, name, store_chunks)


@router.get("")
def list_files(viewer: CurrentUser, session_id: str) -> list[files.FileInfo]:
    return files.list_files(viewer, session_id)


@router.get("/{file_id}/original", response_class=FileResponse)
def download_file(viewer: CurrentUser, session_id: str, file_id: str) -> FileResponse:
    path, name = files.get_original_file(viewer, session_id, file_id)
    return FileResponse(path, filename=name, media_type="application/octet-stream")


@router.put("/{file_id}/owner", name="set_owner")
def set_file_owner(
    viewer: CurrentUser, session_id: str, file_id: str, body: files.FileOwner
) -> files.FileInfo:
    return files.set_owner(viewer, session_id, file_id, body)


@router.delete("/{file_id}", status_code=204)
def delete_file(viewer: CurrentUser, session_id: str, file_id: str) -> None:
    files.delete_file(viewer, session_id, file_id)
