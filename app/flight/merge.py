"""Combines the analyses of several recordings on one clock, some of which may record the same flight."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from itertools import chain
from typing import Any

from app.core.span import Span
from app.flight.result import FlightAnalysis

MAX_SHARED_FRACTION = 0.5
TIMED_FIELDS = (
    *("takeoffs", "rejected_takeoffs", "approaches", "incomplete_approaches"),
    *("engine_failures", "configuration_changes"),
)


def select_distinct_analyses(analyses: Mapping[str, FlightAnalysis]) -> dict[str, FlightAnalysis]:
    """Return `analyses` in time order, each without the events that a more detailed one also recorded.

    One that is mostly covered by others, and has no take-off or approach of its own, is left out.
    """
    spans: dict[str, Span] = {}
    distinct: dict[str, FlightAnalysis] = {}
    candidates = [(key, analysis) for key, analysis in analyses.items() if analysis.phases]
    for key, analysis in sorted(candidates, key=lambda item: _measure_detail(item[1]), reverse=True):
        span = _get_span(analysis)
        shared_s = sum(map(span.measure_overlap_s, spans.values()))
        if shared_s:
            analysis = _remove_covered_events(analysis, list(spans.values()), list(distinct.values()))
        if shared_s <= MAX_SHARED_FRACTION * span.duration_s or analysis.takeoffs or analysis.approaches:
            spans[key], distinct[key] = span, analysis
    return {key: distinct[key] for key in sorted(spans, key=spans.__getitem__)}


def _get_span(analysis: FlightAnalysis) -> Span:
    return Span(analysis.phases[0].span.start_s, analysis.phases[-1].span.end_s)


def _measure_detail(analysis: FlightAnalysis) -> tuple[int, float]:
    """The number of gate values, then the duration."""
    gates = (gate for approach in analysis.list_all_approaches() for gate in approach.gates)
    value_count = sum(criterion.value is not None for gate in gates for criterion in gate.criteria)
    return value_count, _get_span(analysis).duration_s


def _remove_covered_events(
    analysis: FlightAnalysis, spans: Sequence[Span], others: Sequence[FlightAnalysis]
) -> FlightAnalysis:
    """`spans` are those of `others`. An approach that one of them recorded in part is removed too."""

    def is_covered(t_s: float) -> bool:
        return any(span.start_s <= t_s <= span.end_s for span in spans)

    other_gates_s = [
        gate.t_s for other in others for entry in other.incomplete_approaches for gate in entry.gates
    ]
    events: dict[str, Any] = {
        name: tuple(event for event in getattr(analysis, name) if not is_covered(event.t_s))
        for name in TIMED_FIELDS
    }
    events["approaches"] = tuple(
        entry
        for entry in events["approaches"]
        if not any(entry.start_s <= t_s <= entry.t_s for t_s in other_gates_s)
    )
    return replace(
        analysis,
        **events,
        exceedances=tuple(entry for entry in analysis.exceedances if not is_covered(entry.span.start_s)),
        repositions_s=tuple(t_s for t_s in analysis.repositions_s if not is_covered(t_s)),
    )


def merge_analyses(analyses: Mapping[str, FlightAnalysis]) -> FlightAnalysis:
    """Concatenate the distinct `analyses`. The aircraft class is that of the first, or empty with none."""
    distinct = list(select_distinct_analyses(analyses).values())
    if not distinct:
        return FlightAnalysis("", (), (), (), (), (), ())
    sequences: dict[str, Any] = {
        field.name: tuple(chain.from_iterable(getattr(analysis, field.name) for analysis in distinct))
        for field in fields(FlightAnalysis)
        if field.name != "aircraft_class"
    }
    return replace(distinct[0], **sequences)
