"""Describe measurements of the flight path, each with its value and its limit."""

import math

from app.flight.gates import INFERRED_SPEED_UNIT
from app.flight.result import Approach, ApproachGate, Exceedance, GateCriterion, LandingCriterion, Takeoff


def format_runway(event: Approach | Takeoff, preposition: str) -> str:
    """Return, for example, ` on KDTW 21L`, or an empty string if the runway is unknown."""
    return f" {preposition} {event.airport} {event.runway}" if event.runway else ""


def format_unstable_gate(gate: ApproachGate) -> str:
    faults = (_format_gate_fault(criterion) for criterion in gate.criteria if criterion.verdict == "exceeded")
    return f"At {gate.height_ft:,} ft: {'; '.join(faults)}."


def _format_gate_fault(criterion: GateCriterion) -> str:
    value, limit = criterion.value or 0.0, abs(_get_exceeded_bound(criterion))
    match criterion.name:
        case "sink_rate":
            return f"sink rate {round(value, -1):,.0f} ft/min (limit {limit:,g})"
        case "speed":
            reference = "the speed on short final" if criterion.unit == INFERRED_SPEED_UNIT else "the target"
            return (
                f"speed {abs(value):g} kt {'above' if value > 0 else 'below'} {reference} (limit {limit:g})"
            )
        case "bank":
            return f"bank {value:g}° (limit {limit:g}°)"
        case "localizer" | "glideslope":
            return f"{value:g} dots off the {criterion.name} (limit {limit:g})"
        case "gear":
            return "gear not down"
        case "flaps":
            return "flaps not yet at the landing setting"
        case "thrust":
            return f"thrust {value:g}% N1 (limit {limit:g}%)"


def _get_exceeded_bound(criterion: GateCriterion | LandingCriterion) -> float:
    is_high = criterion.maximum is not None and (criterion.value or 0.0) > criterion.maximum
    return (criterion.maximum if is_high else criterion.minimum) or 0.0


def format_stable_gates(approach: Approach, gates: list[ApproachGate]) -> str:
    """Name what was within limits at the last of `gates`, since what was not recorded is not credited."""
    heights = " and ".join(f"{gate.height_ft:,}" for gate in gates)
    values = [
        f"sink rate {round(criterion.value or 0.0, -1):,.0f} ft/min (limit {criterion.maximum:,g})"
        if criterion.name == "sink_rate" and criterion.maximum is not None
        else criterion.name.replace("_", " ")
        for criterion in gates[-1].criteria
        if criterion.verdict == "met"
    ]
    return (
        f"Stable at {heights} ft{format_runway(approach, 'for')}. "
        f"Within limits at {gates[-1].height_ft:,} ft: {', '.join(values)}."
    )


def format_landing_value(criterion: LandingCriterion, *, is_estimated: bool) -> str:
    value = f"{'about ' if is_estimated else ''}{abs(criterion.value or 0.0):,.0f}"
    match criterion.name:
        case "threshold_height":
            text = f"crossed the threshold at {value} ft"
        case "touchdown_distance":
            text = (
                f"touched down {value} ft {'before' if (criterion.value or 0) < 0 else 'past'} the threshold"
            )
        case "touchdown_sink_rate":
            text = f"sink rate {value} ft/min at touchdown"
    if criterion.minimum is not None and criterion.maximum is not None:
        return f"{text} (limits {criterion.minimum:,g} to {criterion.maximum:,g})"
    return f"{text} (limit {criterion.minimum if criterion.maximum is None else criterion.maximum:,g})"


def format_exceedance(exceedance: Exceedance) -> str:
    value, limit = exceedance.value, exceedance.limit
    side = "above" if value > 0 else "below"
    match exceedance.name:
        case "bank" | "bank_near_ground":
            text, bound = f"Bank reached {value:g}°", f"{limit:g}°"
        case "pitch":
            text, bound = (
                f"Pitch reached {abs(value):g}° nose {'up' if value > 0 else 'down'}",
                f"{abs(limit):g}°",
            )
        case "sink_rate" | "sink_rate_near_ground":
            text, bound = f"Sink rate reached {value:,g} ft/min", f"{limit:,g} ft/min"
        case "airspeed":
            text, bound = f"Speed reached {value:g} kt", f"{limit:g} kt"
        case "approach_speed":
            text, bound = f"Speed was {abs(value):g} kt {side} the target", f"{abs(limit):g} kt"
        case "selected_altitude":
            text, bound = f"Flew {abs(value):,g} ft {side} the selected altitude", f"{abs(limit):,g} ft"
    has_height = exceedance.height_ft is not None and exceedance.name != "selected_altitude"
    location = f" at {exceedance.height_ft:,.0f} ft" if has_height else ""
    return f"{text}{location}, and was beyond the limit of {bound} for {exceedance.duration_s:.0f} s."


def format_repeats(first: Exceedance, repeats: list[Exceedance]) -> str:
    """Return a sentence with a leading space, or an empty string if there are no `repeats`."""
    if not repeats:
        return ""
    minutes = math.ceil((repeats[-1].span.end_s - first.span.start_s) / 60)
    return f" That limit was passed {len(repeats) + 1} times in {minutes} min."
