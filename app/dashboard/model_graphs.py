"""Plotly figures for a comparison of load models."""

from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go
from dash.development.base_component import Component

from app.dashboard.graphs import REFERENCE_LINE, build_graph, build_hover, format_text
from app.workload.training.evaluation import LoadModelEvaluation
from app.workload.training.metrics import ModelReport
from app.workload.windows import LABELS_BY_FEATURE


def format_accuracy(balanced_accuracy: float, interval: tuple[float, float]) -> str:
    return f"{balanced_accuracy:.0%} ({interval[0]:.0%} to {interval[1]:.0%})"


def _build_row_graph(
    trace: Any, row_labels: Sequence[str], *, x_max: float, description: str, **layout: Any
) -> Component:
    """Plot `trace`, whose y values are row indices and whose x values are fractions up to `x_max`.

    Each label is above its row, since a column of labels would leave no width for the data on a phone.
    """
    annotations = [
        {
            "text": format_text(label),
            "xref": "paper",
            "x": 0,
            "xanchor": "left",
            "y": index - 0.42,
            "showarrow": False,
            "bgcolor": "var(--surface)",
            "borderpad": 0,
            "font": {"color": "var(--text)"},
        }
        for index, label in enumerate(row_labels)
    ]
    layout |= {
        "annotations": annotations,
        "margin": {"l": 10, "r": 20, "b": 22},
        "hovermode": "y",
        "xaxis": {"visible": True, "showgrid": True, "range": [0, x_max], "tickformat": ".0%", "nticks": 6},
        "yaxis": {
            "visible": True,
            "showgrid": True,
            "showticklabels": False,
            "dtick": 1,
            "range": [len(row_labels) - 0.6, -0.7],
        },
    }
    style = {"--row-count": str(len(row_labels))}
    return build_graph([trace], layout, description=description, class_name="row-graph", style=style)


def build_accuracy_graph(evaluation: LoadModelEvaluation) -> Component:
    """Plot each model's balanced accuracy and 95% interval, with a reference line at chance level."""
    reports = evaluation.models
    labels = [
        (report.title, format_accuracy(report.balanced_accuracy, report.interval)) for report in reports
    ]
    trace = go.Scatter(
        x=[report.balanced_accuracy for report in reports],
        y=list(range(len(reports))),
        mode="markers",
        cliponaxis=False,
        marker={"color": "var(--series-1)", "size": 10},
        error_x={
            "array": [report.interval[1] - report.balanced_accuracy for report in reports],
            "arrayminus": [report.balanced_accuracy - report.interval[0] for report in reports],
            "color": "var(--series-1)",
        },
        **build_hover(labels),
    )
    chance_accuracy = 1 / len(evaluation.classes)
    reference = {
        "type": "line",
        "x0": chance_accuracy,
        "x1": chance_accuracy,
        "yref": "paper",
        "y0": 0,
        "y1": 1,
    }
    return _build_row_graph(
        trace,
        [report.title for report in reports],
        x_max=1,
        description="Balanced accuracy. " + "; ".join(": ".join(label) for label in labels),
        shapes=[reference | {"line": REFERENCE_LINE, "layer": "below"}],
    )


def build_importance_graph(report: ModelReport) -> Component:
    """Plot each feature's fraction of the score. `report.importance` must not be empty."""
    importances = list(report.importance.values())
    labels = [
        (LABELS_BY_FEATURE.get(name, name), f"{fraction:.0%}") for name, fraction in report.importance.items()
    ]
    trace = go.Bar(
        x=importances,
        y=list(range(len(importances))),
        orientation="h",
        width=0.32,
        marker={"color": "var(--series-1)"},
        **build_hover(labels),
    )
    row_labels = [": ".join(label) for label in labels]
    description = f"Features of {report.title}. {'; '.join(row_labels)}"
    return _build_row_graph(trace, row_labels, x_max=min(max(importances) * 1.1, 1), description=description)
