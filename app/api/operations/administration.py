"""Routes for the retention policy, the audit log, and the export or erasure of personal data."""

from collections.abc import Iterator
from typing import IO, Annotated

from fastapi import APIRouter, Query
from fastapi.responses import StreamingResponse

from app.api.schemas import CurrentUser, RequestModel
from app.services.common import audit
from app.services.privacy import erasure, personal_export, retention

router = APIRouter(tags=["administration"])

CHUNK_BYTES = 1024**2


class RetentionPolicyRequest(RequestModel):
    """Both fields are required, so that an omission never changes one. Null means no expiry."""

    recordings_days: int | None
    records_days: int | None


def _build_zip_response(file: IO[bytes]) -> StreamingResponse:
    def iter_chunks() -> Iterator[bytes]:
        with file:
            yield from iter(lambda: file.read(CHUNK_BYTES), b"")

    headers = {"Content-Disposition": 'attachment; filename="crosscheck-personal-data.zip"'}
    return StreamingResponse(iter_chunks(), media_type="application/zip", headers=headers)


@router.get("/me/export", response_class=StreamingResponse)
def export_my_data(viewer: CurrentUser) -> StreamingResponse:
    return _build_zip_response(personal_export.export_person(viewer, viewer.id))


@router.get("/people/{user_id}/export", response_class=StreamingResponse)
def export_person(viewer: CurrentUser, user_id: str) -> StreamingResponse:
    return _build_zip_response(personal_export.export_person(viewer, user_id))


@router.delete("/people/{user_id}", status_code=204)
def erase_person(viewer: CurrentUser, user_id: str) -> None:
    """Erase `user_id` permanently. Restoring a backup repeats the erasure."""
    erasure.erase_person(viewer, user_id)


@router.get("/lifetimes", name="get_lifetimes")
def get_retention_policy(_: CurrentUser) -> retention.RetentionPolicy:
    return retention.load_retention_policy()


@router.put("/lifetimes", status_code=204, name="set_lifetimes")
def set_retention_policy(viewer: CurrentUser, body: RetentionPolicyRequest) -> None:
    retention.set_retention_policy(viewer, retention.RetentionPolicy(**dict(body)))


@router.get("/audit")
def list_audit_entries(
    viewer: CurrentUser, about_id: str = "", before_id: Annotated[int | None, Query(ge=0, lt=2**31)] = None
) -> list[audit.AuditEntry]:
    """List the latest 100 entries, optionally those whose actor, person or session is `about_id`."""
    return audit.list_entries(viewer, about_id=about_id, before_id=before_id)
