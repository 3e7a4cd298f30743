"""Routes for edits that have no position in the flight, because their file or verdict no longer exists."""

from fastapi import APIRouter

from app.api.debrief.annotations import Seconds, ShortText
from app.api.schemas import CurrentUser, RequestModel
from app.services.debrief import detached_items

router = APIRouter(prefix="/sessions/{session_id}/detached", tags=["annotations"])


class AttachmentRequest(RequestModel):
    """`t_s` for a marker, observation or note. For a ruling, the `key` of one of its `targets`."""

    t_s: Seconds | None = None
    key: ShortText | None = None


@router.get("")
def list_detached_items(viewer: CurrentUser, session_id: str) -> list[detached_items.DetachedItem]:
    return detached_items.list_detached_items(viewer, session_id)


@router.post("/{item_id}/attach", status_code=204)
def attach_item(viewer: CurrentUser, session_id: str, item_id: str, body: AttachmentRequest) -> None:
    detached_items.attach_item(viewer, session_id, item_id, body.t_s, body.key)


@router.delete("/{item_id}", status_code=204)
def discard_item(viewer: CurrentUser, session_id: str, item_id: str) -> None:
    """Delete `item_id` permanently."""
    detached_items.discard_item(viewer, session_id, item_id)
