"""A trainee's self-ratings and NASA-TLX, which they submit before they can view any grade."""

import time
from dataclasses import dataclass

from app.core.errors import InvalidInputError, PermissionDeniedError
from app.report.scales import WORKLOAD_SCALES, GradeLevel, WorkloadScale, list_grade_levels
from app.report.sheets import SelfAssessmentSheet
from app.report.trainee import SelfAssessment
from app.services.common import access, audit
from app.services.common.current_user import Viewer
from app.services.grading.assessment_access import (
    AssessmentAccess,
    get_assessment_access,
    get_draft_at_version,
    list_competency_codes,
    save_draft,
)
from app.services.scenarios.queries import load_session_framework
from app.store.database import Db, read_transaction, write_transaction
from app.store.tables.assessments import Assessment


@dataclass(frozen=True)
class CompetencyQuestion:
    code: str
    name: str
    levels: tuple[GradeLevel, ...]


@dataclass(frozen=True)
class SelfAssessmentForm:
    sheet: SelfAssessmentSheet
    stamp: str
    locked: bool
    solo: bool
    competencies: tuple[CompetencyQuestion, ...]
    workload_scales: tuple[WorkloadScale, ...] = WORKLOAD_SCALES


def _require_own_assessment_access(db: Db, viewer: Viewer, session_id: str) -> AssessmentAccess:
    session_access = access.require_view_access(db, viewer, session_id)
    if session_access.own_participant_id is None:
        raise PermissionDeniedError("Only someone who flew this session can assess themselves in it.")
    return get_assessment_access(db, session_access, session_access.own_participant_id)


def get_self_assessment_form(viewer: Viewer, session_id: str) -> SelfAssessmentForm:
    with read_transaction() as db:
        assessment_access = _require_own_assessment_access(db, viewer, session_id)
        assessment, session = (
            assessment_access.latest_own_assessment,
            assessment_access.session_access.session,
        )
        return SelfAssessmentForm(
            sheet=SelfAssessmentSheet.model_validate(assessment.sheet if assessment else {}),
            stamp=assessment.stamp if assessment else "",
            locked=assessment_access.submitted_self_assessment is not None,
            solo=session.solo,
            competencies=tuple(
                CompetencyQuestion(competency.code, competency.name, list_grade_levels(competency.code))
                for competency in load_session_framework(db, session).competencies
            ),
        )


def save_self_assessment(
    viewer: Viewer, session_id: str, sheet: SelfAssessmentSheet, draft_version: str
) -> str:
    with write_transaction() as db:
        return save_draft(
            db, _require_own_assessment_access(db, viewer, session_id), "self", sheet, draft_version
        )


def submit_self_assessment(viewer: Viewer, session_id: str, draft_version: str) -> None:
    """Submit and lock the draft.

    It is immutable afterwards, because the instructor's grades become visible.
    """
    with write_transaction() as db:
        assessment_access = _require_own_assessment_access(db, viewer, session_id)
        draft = get_draft_at_version(assessment_access, draft_version)
        sheet = SelfAssessmentSheet.model_validate(draft.sheet if draft else {})
        missing_items = sheet.list_missing_entries(
            list_competency_codes(db, assessment_access.session_access)
        )
        if draft is None or missing_items:
            raise InvalidInputError(f"Your self-assessment still needs {'; '.join(missing_items)}.")
        draft.signed_utc_s = time.time()
        audit.record_action(db, viewer, "submitted a self-assessment", assessment_access.pilot.id)


def build_submitted_self_assessment(assessment: Assessment | None) -> SelfAssessment | None:
    if assessment is None or assessment.signed_utc_s is None:
        return None
    sheet = SelfAssessmentSheet.model_validate(assessment.sheet)
    workload = {str(scale.id): sheet.workload[scale.id] for scale in WORKLOAD_SCALES}
    return SelfAssessment(
        assessment.signed_utc_s,
        sheet.grades,
        sheet.went_well,
        sheet.next_time,
        workload,
        sheet.compute_raw_tlx(),
    )
