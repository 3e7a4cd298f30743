"""Results of the flight analysis. Times are on the clock of the input signals; None means unknown."""

from dataclasses import dataclass
from typing import Literal

from app.core.span import Span
from app.scenarios.limits import CriterionName, ExceedanceName, LandingCriterionName
from app.scenarios.model import FlightTriggerName

# `incomplete`: cut short by a reposition or the end of the log. `pending`: in progress, in live data.
type ApproachOutcome = Literal["landing", "touch_and_go", "go_around", "incomplete", "pending"]
type FlightPhaseName = Literal[
    "ground", "takeoff", "rejected_takeoff", "climb", "cruise", "descent", "approach", "go_around", "landing"
]
type CriterionVerdict = Literal["met", "exceeded", "not_recorded", "not_applicable"]


@dataclass(frozen=True)
class RunwayGeometry:
    """One landing direction. The position and `elevation_ft` are those of the start of the pavement."""

    airport: str
    name: str
    latitude_deg: float
    longitude_deg: float
    true_course_deg: float
    length_ft: float
    displaced_threshold_ft: float
    elevation_ft: float | None


@dataclass(frozen=True)
class Takeoff:
    t_s: float  # lift-off; for a rejected take-off, the peak speed
    roll_start_s: float
    speed_kt: float | None
    airport: str | None
    runway: str | None
    runway_geometry: RunwayGeometry | None


@dataclass(frozen=True)
class GateCriterion:
    name: CriterionName
    value: float | None
    unit: str
    minimum: float | None
    maximum: float | None
    verdict: CriterionVerdict


@dataclass(frozen=True)
class LandingCriterion:
    name: LandingCriterionName
    value: float | None
    unit: str
    minimum: float | None
    maximum: float | None
    verdict: CriterionVerdict


@dataclass(frozen=True)
class ApproachGate:
    height_ft: int
    t_s: float
    stable: bool | None
    criteria: tuple[GateCriterion, ...]
    autopilot: bool | None = None


@dataclass(frozen=True)
class Touchdown:
    t_s: float
    is_estimated: bool  # inferred from altitude and speed, without a radio height or `on_ground`
    distance_ft: float | None  # past the landing threshold
    sink_rate_fpm: float | None
    speed_kt: float | None


@dataclass(frozen=True)
class ApproachProfile:
    """The flown path at 1 Hz, in columns. Frozen time is left out."""

    t_s: tuple[float, ...]
    height_ft: tuple[float | None, ...]  # above the runway
    distance_ft: tuple[float | None, ...]  # past the landing threshold, negative on final
    offset_ft: tuple[float | None, ...]  # right of the centreline


@dataclass(frozen=True)
class Approach:
    outcome: ApproachOutcome
    t_s: float  # touchdown, or the lowest point
    start_s: float
    airport: str | None
    runway: str | None
    runway_geometry: RunwayGeometry | None
    lowest_height_ft: float
    gates: tuple[ApproachGate, ...]  # only those that the aircraft descended through
    threshold_height_ft: float | None
    touchdown: Touchdown | None
    continued_unstable: bool | None  # after an unstable decision gate: a touchdown, or a late go-around
    profile: ApproachProfile
    decision_gate_ft: int = 500
    unstable_from_s: float | None = None  # the first unstable gate, unless it was stable where that counts
    landing_criteria: tuple[LandingCriterion, ...] = ()


@dataclass(frozen=True)
class FlightPhase:
    name: FlightPhaseName
    span: Span


@dataclass(frozen=True)
class FlightMoment:
    name: FlightTriggerName
    t_s: float


@dataclass(frozen=True)
class EngineFailure:
    t_s: float
    engine: int  # from 1


@dataclass(frozen=True)
class Exceedance:
    name: ExceedanceName
    span: Span
    duration_s: float  # without frozen time
    value: float  # the furthest beyond `limit`
    limit: float
    unit: str
    height_ft: float | None  # at that value
    is_advisory: bool
    autopilot: bool | None  # just before it began


@dataclass(frozen=True)
class FlightAnalysis:
    aircraft_class: str
    takeoffs: tuple[Takeoff, ...]
    rejected_takeoffs: tuple[Takeoff, ...]
    approaches: tuple[Approach, ...]
    airborne: tuple[Span, ...]
    freezes: tuple[Span, ...]
    repositions_s: tuple[float, ...]
    incomplete_approaches: tuple[Approach, ...] = ()
    phases: tuple[FlightPhase, ...] = ()
    exceedances: tuple[Exceedance, ...] = ()
    engine_failures: tuple[EngineFailure, ...] = ()
    configuration_changes: tuple[FlightMoment, ...] = ()  # of the gear and flaps

    def list_all_approaches(self) -> list[Approach]:
        """Return `approaches` and `incomplete_approaches`, sorted by time."""
        return sorted((*self.approaches, *self.incomplete_approaches), key=lambda approach: approach.t_s)
