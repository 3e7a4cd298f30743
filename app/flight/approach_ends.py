"""Finds where approaches end: at a touchdown, or at a low point that is followed by a climb."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import scipy

from app.flight.arrays import compute_median, find_last
from app.flight.ground import GroundRun
from app.flight.limits import AircraftClass
from app.flight.result import ApproachOutcome
from app.flight.runways import RunwayMatch, compute_angle_difference, project_position
from app.flight.segments import RATE_HZ, FlightSegment
from app.flight.takeoffs import is_touch_and_go

MIN_DESCENT_FT = 250
MIN_CLIMB_FT = 150
MIN_DESCENT_AFTER_START_FT = 30
SAME_FIELD_DISTANCE_FT = 15_000
NEARBY_FIELD_DISTANCE_FT = 50_000
MAX_UNALIGNED_HEIGHT_FT = 400
FINAL_FT_PER_HEIGHT_FT = 35  # a path of 1.6 degrees
LEVEL_TOLERANCE_FT = 15
MAX_REFERENCE_COUNT = 12  # ground contacts considered on each side in time
MAX_LEVEL_OFF_S = 30
MIN_ROLL_S = 8
MIN_ROLL_SPEED_LOSS = 0.1
SAME_RUNWAY_DISTANCE_FT = 3000
SAME_RUNWAY_ALTITUDE_FT = 50
SAME_RUNWAY_COURSE_DEG = 10


@dataclass(frozen=True)
class GroundReference:
    """The altitude reading at a known ground contact. It calibrates out the altimeter error."""

    t_s: float
    latitude_deg: float
    longitude_deg: float
    altitude_ft: float
    match: RunwayMatch

    @property
    def error_ft(self) -> float:
        runway = self.match.geometry
        return (
            self.altitude_ft - runway.elevation_ft if runway and runway.elevation_ft is not None else np.nan
        )


@dataclass(frozen=True)
class ApproachEnd:
    outcome: ApproachOutcome
    index: int
    runway_altitude_ft: float  # on the datum of `FlightSegment.altitude_ft`
    match: RunwayMatch
    is_estimated: bool = True
    has_touchdown: bool = True  # false if there was none, or if its time cannot be resolved


def measure_ground_reference(segment: FlightSegment, index: int, window: slice) -> GroundReference:
    """`index` is a touchdown or a lift-off, and `window` the roll next to it."""
    latitude, longitude, _ = segment.compute_position(window)
    altitude_ft = compute_median(segment.altitude_ft[window])
    return GroundReference(
        float(segment.t_s[index]), latitude, longitude, altitude_ft, segment.match_runway(window)
    )


def find_touchdown(segment: FlightSegment, run: GroundRun) -> ApproachEnd | None:
    """The touchdown that starts `run`, unless the segment starts on the ground or just above it."""
    before_ft = segment.altitude_ft[: run.start]
    roll = slice(run.start, min(run.stop, run.start + 3 * RATE_HZ))
    runway_altitude_ft = compute_median(segment.altitude_ft[roll])
    if not run.start or before_ft.max() - runway_altitude_ft < MIN_DESCENT_AFTER_START_FT:
        return None
    outcome: ApproachOutcome = "touch_and_go" if is_touch_and_go(segment, run) else "landing"
    match = segment.match_runway(segment.get_window(run.start, 2, 8))
    return ApproachEnd(outcome, run.start, runway_altitude_ft, match, run.is_estimated)


def find_low_points(
    segment: FlightSegment, airborne: slice, references: Sequence[GroundReference], aircraft: AircraftClass
) -> list[ApproachEnd]:
    """Go-arounds in `airborne`, and touch-and-goes that no sensor recorded."""
    altitude_ft = segment.altitude_ft[airborne]
    # The ramp breaks ties between equal minima, each of which would get the full prominence.
    ramp = np.linspace(0, 1e-3, len(altitude_ft))
    minima, _ = scipy.signal.find_peaks(-altitude_ft - ramp, prominence=MIN_CLIMB_FT)
    ends: list[ApproachEnd] = []
    previous = 0
    if repeated := _list_repeated_rolls(segment, [airborne.start + int(minimum) for minimum in minima]):
        references = sorted([*references, *repeated], key=lambda reference: reference.t_s)
    for minimum in map(int, minima):
        if altitude_ft[previous:minimum].max() - altitude_ft[minimum] >= MIN_DESCENT_FT and (
            end := _classify_low_point(segment, airborne.start + minimum, references, aircraft)
        ):
            ends.append(end)
            previous = minimum
    return ends


def _list_repeated_rolls(segment: FlightSegment, low_indices: Sequence[int]) -> list[GroundReference]:
    """Consecutive rolls at one position, altitude and course show a runway that the table lacks."""
    if len(low_indices) < 2 or segment.has_values("height"):
        return []
    rolls = [
        (measure_ground_reference(segment, index, roll), segment.compute_position(roll)[2])
        for index in low_indices
        if (roll := _find_roll(segment, index))
    ]
    return [
        first
        for (first, first_course_deg), (second, second_course_deg) in pairwise(rolls)
        if not first.match.geometry
        and _measure_distance_ft(first.latitude_deg, first.longitude_deg, second) < SAME_RUNWAY_DISTANCE_FT
        and abs(first.altitude_ft - second.altitude_ft) < SAME_RUNWAY_ALTITUDE_FT
        and compute_angle_difference(first_course_deg, second_course_deg) < SAME_RUNWAY_COURSE_DEG
    ]


def _measure_distance_ft(latitude: float, longitude: float, reference: GroundReference) -> float:
    return float(
        np.hypot(*project_position(latitude, longitude, reference.latitude_deg, reference.longitude_deg))
    )


def find_incomplete_end(
    segment: FlightSegment, start: int, references: Sequence[GroundReference], aircraft: AircraftClass
) -> ApproachEnd | None:
    """The lowest point of an approach that is in progress when `segment` ends. `start` begins its leg."""
    peak = start + int(segment.altitude_ft[start:].argmax())
    index = peak + int(segment.altitude_ft[peak:].argmin())
    is_recent = len(segment) - index <= MAX_LEVEL_OFF_S * RATE_HZ
    if not is_recent or segment.altitude_ft[peak] - segment.altitude_ft[index] < MIN_DESCENT_FT:
        return None
    end = _classify_low_point(segment, index, references, aircraft, is_incomplete=True)
    return end and replace(end, outcome="incomplete", has_touchdown=False)


def _classify_low_point(
    segment: FlightSegment,
    index: int,
    references: Sequence[GroundReference],
    aircraft: AircraftClass,
    *,
    is_incomplete: bool = False,
) -> ApproachEnd | None:
    """None for a low point that is not an approach, such as airwork or a dip in the circuit."""
    window = segment.get_window(index, 8, 0)
    match = segment.match_runway(window, aircraft.max_go_around_height_ft * FINAL_FT_PER_HEIGHT_FT)
    runway_altitude_ft, is_calibrated = _estimate_runway_altitude(segment, index, match, references)
    height_ft = segment.altitude_ft[index] - runway_altitude_ft
    if not -300 < height_ft <= aircraft.max_go_around_height_ft:
        return None
    match = segment.match_runway(window, max(height_ft, 100) * FINAL_FT_PER_HEIGHT_FT)
    gear = segment["gear_down"]
    has_extended_gear = (gear[segment.get_window(index, 20, 0)] > 0.5).any() and (gear < 0.5).any()
    # Without a position, only the height and the descent can show that an approach is under way.
    is_unlocated = is_incomplete and not segment.has_values("latitude")
    if not (match.geometry or has_extended_gear or is_unlocated or height_ft <= MAX_UNALIGNED_HEIGHT_FT):
        return None
    has_sensor = np.isfinite(segment["height"][index]) or (segment["on_ground"] > 0.5).any()
    if not has_sensor and height_ft < (25 if is_calibrated else 150) and (roll := _find_roll(segment, index)):
        # GPS alone cannot resolve the flare, so the middle of the roll stands for the contact.
        has_airspeed = segment.has_values("speed")
        contact = roll.start if has_airspeed else (roll.start + roll.stop) // 2
        roll_altitude_ft = compute_median(segment.altitude_ft[roll])
        return ApproachEnd("touch_and_go", contact, roll_altitude_ft, match, has_touchdown=has_airspeed)
    runway_altitude_ft = min(runway_altitude_ft, float(segment.altitude_ft[index]))
    return ApproachEnd("go_around", index, runway_altitude_ft, match, has_touchdown=False)


def _estimate_runway_altitude(
    segment: FlightSegment, index: int, match: RunwayMatch, references: Sequence[GroundReference]
) -> tuple[float, bool]:
    """Return the altitude reading on the runway, or NaN, and whether it was measured at this airfield."""
    if segment.altitude_kind == "height":
        return 0.0, True
    window = segment.get_window(index, 2, 2)
    radio_ft = compute_median(segment["height"][window])
    terrain_ft = compute_median((segment.altitude_ft - segment["height"])[window])
    if radio_ft < 150:
        return terrain_ft, True
    latitude, longitude, _ = segment.compute_position(window)
    t_s = float(segment.t_s[index])
    middle = bisect_left(references, t_s, key=lambda reference: reference.t_s)
    nearby = references[max(0, middle - MAX_REFERENCE_COUNT) : middle + MAX_REFERENCE_COUNT]
    by_time = sorted(nearby, key=lambda reference: abs(reference.t_s - t_s))
    elevation_ft = match.geometry.elevation_ft if match.geometry else None
    distances_ft = [_measure_distance_ft(latitude, longitude, reference) for reference in by_time]
    for reference, distance_ft in zip(by_time, distances_ft, strict=True):
        if match.airport and reference.match.airport == match.airport:
            if elevation_ft is not None and np.isfinite(reference.error_ft):
                return elevation_ft + reference.error_ft, True
            return reference.altitude_ft, True
        if distance_ft < SAME_FIELD_DISTANCE_FT:
            return reference.altitude_ft, True
    if np.isfinite(terrain_ft):
        return terrain_ft, False
    if elevation_ft is not None:
        errors_ft = (reference.error_ft for reference in by_time if np.isfinite(reference.error_ft))
        return elevation_ft + next(errors_ft, 0.0), False
    for reference, distance_ft in zip(by_time, distances_ft, strict=True):
        if not distance_ft > NEARBY_FIELD_DISTANCE_FT:  # also true without a position
            return reference.altitude_ft, False
    return np.nan, False


def _find_roll(segment: FlightSegment, index: int) -> slice | None:
    """The level segment around a low point, if the aircraft slowed in it as it does on its wheels."""
    window = segment.get_window(index, 90, 90)
    is_above = segment.altitude_ft[window] > segment.altitude_ft[index] + LEVEL_TOLERANCE_FT
    offset = index - window.start
    start = window.start + (find_last(is_above[:offset]) or 0) + 1
    stop = index + int(is_above[offset:].argmax())
    if stop - start < MIN_ROLL_S * RATE_HZ:
        return None
    approach_speed_kt = compute_median(segment.airspeed_kt[segment.get_window(start, 10, 0)])
    has_slowed = segment.airspeed_kt[start:stop].min() < (1 - MIN_ROLL_SPEED_LOSS) * approach_speed_kt
    return slice(start, stop) if has_slowed else None
