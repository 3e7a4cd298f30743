"""Store signed records and load them exactly as they were signed."""

import hashlib
from collections import Counter
from dataclasses import dataclass
from itertools import permutations
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import Select, delete, func, select

from app.core.errors import NotFoundError, PermissionDeniedError
from app.report.agreement import Agreement, compute_agreement
from app.report.record import RecordDetail, RecordVersion, SignedRecord, list_record_cautions
from app.report.scales import NOT_OBSERVED, Grade
from app.report.sheets import GradeSheet
from app.scenarios.findings import load_finding_types
from app.services.common import access, audit
from app.services.common.current_user import Viewer
from app.services.grading.assessment_access import (
    AssessmentAccess,
    get_assessment_access,
    list_assessment_access,
)
from app.services.grading.record_redaction import REDACTION_CAUTION, redact_crewmates
from app.store.database import Db, read_transaction
from app.store.tables.assessments import (
    Assessment,
    Comment,
    SignedCopy,
    SignedFinding,
    SignedGrade,
    SignedThreat,
)
from app.store.tables.redactions import RedactedCopy
from app.store.tables.sessions import Document, Participant, TrainingSession

READ_GRADES_ACTION = "read a pilot's grades"

_RECORD_ADAPTER = TypeAdapter(SignedRecord)


@dataclass(frozen=True)
class PilotRecords:
    """`withheld` counts the gradings that are hidden until the viewer has rated this pilot."""

    participant_id: str
    name: str
    records: tuple[SignedRecord, ...]  # each grader's latest; the official record is first
    withheld: int
    # Ids of withheld records that a manager may open. Their own grading is then not blind.
    may_open_anyway: tuple[str, ...]
    agreement: Agreement | None  # between version 1 of the record and of the second gradings


@dataclass(frozen=True)
class PilotSignatures:
    """A pilot's signed gradings without their grades."""

    participant_id: str
    name: str
    versions: tuple[RecordVersion, ...]
    withheld: int


def store_signed_record(db: Db, assessment: Assessment, record: SignedRecord) -> None:
    record = redact_crewmates(db, record)
    body = _RECORD_ADAPTER.dump_json(record)
    db.add(
        SignedCopy(assessment_id=assessment.id, body=body.decode(), sha256=hashlib.sha256(body).hexdigest())
    )
    assessment.session_day, assessment.session_title = record.heading.day, record.heading.title
    scenario_id = db.get_one(TrainingSession, record.heading.session_id).scenario_id
    assessment.scenario_name = db.get_one(Document, scenario_id).name
    db.add_all(
        SignedGrade(
            assessment_id=assessment.id,
            competency=competency_grade.code,
            grade=_to_numeric_grade(competency_grade.grade),
        )
        for competency_grade in record.grades
    )
    threats = {item.key: item for item in record.findings.items if item.kind == "threat"}
    scenario_title = record.heading.scenario_title
    db.add_all(
        SignedThreat(
            assessment_id=assessment.id,
            key=key,
            scenario=scenario_title,
            title=item.title,
            outcome=item.outcome,
        )
        for key, item in threats.items()
    )
    finding_kinds = {finding_type.kind for finding_type in load_finding_types().values()}
    findings = {item.key: item for item in record.findings.items if item.kind in finding_kinds}
    db.add_all(
        SignedFinding(
            assessment_id=assessment.id, key=key, kind=item.kind, title=item.title, bearing=item.bearing
        )
        for key, item in findings.items()
        if item.bearing in ("for", "against") and not item.needs_confirmation
    )


def list_unlisted_threat_outcomes(db: Db, record: SignedRecord) -> list[str]:
    """Return the outcomes of threats that release 0.1.0 omitted from `record` as the crewmate's calls."""
    listed_keys = [item.key for item in record.findings.items if item.kind == "threat"]
    query = select(SignedThreat.outcome).filter_by(assessment_id=record.id)
    return list(db.scalars(query.where(SignedThreat.key.not_in(listed_keys))))


def _to_numeric_grade(grade: Grade) -> int | None:
    return None if grade == NOT_OBSERVED else grade


def load_signed_record(db: Db, assessment: Assessment) -> SignedRecord:
    copy = db.get(RedactedCopy, assessment.id) or db.get_one(SignedCopy, assessment.id)
    return _RECORD_ADAPTER.validate_json(copy.body)


def is_same_grading(first: Assessment, second: Assessment) -> bool:
    """Return whether two assessments of a pilot are versions of one grading. A record's signer can change."""
    return first.kind == second.kind and (first.kind == "record" or first.author_id == second.author_id)


def _require_readable_record(db: Db, viewer: Viewer, record_id: str) -> tuple[AssessmentAccess, Assessment]:
    missing_error = NotFoundError("There is no such record, or it is not shared with you.")
    assessment = db.get(Assessment, record_id)
    if assessment is None or assessment.kind == "self" or assessment.signed_utc_s is None:
        raise missing_error
    try:
        session_access = access.require_view_access(
            db, viewer, db.get_one(Participant, assessment.participant_id).session_id
        )
        assessment_access = get_assessment_access(db, session_access, assessment.participant_id)
    except NotFoundError:
        raise missing_error from None
    if not (assessment_access.can_view_grades or assessment_access.is_supervising_manager):
        prerequisite = (
            "Finish your self-assessment"
            if assessment_access.is_pilot
            else "Sign your own grading of this pilot"
        )
        raise PermissionDeniedError(f"{prerequisite} first. Then you can read this record.")
    return assessment_access, assessment


def open_record(viewer: Viewer, record_id: str) -> RecordDetail:
    with read_transaction() as db:
        assessment_access, assessment = _require_readable_record(db, viewer, record_id)
        record = load_signed_record(db, assessment)
        versions = tuple(
            _build_version(
                record if other is assessment else load_signed_record(db, other), superseded=other.superseded
            )
            for other in assessment_access.signed_gradings
            if is_same_grading(other, assessment)
        )
        cautions = list_record_cautions(record, superseded=assessment.superseded)
        if db.get(RedactedCopy, assessment.id):
            cautions += (("info", REDACTION_CAUTION),)
        opened_record = RecordDetail(
            record, db.get_one(SignedCopy, assessment.id).sha256, assessment.superseded, versions, cautions
        )
    audit.record_view(viewer, READ_GRADES_ACTION, record.heading.participant_id)
    return opened_record


def load_record_bytes(viewer: Viewer, record_id: str) -> bytes:
    """Return the stored JSON of `record_id`, from which its checksum was computed."""
    with read_transaction() as db:
        assessment_access, assessment = _require_readable_record(db, viewer, record_id)
        body, pilot_id = db.get_one(SignedCopy, assessment.id).body, assessment_access.pilot.id
    audit.record_view(viewer, READ_GRADES_ACTION, pilot_id)
    return body.encode()


def _build_version(record: SignedRecord, *, superseded: bool) -> RecordVersion:
    return RecordVersion(
        record.id,
        record.kind,
        record.version,
        record.instructor,
        record.signed_utc_s,
        record.amendment_reason,
        superseded,
    )


def list_session_records(viewer: Viewer, session_id: str) -> list[PilotRecords]:
    pilot_records = _load_pilot_records(viewer, session_id)
    for pilot in pilot_records:
        if pilot.records:
            audit.record_view(viewer, READ_GRADES_ACTION, pilot.participant_id)
    return pilot_records


def list_signatures(viewer: Viewer, session_id: str) -> list[PilotSignatures]:
    """List signatures without grades.

    Not audited as READ_GRADES_ACTION, so the viewer's grading stays blind.
    """
    return [
        PilotSignatures(
            pilot.participant_id,
            pilot.name,
            tuple(_build_version(record, superseded=False) for record in pilot.records),
            pilot.withheld,
        )
        for pilot in _load_pilot_records(viewer, session_id)
    ]


def _load_pilot_records(viewer: Viewer, session_id: str) -> list[PilotRecords]:
    with read_transaction() as db:
        assessment_accesses = list_assessment_access(db, access.require_view_access(db, viewer, session_id))
        return [_build_pilot_records(db, assessment_access) for assessment_access in assessment_accesses]


def _build_pilot_records(db: Db, assessment_access: AssessmentAccess) -> PilotRecords:
    current_assessments = sorted(
        (assessment for assessment in assessment_access.signed_gradings if not assessment.superseded),
        key=lambda assessment: assessment.kind,
    )
    pilot_id, name = assessment_access.pilot.id, assessment_access.pilot.user.name
    if not assessment_access.can_view_grades:
        openable_ids = (
            tuple(assessment.id for assessment in current_assessments)
            if assessment_access.is_supervising_manager
            else ()
        )
        return PilotRecords(pilot_id, name, (), len(current_assessments), openable_ids, None)
    records = tuple(load_signed_record(db, assessment) for assessment in current_assessments)
    return PilotRecords(pilot_id, name, records, 0, (), _compute_pilot_agreement(assessment_access))


def _compute_pilot_agreement(assessment_access: AssessmentAccess) -> Agreement | None:
    blind_assessments = [
        assessment
        for assessment in assessment_access.signed_gradings
        if assessment.version == 1 and assessment.blind
    ]
    sheets = [
        (assessment.kind, GradeSheet.model_validate(assessment.sheet).grades)
        for assessment in blind_assessments
    ]
    pairs = Counter(
        (_to_numeric_grade(first[code]), _to_numeric_grade(second[code]))
        for (first_kind, first), (second_kind, second) in permutations(sheets, 2)
        if (first_kind, second_kind) == ("record", "second")
        for code in first.keys() & second.keys()
    )
    return compute_agreement(pairs) if pairs else None


def _select_last_signed_before(utc_s: float) -> Select[Any]:
    participant_ids_query = select(Assessment.participant_id).where(Assessment.kind != "self")
    return participant_ids_query.group_by(Assessment.participant_id).having(
        func.max(Assessment.signed_utc_s) < utc_s
    )


def count_signed_before(db: Db, utc_s: float) -> int:
    return db.scalars(select(func.count()).select_from(_select_last_signed_before(utc_s).subquery())).one()


def delete_signed_before(db: Db, utc_s: float) -> None:
    """Delete the assessments and comments of each participant whose last signature precedes `utc_s`."""
    expired_ids_query = _select_last_signed_before(utc_s)
    db.execute(delete(Comment).where(Comment.participant_id.in_(expired_ids_query)))
    db.execute(delete(Assessment).where(Assessment.participant_id.in_(expired_ids_query)))
