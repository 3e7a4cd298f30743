"""List and export signed records across a school. Physiology and self-assessments are excluded."""

from dataclasses import dataclass
from datetime import date
from typing import Any, Literal

from sqlalchemy import Select, select
from sqlalchemy.orm import aliased

from app.report.tables import ExportFormat, ExportTable, format_iso_utc
from app.services.common import audit
from app.services.common.current_user import MANAGER_ROLES, Viewer
from app.services.grading.exports import ExportFile
from app.services.grading.trends import (
    RecordFilter,
    audit_trend_access,
    load_competency_names,
    select_current_records,
)
from app.store.database import read_transaction
from app.store.tables.assessments import Assessment, SignedThreat
from app.store.tables.sessions import TrainingSession
from app.store.tables.users import User

CohortExportSubject = Literal["grades", "threats"]

PAGE_SIZE = 15

_Instructor = aliased(User)
_RECORD_COLUMNS = {
    "record_id": Assessment.id,
    "session_id": TrainingSession.id,
    "day": Assessment.session_day,
    "session": Assessment.session_title,
    "trainee_id": User.id,
    "trainee": User.name,
    "cohort": User.cohort,
    "instructor": _Instructor.name,
    "version": Assessment.version,
}


@dataclass(frozen=True)
class RecordRow:
    record_id: str
    session_id: str
    day: date
    session: str
    trainee_id: str
    trainee: str
    cohort: str | None
    instructor: str | None
    version: int


@dataclass(frozen=True)
class RecordPage:
    records: tuple[RecordRow, ...]
    page: int
    has_more: bool


def _build_records_query(
    viewer: Viewer, selection: RecordFilter, *extra_columns: Any
) -> Select[*tuple[Any, ...]]:
    query = select_current_records(viewer, selection, *_RECORD_COLUMNS.values(), *extra_columns)
    query = query.outerjoin(_Instructor, _Instructor.id == Assessment.author_id)
    return query.order_by(Assessment.session_day.desc(), Assessment.signed_utc_s.desc())


def list_records(viewer: Viewer, selection: RecordFilter, page: int = 1) -> RecordPage:
    query = _build_records_query(viewer, selection).offset((page - 1) * PAGE_SIZE).limit(PAGE_SIZE + 1)
    with read_transaction() as db:
        rows = [RecordRow(*row) for row in db.execute(query)]
    return RecordPage(tuple(rows[:PAGE_SIZE]), page, has_more=len(rows) > PAGE_SIZE)


def list_cohorts(viewer: Viewer) -> list[str]:
    viewer.require_role(*MANAGER_ROLES)
    with read_transaction() as db:
        return sorted(filter(None, db.scalars(select(User.cohort).distinct())))


def export_cohort_table(
    viewer: Viewer, selection: RecordFilter, subject: CohortExportSubject, format: ExportFormat
) -> ExportFile:
    table = (_build_grade_table if subject == "grades" else _build_threat_table)(viewer, selection)
    if subject == "grades":
        audit_trend_access(viewer, selection)
    else:  # it contains no grades, so the viewer's gradings stay blind
        audit.record_view(viewer, "exported threats across sessions", viewer.id)
    return ExportFile(f"{subject}.{format}", table.serialise(format))


def _build_grade_table(viewer: Viewer, selection: RecordFilter) -> ExportTable:
    """Build a table with a row for each record and a column for each competency."""
    with read_transaction() as db:
        records = db.execute(
            _build_records_query(viewer, selection, Assessment.signed_utc_s, Assessment.sheet)
        ).all()
        framework_codes = list(load_competency_names(db))
    graded_codes = {code for row in records for code in row.sheet["grades"]}
    codes = [
        code for code in dict.fromkeys([*framework_codes, *sorted(graded_codes)]) if code in graded_codes
    ]
    rows = [
        (*record_values, format_iso_utc(utc_s), *map(sheet["grades"].get, codes))
        for *record_values, utc_s, sheet in records
    ]
    return ExportTable([*_RECORD_COLUMNS, "signed_utc", *codes], rows)


def _build_threat_table(viewer: Viewer, selection: RecordFilter) -> ExportTable:
    columns = {
        "scenario": SignedThreat.scenario,
        "threat": SignedThreat.title,
        "outcome": SignedThreat.outcome,
    }
    query = _build_records_query(viewer, selection, *columns.values())
    with read_transaction() as db:
        rows = db.execute(query.join(SignedThreat, SignedThreat.assessment_id == Assessment.id)).all()
    return ExportTable([*_RECORD_COLUMNS, *columns], rows)
