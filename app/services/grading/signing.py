"""Signs a complete grading draft, which makes it a record."""

import time

from app.core.errors import ConflictError, InvalidInputError
from app.report.findings import build_findings, build_pilot_timeline
from app.report.record import CompetencyGrade, SignedRecord
from app.report.scales import NOT_OBSERVED, list_grade_levels
from app.report.sheets import GradeSheet
from app.services.common import audit
from app.services.common.current_user import Viewer
from app.services.debrief.queries import get_debrief
from app.services.grading import amendments, signed_records
from app.services.grading.assessment_access import (
    AssessmentAccess,
    build_record_heading,
    get_draft_at_version,
    list_competency_codes,
)
from app.services.grading.blind_grading import has_viewed_grades
from app.services.grading.drafts import find_retained_record, hash_findings, require_grading_access
from app.store.database import Db, read_transaction, write_transaction
from app.store.tables.assessments import Assessment


class EvidenceChangedError(ConflictError):
    code = "evidence_changed"


def sign_grading(
    viewer: Viewer, session_id: str, participant_id: str, draft_version: str, evidence_digest: str | None
) -> str:
    """Sign the viewer's draft and return the record id.

    Raise EvidenceChangedError if `evidence_digest` is given and differs from that of the current evidence.
    """
    view = get_debrief(viewer, session_id, "record")
    with read_transaction() as db:
        retained_record = find_retained_record(
            db, require_grading_access(db, viewer, session_id, participant_id), view
        )
    findings = (
        retained_record.findings
        if retained_record
        else build_findings(view.flight, view.debrief, participant_id)
    )
    timeline = (
        retained_record.timeline
        if retained_record
        else build_pilot_timeline(view.flight, view.debrief, participant_id)
    )
    if evidence_digest not in (None, hash_findings(findings)):
        raise EvidenceChangedError(
            "The evidence has changed since you opened this page. Load it again and look it over: "
            "your draft is saved."
        )
    with write_transaction() as db:
        assessment_access = require_grading_access(db, viewer, session_id, participant_id)
        draft, sheet = _require_complete_draft(db, assessment_access, draft_version)
        amendments.check_amendment_is_current(db, assessment_access, draft)
        signed_utc_s = _mark_signed(db, assessment_access, draft)
        record = SignedRecord(
            id=draft.id,
            kind=draft.kind,
            version=draft.version,
            heading=build_record_heading(db, assessment_access),
            instructor=viewer.name,
            signed_utc_s=signed_utc_s,
            grades=tuple(
                _build_competency_grade(sheet, competency.code, competency.name)
                for competency in findings.competencies
            ),
            summary=sheet.summary.strip(),
            amendment_reason=sheet.amendment_reason.strip() if draft.version > 1 else "",
            findings=findings,
            timeline=timeline,
        )
        signed_records.store_signed_record(db, draft, record)
        audit.record_action(
            db, viewer, "amended a record" if draft.version > 1 else "signed a record", draft.id
        )
        return draft.id


def _require_complete_draft(
    db: Db, assessment_access: AssessmentAccess, draft_version: str
) -> tuple[Assessment, GradeSheet]:
    draft = get_draft_at_version(assessment_access, draft_version)
    sheet = GradeSheet.model_validate(draft.sheet if draft else {})
    missing_items = sheet.list_missing_entries(list_competency_codes(db, assessment_access.session_access))
    if draft is not None and draft.version > 1 and not sheet.amendment_reason.strip():
        missing_items.append("the reason for amending it")
    if draft is None or missing_items:
        raise InvalidInputError(f"This cannot be signed yet. It needs {'; '.join(missing_items)}.")
    return draft, sheet


def _mark_signed(db: Db, assessment_access: AssessmentAccess, draft: Assessment) -> float:
    draft.kind, draft.blind = (
        assessment_access.grading_kind,
        draft.version == 1 and not has_viewed_grades(db, assessment_access),
    )
    for previous_grading in assessment_access.signed_gradings:
        if signed_records.is_same_grading(previous_grading, draft):
            previous_grading.superseded = True
    draft.signed_utc_s = signed_utc_s = time.time()
    return signed_utc_s


def _build_competency_grade(sheet: GradeSheet, code: str, name: str) -> CompetencyGrade:
    grade = sheet.grades[code]
    word_picture = "" if grade == NOT_OBSERVED else list_grade_levels(code)[grade - 1].word_picture
    return CompetencyGrade(code, name, grade, word_picture, sheet.reasons.get(code, "").strip())
