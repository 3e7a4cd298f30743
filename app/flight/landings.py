"""Judges the threshold height, touchdown distance and touchdown sink rate, by aircraft and runway."""

import math

from app.flight.limits import AircraftClass
from app.flight.result import CriterionVerdict, LandingCriterion, RunwayGeometry, Touchdown
from app.flight.segments import FEET_PER_SECOND_PER_KT
from app.scenarios.limits import LandingCriterionName

POSITION_TOLERANCE_FT = 250  # of a recorded position, against the runway table
MAX_TOUCHDOWN_OFFSET_FT = 100  # further is off the pavement, so the position or the runway is wrong
SINK_TOLERANCE_FPM = 50
ESTIMATED_TOUCHDOWN_TOLERANCE_S = 5
ESTIMATED_HEIGHT_TOLERANCE_FT = 20
DEFAULT_TOUCHDOWN_SPEED_KT = 100


def judge_landing(
    threshold_height_ft: float | None,
    touchdown: Touchdown,
    runway: RunwayGeometry | None,
    offset_ft: float,
    aircraft: AircraftClass,
) -> tuple[LandingCriterion, ...]:
    """A value is `exceeded` only if it is beyond its limit by more than its measurement error.

    `offset_ft` is the distance from the centreline at touchdown.
    """
    distance_tolerance_ft: float = POSITION_TOLERANCE_FT
    if touchdown.is_estimated:
        speed_kt = touchdown.speed_kt or DEFAULT_TOUCHDOWN_SPEED_KT
        distance_tolerance_ft += ESTIMATED_TOUCHDOWN_TOLERANCE_S * speed_kt * FEET_PER_SECOND_PER_KT
    height_tolerance_ft = ESTIMATED_HEIGHT_TOLERANCE_FT if touchdown.is_estimated else 0
    measurements: dict[LandingCriterionName, tuple[float | None, str, float]] = {
        "threshold_height": (threshold_height_ft, "ft", height_tolerance_ft),
        "touchdown_distance": (touchdown.distance_ft, "ft", distance_tolerance_ft),
        "touchdown_sink_rate": (touchdown.sink_rate_fpm, "ft/min", SINK_TOLERANCE_FPM),
    }
    is_position_valid = abs(offset_ft) <= MAX_TOUCHDOWN_OFFSET_FT
    length_ft = runway.length_ft - runway.displaced_threshold_ft if runway else math.inf
    criteria = []
    for name, limit in aircraft.landing.items():
        value, unit, tolerance = measurements[name]
        if runway and limit.runway_fraction:
            maximum = min(limit.maximum or length_ft, round(limit.runway_fraction * length_ft, -1))
            limit = limit.model_copy(update={"maximum": maximum})
        verdict: CriterionVerdict = "met"
        if value is None or (limit.minimum, limit.maximum) == (None, None):
            verdict = "not_recorded"
        elif limit.is_exceeded_by(value):
            is_high = limit.maximum is not None and value > limit.maximum
            is_certain = abs(value - ((limit.maximum if is_high else limit.minimum) or 0)) > tolerance
            is_certain &= is_position_valid or name == "touchdown_sink_rate"
            remaining_ft = length_ft - (touchdown.distance_ft or 0)
            has_ample_runway = is_high and remaining_ft >= (limit.ample_runway_ft or math.inf) and runway
            verdict = "exceeded" if is_certain and not has_ample_runway else "not_applicable"
        criteria.append(LandingCriterion(name, value, unit, limit.minimum, limit.maximum, verdict))
    return tuple(criteria)
