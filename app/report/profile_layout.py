"""Lay out an approach's height profile for typeset/profile.typ, in fractions of the plot's size."""

import math
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from app.charts.approach_profiles import ApproachChart, format_distance_title
from app.core.formatting import format_duration

MAX_TICK_COUNT = 6


def _list_ticks(maximum: float, steps: Sequence[float]) -> list[float]:
    step = next((step for step in steps if maximum / step < MAX_TICK_COUNT), maximum)
    return [index * step for index in range(math.floor(maximum / step) + 1)]


def build_profile_layout(chart: ApproachChart, zero_s: float) -> dict[str, Any]:
    """x runs towards the runway, and y down from the top."""
    runs = [
        [(distance_nm or 0.0, height_ft or 0.0) for distance_nm, height_ft in points]
        for is_gap, points in groupby(
            zip(chart.distance_nm, chart.height_ft, strict=True), key=lambda point: None in point
        )
        if not is_gap
    ]
    distances_nm, heights_ft = zip(
        (0, 0), *chart.ideal_path, *(point for run in runs for point in run), strict=True
    )
    far_nm, near_nm = max(*distances_nm, 0.5), min(distances_nm)
    top_ft, bottom_ft = max(*heights_ft, 100), min(heights_ft)

    def scale_x(distance_nm: float) -> float:
        return round((far_nm - distance_nm) / (far_nm - near_nm), 4)

    def scale_y(height_ft: float) -> float:
        return round((top_ft - height_ft) / (top_ft - bottom_ft), 4)

    return {
        "title": chart.title,
        "time": format_duration(chart.t_s[-1] - zero_s),
        "summary": chart.summary,
        "axis": format_distance_title([chart]),
        "x_ticks": [(scale_x(tick), f"{tick:g}") for tick in _list_ticks(far_nm, (0.5, 1, 2))],
        "y_ticks": [(scale_y(tick), f"{tick:,.0f}") for tick in _list_ticks(top_ft, (100, 250, 500, 1000))],
        "gates": [(scale_x(gate.distance_nm), scale_y(gate.height_ft)) for gate in chart.gates],
        "ideal": [(scale_x(x), scale_y(y)) for x, y in chart.ideal_path],
        "lines": [[(scale_x(x), scale_y(y)) for x, y in run] for run in runs if len(run) > 1],
    }
