"""Signed records. A record is self-contained: it can be read without any other stored data."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime
from zoneinfo import ZoneInfo

from app.charts.model import Timeline
from app.debrief.flight import Flight
from app.debrief.result import Call, Debrief, Threat
from app.report.findings import PilotFindings
from app.report.scales import Grade


@dataclass(frozen=True)
class RecordHeading:
    """Identifies the session and the trainee. It omits the crewmate, who may request erasure."""

    session_id: str
    participant_id: str
    title: str
    day: date
    zone: str
    scenario_title: str
    scenario_version: int
    trainee: str
    seat: str
    role: str
    synthetic: bool

    def format_local_time(self, utc_s: float) -> str:
        local_time = datetime.fromtimestamp(utc_s, ZoneInfo(self.zone))
        return f"{local_time.day} {local_time:%b %Y, %H:%M} ({self.zone})"


@dataclass(frozen=True)
class CompetencyGrade:
    code: str
    name: str
    grade: Grade
    word_picture: str
    reason: str


@dataclass(frozen=True)
class SignedRecord:
    id: str
    kind: str  # "record", or "second" for a grading that only measures agreement
    version: int
    heading: RecordHeading
    instructor: str
    signed_utc_s: float
    grades: tuple[CompetencyGrade, ...]
    summary: str
    amendment_reason: str
    findings: PilotFindings
    timeline: Timeline
    format: int = 1

    def cites_deleted_evidence(self, flight: Flight, debrief: Debrief) -> bool:
        """Return whether the record cites evidence that cannot be recomputed, because a recording was
        deleted.
        """
        cited_items = [item for item in self.findings.items if item.kind not in ("marker", "observation")]
        if flight.span is None:
            return bool(cited_items)
        has_lost_gaze = not debrief.gaze and any(item.kind == "scan" for item in cited_items)
        verdicts = [
            item for item in cited_items if item.kind in ("threat", "call") and item.bearing != "neutral"
        ]
        return has_lost_gaze or _has_lost_verdict([item.key for item in verdicts], flight, debrief)


def _has_lost_verdict(signed_keys: list[str], flight: Flight, debrief: Debrief) -> bool:
    """Keys are `RULE@SOURCE_ID/TIME`. A source that was uploaded again gives other keys of the same rule."""
    verdicts: tuple[Threat | Call, ...] = (*debrief.threats, *debrief.calls)
    unrecorded_keys = {
        verdict.key for verdict in verdicts if verdict.outcome == "not_recorded" and not verdict.decided_by
    }
    judged_counts = Counter(
        verdict.key.partition("@")[0] for verdict in verdicts if verdict.key not in unrecorded_keys
    )
    signed_counts = Counter(key.partition("@")[0] for key in signed_keys)
    for key in signed_keys:
        rule, _, anchor = key.partition("@")
        source_id = anchor.rpartition("/")[0]  # empty for a marker
        is_source_deleted = source_id and source_id not in flight.clocks
        if key in unrecorded_keys or (is_source_deleted and judged_counts[rule] < signed_counts[rule]):
            return True
    return False


@dataclass(frozen=True)
class RecordVersion:
    id: str
    kind: str
    version: int
    instructor: str
    signed_utc_s: float
    amendment_reason: str
    superseded: bool


@dataclass(frozen=True)
class RecordDetail:
    """A record with its history. `sha256` is the hash of the record as stored at signing.

    `versions` is sorted oldest first.
    """

    record: SignedRecord
    sha256: str
    superseded: bool
    versions: tuple[RecordVersion, ...]
    cautions: tuple[tuple[str, str], ...]  # (tone, text) notices shown above the record


def list_record_cautions(record: SignedRecord, *, superseded: bool) -> tuple[tuple[str, str], ...]:
    cautions = [
        (superseded, "bad", "This version has been superseded by an amendment."),
        (record.kind == "second", "info", "A second grading measures agreement. It is not the record."),
        (record.findings.incomplete, "warn", "It was signed before all sound had been transcribed."),
    ]
    return tuple((tone, text) for applies, tone, text in cautions if applies)
