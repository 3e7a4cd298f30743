"""Finds movements of the gear and flaps, and engine failures."""

from collections.abc import Iterator

import numpy as np
import scipy

from app.core.signal import FloatArray
from app.flight.arrays import BoolArray, compute_median, fill_gaps, find_last, find_runs
from app.flight.result import EngineFailure, FlightMoment
from app.flight.segments import RATE_HZ, THRUST_KINDS, FlightSegment

DEBOUNCE_SAMPLES = 3 * RATE_HZ + 1
MIN_FLAP_TRAVEL = 0.02  # of the recorded range
MIN_FLAP_RANGE_TO_NOISE = 30
MAX_FAILED_THRUST_RATIO = 0.6
MIN_MATCHED_THRUST_RATIO = 0.9
MIN_RUNNING_THRUST = 0.15  # of the highest value recorded
MIN_FAILURE_S = 6
MIN_FAILURE_AT_IDLE_S = 20  # a slow spool-up looks the same, for a shorter time
MAX_STOPPED_RPM = 300


def iter_gear_movements(segment: FlightSegment) -> Iterator[FlightMoment]:
    if segment.has_values("gear_down"):
        is_down = _debounce_values(segment["gear_down"]) > 0.5
        for index in np.flatnonzero(np.diff(is_down)) + 1:
            yield FlightMoment("gear_down" if is_down[index] else "gear_up", float(segment.t_s[index]))


def iter_flap_movements(segment: FlightSegment) -> Iterator[FlightMoment]:
    """The start of each movement. The scale of `flaps` is unknown, so thresholds follow its range."""
    if not segment.has_values("flaps"):
        return
    flaps, lag = _debounce_values(segment["flaps"]), 2 * RATE_HZ
    recorded = segment["flaps"]
    noise = compute_median(np.abs(recorded[lag:] - recorded[:-lag]))
    flap_range = float(np.ptp(flaps))
    if not flap_range > MIN_FLAP_RANGE_TO_NOISE * noise:
        return
    min_travel = max(MIN_FLAP_TRAVEL * flap_range, 6 * noise)
    change = flaps[lag:] - flaps[:-lag]
    for direction in (1, -1):
        is_moving = direction * change > max(min_travel / 4, 2 * noise)
        for start, stop in find_runs(is_moving | scipy.ndimage.binary_closing(is_moving, np.ones(lag))):
            if direction * (flaps[stop + lag - 1] - flaps[start]) >= min_travel:
                t_s = float(segment.t_s[start + lag])
                yield FlightMoment("flaps_extend" if direction > 0 else "flaps_retract", t_s)


def _debounce_values(values: FloatArray) -> FloatArray:
    return scipy.ndimage.median_filter(fill_gaps(values), DEBOUNCE_SAMPLES, mode="nearest")


def find_engine_failures(segment: FlightSegment, is_under_way: BoolArray) -> list[EngineFailure]:
    """Losses of thrust that begin while `is_under_way`: on the take-off roll or in the air.

    A closed throttle looks like a failure, so a single engine counts only if it stops turning.
    """
    for kinds in THRUST_KINDS:
        engines = {number: segment[kind] for number, kind in enumerate(kinds, 1) if (segment[kind] > 0).any()}
        if len(engines) > 1:
            highest = np.fmax.reduce(list(engines.values()))
            return [
                EngineFailure(float(segment.t_s[index]), number)
                for number, thrust in engines.items()
                for index in _iter_thrust_losses(thrust, highest)
                if is_under_way[index]
            ]
    rpm = segment["rpm_1"]
    return [
        EngineFailure(float(segment.t_s[start]), 1)
        for start, stop in find_runs(rpm < MAX_STOPPED_RPM)
        if start and stop - start >= MIN_FAILURE_S * RATE_HZ and rpm[start - 1] > 0 and is_under_way[start]
    ]


def _iter_thrust_losses(thrust: FloatArray, highest: FloatArray) -> Iterator[int]:
    """Yield the index at which `thrust` left `highest`, once for each loss."""
    is_running = highest > MIN_RUNNING_THRUST * np.nanmax(highest)
    is_matched = is_running & (thrust >= MIN_MATCHED_THRUST_RATIO * highest)
    search_start = 0
    for start, stop in find_runs(is_running & (thrust < MAX_FAILED_THRUST_RATIO * highest)):
        if stop - start < MIN_FAILURE_S * RATE_HZ:
            continue
        # After a first loss, both throttles at idle are no recovery.
        is_recovered = is_matched[search_start:start] & (
            thrust[search_start:start] > MAX_FAILED_THRUST_RATIO * highest[start]
        )
        offset = find_last(is_matched[search_start:start])
        if offset is None or (search_start and not is_recovered.any()):
            search_start = stop
            continue
        onset = search_start + offset
        has_dropped = compute_median(thrust[start:stop]) < MAX_FAILED_THRUST_RATIO * thrust[onset]
        is_stuck = np.ptp(thrust[max(0, onset - MIN_FAILURE_AT_IDLE_S * RATE_HZ) : stop]) == 0 and (
            np.ptp(highest[max(0, onset - MIN_FAILURE_AT_IDLE_S * RATE_HZ) : onset + 1]) > 0
        )
        if has_dropped or (stop - start >= MIN_FAILURE_AT_IDLE_S * RATE_HZ and not is_stuck):
            yield max(onset + 1, start - MIN_FAILURE_AT_IDLE_S * RATE_HZ)
            search_start = stop
