"""Compute grade trends across a school, using only signed records and no physiology."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Any

from sqlalchemy import Select, Text, cast, func, select

from app.core.errors import InvalidInputError
from app.report.scales import GRADE_NAMES
from app.services.common import audit
from app.services.common.current_user import MANAGER_ROLES, Viewer
from app.services.scenarios.queries import load_session_framework
from app.store.database import Db, read_transaction
from app.store.tables.assessments import Assessment, SignedGrade
from app.store.tables.sessions import Participant, TrainingSession
from app.store.tables.users import User

READ_ACROSS_SESSIONS_ACTION = "read grades across sessions"
MIN_ANONYMOUS_RECORD_COUNT = 5  # aggregates of fewer records disclose one pilot's grades

SESSION_MONTH = func.substr(cast(Assessment.session_day, Text), 1, 7)


@dataclass(frozen=True)
class RecordFilter:
    """A filter on signed records.

    `since` and `until` are inclusive and apply to the session date as signed. `cohort` is a trainee's current
    cohort.
    """

    cohort: str | None = None
    scenario: str | None = None
    trainee_id: str | None = None
    since: date | None = None
    until: date | None = None

    def __post_init__(self) -> None:
        if self.since and self.until and self.since > self.until:
            raise InvalidInputError(
                f"The period ends ({self.until}) before it starts ({self.since}). Swap the dates."
            )


@dataclass(frozen=True)
class GradeDistribution:
    counts: tuple[int, ...]  # of the grades 1 to 5
    not_observed: int
    graded: int
    mean: float | None
    below_standard: float | None  # the fraction of grades 1 and 2


@dataclass(frozen=True)
class CompetencyTrend:
    code: str
    name: str
    spread: GradeDistribution
    by_month: dict[str, GradeDistribution]  # "2026-03"


@dataclass(frozen=True)
class CohortTrend:
    cohort: str | None
    records: int
    spread: GradeDistribution
    by_competency: dict[str, GradeDistribution]
    by_month: dict[str, GradeDistribution]


@dataclass(frozen=True)
class GradeTrends:
    records: int
    trainees: int
    synthetic: bool  # includes demo data
    months: tuple[str, ...]  # consecutive, from the first to the last
    by_month: dict[str, GradeDistribution]  # of all competencies together
    competencies: tuple[CompetencyTrend, ...]
    cohorts: tuple[CohortTrend, ...]


def select_signed_assessments(
    viewer: Viewer, selection: RecordFilter, *columns: Any
) -> Select[*tuple[Any, ...]]:
    """Build a query for `columns` of the signed assessments that match `selection`.

    Sessions in which `viewer` is a participant are excluded, to protect their crewmate's grades.
    """
    viewer.require_role(*MANAGER_ROLES)
    viewer_session_ids = select(Participant.session_id).filter_by(user_id=viewer.id).correlate(None)
    query = (
        select(*columns)
        .select_from(Assessment)
        .join(Participant, Participant.id == Assessment.participant_id)
        .join(TrainingSession, TrainingSession.id == Participant.session_id)
        .join(User, User.id == Participant.user_id)
        .where(Assessment.signed_utc_s.is_not(None), Participant.session_id.not_in(viewer_session_ids))
    )
    if selection.cohort:
        query = query.where(User.cohort == selection.cohort)
    if selection.trainee_id:
        query = query.where(User.id == selection.trainee_id)
    if selection.scenario:
        query = query.where(Assessment.scenario_name == selection.scenario)
    if selection.since:
        query = query.where(Assessment.session_day >= selection.since)
    if selection.until:
        query = query.where(Assessment.session_day <= selection.until)
    return query


def select_current_records(
    viewer: Viewer, selection: RecordFilter, *columns: Any
) -> Select[*tuple[Any, ...]]:
    return select_signed_assessments(viewer, selection, *columns).where(
        Assessment.kind == "record", ~Assessment.superseded
    )


def audit_trend_access(viewer: Viewer, selection: RecordFilter) -> None:
    audit.record_view(viewer, READ_ACROSS_SESSIONS_ACTION, viewer.id)
    trainee_ids = select_current_records(viewer, selection, User.id)
    audit.record_views(viewer, "read a pilot's grades across sessions", trainee_ids)


def compute_grade_trends(viewer: Viewer, selection: RecordFilter) -> GradeTrends:
    counts = (func.count(), func.count(User.id.distinct()), func.count().filter(TrainingSession.synthetic))
    cohort_query = select_current_records(viewer, selection, User.cohort, *counts).group_by(User.cohort)
    keys = (SESSION_MONTH.label("month"), User.cohort, SignedGrade.competency, SignedGrade.grade)
    grade_query = (
        select_current_records(viewer, selection, *keys, func.count()).join(SignedGrade).group_by(*keys)
    )
    with read_transaction() as db:
        cohort_rows = db.execute(cohort_query).all()
        grade_rows = [tuple(row) for row in db.execute(grade_query)]
        names = load_competency_names(db)
    record_count, trainee_count, synthetic_count = (
        sum(row[column] for row in cohort_rows) for column in (1, 2, 3)
    )
    if record_count and (selection.trainee_id or record_count < MIN_ANONYMOUS_RECORD_COUNT):
        audit_trend_access(viewer, selection)
    _, by_month = _compute_distributions((month, grade, count) for month, _, _, grade, count in grade_rows)
    return GradeTrends(
        records=record_count,
        trainees=trainee_count,
        synthetic=bool(synthetic_count),
        months=list_month_range(set(by_month)),
        by_month=by_month,
        competencies=_build_competency_trends(grade_rows, names),
        cohorts=_build_cohort_trends(grade_rows, {cohort: count for cohort, count, *_ in cohort_rows}),
    )


def load_competency_names(db: Db) -> dict[str, str]:
    """Return competency names by code, in the order of the newest session's framework."""
    newest_session = db.scalar(
        select(TrainingSession).order_by(TrainingSession.created_utc_s.desc()).limit(1)
    )
    competencies = load_session_framework(db, newest_session).competencies if newest_session else ()
    return {competency.code: competency.name for competency in competencies}


def _compute_distribution(counts: Counter[int | None]) -> GradeDistribution:
    grade_counts = tuple(counts[grade] for grade in GRADE_NAMES)
    if not (graded_count := sum(grade_counts)):
        return GradeDistribution(grade_counts, counts[None], 0, None, None)
    mean = sum(grade * counts[grade] for grade in GRADE_NAMES) / graded_count
    return GradeDistribution(
        grade_counts, counts[None], graded_count, mean, (counts[1] + counts[2]) / graded_count
    )


def _compute_distributions(
    rows: Iterable[tuple[str, int | None, int]],
) -> tuple[GradeDistribution, dict[str, GradeDistribution]]:
    """Return the distribution of all `(key, grade, count)` rows, and the distribution for each key."""
    counts_by_key: dict[str, Counter[int | None]] = defaultdict(Counter)
    for key, grade, count in rows:
        counts_by_key[key][grade] += count
    return _compute_distribution(sum(counts_by_key.values(), Counter())), {
        key: _compute_distribution(counts_by_key[key]) for key in sorted(counts_by_key)
    }


def _build_competency_trends(
    grade_rows: list[tuple[Any, ...]], names: dict[str, str]
) -> tuple[CompetencyTrend, ...]:
    rows_by_code = defaultdict(list)
    for month, _, code, grade, count in grade_rows:
        rows_by_code[code].append((month, grade, count))
    codes = [code for code in dict.fromkeys([*names, *sorted(rows_by_code)]) if code in rows_by_code]
    return tuple(
        CompetencyTrend(code, names.get(code, code), *_compute_distributions(rows_by_code[code]))
        for code in codes
    )


def _build_cohort_trends(
    grade_rows: list[tuple[Any, ...]], record_counts: dict[str | None, int]
) -> tuple[CohortTrend, ...]:
    by_competency, by_month = defaultdict(list), defaultdict(list)
    for month, cohort, code, grade, count in grade_rows:
        by_competency[cohort].append((code, grade, count))
        by_month[cohort].append((month, grade, count))
    return tuple(
        CohortTrend(
            cohort,
            record_counts[cohort],
            *_compute_distributions(by_competency[cohort]),
            _compute_distributions(by_month[cohort])[1],
        )
        for cohort in sorted(record_counts, key=lambda cohort: (cohort is None, cohort))
    )


def list_month_range(months: set[str]) -> tuple[str, ...]:
    month_indices = [int(month[:4]) * 12 + int(month[5:]) - 1 for month in months]
    return tuple(
        f"{month_index // 12}-{month_index % 12 + 1:02}"
        for month_index in range(min(month_indices, default=0), max(month_indices, default=-1) + 1)
    )
