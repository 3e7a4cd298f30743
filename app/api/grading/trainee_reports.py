"""Routes for a trainee's self-assessment, report, comments, progress and personal data."""

from fastapi import APIRouter, Response

from app.api.downloads import build_download_response, build_download_route_options
from app.api.grading.drafts import DraftVersion
from app.api.schemas import CurrentUser, PageNumber, RequestModel
from app.report.sheets import FreeText, SelfAssessmentSheet
from app.report.trainee import ReportComment
from app.services.grading import comments, exports, self_assessments, trainee_reports
from app.services.privacy import personal_data

router = APIRouter(tags=["trainee"])

SELF_ASSESSMENT_PATH = "/sessions/{session_id}/self-assessment"
PARTICIPANT_PATH = "/sessions/{session_id}/crew/{participant_id}"


class SelfAssessmentRequest(DraftVersion):
    sheet: SelfAssessmentSheet


class CommentRequest(RequestModel):
    text: FreeText


@router.get(SELF_ASSESSMENT_PATH, name="open_self_assessment")
def get_self_assessment(viewer: CurrentUser, session_id: str) -> self_assessments.SelfAssessmentForm:
    return self_assessments.get_self_assessment_form(viewer, session_id)


@router.put(SELF_ASSESSMENT_PATH)
def save_self_assessment(viewer: CurrentUser, session_id: str, body: SelfAssessmentRequest) -> DraftVersion:
    return DraftVersion(
        stamp=self_assessments.save_self_assessment(viewer, session_id, body.sheet, body.stamp)
    )


@router.post(f"{SELF_ASSESSMENT_PATH}/submission", status_code=204)
def submit_self_assessment(viewer: CurrentUser, session_id: str, body: DraftVersion) -> None:
    """Lock the self-assessment, which gives the caller access to the instructor's grades."""
    self_assessments.submit_self_assessment(viewer, session_id, body.stamp)


@router.get(f"{PARTICIPANT_PATH}/report", name="open_report")
def get_report(viewer: CurrentUser, session_id: str, participant_id: str) -> trainee_reports.OpenedReport:
    return trainee_reports.open_report(viewer, session_id, participant_id)


@router.get(f"{PARTICIPANT_PATH}/report.pdf", **build_download_route_options("pdf"), name="report_as_pdf")
def export_report_pdf(viewer: CurrentUser, session_id: str, participant_id: str) -> Response:
    return build_download_response(exports.export_report_pdf(viewer, session_id, participant_id))


@router.get(f"{PARTICIPANT_PATH}/comments")
def list_comments(viewer: CurrentUser, session_id: str, participant_id: str) -> tuple[ReportComment, ...]:
    return comments.list_comments(viewer, session_id, participant_id)


@router.post(f"{PARTICIPANT_PATH}/comments", status_code=201)
def add_comment(
    viewer: CurrentUser, session_id: str, participant_id: str, body: CommentRequest
) -> ReportComment:
    return comments.add_comment(viewer, session_id, participant_id, body.text)


@router.delete(PARTICIPANT_PATH + "/comments/{comment_id}", status_code=204)
def delete_comment(viewer: CurrentUser, session_id: str, participant_id: str, comment_id: str) -> None:
    comments.delete_comment(viewer, session_id, participant_id, comment_id)


@router.get("/me/progress", name="my_progress")
def get_own_progress(viewer: CurrentUser, page: PageNumber = 1) -> trainee_reports.TraineeProgress:
    return trainee_reports.get_trainee_progress(viewer, page)


@router.get("/me/data", name="describe_my_data")
def describe_personal_data(viewer: CurrentUser, page: PageNumber = 1) -> personal_data.PersonalDataSummary:
    """Return who can access each of the caller's sessions, and when it will be deleted."""
    return personal_data.get_personal_data_summary(viewer, page)
