"""Finds changes of the altimeter setting, which step the altitude while the aircraft flies on."""

import numpy as np
import scipy

from app.core.signal import FloatArray
from app.flight.arrays import find_runs
from app.flight.runways import project_position

MIN_STEP_RATE_FT_S = 40  # beyond the trend
MIN_STEP_FT = 100
MAX_STEP_FT = 1500  # 50 hPa
MAX_UNCONFIRMED_STEP_FT = 600  # with no second height, a larger step is a simulator's altitude slew
MAX_STEP_S = 5
MAX_SPEED_FT_S = 1000
TREND_WINDOW_S = 15


def measure_setting_offset(columns: dict[str, FloatArray], rate_hz: int, interval_s: float) -> FloatArray:
    """Return what to add to `columns["altitude"]` so that all of it is on the last altimeter setting."""
    steps_ft = np.nan_to_num(np.diff(columns["altitude"]))
    corrections_ft = np.zeros(len(steps_ft) + 1)
    if interval_s > MAX_STEP_S / 2 or not (np.abs(steps_ft) * rate_hz > MIN_STEP_RATE_FT_S).any():
        return corrections_ft
    steps_ft -= scipy.ndimage.median_filter(steps_ft, TREND_WINDOW_S * rate_hz + 1, mode="nearest")
    for start, stop in find_runs(np.abs(steps_ft) * rate_hz > MIN_STEP_RATE_FT_S):
        step_ft = abs(float(steps_ft[start:stop].sum()))
        is_step = stop - start <= MAX_STEP_S * rate_hz and MIN_STEP_FT <= step_ft <= MAX_STEP_FT
        if is_step and _is_motion_continuous(columns, start, stop, step_ft, rate_hz):
            corrections_ft[start:stop] = steps_ft[start:stop]
    return np.cumsum(corrections_ft[::-1])[::-1]


def _is_motion_continuous(
    columns: dict[str, FloatArray], start: int, stop: int, step_ft: float, rate_hz: int
) -> bool:
    """Whether the other parameters show no jump from sample `start` to sample `stop`."""
    moved_ft = np.nan
    if {"latitude", "longitude"} <= columns.keys():
        latitude, longitude = columns["latitude"], columns["longitude"]
        moved = project_position(latitude[stop], longitude[stop], latitude[start], longitude[start])
        moved_ft = float(np.hypot(*moved))
    if moved_ft > MAX_SPEED_FT_S * max(1, (stop - start) / rate_hz):
        return False
    for kind in ("gps_altitude", "height"):
        if kind in columns and np.isfinite(change_ft := abs(columns[kind][stop] - columns[kind][start])):
            return bool(change_ft < step_ft / 2)
    return moved_ft > 0 and step_ft <= MAX_UNCONFIRMED_STEP_FT
