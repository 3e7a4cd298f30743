"""Decides when the aircraft is on the ground: by `on_ground`, by radio height, or by speed and altitude."""

from dataclasses import dataclass

import numpy as np
import scipy

from app.core.signal import FloatArray
from app.flight.arrays import BoolArray, compute_median, fill_gaps, find_last, find_runs
from app.flight.limits import AircraftClass
from app.flight.segments import FEET_PER_SECOND_PER_KT, RATE_HZ, FlightSegment

STOPPED_SPEED_KT = 20
MAX_WIND_KT = 30
CONTACT_HEIGHT_FT = 1.5
MAX_ANTENNA_HEIGHT_FT = 25
MAX_BOUNCE_HEIGHT_FT = 30
MAX_RUNWAY_SLOPE = 0.02
MAX_ROLL_DROP_FT = 50
MAX_FLARE_AND_ROLL_S = 180
MIN_BOUNDARY_ROLL_S = 4
MAX_BOUNDARY_ROLL_SPEED_RATIO = 0.8


@dataclass(frozen=True)
class GroundRun:
    """Samples `start` to `stop` (exclusive) of a segment."""

    start: int
    stop: int
    is_estimated: bool


def find_ground_runs(segment: FlightSegment, aircraft: AircraftClass) -> list[GroundRun]:
    """Sorted and disjoint. A bounce does not end a run."""
    is_slow = _find_slow_ground(segment, aircraft)
    is_measured = _find_measured_contact(segment, is_slow)
    on_ground = is_measured | is_slow
    if not (segment.has_values("height") or segment.has_values("on_ground")):
        on_ground[0] |= _is_boundary_roll(segment, at_end=False)
        on_ground[-1] |= _is_boundary_roll(segment, at_end=True)
    altitude_ft, speed_kt = segment.altitude_ft, segment.ground_speed_kt
    reach = MAX_FLARE_AND_ROLL_S * RATE_HZ
    for start, stop in find_runs(on_ground):
        if start and not is_measured[start]:
            window = slice(max(0, start - reach), start + 1)
            on_ground[start - _count_rolling_samples(altitude_ft[window], speed_kt[window]) : start] = True
        if stop < len(segment) and not is_measured[stop - 1]:
            window = slice(stop - 1, stop + reach)
            count = _count_rolling_samples(altitude_ft[window][::-1], speed_kt[window][::-1])
            on_ground[stop : stop + count] = True
    for start, stop in find_runs(~on_ground):
        if start and stop < len(segment):
            climb_ft = altitude_ft[start:stop].max() - max(altitude_ft[start - 1], altitude_ft[stop])
            on_ground[start:stop] = climb_ft < MAX_BOUNCE_HEIGHT_FT
    return [GroundRun(start, stop, not is_measured[start]) for start, stop in find_runs(on_ground)]


def _is_boundary_roll(segment: FlightSegment, *, at_end: bool) -> bool:
    """Whether `segment` starts in a take-off roll or ends in a landing roll, still at a flying speed.

    It is level over a runway, at its elevation, and much slower than in the adjacent flight.
    """
    index, direction = (len(segment) - 1, -1) if at_end else (0, 1)
    altitude_ft, speed_kt = segment.altitude_ft[::direction], segment.airspeed_kt[::direction]
    is_level = np.ptp(altitude_ft[: MIN_BOUNDARY_ROLL_S * RATE_HZ]) < 8
    flying = int(np.argmax(altitude_ft > altitude_ft[0] + 50))
    if not (is_level and flying and speed_kt[0] < MAX_BOUNDARY_ROLL_SPEED_RATIO * speed_kt[flying]):
        return False
    runway = segment.match_runway(
        segment.get_window(index, MIN_BOUNDARY_ROLL_S, MIN_BOUNDARY_ROLL_S)
    ).geometry
    return bool(
        runway and runway.elevation_ft is not None and abs(altitude_ft[0] - runway.elevation_ft) < 200
    )


def _find_slow_ground(segment: FlightSegment, aircraft: AircraftClass) -> BoolArray:
    """Too slow to fly. A stall or slow flight into wind is excluded by its height or its vertical motion."""
    speed_kt = np.fmax(segment.airspeed_kt, segment.ground_speed_kt)
    is_parked = (segment.ground_speed_kt < 5) & (speed_kt < aircraft.min_flying_speed_kt + MAX_WIND_KT)
    is_slow = ((speed_kt < aircraft.min_flying_speed_kt) | is_parked) & ~(segment["height"] > 100)
    on_ground = np.zeros(len(segment), bool)
    for start, stop in find_runs(is_slow):
        first, last = _trim_airborne_ends(segment, start, stop)
        is_level = np.ptp(segment.altitude_ft[first:last]) < 15 + 2 * (last - first) / RATE_HZ
        has_stopped = segment.ground_speed_kt[start:stop].min() < STOPPED_SPEED_KT / 2
        at_boundary = start == 0 or stop == len(segment)
        adjacent_kt = speed_kt[[max(0, start - RATE_HZ), min(len(segment) - 1, stop + RATE_HZ)]]
        is_dropout = adjacent_kt.min() > aircraft.min_flying_speed_kt + MAX_WIND_KT
        if is_level and not is_dropout:
            on_ground[first:last] = has_stopped or at_boundary or _is_on_runway(segment, start)
    return on_ground


def _trim_airborne_ends(segment: FlightSegment, start: int, stop: int) -> tuple[int, int]:
    """With only a ground speed, a headwind makes the final approach and the climb look slow too."""
    taxiing = start + np.flatnonzero(segment.ground_speed_kt[start:stop] < STOPPED_SPEED_KT)
    if len(taxiing):
        altitude_ft = segment.altitude_ft
        if altitude_ft[start] - altitude_ft[taxiing[0]] > MAX_BOUNCE_HEIGHT_FT:
            start = int(taxiing[0])
        if altitude_ft[stop - 1] - altitude_ft[taxiing[-1]] > MAX_BOUNCE_HEIGHT_FT:
            stop = int(taxiing[-1]) + 1
    return start, stop


def _is_on_runway(segment: FlightSegment, index: int) -> bool:
    """Over a runway and near its elevation, or else near the lowest altitude of the segment."""
    runway = segment.match_runway(segment.get_window(index, 8, 0)).geometry
    elevation_ft = runway.elevation_ft if runway else None
    altitude_ft = segment.altitude_ft[index]
    if elevation_ft is not None and abs(altitude_ft - elevation_ft) < 400:
        return True
    return bool(altitude_ft - segment.altitude_ft.min() < 100)


def _find_measured_contact(segment: FlightSegment, is_slow: BoolArray) -> BoolArray:
    """Contact according to a sensor. A sensor stuck at its ground value in flight is ignored."""
    flag = segment["on_ground"]
    if (flag > 0.5).any() and (flag < 0.5).any():
        in_contact = flag > 0.5
    elif segment.has_values("height"):
        in_contact = _find_radio_contact(segment, is_slow)
    else:
        return np.zeros(len(segment), bool)
    for start, stop in find_runs(in_contact):
        if not is_slow[start:stop].any():
            window = slice(max(0, start - RATE_HZ), stop + RATE_HZ)
            rolled_ft = np.nansum(segment.ground_speed_kt[window]) * FEET_PER_SECOND_PER_KT / RATE_HZ
            is_level = np.ptp(segment.altitude_ft[start:stop]) < 40 + MAX_RUNWAY_SLOPE * rolled_ft
            in_contact[start:stop] = is_level and not (segment["height"][window] > 100).any()
    return in_contact


def _find_radio_contact(segment: FlightSegment, is_slow: BoolArray) -> BoolArray:
    """The reading on the ground is not zero: it depends on the antenna or on the model's reference point."""
    recorded_ft = segment["height"]
    height_ft = scipy.ndimage.median_filter(fill_gaps(recorded_ft), RATE_HZ + 1, mode="nearest")
    on_ground_ft = recorded_ft[is_slow]
    if not np.isfinite(on_ground_ft).any():
        on_ground_ft = recorded_ft[height_ft < height_ft.min() + 3]
        if len(on_ground_ft) < 5 * RATE_HZ or height_ft.min() > 12:
            on_ground_ft = np.zeros(1)
    level_ft = compute_median(on_ground_ft)
    noise_ft = compute_median(np.abs(on_ground_ft - level_ft))
    is_low = height_ft <= min(level_ft, MAX_ANTENNA_HEIGHT_FT) + CONTACT_HEIGHT_FT + min(noise_ft, 2)
    return is_low & np.isfinite(recorded_ft)


def _count_rolling_samples(altitude_ft: FloatArray, speed_kt: FloatArray) -> int:
    """Count the landing-roll samples before the last sample, which is on the ground.

    The roll starts where the descent flattens, within the altitudes that a sloping runway allows.
    Reversed arrays give the take-off roll.
    """
    step_ft = np.nan_to_num(speed_kt) * FEET_PER_SECOND_PER_KT / RATE_HZ
    remaining_ft = np.cumsum(step_ft[::-1])[::-1]
    height_ft = altitude_ft - altitude_ft[-1]
    slope_ft = np.minimum(MAX_RUNWAY_SLOPE * remaining_ft, MAX_ROLL_DROP_FT)
    flying = find_last(height_ft > 25 + slope_ft)
    if flying is None:  # a gentle climb or descent: stop at the last sample that is clearly higher
        flying = find_last(height_ft > 25)
        if flying is None:
            return len(altitude_ft) - 1
    size = 5 * RATE_HZ + 1
    drop_ft = altitude_ft - scipy.ndimage.minimum_filter1d(
        altitude_ft, size, mode="nearest", origin=-(size // 2)
    )
    is_rolling = (drop_ft < 2 + 0.005 * step_ft * size) & (height_ft < 10 + slope_ft)
    return len(altitude_ft) - 1 - flying - int(is_rolling[flying:].argmax())
