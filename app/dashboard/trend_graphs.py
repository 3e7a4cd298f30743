"""Plotly figures of grades and outcomes over time, for the trends and progress pages."""

from collections.abc import Sequence
from dataclasses import dataclass

import plotly.graph_objects as go
from dash import html
from dash.development.base_component import Component

from app.dashboard import components
from app.dashboard.graphs import REFERENCE_LINE, build_graph, build_hover, format_text

MAX_LARGE_MARKER_COUNT = 18
MIN_SEGMENT_WIDTH = 0.02  # of the bar, so that one grade 1 among thousands is visible
SEGMENT_BORDER = {"color": "var(--surface)", "width": 1}


@dataclass(frozen=True)
class SparklinePoint:
    """`label` holds the lines of the hover text. A `value` of None is drawn as a gap."""

    value: float | None
    label: tuple[str, ...] = ()


@dataclass(frozen=True)
class BarSegment:
    """`shade` names a colour of static/records.css, such as "grade-3"."""

    name: str
    count: int
    shade: str


@dataclass(frozen=True)
class MonthColumn:
    """`month` and `mean` are formatted for display, as "Mar 2026" and "3.4"."""

    month: str
    mean: str
    segments: Sequence[BarSegment]

    @property
    def grade_count(self) -> int:
        return sum(segment.count for segment in self.segments)


def build_sparkline(points: Sequence[SparklinePoint], *, low: float, high: float) -> Component:
    """Plot evenly spaced `points` between `low` and `high`, with a reference line halfway."""
    trace = go.Scatter(
        y=[point.value for point in points],
        mode="lines+markers",
        line={"color": "var(--accent)", "width": 2},
        marker={"size": 6 if len(points) <= MAX_LARGE_MARKER_COUNT else 4},
        **build_hover([point.label for point in points]),
    )
    middle, y_padding = (low + high) / 2, (high - low) * 0.12
    x_padding = max(len(points) - 1, 1) * 0.04
    reference = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": middle, "y1": middle}
    layout = {
        "xaxis": {"range": [-x_padding, len(points) - 1 + x_padding]},
        "yaxis": {"range": [low - y_padding, high + y_padding]},
        "shapes": [reference | {"line": REFERENCE_LINE, "layer": "below"}],
        "hoverdistance": 40,
    }
    description = "; ".join(": ".join(point.label) for point in points if point.value is not None)
    return build_graph([trace], layout, description=description or "No figures", class_name="sparkline")


def _describe_segments(segments: Sequence[BarSegment]) -> str:
    return ", ".join(f"{segment.name}: {segment.count:,}" for segment in segments if segment.count) or "None"


def _format_segment_fraction(segment: BarSegment, total: int) -> str:
    return f"{segment.name}: {segment.count:,} ({segment.count / total:.0%})"


def build_proportion_bar(segments: Sequence[BarSegment]) -> Component:
    """Plot each segment's fraction of the total count as one horizontal stacked bar."""
    visible = [segment for segment in segments if segment.count]
    total = sum(segment.count for segment in visible)
    widths = [max(segment.count / total, MIN_SEGMENT_WIDTH) for segment in visible]
    trace = go.Bar(
        x=widths,
        y=[0] * len(visible),
        orientation="h",
        width=0.45,
        marker={"color": [f"var(--{segment.shade})" for segment in visible], "line": SEGMENT_BORDER},
        **build_hover([(_format_segment_fraction(segment, total),) for segment in visible]),
    )
    layout = {"barmode": "stack", "xaxis": {"range": [0, sum(widths) or 1]}, "yaxis": {"range": [-0.5, 0.5]}}
    return build_graph([trace], layout, description=_describe_segments(segments), class_name="share-bar")


def build_month_columns(columns: Sequence[MonthColumn]) -> Component:
    """Plot one stacked column of fractions for each month. The container scrolls, starting at the newest."""
    cells = [
        (index, column, segment)
        for index, column in enumerate(columns)
        for segment in column.segments
        if segment.count
    ]
    indices = list(range(len(columns)))
    bars = go.Bar(
        x=[index for index, _, _ in cells],
        y=[segment.count / column.grade_count for _, column, segment in cells],
        width=0.86,
        marker={"color": [f"var(--{segment.shade})" for _, _, segment in cells], "line": SEGMENT_BORDER},
        **build_hover(
            [
                (column.month, _format_segment_fraction(segment, column.grade_count))
                for _, column, segment in cells
            ]
        ),
    )
    means = go.Scatter(
        x=indices,
        y=[1.08] * len(columns),
        mode="text",
        text=[format_text(column.mean) for column in columns],
        textfont={"color": "var(--text)", "weight": 600},
        hoverinfo="skip",
    )
    tick_labels = [format_text(f"{column.grade_count:,}", *column.month.split()) for column in columns]
    layout = {
        "barmode": "stack",
        "margin": {"b": 52},
        "xaxis": {
            "visible": True,
            "range": [-0.5, len(columns) - 0.5],
            "tickvals": indices,
            "ticktext": tick_labels,
            "tickangle": 0,
        },
        "yaxis": {"range": [0, 1.17]},
    }
    description = "; ".join(
        f"{column.month}: mean {column.mean}, {_describe_segments(column.segments)}"
        for column in columns
        if column.grade_count
    )
    graph = build_graph(
        [bars, means],
        layout,
        description=description or "No figures",
        class_name="month-columns",
        style={"--column-count": str(len(columns))},
    )
    label = "The mean, the share of each grade and the number of grades, for each month"
    return html.Div(
        graph,
        className="graph-scroller",
        role="group",
        tabIndex=0,
        **components.build_aria_attributes(label=label),
    )
