"""Compute how often a school's crews call each threat, using only signed records."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from sqlalchemy import func

from app.services.common.current_user import Viewer
from app.services.grading.trends import SESSION_MONTH, RecordFilter, list_month_range, select_current_records
from app.store.database import read_transaction
from app.store.tables.assessments import SignedThreat
from app.store.tables.sessions import TrainingSession

JUDGED_OUTCOMES = ("called", "late", "missed")


@dataclass(frozen=True)
class ThreatOutcomeCounts:
    """`judged` counts the called, late and missed outcomes. It excludes unclear and unrecorded ones."""

    counts: dict[str, int]
    judged: int
    called_in_time: float | None


@dataclass(frozen=True)
class ThreatTrend:
    scenario: str
    title: str
    outcomes: ThreatOutcomeCounts
    by_month: dict[str, ThreatOutcomeCounts]


@dataclass(frozen=True)
class ThreatTrends:
    months: tuple[str, ...]
    threats: tuple[ThreatTrend, ...]


def _summarise_outcomes(counts: Counter[str]) -> ThreatOutcomeCounts:
    judged_count = sum(counts[outcome] for outcome in JUDGED_OUTCOMES)
    return ThreatOutcomeCounts(
        dict(sorted(counts.items())), judged_count, counts["called"] / judged_count if judged_count else None
    )


def compute_threat_trends(viewer: Viewer, selection: RecordFilter) -> ThreatTrends:
    """Count outcomes by threat and month. A threat that is in both pilots' records is counted once."""
    keys = (SignedThreat.scenario, SignedThreat.title, SESSION_MONTH.label("month"), SignedThreat.outcome)
    occurrence_count = func.count((TrainingSession.id + SignedThreat.key).distinct())
    query = (
        select_current_records(viewer, selection, *keys, occurrence_count).join(SignedThreat).group_by(*keys)
    )
    counts_by_threat: dict[tuple[str, str], dict[str, Counter[str]]] = defaultdict(
        lambda: defaultdict(Counter)
    )
    with read_transaction() as db:
        for scenario, title, month, outcome, count in db.execute(query):
            counts_by_threat[scenario, title][month][outcome] += count
    threats = tuple(
        ThreatTrend(
            scenario,
            title,
            _summarise_outcomes(sum(counts_by_month.values(), Counter())),
            {month: _summarise_outcomes(counts_by_month[month]) for month in sorted(counts_by_month)},
        )
        for (scenario, title), counts_by_month in sorted(counts_by_threat.items())
    )
    return ThreatTrends(
        list_month_range(
            {month for counts_by_month in counts_by_threat.values() for month in counts_by_month}
        ),
        threats,
    )
