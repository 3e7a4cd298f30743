"""Routes that correct a crew and merge duplicate people."""

from fastapi import APIRouter

from app.api.schemas import CurrentUser, RequestModel
from app.services.accounts import users
from app.services.ownership import crew_changes, user_merge

router = APIRouter()


class PersonMergeRequest(RequestModel):
    duplicate_id: str


@router.put("/sessions/{session_id}/crew/{participant_id}/trainee", status_code=204, tags=["sessions"])
def replace_trainee(
    viewer: CurrentUser, session_id: str, participant_id: str, body: crew_changes.TraineeReplacement
) -> None:
    """Assign the seat to another person. Return 409 if the seat has a signed record."""
    crew_changes.replace_trainee(viewer, session_id, participant_id, body)


@router.delete("/sessions/{session_id}/crew/{participant_id}", status_code=204, tags=["sessions"])
def remove_trainee(
    viewer: CurrentUser, session_id: str, participant_id: str, discard_entries: bool = False
) -> None:
    """Remove one of two trainees. If entries refer to them, return 409 unless `discard_entries` is set."""
    crew_changes.remove_trainee(viewer, session_id, participant_id, discard_entries=discard_entries)


@router.post("/people/{user_id}/merge", tags=["people"])
def merge_people(viewer: CurrentUser, user_id: str, body: PersonMergeRequest) -> users.Person:
    """Move the sessions, records and consent of `duplicate_id` to `user_id`, and delete the duplicate."""
    return user_merge.merge_users(viewer, user_id, body.duplicate_id)
