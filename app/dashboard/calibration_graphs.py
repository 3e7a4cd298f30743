"""Plotly figures of heart rate and skin response during a calibration."""

import math
from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go
from dash import html
from dash.development.base_component import Component

from app.core.formatting import format_duration
from app.core.signal import GROVE_COUNTS, MICROSIEMENS
from app.dashboard import components
from app.dashboard.graphs import REFERENCE_LINE, build_graph, build_hover, format_text
from app.services.physiology.calibrations import CalibrationEntry

UNIT_LABELS = {GROVE_COUNTS: "counts", MICROSIEMENS: "µS"}
MAX_TICK_COUNT = 6


def build_response_curves(entry: CalibrationEntry) -> Component | None:
    """Return a card with one curve for each recorded signal, or None if `entry` has no samples."""
    gsr_unit = entry.result.baseline.gsr_unit or ""
    unit_label, is_counts = UNIT_LABELS.get(gsr_unit, gsr_unit), gsr_unit == GROVE_COUNTS
    gsr_title = f"Skin response, {unit_label}{' (they fall with arousal)' if is_counts else ''}"
    curves = [
        *_build_curve(entry, "hr_bpm", "Heart rate, bpm", unit="bpm", digits=1, color="var(--series-4)"),
        *_build_curve(
            entry, "gsr", gsr_title, unit=unit_label, digits=0 if is_counts else 2, color="var(--series-2)"
        ),
    ]
    return components.build_card("Response curves", *curves) if curves else None


def _get_level_spans(entry: CalibrationEntry) -> list[tuple[str, float, float]]:
    """Return each level's name, start and end, in seconds from the start of the calibration."""
    origin_s = entry.result.start_s
    return [
        (
            f"{level.level}-back" if entry.kind == "nback" else f"Level {level.level}",
            level.span.start_s - origin_s,
            level.span.end_s - origin_s,
        )
        for level in entry.result.levels
    ]


def _build_curve(
    entry: CalibrationEntry, signal_name: str, title: str, *, unit: str, digits: int, color: str
) -> list[Component]:
    """Return the heading and graph of the attribute `signal_name`, or nothing if it has no samples."""
    result = entry.result
    values: Sequence[float | None] = getattr(result, signal_name)
    samples = [value for value in values if value is not None]
    if not samples:
        return []
    candidates = {
        "Rest": getattr(result.baseline, signal_name),
        "Threshold": getattr(result.profile and result.profile.high, signal_name, None),
    }
    references = {name: value for name, value in candidates.items() if value is not None}
    level_spans = _get_level_spans(entry)

    def format_value(value: float) -> str:
        return f"{value:.{digits}f} {unit}"

    def format_label(time_s: int, value: float | None) -> tuple[str, ...]:
        levels = [name for name, start_s, end_s in level_spans if start_s <= time_s < end_s]
        return () if value is None else (format_value(value), ", ".join([format_duration(time_s), *levels]))

    padded = [None, *values, None]
    trace = go.Scatter(
        y=values,
        mode="lines+markers",
        line={"color": color, "width": 2},
        # A sample between two gaps has no line segment, so it alone needs a marker.
        marker={
            "size": [3 if padded[i] is None and padded[i + 2] is None else 0 for i in range(len(values))],
            "opacity": 1,
            "line": {"width": 0},
        },
        **build_hover([format_label(time_s, value) for time_s, value in enumerate(values)]),
    )
    layout = _build_layout(len(values), samples, references, level_spans)
    value_range = f"from {format_value(min(samples))} to {format_value(max(samples))}"
    description = ", ".join(
        [
            f"{title} during the calibration: {value_range}",
            *(f"{name.lower()} {format_value(value)}" for name, value in references.items()),
        ]
    )
    return [
        html.H3(title),
        build_graph([trace], layout, description=description, class_name="calibration-curve"),
    ]


def _build_layout(
    duration_s: int,
    samples: Sequence[float],
    references: dict[str, float],
    level_spans: Sequence[tuple[str, float, float]],
) -> dict[str, Any]:
    low, high = min([*samples, *references.values()]), max([*samples, *references.values()])
    padding = (high - low) * 0.15 or 1
    ticks_s = list(range(0, duration_s + 1, 60 * math.ceil(duration_s / 60 / MAX_TICK_COUNT)))
    bands = [
        {"type": "rect", "x0": start_s, "x1": end_s, "yref": "paper", "y0": 0, "y1": 1}
        | {"fillcolor": "var(--surface-2)", "opacity": 1, "line": {"width": 0}, "layer": "below"}
        for _, start_s, end_s in level_spans[::2]
    ]
    lines = [
        {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": value, "y1": value, "line": REFERENCE_LINE}
        for value in references.values()
    ]
    band_labels = [
        {"text": format_text(name), "x": (start_s + end_s) / 2}
        | {"yref": "paper", "y": 1, "yanchor": "bottom"}
        for name, start_s, end_s in level_spans
    ]
    # The labels are at opposite ends, so that they do not overlap when the two values are close.
    line_labels = [
        {"text": name, "xref": "paper", "x": x, "y": value, "yanchor": "bottom", "bgcolor": "var(--surface)"}
        for x, (name, value) in zip((1, 0), references.items(), strict=False)
    ]
    return {
        "margin": {"l": 38, "r": 20, "t": 20 if level_spans else 8, "b": 22},
        "hovermode": "x",
        "xaxis": {
            "visible": True,
            "range": [0, duration_s],
            "tickvals": ticks_s,
            "ticktext": [format_duration(time_s) for time_s in ticks_s],
            "tickangle": 0,
        },
        "yaxis": {
            "visible": True,
            "range": [low - padding, high + padding],
            "automargin": True,
            "ticklabelstandoff": 4,
        },
        "shapes": [*bands, *lines],
        "annotations": [label | {"showarrow": False} for label in (*band_labels, *line_labels)],
    }
