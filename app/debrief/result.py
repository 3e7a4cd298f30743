"""Result types of `judge_flight`. Times are on the flight clock; pages subtract `Debrief.start_s`.

A key identifies a scenario item and its trigger, such as `threat:lnav@7/307.62`. The part after `@` is a
recording id and a time on that recording's clock, or a marker id. A threat or a call has the same key as its
evidence.
"""

from dataclasses import dataclass, field
from typing import Literal

from app.core.span import Span
from app.debrief.flight import Polarity
from app.flight.result import FlightAnalysis

ThreatOutcome = Literal["called", "late", "unclear", "missed", "not_presented", "not_recorded", "pending"]
CallOutcome = Literal[
    "made",
    "late",
    "wrong_value",
    "incomplete",
    "non_standard",
    "unclear",
    "missed",
    "not_recorded",
    "pending",
]
EvidenceBasis = Literal["audio", "log", "corrected", "gaze", "flight_data", "instructor", "nothing"]
EvidenceKind = Literal[
    "threat",
    "escalation",
    "look",
    "call",
    "scan",
    "marker",
    "observation",
    "flight",
    "radio",
    "consistency",
    "procedure",
    "conversation",
]
EvidenceStatus = Literal["found", "accepted", "rejected", "reclassified", "decided", "needs_review"]

OUTCOME_LABELS = {
    "called": "Called",
    "made": "Made",
    "late": "Late",
    "wrong_value": "Wrong value",
    "incomplete": "Incomplete",
    "non_standard": "Non-standard wording",
    "unclear": "Unclear",
    "missed": "Missed",
    "not_presented": "Not presented",
    "not_recorded": "Not recorded",
    "pending": "Being transcribed",
}
BASIS_LABELS = {
    "audio": "the audio",
    "log": "the simulator's log",
    "corrected": "a corrected transcript",
    "gaze": "eye tracking",
    "flight_data": "the flight data",
    "instructor": "a person's observation",
    "nothing": "no recording",
}


@dataclass(frozen=True, slots=True)
class ScenarioRun:
    """One run of the scenario or of one exercise. The spans in `frozen` count towards no deadline."""

    key: str
    number: int
    title: str
    span: Span
    frozen: tuple[Span, ...] = ()


@dataclass(frozen=True, slots=True)
class Phase:
    key: str
    id: str
    title: str
    run: int
    span: Span


@dataclass(frozen=True, slots=True)
class MatchedUtterance:
    """The speech on which a verdict is based. For a log row, `t_s` is the time at which it ended."""

    t_s: float
    end_s: float
    text: str
    basis: EvidenceBasis
    participant_id: str | None  # None: an unidentified crew member


@dataclass(frozen=True, slots=True)
class ResponseStep:
    """One step of a response chain. `after_s` is the time since the onset, excluding freezes."""

    kind: Literal["onset", "look", "call", "escalation", "correction", "end"]
    t_s: float
    after_s: float | None
    label: str  # "Looked at MCP", "Corrected by the pilot flying"
    # A participant id or, for a correction, the scenario's `corrected_by` value.
    by: str | None = None


@dataclass(frozen=True, slots=True)
class Threat:
    """The result for one threat.

    `span` extends from the onset, or from an earlier call, to the end. It is None if the threat never began.
    """

    key: str
    id: str
    title: str
    run: int
    outcome: ThreatOutcome
    sentence: str
    obs: tuple[str, ...]
    deadline_s: float  # relative to the onset
    basis: EvidenceBasis = "nothing"
    span: Span | None = None
    onset_s: float | None = None
    call_s: float | None = None
    heard: MatchedUtterance | None = None
    participant_id: str | None = None
    chain: tuple[ResponseStep, ...] = ()
    context: tuple[str, ...] = ()  # keys of the stress and load episodes that overlap it
    decided_by: str | None = None
    answerable_id: str | None = None  # responsible participant, for any outcome; None: the crew


@dataclass(frozen=True, slots=True)
class Call:
    key: str
    id: str
    title: str
    kind: str  # callout, readback, checklist, radio
    run: int
    outcome: CallOutcome
    sentence: str
    obs: tuple[str, ...]
    expected: str  # the standard wording, with its values
    trigger_s: float
    window: Span  # a call that starts in this span is on time
    basis: EvidenceBasis = "nothing"
    heard: MatchedUtterance | None = None
    said_value: str | None = None
    expected_value: str | None = None
    participant_id: str | None = None
    decided_by: str | None = None
    answerable_id: str | None = None  # responsible participant, for any outcome; None: the crew


@dataclass(frozen=True, slots=True)
class Evidence:
    """One evidence item at `t_s`, with the playback span `replay`.

    A rejected item is retained with `status="rejected"`.
    """

    key: str
    kind: EvidenceKind
    title: str
    sentence: str
    bearing: Polarity
    obs: tuple[str, ...]
    t_s: float
    replay: Span
    basis: EvidenceBasis
    participant_id: str | None = None  # None: the crew
    outcome: str | None = None
    status: EvidenceStatus = "found"
    ruled_by: str | None = None
    ruling_note: str = ""  # with the status `needs_review`, it describes the outdated ruling
    found_verdict: str | None = None  # the computed outcome or polarity, if a ruling applies
    is_routine: bool = False  # a success that pages count and do not list
    needs_confirmation: bool = False  # an interpretation of free speech on which nobody has ruled


@dataclass(frozen=True, slots=True)
class ContextEpisode:
    """A stress or load episode. It has no polarity, so it is stored separately from the evidence."""

    key: str
    kind: Literal["stress", "load"]
    level: str
    participant_id: str
    span: Span
    sentence: str
    obs: tuple[str, ...]
    threats: tuple[str, ...] = ()  # keys


@dataclass(frozen=True, slots=True)
class Dwell:
    area: str
    span: Span


@dataclass(frozen=True, slots=True)
class GazeDistribution:
    """The fraction of a phase (of a run, if `phase_id` is None) spent on each area.

    The remainder was not tracked.
    """

    run: int
    phase_id: str | None
    title: str
    by_area: dict[str, float]
    longest_away: Span | None  # longest span with no dwell on a primary instrument


@dataclass(frozen=True)
class Gaze:
    participant_id: str | None
    dwells: tuple[Dwell, ...]
    shares: tuple[GazeDistribution, ...]
    longest_away: Span | None


@dataclass(frozen=True, slots=True)
class BehaviorEvidence:
    id: str  # "2.7"
    label: str
    evidence: tuple[str, ...] = ()  # keys in time order, excluding rejected items
    context: tuple[str, ...] = ()
    cannot_show: str | None = None  # the reason that the recordings give no evidence


@dataclass(frozen=True, slots=True)
class CompetencyEvidence:
    code: str
    name: str
    behaviors: tuple[BehaviorEvidence, ...]


@dataclass(frozen=True, slots=True)
class AgendaItem:
    """An agenda item. `key` is the key of its evidence or context episode, if it has one."""

    key: str
    title: str
    sentence: str
    question: str
    bearing: Polarity
    t_s: float
    replay: Span
    obs: tuple[str, ...] = ()
    participant_id: str | None = None
    steps: tuple[str, ...] = ()  # for linked findings: their evidence keys in time order, including `key`


@dataclass(frozen=True)
class Debrief:
    scenario: str
    scenario_title: str
    start_s: float
    end_s: float
    runs: tuple[ScenarioRun, ...] = ()
    phases: tuple[Phase, ...] = ()
    threats: tuple[Threat, ...] = ()
    calls: tuple[Call, ...] = ()
    evidence: tuple[Evidence, ...] = ()  # sorted by time
    context: tuple[ContextEpisode, ...] = ()
    competencies: tuple[CompetencyEvidence, ...] = ()  # every competency of the framework
    gaze: tuple[Gaze, ...] = ()
    agenda: tuple[AgendaItem, ...] = ()
    notes: tuple[str, ...] = ()  # limitations of the analysis, such as a missing start event
    flight_analyses: dict[str, FlightAnalysis] = field(default_factory=dict)  # by recording id
