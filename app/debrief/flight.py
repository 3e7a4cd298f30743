"""Input types of `judge_flight`. Every time is in seconds on the flight clock.

The origin of that clock can change when a recording is realigned, so user input is never stored in flight
time: markers and observations are anchored to a recording, and rulings to the key of their item.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from app.clock.placement import Placement
from app.conversation.acts.lookup import ActScores
from app.core.signal import Signal
from app.core.span import Span
from app.core.utterance import Utterance
from app.physio.result import Physiology

PilotRole = Literal["flying", "monitoring"]
MarkerKind = Literal["good", "discuss", "exercise", "role_swap"]
Polarity = Literal["for", "against", "doubt", "neutral"]


@dataclass(frozen=True, slots=True)
class FlightCrewMember:
    id: str
    name: str
    seat: str
    role: PilotRole  # at the start; each role swap reverses it


@dataclass(frozen=True, slots=True)
class FlightEvent:
    """An `Event` on the flight clock. Keys are built from `recording_id` and `own_t_s`."""

    t_s: float
    kind: str
    name: str
    recording_id: str
    own_t_s: float
    participant_id: str | None = None  # the tracked participant, for gaze events


@dataclass(frozen=True)
class FlightParameter:
    signal: Signal
    recording_id: str


@dataclass(frozen=True, slots=True)
class CoverageSpan:
    """A span in which the speech of `participant_id` (of everyone, if it is None) would be detected."""

    span: Span
    participant_id: str | None = None


@dataclass(frozen=True, slots=True)
class Marker:
    id: str
    t_s: float
    kind: MarkerKind
    name: str = ""  # an exercise name, or one of `Scenario.list_marker_names()`
    participant_id: str | None = None
    note: str = ""


@dataclass(frozen=True, slots=True)
class Ruling:
    """A user's ruling on the item with `key`. Rulings apply in order, and later ones override earlier ones.

    `reclassify` replaces those of `obs`, `bearing` and `participant_id` that are set. `decide` sets the
    outcome of a threat or a call. `found_verdict` is the computed outcome, or else the polarity, at the time
    of the ruling, and `title` is the item's title.
    """

    key: str
    action: Literal["accept", "reject", "reclassify", "decide"]
    author: str = ""
    note: str = ""
    obs: tuple[str, ...] | None = None
    bearing: Polarity | None = None
    participant_id: str | None = None
    outcome: str | None = None
    found_verdict: str | None = None
    title: str = ""


@dataclass(frozen=True, slots=True)
class Observation:
    """Evidence that a user entered because the recordings do not capture it."""

    id: str
    t_s: float
    obs: tuple[str, ...]
    text: str
    bearing: Polarity = "neutral"
    participant_id: str | None = None
    author: str = ""


@dataclass(frozen=True)
class Flight:
    """The data of one flight. `events` and `utterances` are sorted by time.

    `utterances` includes the speech rows of the logs.
    """

    span: Span | None = None  # the extent of all recordings
    growing: bool = False  # recording is in progress, so an open window is pending
    events: tuple[FlightEvent, ...] = ()
    parameters: tuple[FlightParameter, ...] = ()
    utterances: tuple[Utterance, ...] = ()
    act_scores: ActScores | None = None  # the sentence model's results; None if it was not requested
    audio_coverage: tuple[CoverageSpan, ...] = ()  # transcribed audio that has a signal
    transcribing: tuple[CoverageSpan, ...] = ()
    log_coverage: tuple[CoverageSpan, ...] = ()  # logs with non-empty speech rows
    clocks: Mapping[str, Placement] = field(default_factory=dict)  # by recording id or `Utterance.stream_id`
    markers: tuple[Marker, ...] = ()
    crew: tuple[FlightCrewMember, ...] = ()
    physiology: Mapping[str, Physiology] = field(default_factory=dict)  # by participant id
    rulings: tuple[Ruling, ...] = ()
    observations: tuple[Observation, ...] = ()
    detached_count: int = 0  # markers and observations whose recording is not on the timeline
    agenda_order: tuple[str, ...] = ()  # keys of evidence that the instructor put first, or added
    agenda_dropped: tuple[str, ...] = ()
