"""The layout, theme and config that every Plotly figure shares.

A colour in a figure is a CSS custom property, such as "var(--accent)". static/graph.js resolves it for the
current theme, so the style sheets hold the only palette. It mounts each `dcc.Graph` when it nears the
viewport, since a table may hold a hundred of them.
"""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any
from uuid import uuid4

import plotly.graph_objects as go
from dash import dcc, html
from dash.development.base_component import Component
from plotly.io.json import to_json_plotly

from app.dashboard import components

TRANSPARENT = "rgba(0,0,0,0)"
REFERENCE_LINE = {"color": "var(--line-strong)", "width": 1, "dash": "dot"}

CONFIG = {
    "displayModeBar": False,
    "showSendToCloud": False,
    "doubleClick": False,
    "scrollZoom": False,
    "showTips": False,
}

_AXIS = {
    "visible": False,
    "fixedrange": True,
    "showgrid": False,
    "zeroline": False,
    "gridcolor": "var(--line)",
}
_LAYOUT = {
    "template": "none",
    "paper_bgcolor": TRANSPARENT,
    "plot_bgcolor": TRANSPARENT,
    "font": {"family": "var(--font)", "color": "var(--muted)"},
    "margin": {"l": 0, "r": 0, "t": 0, "b": 0},
    "showlegend": False,
    "dragmode": False,  # otherwise Plotly captures touch gestures, and the page does not scroll
    "hovermode": "closest",
    "hoverlabel": {
        "bgcolor": "var(--surface)",
        "bordercolor": "var(--line-strong)",
        "font": {"family": "var(--font)", "color": "var(--text)"},
        "align": "left",
    },
    "xaxis": _AXIS,
    "yaxis": _AXIS,
}


def format_text(*lines: str) -> str:
    """Join `lines` into one Plotly string, escaped so that Plotly interprets no tag or entity in them."""
    return "<br>".join(escape(line, quote=False) for line in lines)


def build_hover(labels: Sequence[Sequence[str]]) -> dict[str, Any]:
    """Return the trace properties that show `labels`, which holds the lines of text for each point.

    `hovertemplate` is not used, because it would expand "%{...}" in a user's text.
    """
    return {"hoverinfo": "text", "hovertext": [format_text(*lines) for lines in labels]}


def build_graph(
    traces: Sequence[Any],
    layout: Mapping[str, Any],
    *,
    description: str,
    class_name: str,
    style: Mapping[str, Any] | None = None,
) -> Component:
    """Return a figure of `traces`, with `layout` merged into the shared layout.

    `description` is the text alternative, and should state the values. `class_name` sets the size, in
    static/graph.css. Margins are in pixels at the default font size.
    """
    merged_layout = dict(_LAYOUT)
    for name, value in layout.items():
        default = merged_layout.get(name)
        merged_layout[name] = default | value if isinstance(default, dict) else value
    graph = dcc.Graph(figure=go.Figure(traces, merged_layout), config=CONFIG, responsive=True)
    container_id = f"graph-{uuid4().hex}"
    return html.Div(
        id=container_id,
        key=container_id,  # a reused element would keep the widget of the previous figure
        className=f"graph {class_name}",
        style=style,
        role="img",
        **components.build_aria_attributes(label=description),
        **components.build_data_attributes(widget="graph", component=to_json_plotly(graph)),
    )
