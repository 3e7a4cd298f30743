"""The timeline's lanes of flight parameters."""

import re
from collections.abc import Collection, Iterator

import numpy as np

from app.charts.downsampling import Viewport
from app.charts.model import Lane, Mark
from app.charts.physiology_lanes import build_trace
from app.core.signal import AUTOFLIGHT_MODE_KINDS, AUXILIARY, FLIGHT_PARAMETER_UNITS, FloatArray, Signal
from app.debrief.flight import Flight
from app.flight.arrays import find_runs

# The replay shows the rest, so by default there is one lane for each of these groups: its first kind.
DEFAULT_KIND_GROUPS = (("altitude", "gps_altitude", "height"), ("speed", "ground_speed"))
HEADING_KINDS = ("heading", "true_heading", "track", "selected_heading")
AUXILIARY_PREFIX = f"{AUXILIARY}:"
UNLABELLED_UNITS = ("0/1", "a.u.")


def _iter_lane_signals(flight: Flight) -> Iterator[Signal]:
    """Yield the flight's signals, with each auxiliary channel as a signal of kind `auxiliary:NAME`."""
    for signal in (parameter.signal for parameter in flight.parameters):
        if signal.kind != AUXILIARY:
            yield signal
            continue
        for name, values in zip(signal.channels, signal.values.T, strict=True):
            # The API separates kinds with commas.
            yield Signal(AUXILIARY_PREFIX + name.replace(",", " "), "", signal.t_s, values)


def list_parameter_kinds(flight: Flight) -> list[str]:
    """Return the recorded kinds: the known ones in their usual order, then any others."""
    recorded = dict.fromkeys(signal.kind for signal in _iter_lane_signals(flight))
    return [kind for kind in FLIGHT_PARAMETER_UNITS | recorded if kind in recorded]


def select_lane_kinds(flight: Flight, requested_kinds: Collection[str] | None) -> list[str]:
    """Return the recorded kinds among `requested_kinds`, or the default ones if it is None."""
    kinds = list_parameter_kinds(flight)
    if requested_kinds is not None:
        return [kind for kind in kinds if kind in requested_kinds]
    defaults = [next((kind for kind in group if kind in kinds), None) for group in DEFAULT_KIND_GROUPS]
    return list(filter(None, defaults)) or kinds[: len(DEFAULT_KIND_GROUPS)]


def format_parameter_title(kind: str) -> str:
    if kind.startswith(AUXILIARY_PREFIX):
        return kind.removeprefix(AUXILIARY_PREFIX)
    title = re.sub(r"_(\d)$", r", engine \1", kind).replace("_", " ").capitalize()
    return re.sub(r"^(Gps|Rpm)\b", lambda match: match[0].upper(), title)


def build_parameter_lanes(
    viewport: Viewport, flight: Flight, requested_kinds: Collection[str] | None
) -> list[Lane]:
    lanes, signals = [], list(_iter_lane_signals(flight))
    for kind in select_lane_kinds(flight, requested_kinds):
        for signal in (signal for signal in signals if signal.kind == kind):
            if kind in AUTOFLIGHT_MODE_KINDS:
                lanes.append(_build_mode_lane(viewport, signal))
                continue
            t_s, values = (
                _split_heading_at_wraparound(signal) if kind in HEADING_KINDS else (signal.t_s, signal.values)
            )
            unit = "" if signal.unit in UNLABELLED_UNITS else signal.unit
            if trace := build_trace(viewport, t_s, values, unit, "neutral"):
                lanes.append(Lane("parameter", format_parameter_title(kind), trace=trace, subtitle=unit))
    return lanes


def _build_mode_lane(viewport: Viewport, modes: Signal) -> Lane:
    marks = sorted(
        (
            Mark(float(modes.t_s[start]), float(modes.t_s[min(stop, len(modes.t_s) - 1)]), name, "info")
            for name, is_active in zip(modes.channels, modes.values.T > 0, strict=True)
            for start, stop in find_runs(is_active)
        ),
        key=lambda mark: mark.start_s,
    )
    starts_s, ends_s = [mark.start_s for mark in marks], [mark.end_s for mark in marks]
    visible_marks = viewport.downsample_marks(marks, starts_s, ends_s, lambda mark: mark)
    return Lane("mode", format_parameter_title(modes.kind), visible_marks)


def _split_heading_at_wraparound(heading: Signal) -> tuple[FloatArray, FloatArray]:
    """Insert NaN where `heading` wraps around, so that 359° to 1° is not drawn as a line across the lane."""
    wrap_indices = np.flatnonzero(np.abs(np.diff(heading.values)) > 180) + 1
    t_s = heading.t_s
    return np.insert(t_s, wrap_indices, (t_s[wrap_indices - 1] + t_s[wrap_indices]) / 2), np.insert(
        heading.values, wrap_indices, np.nan
    )
