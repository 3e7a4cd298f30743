"""Each approach against the distance to go, for the Flight page, the trainee's report and its PDF."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from app.charts.flight_samples import sample_parameter, to_optional_list
from app.core.signal import FloatArray, Signal
from app.core.span import Span
from app.debrief.flight import Flight
from app.debrief.result import Debrief
from app.flight.arrays import fill_gaps
from app.flight.result import Approach
from app.flight.runways import FEET_PER_NM, project_position
from app.flight.segments import FEET_PER_SECOND_PER_KT, MAX_GAP_S

GLIDE_PATH_DEG = 3.0
GLIDE_PATH_SLOPE = math.tan(math.radians(GLIDE_PATH_DEG))
THRESHOLD_HEIGHT_FT = 50.0
MAX_DISTANCE_NM = 8.0
OUTCOME_TITLES = {
    "landing": "Landing",
    "touch_and_go": "Touch-and-go",
    "go_around": "Go-around",
    "incomplete": "Approach cut short",
    "pending": "Approach in progress",
}
LANDED_OUTCOMES = ("landing", "touch_and_go")
MEASUREMENT_LABELS = {
    "threshold_height": "Threshold height",
    "touchdown_distance": "Touchdown past threshold",
    "touchdown_sink_rate": "Touchdown sink",
}

type DistanceOrigin = Literal["threshold", "touchdown", "lowest point"]


@dataclass(frozen=True)
class ProfileGate:
    height_ft: int
    distance_nm: float


@dataclass(frozen=True)
class ApproachChart:
    """Columns at 1 Hz, with None in gaps. `distance_nm` is still to be flown along the track, to `origin`.

    `ideal_path` holds the (distance_nm, height_ft) ends of the glide path. If the runway is unknown, it
    leads to `origin`, and shows only how steep the approach was.
    """

    number: int
    title: str
    summary: str
    origin: DistanceOrigin
    t_s: list[float]
    distance_nm: list[float | None]
    height_ft: list[float | None]
    speed_kt: list[float | None]
    is_ground_speed: bool
    selected_speed_kt: list[float | None]
    sink_rate_fpm: list[float | None]
    ideal_sink_rate_fpm: list[float | None]  # that follows the glide path at the ground speed flown
    ideal_path: tuple[tuple[float, float], ...]
    gates: tuple[ProfileGate, ...]


def list_approaches(debrief: Debrief) -> list[Approach]:
    """Return the approaches of all recordings, in order of time."""
    return sorted(
        (
            approach
            for analysis in debrief.flight_analyses.values()
            for approach in analysis.list_all_approaches()
        ),
        key=lambda approach: approach.t_s,
    )


def format_approach_title(number: int, approach: Approach) -> str:
    location = " ".join(filter(None, [approach.airport, approach.runway]))
    return f"{number}. {OUTCOME_TITLES[approach.outcome]}{f', {location}' if location else ''}"


def format_distance_title(charts: Sequence[ApproachChart]) -> str:
    """Return the title of a distance axis that `charts` share."""
    origins = dict.fromkeys(chart.origin for chart in charts)
    return f"Track distance to the {' or '.join(origins)}, NM"


def list_measurements(approach: Approach) -> dict[str, str | None]:
    """Return the formatted measurements of the end of `approach`, by label. None: not recorded."""

    def format_value(value: float | None, unit: str) -> str | None:
        return None if value is None else f"{value:,.0f} {unit}".replace("-", "−")

    if approach.outcome not in LANDED_OUTCOMES:
        return {"Lowest height": format_value(approach.lowest_height_ft, "ft")}
    touchdown = approach.touchdown
    distance = format_value(touchdown.distance_ft if touchdown else None, "ft")
    is_estimated = distance and touchdown and touchdown.is_estimated
    return {
        MEASUREMENT_LABELS["threshold_height"]: format_value(approach.threshold_height_ft, "ft"),
        MEASUREMENT_LABELS["touchdown_distance"]: f"about {distance}" if is_estimated else distance,
        MEASUREMENT_LABELS["touchdown_sink_rate"]: format_value(
            touchdown.sink_rate_fpm if touchdown else None, "ft/min"
        ),
        "Touchdown speed": format_value(touchdown.speed_kt if touchdown else None, "kt"),
    }


def build_approach_charts(flight: Flight, debrief: Debrief) -> tuple[ApproachChart, ...]:
    """Return the charts, numbered like `list_approaches`. An approach with no speed or position has none."""
    charts = []
    for number, approach in enumerate(list_approaches(debrief), 1):
        recording_id, analysis = next(
            item for item in debrief.flight_analyses.items() if approach in item[1].list_all_approaches()
        )
        signals = [item.signal for item in flight.parameters if item.recording_id == recording_id]
        if chart := _build_chart(number, approach, signals, analysis.freezes):
            charts.append(chart)
    return tuple(charts)


def _build_chart(
    number: int, approach: Approach, signals: Sequence[Signal], freezes: Sequence[Span]
) -> ApproachChart | None:
    t_s, height_ft = np.array(approach.profile.t_s), np.array(approach.profile.height_ft, float)
    if len(t_s) < 2:
        return None
    flown_s = t_s - sum(np.clip(t_s - freeze.start_s, 0, freeze.duration_s) for freeze in freezes)
    airspeed_kt, ground_speed_kt, selected_kt, vertical_speed_fpm = (
        sample_parameter(signals, kind, t_s)
        for kind in ("speed", "ground_speed", "selected_speed", "vertical_speed")
    )
    has_airspeed = bool((airspeed_kt > 0).any())
    speed_over_ground_kt = ground_speed_kt if (ground_speed_kt > 0).any() else airspeed_kt
    distance_ft, origin = _compute_distance_to_go(approach, signals, flown_s, speed_over_ground_kt)
    if not np.isfinite(distance_ft).all():
        return None
    if not (np.abs(vertical_speed_fpm) > 0).any():
        vertical_speed_fpm = _compute_rate(height_ft, flown_s) * 60
    distance_nm = distance_ft / FEET_PER_NM
    first = min(int(np.count_nonzero(distance_nm > MAX_DISTANCE_NM)), len(t_s) - 2)
    gap_indices = np.flatnonzero(np.diff(flown_s[first:]) > MAX_GAP_S) + 1

    def build_column(values: FloatArray, decimals: int = 0) -> list[float | None]:
        return to_optional_list(np.insert(values[first:], gap_indices, np.nan), decimals)

    measurements = [f"{label}: {value}." for label, value in list_measurements(approach).items() if value]
    return ApproachChart(
        number=number,
        title=format_approach_title(number, approach),
        summary=" ".join(measurements),
        origin=origin,
        t_s=np.insert(t_s[first:], gap_indices, t_s[first:][gap_indices]).round(1).tolist(),
        distance_nm=build_column(distance_nm, 3),
        height_ft=build_column(height_ft),
        speed_kt=build_column(airspeed_kt if has_airspeed else ground_speed_kt, 1),
        is_ground_speed=not has_airspeed,
        selected_speed_kt=build_column(np.where(selected_kt > 0, selected_kt, np.nan)),
        sink_rate_fpm=build_column(-vertical_speed_fpm, -1),
        ideal_sink_rate_fpm=build_column(
            speed_over_ground_kt * FEET_PER_SECOND_PER_KT * 60 * GLIDE_PATH_SLOPE, -1
        ),
        ideal_path=_build_ideal_path(float(distance_ft[first]), origin, approach.lowest_height_ft),
        gates=tuple(
            ProfileGate(gate.height_ft, round(float(np.interp(gate.t_s, t_s, distance_nm)), 3))
            for gate in approach.gates
            if gate.t_s >= t_s[first]
        ),
    )


def _compute_rate(values: FloatArray, t_s: FloatArray, radius: int = 3) -> FloatArray:
    """The change a second over `radius` samples on each side, which smooths the noise of a GPS altitude."""
    indices = np.arange(len(values))
    before, after = np.maximum(indices - radius, 0), np.minimum(indices + radius, len(values) - 1)
    return (values[after] - values[before]) / np.maximum(t_s[after] - t_s[before], 0.1)


def _compute_distance_to_go(
    approach: Approach, signals: Sequence[Signal], flown_s: FloatArray, speed_kt: FloatArray
) -> tuple[FloatArray, DistanceOrigin]:
    """The distance is along the track, so that a circuit's downwind leg does not fold back on its final."""
    profile = approach.profile
    along_ft, offset_ft = (
        fill_gaps(np.array(column, float)) for column in (profile.distance_ft, profile.offset_ft)
    )
    has_runway = bool(np.isfinite(along_ft).all())
    if has_runway:
        steps_ft = np.hypot(np.diff(along_ft), np.diff(offset_ft))
    elif (speed_kt > 0).any():
        steps_ft = fill_gaps(speed_kt)[1:] * FEET_PER_SECOND_PER_KT * np.diff(flown_s)
    else:
        latitude, longitude = (
            fill_gaps(sample_parameter(signals, kind, np.array(profile.t_s)))
            for kind in ("latitude", "longitude")
        )
        steps_ft = np.hypot(*project_position(latitude[1:], longitude[1:], latitude[:-1], longitude[:-1]))
    remaining_ft = np.append(np.cumsum(steps_ft[::-1])[::-1], 0)
    if has_runway:
        return remaining_ft - along_ft[-1], "threshold"
    return remaining_ft, "touchdown" if approach.outcome in LANDED_OUTCOMES else "lowest point"


def _build_ideal_path(
    start_ft: float, origin: DistanceOrigin, lowest_height_ft: float
) -> tuple[tuple[float, float], ...]:
    origin_height_ft = THRESHOLD_HEIGHT_FT if origin == "threshold" else lowest_height_ft
    end_ft = -origin_height_ft / GLIDE_PATH_SLOPE if origin == "threshold" else 0.0
    return tuple(
        (round(distance_ft / FEET_PER_NM, 3), float(round(origin_height_ft + distance_ft * GLIDE_PATH_SLOPE)))
        for distance_ft in (max(start_ft, FEET_PER_NM), end_ft)
    )
