"""Judges an approach against the stabilisation criteria at each gate."""

from dataclasses import replace

import numpy as np

from app.core.signal import FloatArray
from app.flight.arrays import compute_median, find_last, round_optional
from app.flight.limits import AircraftClass
from app.flight.result import ApproachGate, ApproachOutcome, CriterionVerdict, GateCriterion
from app.flight.runways import compute_angle_difference
from app.flight.segments import ENGINE_KINDS, RATE_HZ, FlightSegment
from app.scenarios.limits import CriterionLimit, CriterionName

HALF_WINDOW_S = 4  # a value is the median over this time on each side of the gate, so a gust does not count
MAX_FINAL_COURSE_ERROR_DEG = 30
MIN_FINAL_TURN_DEG = 5
FINAL_TURN_BANK_DEG = 30
GO_AROUND_LEAD_S = 4
MIN_ESTABLISHED_S = 10
MAX_TARGET_SPEED_EXCESS_KT = 25
BRIEFED_SPEED_EXCESS_RANGE_KT = (-7, 30)
MIN_JUDGED_CRITERIA = 2
INFERRED_SPEED_TOLERANCE_KT = 3
INFERRED_SPEED_UNIT = "kt from short final"
DERIVED_SINK_TOLERANCE_FPM = 150  # 20 ft of altitude noise over the window
# Name: (unit, decimals).
CRITERION_FORMATS: dict[CriterionName, tuple[str, int]] = {
    "sink_rate": ("ft/min", 0),
    "speed": ("kt from selected", 0),
    "bank": ("deg", 0),
    "localizer": ("dots", 1),
    "glideslope": ("dots", 1),
    "gear": ("0/1", 0),
    "flaps": ("% of landing setting", 0),
    "thrust": ("% N1", 0),
}


def judge_gates(
    segment: FlightSegment,
    approach: slice,
    height_ft: FloatArray,
    aircraft: AircraftClass,
    outcome: ApproachOutcome,
) -> tuple[ApproachGate, ...]:
    """`height_ft` is the height above the runway for the samples of `approach`."""
    landed = outcome in ("landing", "touch_and_go")
    # The thrust, pitch and flaps of a go-around come before its lowest point, and are not the approach's.
    margin_s = GO_AROUND_LEAD_S + HALF_WINDOW_S if outcome == "go_around" else 0
    last_centre = max(0, len(height_ft) - 1 - margin_s * RATE_HZ)
    has_circled = False
    series = _compute_criterion_series(segment, approach, height_ft, aircraft, landed=landed)
    final_course_deg = segment.compute_position(segment.get_window(approach.stop - 1, 8, 0))[2]
    gates = []
    for gate_ft, limits in sorted(aircraft.gates.items(), reverse=True):
        above = find_last(height_ft > gate_ft)
        if above is None or above == len(height_ft) - 1:
            continue
        if not _has_vertical_speed(segment, approach):
            limits = _widen_sink_limit(limits)
        index = approach.start + above + 1
        course_deg = segment.compute_position(segment.get_window(index, HALF_WINDOW_S, HALF_WINDOW_S))[2]
        course_error_deg = compute_angle_difference(course_deg, final_course_deg)
        is_turning_in = course_error_deg > MAX_FINAL_COURSE_ERROR_DEG
        has_circled |= bool(is_turning_in)
        # In a visual circuit only the decision gate applies, and no ILS is being flown.
        is_exempt = is_turning_in and gate_ft > aircraft.decision_gate_ft
        is_in_gap = segment.t_s[index] - segment.t_s[index - 1] > 1 and (
            height_ft[above] - height_ft[above + 1] > 50
        )
        window = segment.get_window(min(above + 1, last_centre), HALF_WINDOW_S, HALF_WINDOW_S)
        if has_circled and course_error_deg > MIN_FINAL_TURN_DEG:
            limits = _widen_bank_limit(limits)
        criteria = tuple(
            _judge_criterion(
                name,
                np.nan if is_in_gap else _compute_sustained_value(series[name][window]),
                limit,
                applies=not (is_exempt or (is_turning_in and name in ("localizer", "glideslope"))),
            )
            for name, limit in limits.items()
        )
        if aircraft.holds_approach_speed and not is_exempt:
            excess_kt = _measure_speed_excess(segment, approach, height_ft, window)
            criteria = tuple(_infer_speed_criterion(criterion, excess_kt) for criterion in criteria)
        autopilot = segment.compute_autopilot_state(segment.get_window(index, 10, 0))
        gates.append(
            ApproachGate(gate_ft, float(segment.t_s[index]), _combine_verdicts(criteria), criteria, autopilot)
        )
    return tuple(gates)


def compute_target_speed(
    segment: FlightSegment, approach: slice, height_ft: FloatArray, aircraft: AircraftClass
) -> FloatArray:
    """The selected speed, else `aircraft.approach_speed_kt`, else the briefed speed, else NaN."""
    selected_kt = segment["selected_speed"][approach]
    selected_kt = np.where(selected_kt > 40, selected_kt, np.nan)
    short_final = _get_short_final(segment, height_ft)
    # A selected speed far above the speed flown on short final was left over from an earlier phase.
    if compute_median((selected_kt - segment["speed"][approach])[short_final]) > MAX_TARGET_SPEED_EXCESS_KT:
        selected_kt[:] = np.nan
    if aircraft.approach_speed_kt or not aircraft.holds_approach_speed:
        return np.where(np.isnan(selected_kt), aircraft.approach_speed_kt or np.nan, selected_kt)
    # A briefed speed far from the speed on short final was more probably misrecognised or changed.
    briefed_kt = segment["briefed_speed"][approach]
    excess_kt = compute_median((segment["speed"][approach] - briefed_kt)[short_final])
    is_plausible = BRIEFED_SPEED_EXCESS_RANGE_KT[0] <= excess_kt <= BRIEFED_SPEED_EXCESS_RANGE_KT[1]
    return np.where(np.isnan(selected_kt) & is_plausible, briefed_kt, selected_kt)


def _get_short_final(segment: FlightSegment, height_ft: FloatArray) -> slice:
    """The window of `height_ft` above the flare, and before the configuration changes of a go-around."""
    return segment.get_window(find_last(height_ft > height_ft[-1] + 50) or 0, 10, 0)


def _measure_speed_excess(
    segment: FlightSegment, approach: slice, height_ft: FloatArray, gate_window: slice
) -> float:
    """The speed in `gate_window` minus the speed on short final."""
    speed_kt = segment["speed"][approach]
    final_kt = _compute_sustained_value(speed_kt[_get_short_final(segment, height_ft)])
    return _compute_sustained_value(speed_kt[gate_window]) - final_kt


def _infer_speed_criterion(criterion: GateCriterion, excess_kt: float) -> GateCriterion:
    """With no target speed, the speed on short final stands in for it. It can show only an excess."""
    if criterion.name != "speed" or criterion.value is not None or criterion.maximum is None:
        return criterion
    if not excess_kt > criterion.maximum + INFERRED_SPEED_TOLERANCE_KT:
        return criterion
    return replace(criterion, value=float(round(excess_kt)), unit=INFERRED_SPEED_UNIT, verdict="exceeded")


def _has_vertical_speed(segment: FlightSegment, approach: slice) -> bool:
    return bool((np.abs(segment["vertical_speed"][approach]) > 0).any())


def _widen_sink_limit(limits: dict[CriterionName, CriterionLimit]) -> dict[CriterionName, CriterionLimit]:
    limit = limits.get("sink_rate")
    if limit is None or limit.maximum is None:
        return limits
    return limits | {
        "sink_rate": limit.model_copy(update={"maximum": limit.maximum + DERIVED_SINK_TOLERANCE_FPM})
    }


def _widen_bank_limit(limits: dict[CriterionName, CriterionLimit]) -> dict[CriterionName, CriterionLimit]:
    """A circling approach may still be turning onto final at its gate."""
    limit = limits.get("bank")
    if limit is None or limit.maximum is None:
        return limits
    return limits | {"bank": limit.model_copy(update={"maximum": max(limit.maximum, FINAL_TURN_BANK_DEG)})}


def _compute_sustained_value(values: FloatArray) -> float:
    return compute_median(values) if np.isfinite(values).mean() >= 0.5 else np.nan


def _judge_criterion(
    name: CriterionName, measured: float, limit: CriterionLimit, *, applies: bool
) -> GateCriterion:
    unit, decimals = CRITERION_FORMATS[name]
    value = round_optional(measured, decimals)
    verdict: CriterionVerdict
    if value is None:
        verdict = "not_recorded"
    elif not applies:
        verdict = "not_applicable"
    else:
        verdict = "exceeded" if limit.is_exceeded_by(value) else "met"
    return GateCriterion(name, value, unit, limit.minimum, limit.maximum, verdict)


def _combine_verdicts(criteria: tuple[GateCriterion, ...]) -> bool | None:
    verdicts = [criterion.verdict for criterion in criteria]
    if "exceeded" in verdicts:
        return False
    return True if verdicts.count("met") >= MIN_JUDGED_CRITERIA else None


def _compute_criterion_series(
    segment: FlightSegment, approach: slice, height_ft: FloatArray, aircraft: AircraftClass, *, landed: bool
) -> dict[CriterionName, FloatArray]:
    """Each criterion's value over the approach; NaN where it is missing or cannot be trusted."""
    missing = np.full(len(height_ft), np.nan)
    short_final = _get_short_final(segment, height_ft)

    sink_fpm = -segment["vertical_speed"][approach]
    if not _has_vertical_speed(segment, approach):
        sink_fpm = np.where(segment.is_near_gap[approach], np.nan, -np.gradient(height_ft) * RATE_HZ * 60)

    # An ILS that was never tracked, or that the aircraft landed away from, serves another runway.
    localizer, glideslope = (np.abs(segment[kind][approach]) for kind in ("localizer", "glideslope"))
    has_localizer = np.count_nonzero(localizer < 1) >= MIN_ESTABLISHED_S * RATE_HZ and not (
        landed and compute_median(localizer[short_final]) >= 2
    )
    is_pegged = not (glideslope < 2).any() and np.ptp(np.nan_to_num(glideslope)) == 0
    has_glideslope = (has_localizer or np.isnan(localizer).all()) and not is_pegged

    gear = segment["gear_down"][approach]
    has_gear = not (landed and not (gear > 0.5).any())  # fixed gear, or a dead channel

    flaps = segment["flaps"][approach]
    landing_flaps = compute_median(flaps[short_final])

    return {
        "sink_rate": sink_fpm,
        "speed": segment["speed"][approach] - compute_target_speed(segment, approach, height_ft, aircraft),
        "bank": np.abs(segment["roll"][approach]),
        "localizer": localizer if has_localizer else missing,
        "glideslope": glideslope if has_glideslope else missing,
        "gear": gear if has_gear else missing,
        "flaps": 100 * flaps / landing_flaps if landing_flaps > 0 else missing,
        "thrust": _compute_highest_n1(segment, approach),
    }


def _compute_highest_n1(segment: FlightSegment, approach: slice) -> FloatArray:
    """NaN where no recorded engine is running, or where only one is recorded: it may be the failed one."""
    engines = np.stack([segment[kind][approach] for kind in ENGINE_KINDS])
    highest = np.fmax.reduce(engines)
    return np.where((highest > 15) & (np.isfinite(engines).sum(axis=0) > 1), highest, np.nan)
