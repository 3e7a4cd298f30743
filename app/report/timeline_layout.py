"""Lay out a timeline for print. Coordinates are fractions of each lane's width and height."""

import math
from dataclasses import asdict
from itertools import groupby
from typing import Any

from app.charts.model import Lane, Mark, Timeline, Trace
from app.core.formatting import format_duration
from app.core.span import Span

MAX_TICKS = 10
MIN_BAR_WIDTH = 0.002
LABELLED_LANES = ("phases", "threats", "markers", "unheard", "waypoints", "stress")
THREAT_LABEL_ROWS = 2

_TICK_STEPS_S = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200)


def build_timeline_layout(timeline: Timeline) -> dict[str, Any]:
    return {
        "ticks": _build_ticks(timeline),
        "lanes": [_build_lane_layout(lane, timeline.window) for lane in timeline.lanes],
    }


def _compute_x(t_s: float, window: Span) -> float:
    return round(min(max((t_s - window.start_s) / window.duration_s, 0.0), 1.0), 5)


def _build_ticks(timeline: Timeline) -> list[dict[str, Any]]:
    window, zero_s = timeline.window, timeline.zero_s
    min_step_s = window.duration_s / MAX_TICKS
    step_s = next((step for step in _TICK_STEPS_S if step >= min_step_s), math.ceil(min_step_s / 3600) * 3600)
    first_index, last_index = (
        math.ceil((window.start_s - zero_s) / step_s),
        math.floor((window.end_s - zero_s) / step_s),
    )
    return [
        {"x": _compute_x(zero_s + index * step_s, window), "label": format_duration(index * step_s)}
        for index in range(first_index, last_index + 1)
    ]


def _build_lane_layout(lane: Lane, window: Span) -> dict[str, Any]:
    trace = lane.trace
    return {
        "title": lane.title,
        "subtitle": lane.subtitle,
        "note": lane.note,
        "height": 40 if trace else 30 if lane.kind == "threats" else 15,  # points
        "marks": [_build_mark_layout(lane, index, window) for index in range(len(lane.marks))],
        "tone": trace.tone if trace else "neutral",
        "lines": _build_polylines(trace, window) if trace else [],
        "guides": [asdict(line) | {"y": _compute_y(line.value, trace)} for line in trace.guides]
        if trace
        else [],
    }


def _build_mark_layout(lane: Lane, index: int, window: Span) -> dict[str, Any]:
    """Lay out mark `index` of `lane`. The key `room` is the maximum width of its label.

    A threat's label is drawn above its bar, in one of THREAT_LABEL_ROWS rows.
    """
    mark, is_label_above = lane.marks[index], lane.kind == "threats"
    x, end_x = _compute_x(mark.start_s, window), _compute_x(mark.end_s, window)
    is_bar = is_label_above or mark.end_s > mark.start_s
    next_marks = lane.marks[index + (THREAT_LABEL_ROWS if is_label_above else 1) :][:1]
    next_x = _compute_x(next_marks[0].start_s, window) if next_marks else 1.0
    return {
        "x": x,
        "width": max(end_x - x, MIN_BAR_WIDTH) if is_bar else 0,
        "room": (end_x if is_bar and not is_label_above else next_x) - x,
        "row": index % THREAT_LABEL_ROWS if is_label_above else None,
        "is_last": len(lane.marks) <= 2 * THREAT_LABEL_ROWS and not next_marks,
        "level": mark.level,
        "tone": mark.tone,
        "sign": mark.sign,
        "label": _format_mark_label(lane, mark),
    }


def _format_mark_label(lane: Lane, mark: Mark) -> str:
    if lane.kind not in LABELLED_LANES or mark.level < 1:
        return ""
    return f"{mark.sign} {mark.label}" if lane.kind == "threats" else mark.label


def _compute_y(value: float, trace: Trace) -> float:
    fraction = min(max((value - trace.low) / (trace.high - trace.low), 0.0), 1.0)
    return round(fraction if trace.inverted else 1 - fraction, 4)


def _build_polylines(trace: Trace, window: Span) -> list[list[tuple[float, float]]]:
    """Return one polyline for each segment between gaps.

    Each repeats its first point, so that a single sample is drawn as a dot.
    """
    segments = groupby(zip(trace.t_s, trace.values, strict=True), key=lambda sample: sample[1] is None)
    lines = [
        [(_compute_x(t_s, window), _compute_y(value, trace)) for t_s, value in samples if value is not None]
        for _, samples in segments
    ]
    return [[line[0], *line] for line in lines if line]
