"""Find the level crossings and jumps of a flight parameter."""

import numpy as np
from numpy.typing import NDArray

from app.core.signal import FloatArray, Signal

MAX_SAMPLE_GAP_S = 10.0
HYSTERESIS_MARGINS = {
    "altitude": 100.0,
    "height": 100.0,
    "speed": 5.0,
    "vertical_speed": 200.0,
    "heading": 10.0,
}
# A change that exceeds this value both per sample and per second is physically impossible.
_JUMP_THRESHOLDS = {
    "altitude": 400.0,
    "height": 400.0,
    "speed": 40.0,
    "vertical_speed": np.inf,
    "heading": 180.0,
}


def find_crossing_times_s(signal: Signal, level: float, *, rising: bool, margin: float | None) -> list[float]:
    """Return the times at which `signal` crosses `level`.

    After a crossing the value must return by `margin` (hysteresis), so that oscillation gives one crossing.
    An oscillation while the value first passes `level` in the opposite direction gives none.
    """
    t_s, values = _select_finite_samples(signal)
    distances = level - values if rising else values - level
    is_continuous = ~_detect_jumps(signal.kind, t_s, values) & (np.diff(t_s) <= MAX_SAMPLE_GAP_S)
    if signal.kind == "heading":
        is_continuous &= np.abs(np.diff(values)) < _JUMP_THRESHOLDS["heading"]
    margin = margin or HYSTERESIS_MARGINS[signal.kind]
    rearm_counts = np.cumsum(distances >= margin)
    passed_counts = np.cumsum(distances <= -margin)
    crossing_times_s = []
    last_rearm_count = -1
    for index in np.flatnonzero((distances[:-1] > 0) & (distances[1:] <= 0) & is_continuous):
        if not rearm_counts[index] and distances[0] <= 0:
            rearm_index = np.searchsorted(rearm_counts, 1)
            if rearm_index < len(distances) and passed_counts[rearm_index] == passed_counts[index]:
                continue
        if rearm_counts[index] > last_rearm_count:
            fraction = distances[index] / (distances[index] - distances[index + 1])
            crossing_times_s.append(float(t_s[index] + fraction * (t_s[index + 1] - t_s[index])))
            last_rearm_count = int(rearm_counts[index])
    return crossing_times_s


def find_reposition_times_s(signal: Signal) -> list[float]:
    """Return the times of jumps in altitude or height. A single outlier sample is not a reposition."""
    if signal.kind not in ("altitude", "height"):
        return []
    t_s, values = _select_finite_samples(signal)
    is_jump = np.pad(_detect_jumps(signal.kind, t_s, values), 1)
    is_isolated = is_jump[1:-1] & ~is_jump[:-2] & ~is_jump[2:]
    return [float(time_s) for time_s in t_s[1:][is_isolated]]


def _select_finite_samples(signal: Signal) -> tuple[FloatArray, FloatArray]:
    is_finite = np.isfinite(signal.values)
    return signal.t_s[is_finite], signal.values[is_finite]


def _detect_jumps(kind: str, t_s: FloatArray, values: FloatArray) -> NDArray[np.bool_]:
    return np.abs(np.diff(values)) > _JUMP_THRESHOLDS[kind] * np.maximum(np.diff(t_s), 1.0)
