"""Findings from the flight data alone: gates, go-arounds, touchdowns and exceedances."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from app.core.finding import Finding
from app.debrief.findings import flight_sentences as sentences
from app.flight.merge import select_distinct_analyses
from app.flight.result import Approach, ApproachGate, Exceedance, FlightAnalysis
from app.scenarios.findings import load_finding_types

AUTOMATION_OB_PREFIX, MANUAL_OB_PREFIX = "3.", "4."
EVENT_REPLAY_S = 15.0
MAX_REPEAT_INTERVAL_S = 600.0


def iter_flight_findings(analyses: Mapping[str, FlightAnalysis]) -> Iterator[Finding]:
    """`analyses` is by recording id."""
    for recording_id, analysis in select_distinct_analyses(analyses).items():
        for finding in _iter_analysis_findings(analysis):
            yield replace(finding, recording_id=recording_id)


def _iter_analysis_findings(analysis: FlightAnalysis) -> Iterator[Finding]:
    for takeoff in analysis.rejected_takeoffs:
        speed = f" at {takeoff.speed_kt:.0f} kt" if takeoff.speed_kt else ""
        sentence = f"The take-off{sentences.format_runway(takeoff, 'on')} was rejected{speed}."
        yield Finding("rejected_takeoff", takeoff.t_s, takeoff.t_s + EVENT_REPLAY_S, sentence)
    for failure in analysis.engine_failures:
        sentence = f"Engine {failure.engine} lost its thrust."
        yield Finding("engine_failure", failure.t_s, failure.t_s + EVENT_REPLAY_S, sentence)
    for exceedance, *repeats in _group_exceedances(analysis.exceedances):
        finding = Finding(
            f"{exceedance.name}_exceedance",
            exceedance.span.start_s,
            exceedance.span.end_s,
            sentences.format_exceedance(exceedance) + sentences.format_repeats(exceedance, repeats),
            is_uncertain=exceedance.is_advisory,
        )
        yield select_control_obs(finding, exceedance.autopilot, analysis)
    for approach in analysis.list_all_approaches():
        for finding, gate in _iter_gate_findings(approach, analysis):
            yield select_control_obs(finding, gate.autopilot if gate else None, analysis)
        yield from _iter_landing_findings(approach)


def _group_exceedances(exceedances: Sequence[Exceedance]) -> list[list[Exceedance]]:
    """Advisory exceedances of one kind in close succession are one exercise, such as a series of stalls."""
    groups: list[list[Exceedance]] = []
    open_groups: dict[str, list[Exceedance]] = {}
    for entry in exceedances:
        group = open_groups.get(entry.name) if entry.is_advisory else None
        if group and entry.span.start_s - group[-1].span.end_s <= MAX_REPEAT_INTERVAL_S:
            group.append(entry)
            continue
        groups.append([entry])
        if entry.is_advisory:
            open_groups[entry.name] = groups[-1]
    return groups


def select_control_obs(finding: Finding, autopilot: bool | None, analysis: FlightAnalysis) -> Finding:
    """Keep the OBs of automation or of manual control. Unless recorded, a light aircraft is hand-flown."""
    if autopilot is None and analysis.aircraft_class != "light":
        return finding
    excluded_prefix = MANUAL_OB_PREFIX if autopilot else AUTOMATION_OB_PREFIX
    obs = load_finding_types()[finding.type_id].obs
    return replace(finding, obs=tuple(ob for ob in obs if not ob.startswith(excluded_prefix)))


def _iter_gate_findings(
    approach: Approach, analysis: FlightAnalysis
) -> Iterator[tuple[Finding, ApproachGate | None]]:
    """Yield each finding with the gate that it is about."""
    unstable_gates = [gate for gate in approach.gates if gate.stable is False]
    binding_gate = next(
        (gate for gate in unstable_gates if gate.height_ft <= approach.decision_gate_ft), None
    )
    if binding_gate:
        sentence = " ".join(map(sentences.format_unstable_gate, unstable_gates))
        yield Finding("unstable_gate", unstable_gates[0].t_s, binding_gate.t_s, sentence), binding_gate
        if finding := _build_late_configuration(approach, analysis):
            yield finding, binding_gate
    elif unstable_gates and approach.outcome != "pending" and analysis.aircraft_class != "light":
        gate = unstable_gates[0]
        sentence = f"{sentences.format_unstable_gate(gate)} That gate applies in instrument conditions."
        yield Finding("late_stabilisation", gate.t_s, gate.t_s, sentence), gate
    if binding_gate and approach.continued_unstable:
        sentence = f"Not stable at {binding_gate.height_ft:,} ft, and continued {_format_ending(approach)}."
        yield Finding("unstable_continued", binding_gate.t_s, approach.t_s, sentence), binding_gate
    elif approach.outcome == "go_around" and approach.unstable_from_s is not None:
        gate = unstable_gates[-1]
        sentence = (
            f"Not stable at {gate.height_ft:,} ft, and went around: "
            f"the lowest point was {approach.lowest_height_ft:,.0f} ft."
        )
        yield Finding("timely_go_around", approach.t_s, approach.t_s, sentence), gate
    elif approach.outcome == "go_around":
        sentence = (
            f"Went around from {approach.lowest_height_ft:,.0f} ft{sentences.format_runway(approach, 'at')}."
        )
        yield Finding("go_around", approach.t_s, approach.t_s + EVENT_REPLAY_S, sentence), None
    if finding := _build_stable_approach(approach, analysis):
        yield finding, approach.gates[-1]


def _format_ending(approach: Approach) -> str:
    lowest_height = f"{approach.lowest_height_ft:,.0f} ft"
    match approach.outcome:
        case "go_around":
            return f"down to {lowest_height} before going around"
        case "landing" | "touch_and_go":
            return f"to a touchdown{sentences.format_runway(approach, 'on')}"
        case _:
            return f"down to {lowest_height}, where the flight data stops"


def _build_stable_approach(approach: Approach, analysis: FlightAnalysis) -> Finding | None:
    """An approach is credited only if nothing was exceeded between its gates or after them."""
    stable_gates = [gate for gate in approach.gates if gate.stable]
    if not stable_gates or stable_gates[-1].height_ft > approach.decision_gate_ft:
        return None
    if approach.outcome == "pending" or approach.unstable_from_s is not None:
        return None
    start_s = stable_gates[0].t_s
    if any(
        entry.span.end_s > start_s and entry.span.start_s < approach.t_s for entry in analysis.exceedances
    ):
        return None
    t_s = stable_gates[-1].t_s
    return Finding("stable_approach", t_s, t_s, sentences.format_stable_gates(approach, stable_gates))


def _build_late_configuration(approach: Approach, analysis: FlightAnalysis) -> Finding | None:
    """Return the last extension of the gear or flaps below a gate that required it."""
    deadlines = {
        f"{criterion.name}_{'down' if criterion.name == 'gear' else 'extend'}": gate
        for gate in reversed(approach.gates)
        for criterion in gate.criteria
        if criterion.name in ("gear", "flaps") and criterion.verdict == "exceeded"
    }
    late_changes = [
        change
        for change in analysis.configuration_changes
        if change.name in deadlines and deadlines[change.name].t_s < change.t_s < approach.t_s
    ]
    if not late_changes:
        return None
    change = late_changes[-1]
    heights_ft = np.array(approach.profile.height_ft, dtype=float)
    height_ft = round(float(np.interp(change.t_s, approach.profile.t_s, heights_ft)), -1)
    subject = "The gear came down" if change.name == "gear_down" else "The flaps were extended"
    sentence = (
        f"{subject} at {height_ft:,.0f} ft, "
        f"and landing configuration was due by {deadlines[change.name].height_ft:,} ft."
    )
    return Finding("late_configuration", change.t_s, change.t_s, sentence)


def _iter_landing_findings(approach: Approach) -> Iterator[Finding]:
    """An estimated touchdown is never held against the crew, nor credited."""
    if approach.touchdown is None:
        return
    t_s, is_estimated = approach.touchdown.t_s, approach.touchdown.is_estimated
    location = sentences.format_runway(approach, "on")
    criteria = approach.landing_criteria
    for criterion in criteria:
        if criterion.verdict == "exceeded":
            sentence = (
                f"Landing{location}: {sentences.format_landing_value(criterion, is_estimated=is_estimated)}."
            )
            yield Finding(criterion.name, t_s, t_s, sentence, is_uncertain=is_estimated)
    met_criteria = [criterion for criterion in criteria if criterion.verdict == "met"]
    is_within_limits = all(entry.verdict in ("met", "not_recorded") for entry in criteria)
    if met_criteria and is_within_limits and not is_estimated:
        values = (sentences.format_landing_value(criterion, is_estimated=False) for criterion in met_criteria)
        yield Finding("good_touchdown", t_s, t_s, f"Landing{location}: {'; '.join(values)}.")
