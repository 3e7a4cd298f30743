"""An instructor's draft grading of one pilot, and the form that shows it. No grade is ever suggested."""

import hashlib
from dataclasses import dataclass

from pydantic_core import to_json

from app.core.errors import ConflictError
from app.debrief.result import ContextEpisode
from app.report.findings import PilotFindings, build_findings
from app.report.record import SignedRecord
from app.report.scales import GradeLevel, list_grade_levels
from app.report.sheets import GradeSheet
from app.services.common import access, audit
from app.services.common.current_user import Viewer
from app.services.debrief.playback import Playback, build_playback, build_signed_playback
from app.services.debrief.queries import DebriefView, get_debrief
from app.services.grading import signed_records
from app.services.grading.assessment_access import (
    AssessmentAccess,
    get_assessment_access,
    get_draft_at_version,
    list_assessment_access,
    save_draft,
)
from app.services.grading.blind_grading import is_grading_blind
from app.store.database import Db, read_transaction, write_transaction


@dataclass(frozen=True)
class GradingState:
    participant_id: str
    trainee: str
    kind: str
    version: int
    started: bool
    record_id: str | None  # once this version is signed
    blind: bool  # the first signature counts, or will count, in the agreement figures


@dataclass(frozen=True)
class GradingForm(GradingState):
    """Signing copies `findings` into the record. `context` is physiology, and is never copied."""

    sheet: GradeSheet
    stamp: str
    locked: bool
    levels: dict[str, tuple[GradeLevel, ...]]
    findings: PilotFindings
    evidence_digest: str
    context: tuple[ContextEpisode, ...]
    playback: Playback


def require_grading_access(db: Db, viewer: Viewer, session_id: str, participant_id: str) -> AssessmentAccess:
    session_access = access.require_instructor_access(db, viewer, session_id)
    if session_access.session.solo:
        raise ConflictError("A trainee's own practice is never graded.")
    return get_assessment_access(db, session_access, participant_id)


def _build_grading_state(db: Db, assessment_access: AssessmentAccess) -> GradingState:
    assessment = assessment_access.latest_own_assessment
    return GradingState(
        participant_id=assessment_access.pilot.id,
        trainee=assessment_access.pilot.user.name,
        kind=assessment_access.grading_kind,
        version=assessment.version if assessment else 1,
        started=bool(assessment and assessment.stamp),
        record_id=assessment.id if assessment and assessment.signed_utc_s is not None else None,
        blind=is_grading_blind(db, assessment_access),
    )


def list_grading_states(viewer: Viewer, session_id: str) -> list[GradingState]:
    """List the state of the viewer's grading of each pilot."""
    with read_transaction() as db:
        return [
            _build_grading_state(db, assessment_access)
            for assessment_access in list_assessment_access(
                db, access.require_instructor_access(db, viewer, session_id)
            )
        ]


def find_retained_record(
    db: Db, assessment_access: AssessmentAccess, view: DebriefView
) -> SignedRecord | None:
    """Return the previous signed record if a recording that it cites has been deleted, or else None.

    A new signature then reuses the evidence of that record.
    """
    own_gradings = [
        assessment
        for assessment in assessment_access.signed_gradings
        if assessment.author_id == assessment_access.session_access.viewer.id
    ]
    assessment = (
        own_gradings[-1]
        if own_gradings and assessment_access.grading_kind == "second"
        else assessment_access.record
    )
    previous_record = signed_records.load_signed_record(db, assessment) if assessment else None
    return (
        previous_record
        if previous_record and previous_record.cites_deleted_evidence(view.flight, view.debrief)
        else None
    )


def hash_findings(findings: PilotFindings) -> str:
    return hashlib.sha256(to_json(findings)).hexdigest()


def get_grading_form(viewer: Viewer, session_id: str, participant_id: str) -> GradingForm:
    view = get_debrief(viewer, session_id, "record")
    with read_transaction() as db:
        assessment_access = require_grading_access(db, viewer, session_id, participant_id)
        assessment, state, retained_record = (
            assessment_access.latest_own_assessment,
            _build_grading_state(db, assessment_access),
            find_retained_record(db, assessment_access, view),
        )
    findings = (
        retained_record.findings
        if retained_record
        else build_findings(view.flight, view.debrief, participant_id)
    )
    episodes = () if retained_record else get_debrief(viewer, session_id).debrief.context
    return GradingForm(
        **vars(state),
        sheet=GradeSheet.model_validate(assessment.sheet if assessment else {}),
        stamp=assessment.stamp if assessment else "",
        locked=state.record_id is not None,
        levels={competency.code: list_grade_levels(competency.code) for competency in findings.competencies},
        findings=findings,
        evidence_digest=hash_findings(findings),
        context=tuple(
            episode
            for episode in episodes
            if episode.participant_id == participant_id and episode.level == "high"
        ),
        playback=build_signed_playback(retained_record) if retained_record else build_playback(view),
    )


def save_grading_draft(
    viewer: Viewer, session_id: str, participant_id: str, sheet: GradeSheet, draft_version: str
) -> str:
    with write_transaction() as db:
        assessment_access = require_grading_access(db, viewer, session_id, participant_id)
        return save_draft(db, assessment_access, assessment_access.grading_kind, sheet, draft_version)


def discard_grading_draft(viewer: Viewer, session_id: str, participant_id: str, draft_version: str) -> None:
    with write_transaction() as db:
        draft = get_draft_at_version(
            require_grading_access(db, viewer, session_id, participant_id), draft_version
        )
        if draft is not None:
            db.delete(draft)
        audit.record_action(db, viewer, "discarded a draft", participant_id)
