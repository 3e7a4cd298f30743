"""Compute how often each finding that needs no scenario occurs, using only signed records."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from sqlalchemy import func

from app.services.common.current_user import Viewer
from app.services.grading.trends import SESSION_MONTH, RecordFilter, list_month_range, select_current_records
from app.store.database import read_transaction
from app.store.tables.assessments import SignedFinding
from app.store.tables.sessions import TrainingSession


@dataclass(frozen=True)
class FindingTrend:
    kind: str
    title: str
    bearing: str  # "for" or "against"
    occurrences: int
    sessions: int
    sessions_by_month: dict[str, int]


@dataclass(frozen=True)
class FindingTrends:
    """`sessions_by_month` counts all signed sessions. `findings` has the most widespread first."""

    months: tuple[str, ...]
    sessions_by_month: dict[str, int]
    findings: tuple[FindingTrend, ...]


def compute_finding_trends(viewer: Viewer, selection: RecordFilter) -> FindingTrends:
    """A finding that is in both pilots' records is counted once."""
    month, session_count = SESSION_MONTH.label("month"), func.count(TrainingSession.id.distinct())
    keys = (SignedFinding.kind, SignedFinding.title, SignedFinding.bearing, month)
    occurrence_count = func.count((TrainingSession.id + SignedFinding.key).distinct())
    query = select_current_records(viewer, selection, *keys, occurrence_count, session_count)
    total_query = select_current_records(viewer, selection, month, session_count).group_by(month)
    occurrence_counts: Counter[tuple[str, str, str]] = Counter()
    session_counts: dict[tuple[str, str, str], dict[str, int]] = defaultdict(dict)
    with read_transaction() as db:
        totals: dict[str, int] = {row[0]: row[1] for row in db.execute(total_query.order_by(month))}
        rows = db.execute(query.join(SignedFinding).group_by(*keys).order_by(*keys))
        for kind, title, bearing, month_name, occurrences, sessions in rows:
            occurrence_counts[kind, title, bearing] += occurrences
            session_counts[kind, title, bearing][month_name] = sessions
    findings = (
        FindingTrend(*key, occurrence_counts[key], sum(by_month.values()), by_month)
        for key, by_month in session_counts.items()
    )
    return FindingTrends(
        list_month_range(set(totals)), totals, tuple(sorted(findings, key=lambda finding: -finding.sessions))
    )
