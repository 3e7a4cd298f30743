"""Plotly profiles of approaches: height, speed and sink rate against the distance to go."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import plotly.graph_objects as go
from dash import html
from dash.development.base_component import Component

from app.charts.approach_profiles import GLIDE_PATH_DEG, ApproachChart, format_distance_title
from app.core.formatting import format_duration
from app.dashboard import graphs

SERIES_COLORS = ("var(--series-1)", "var(--series-4)")
TARGET_LINE = {"color": "var(--good)", "width": 1.5, "dash": "dash"}
DISTANCE_MARGIN_NM = 0.05

type Column = Sequence[float | None]


@dataclass(frozen=True)
class _Quantity:
    """`columns` has one entry for each chart. `target` is the (distance, value) columns of the first's."""

    name: str
    unit: str
    columns: list[Column]
    target: tuple[Column, Column]
    target_name: str


def build_height_graph(charts: Sequence[ApproachChart], zero_s: float) -> Component:
    """The first of `charts` is the subject, and a second is laid over it. Times are shown from `zero_s`."""
    path = charts[0].ideal_path
    target = [distance_nm for distance_nm, _ in path], [height_ft for _, height_ft in path]
    columns: list[Column] = [chart.height_ft for chart in charts]
    path_name = "path" if charts[0].origin == "threshold" else f"to the {charts[0].origin}"
    quantity = _Quantity("Height above the runway", "ft", columns, target, f"{GLIDE_PATH_DEG:g}° {path_name}")
    return _build_profile_graph(charts, quantity, zero_s, "height-profile")


def build_profile_graphs(charts: Sequence[ApproachChart], zero_s: float) -> list[Component]:
    """Return the height, speed and sink rate graphs. A quantity that was not recorded has none."""
    subject = charts[0]
    speed = _Quantity(
        "Ground speed" if subject.is_ground_speed else "Airspeed",
        "kt",
        [chart.speed_kt if chart.is_ground_speed == subject.is_ground_speed else [] for chart in charts],
        (subject.distance_nm, subject.selected_speed_kt),
        "Selected",
    )
    sink_rate = _Quantity(
        "Sink rate",
        "ft/min",
        [chart.sink_rate_fpm for chart in charts],
        (subject.distance_nm, subject.ideal_sink_rate_fpm),
        f"For {GLIDE_PATH_DEG:g}° at the speed flown",
    )
    legend = [
        html.Span(chart.title, className=f"legend-line series-{index}") for index, chart in enumerate(charts)
    ]
    return [
        *([html.P(legend, className="profile-legend")] if len(charts) > 1 else []),
        build_height_graph(charts, zero_s),
        *(
            _build_profile_graph(charts, quantity, zero_s, "value-profile")
            for quantity in (speed, sink_rate)
            if _list_values(quantity.columns[0])
        ),
    ]


def _list_values(column: Column) -> list[float]:
    return [value for value in column if value is not None]


def _build_profile_graph(
    charts: Sequence[ApproachChart], quantity: _Quantity, zero_s: float, class_name: str
) -> Component:
    subject, has_target = charts[0], bool(_list_values(quantity.target[1]))
    traces = [
        go.Scatter(
            x=chart.distance_nm,
            y=column,
            mode="lines",
            line={"color": color, "width": 2.2 if chart is subject else 1.6},
            **graphs.build_hover(
                [
                    [f"{value:,.0f} {quantity.unit} at {distance_nm:.1f} NM", format_duration(t_s - zero_s)]
                    if value is not None
                    else []
                    for t_s, distance_nm, value in zip(chart.t_s, chart.distance_nm, column, strict=False)
                ]
            ),
        )
        for chart, column, color in zip(charts, quantity.columns, SERIES_COLORS, strict=False)
    ]
    if has_target:
        x, y = quantity.target
        traces.append(go.Scatter(x=x, y=y, mode="lines", line=TARGET_LINE, hoverinfo="skip"))
    values = _list_values(quantity.columns[0])
    description = (
        f"{quantity.name} on approach {subject.title}: from {values[0]:,.0f} to {values[-1]:,.0f} "
        f"{quantity.unit}, lowest {min(values):,.0f}, highest {max(values):,.0f}."
    )
    legend = html.Span(quantity.target_name, className="legend-line target") if has_target else None
    graph = graphs.build_graph(
        traces[::-1], _build_layout(charts), description=description, class_name=class_name
    )
    caption = html.Figcaption([html.Strong(f"{quantity.name}, {quantity.unit}"), legend])
    return html.Figure([caption, graph], className="profile")


def _build_layout(charts: Sequence[ApproachChart]) -> dict[str, Any]:
    subject = charts[0]
    distances_nm = [0.0, *(value for chart in charts for value in _list_values(chart.distance_nm))]
    gate_lines = [
        {"type": "line", "x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper", "line": graphs.REFERENCE_LINE}
        for x in (gate.distance_nm for gate in subject.gates)
    ]
    gate_labels = [
        {
            "text": f"{gate.height_ft:,} ft",
            "x": gate.distance_nm,
            "y": 1,
            "yref": "paper",
            "yanchor": "bottom",
            "showarrow": False,
        }
        for gate in subject.gates
    ]
    return {
        "margin": {"l": 46, "r": 12, "t": 20, "b": 42},
        "xaxis": {
            "visible": True,
            "showgrid": True,
            "range": [max(distances_nm) + DISTANCE_MARGIN_NM, min(distances_nm) - DISTANCE_MARGIN_NM],
            "title": {"text": format_distance_title(charts), "standoff": 6},
        },
        "yaxis": {"visible": True, "showgrid": True, "tickformat": ",", "nticks": 6},
        "shapes": gate_lines,
        "annotations": gate_labels,
    }
