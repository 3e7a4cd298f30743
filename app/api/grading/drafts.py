"""Routes for grading, signed records and second gradings."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import Field

from app.api.downloads import build_download_response, build_download_route_options
from app.api.schemas import CurrentUser, RequestModel
from app.report.record import RecordDetail
from app.report.sheets import GradeSheet
from app.services.grading import amendments, drafts, exports, second_gradings, signed_records, signing

router = APIRouter(tags=["grading"])

GRADING_PATH = "/sessions/{session_id}/crew/{participant_id}/grading"
SECOND_GRADERS_PATH = "/sessions/{session_id}/second-graders"


class DraftVersion(RequestModel):
    stamp: str = Field(
        max_length=64, description="The draft's, as you last read or saved it; at first, empty."
    )


class GradeDraftRequest(DraftVersion):
    sheet: GradeSheet


class SignatureRequest(DraftVersion):
    evidence_digest: str | None = Field(None, max_length=64)


class SignatureResponse(RequestModel):
    record_id: str


@router.get("/sessions/{session_id}/gradings")
def list_own_gradings(viewer: CurrentUser, session_id: str) -> list[drafts.GradingState]:
    return drafts.list_grading_states(viewer, session_id)


@router.get(GRADING_PATH, name="open_grading")
def get_grading_form(viewer: CurrentUser, session_id: str, participant_id: str) -> drafts.GradingForm:
    """Return the caller's draft with the word pictures and evidence, and never another user's grades."""
    return drafts.get_grading_form(viewer, session_id, participant_id)


@router.put(GRADING_PATH)
def save_grading(
    viewer: CurrentUser, session_id: str, participant_id: str, body: GradeDraftRequest
) -> DraftVersion:
    """Replace the caller's draft. Return 409 if `stamp` is not its current version."""
    return DraftVersion(
        stamp=drafts.save_grading_draft(viewer, session_id, participant_id, body.sheet, body.stamp)
    )


@router.delete(GRADING_PATH, status_code=204)
def discard_grading(
    viewer: CurrentUser, session_id: str, participant_id: str, stamp: Annotated[str, Query(max_length=64)]
) -> None:
    drafts.discard_grading_draft(viewer, session_id, participant_id, stamp)


@router.post(f"{GRADING_PATH}/signature", status_code=201)
def sign_grading(
    viewer: CurrentUser, session_id: str, participant_id: str, body: SignatureRequest
) -> SignatureResponse:
    """Lock the caller's draft with a copy of the evidence.

    Return 409 if the evidence no longer matches `evidence_digest`.
    """
    return SignatureResponse(
        record_id=signing.sign_grading(viewer, session_id, participant_id, body.stamp, body.evidence_digest)
    )


@router.post(f"{GRADING_PATH}/amendment", status_code=204)
def begin_amendment(viewer: CurrentUser, session_id: str, participant_id: str) -> None:
    """Create a draft of the next version, which is saved and signed like the first."""
    amendments.begin_amendment(viewer, session_id, participant_id)


@router.post(f"{GRADING_PATH}/takeover", status_code=204)
def take_over_record(viewer: CurrentUser, session_id: str, participant_id: str) -> None:
    """Begin an amendment of a record whose signer is deactivated, erased or no longer staff."""
    amendments.take_over_record(viewer, session_id, participant_id)


@router.get("/sessions/{session_id}/records")
def list_session_records(viewer: CurrentUser, session_id: str) -> list[signed_records.PilotRecords]:
    return signed_records.list_session_records(viewer, session_id)


@router.get("/records/{record_id}", name="open_record")
def get_record(viewer: CurrentUser, record_id: str) -> RecordDetail:
    return signed_records.open_record(viewer, record_id)


@router.get("/records/{record_id}/record.pdf", **build_download_route_options("pdf"), name="record_as_pdf")
def export_record_pdf(viewer: CurrentUser, record_id: str) -> Response:
    return build_download_response(exports.export_record_pdf(viewer, record_id))


@router.get(
    "/records/{record_id}/record.json", **build_download_route_options("json"), name="record_as_stored"
)
def export_record_json(viewer: CurrentUser, record_id: str) -> Response:
    """Return the stored bytes from which the record's SHA-256 was computed."""
    return build_download_response(exports.export_record_json(viewer, record_id))


@router.get(SECOND_GRADERS_PATH)
def list_second_graders(viewer: CurrentUser, session_id: str) -> list[second_gradings.SecondGrader]:
    return second_gradings.list_second_graders(viewer, session_id)


@router.put(SECOND_GRADERS_PATH + "/{user_id}", status_code=204, name="ask_for_second_grading")
def request_second_grading(viewer: CurrentUser, session_id: str, user_id: str) -> None:
    second_gradings.request_second_grading(viewer, session_id, user_id)


@router.delete(SECOND_GRADERS_PATH + "/{user_id}", status_code=204)
def cancel_second_grading(viewer: CurrentUser, session_id: str, user_id: str) -> None:
    second_gradings.cancel_second_grading(viewer, session_id, user_id)
