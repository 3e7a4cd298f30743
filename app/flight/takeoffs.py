"""Take-offs and rejected take-offs within a ground run."""

import numpy as np
import scipy

from app.flight.arrays import find_last, round_optional
from app.flight.ground import STOPPED_SPEED_KT, GroundRun
from app.flight.limits import AircraftClass
from app.flight.result import Takeoff
from app.flight.segments import RATE_HZ, FlightSegment

MIN_SPEED_CHANGE_KT = 25
MAX_TAKEOFF_ROLL_S = 120


def is_touch_and_go(segment: FlightSegment, run: GroundRun) -> bool:
    """Airborne before and after the run, without slowing to a taxi speed."""
    is_between_flights = run.start > 0 and run.stop < len(segment)
    return is_between_flights and not (segment.ground_speed_kt[run.start : run.stop] < STOPPED_SPEED_KT).any()


def find_takeoff(segment: FlightSegment, run: GroundRun) -> Takeoff | None:
    """The lift-off that ends `run`, unless it is part of a touch-and-go."""
    if run.stop == len(segment) or is_touch_and_go(segment, run):
        return None
    return _build_takeoff(segment, run, run.stop)


def find_rejected_takeoffs(segment: FlightSegment, run: GroundRun, aircraft: AircraftClass) -> list[Takeoff]:
    """Accelerations beyond a taxi speed that end in a deceleration on the ground."""
    speed_kt = np.nan_to_num(segment.ground_speed_kt[run.start : run.stop])
    peaks, _ = scipy.signal.find_peaks(
        speed_kt, height=aircraft.max_taxi_speed_kt, prominence=MIN_SPEED_CHANGE_KT, distance=30 * RATE_HZ
    )
    # A longer run at speed is a flight whose altitude was not recorded properly.
    return [
        _build_takeoff(segment, run, run.start + int(peak))
        for peak in peaks
        if peak - (find_last(speed_kt[:peak] < aircraft.max_taxi_speed_kt) or 0)
        <= MAX_TAKEOFF_ROLL_S * RATE_HZ
    ]


def _build_takeoff(segment: FlightSegment, run: GroundRun, index: int) -> Takeoff:
    roll_start = run.start + (find_last(segment.ground_speed_kt[run.start : index] < STOPPED_SPEED_KT) or 0)
    match = segment.match_runway(segment.get_window(index, 8, 0))
    return Takeoff(
        t_s=float(segment.t_s[index]),
        roll_start_s=float(segment.t_s[roll_start]),
        speed_kt=round_optional(segment["speed"][index]),
        airport=match.airport,
        runway=match.runway_name,
        runway_geometry=match.geometry,
    )
