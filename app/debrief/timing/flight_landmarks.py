"""List the events in flight data that a crew announces, to place audio by."""

from collections.abc import Iterator, Mapping

import numpy as np

from app.clock.landmark_match import FlightLandmark
from app.core.signal import Signal
from app.core.span import Span
from app.flight.moments import find_height_crossing_s, iter_moments
from app.flight.result import FlightAnalysis

CALLED_SPEEDS_KT = (40, 45, 50, 55, 60, 65, 70, 80, 90, 100, 110, 120)
CALLED_HEIGHTS_FT = (2500, 2000, 1500, 1000, 500, 400, 300, 200, 100, 50, 40, 30, 20, 10)
MAX_ROLLOUT_S = 60.0
MAX_INITIAL_CLIMB_S = 180.0
MIN_DISTINCT_CROSSING_S = 2.0
# Moment: (landmark kind, name, whether it is usually called).
_MOMENT_LANDMARKS = {
    "takeoff_roll": ("takeoff_roll", "Take-off roll begins", False),
    "liftoff": ("liftoff", "Lift-off", True),
    "rejected_takeoff": ("rejected_takeoff", "Take-off rejected", False),
    "gear_up": ("gear_up", "Gear up", True),
    "gear_down": ("gear_down", "Gear down", True),
    "flaps_extend": ("flaps", "Flaps extend", True),
    "flaps_retract": ("flaps", "Flaps retract", True),
    "engine_failure": ("engine_failure", "Engine failure", False),
    "go_around": ("go_around", "Lowest point of go-around", True),
    "touchdown": ("touchdown", "Touchdown", False),
}


def list_flight_landmarks(signals: Mapping[str, Signal], analysis: FlightAnalysis) -> list[FlightLandmark]:
    """Return the landmarks in time order. `signals` are by kind, on the clock of `analysis`."""
    landmarks = [*_iter_moment_landmarks(analysis), *_iter_height_landmarks(signals.get("height"), analysis)]
    if speed := signals.get("speed"):
        landmarks += _iter_speed_landmarks(speed, analysis)
    return sorted(landmarks, key=lambda landmark: landmark.t_s)


def _iter_moment_landmarks(analysis: FlightAnalysis) -> Iterator[FlightLandmark]:
    is_transport = analysis.aircraft_class == "transport"
    repositions_s = np.array(analysis.repositions_s)
    for moment in iter_moments(analysis):
        if moment.name in _MOMENT_LANDMARKS and not (abs(repositions_s - moment.t_s) < 3).any():
            kind, name, is_usually_called = _MOMENT_LANDMARKS[moment.name]
            yield FlightLandmark(kind, moment.t_s, name, is_usually_called and is_transport)


def _iter_speed_landmarks(speed: Signal, analysis: FlightAnalysis) -> Iterator[FlightLandmark]:
    takeoffs = (*analysis.takeoffs, *analysis.rejected_takeoffs)
    rolls = [(Span(min(takeoff.roll_start_s, takeoff.t_s), takeoff.t_s), 1) for takeoff in takeoffs]
    slowdowns_s = [approach.t_s for approach in analysis.approaches if approach.touchdown]
    slowdowns_s += [takeoff.t_s for takeoff in analysis.rejected_takeoffs]
    rolls += [(Span(t_s, t_s + MAX_ROLLOUT_S), -1) for t_s in slowdowns_s]
    for span, direction in rolls:
        roll = speed.crop(span)
        for speed_kt in CALLED_SPEEDS_KT:
            if (t_s := _find_crossing_s(roll, speed_kt, direction)) is not None:
                verb = "Accelerating" if direction > 0 else "Slowing"
                yield FlightLandmark(f"speed {speed_kt}", t_s, f"{verb} through {speed_kt} kt")


def _iter_height_landmarks(radio_height: Signal | None, analysis: FlightAnalysis) -> Iterator[FlightLandmark]:
    """A crew calls a height above the runway or by the radio altimeter, so both are landmarks."""
    for approach in analysis.list_all_approaches():
        descent = radio_height and radio_height.crop(Span(min(approach.start_s, approach.t_s), approach.t_s))
        for height_ft in CALLED_HEIGHTS_FT:
            kind, name = f"height {height_ft}", f"Descending through {height_ft:,} ft"
            runway_s = find_height_crossing_s(approach, height_ft)
            radio_s = _find_crossing_s(descent, height_ft, -1) if descent else None
            if runway_s is not None:
                yield FlightLandmark(kind, runway_s, name)
            if radio_s is not None and (
                runway_s is None or abs(radio_s - runway_s) > MIN_DISTINCT_CROSSING_S
            ):
                yield FlightLandmark(kind, radio_s, f"{name} radio")
    for takeoff in analysis.takeoffs if radio_height else ():
        assert radio_height
        climb = radio_height.crop(Span(takeoff.t_s, takeoff.t_s + MAX_INITIAL_CLIMB_S))
        for height_ft in (400, 1000):
            if (t_s := _find_crossing_s(climb, height_ft, 1)) is not None:
                yield FlightLandmark(f"height {height_ft}", t_s, f"Climbing through {height_ft:,} ft radio")


def _find_crossing_s(signal: Signal, level: float, direction: int) -> float | None:
    """Return when `signal` first passes `level`: upwards if `direction` is 1, downwards if it is -1."""
    is_finite = np.isfinite(signal.values)
    times_s, excess = signal.t_s[is_finite], direction * (signal.values[is_finite] - level)
    indices = np.flatnonzero((excess[:-1] < 0) & (excess[1:] >= 0))
    if not len(indices):
        return None
    pair = slice(indices[0], indices[0] + 2)
    return float(np.interp(0.0, excess[pair], times_s[pair]))
