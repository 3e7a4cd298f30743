"""Divides a segment into flight phases."""

from collections.abc import Iterator, Sequence

import numpy as np

from app.core.span import Span
from app.flight.arrays import find_last
from app.flight.ground import STOPPED_SPEED_KT, GroundRun
from app.flight.legs import FlightLeg
from app.flight.result import Approach, FlightPhase, FlightPhaseName, Takeoff
from app.flight.segments import RATE_HZ, FlightSegment

LEVEL_WINDOW_S = 20
MAX_LEVEL_RATE_FPM = 300
MIN_CRUISE_BAND_FT = 300
CRUISE_BAND_FRACTION = 0.25  # of the leg's range of altitude, below its peak
MIN_PHASE_S = 20

type PhaseStart = tuple[float, FlightPhaseName]


def find_phases(
    segment: FlightSegment,
    runs: Sequence[GroundRun],
    legs: Sequence[tuple[FlightLeg, Approach | None]],
    takeoffs: Sequence[Takeoff],
    rejected_takeoffs: Sequence[Takeoff],
) -> list[FlightPhase]:
    """Return consecutive phases that cover `segment`."""
    starts: list[PhaseStart] = [(float(segment.t_s[0]), "ground")] if runs and runs[0].start == 0 else []
    previous: Approach | None = None
    for leg, approach in legs:
        is_go_around = previous is not None and previous.outcome == "go_around"
        starts += _iter_airborne_starts(leg, approach, "go_around" if is_go_around else "climb")
        if approach and approach.outcome in ("landing", "touch_and_go"):
            starts.append((approach.t_s, "landing"))
            if approach.outcome == "landing":
                starts += _iter_taxi_start(segment, approach.t_s)
        elif approach is None and leg.stop < len(segment):
            starts.append((float(segment.t_s[leg.stop]), "ground"))
        previous = approach
    starts += [(takeoff.roll_start_s, "takeoff") for takeoff in (*takeoffs, *rejected_takeoffs)]
    for takeoff in rejected_takeoffs:
        starts += [(takeoff.t_s, "rejected_takeoff"), *_iter_taxi_start(segment, takeoff.t_s)]
    starts.sort(key=lambda start: start[0])
    end_times_s = [*(t_s for t_s, _ in starts[1:]), float(segment.t_s[-1])]
    return [
        FlightPhase(name, Span(start_s, end_s))
        for (start_s, name), end_s in zip(starts, end_times_s, strict=False)
        if end_s > start_s
    ]


def _iter_taxi_start(segment: FlightSegment, roll_start_s: float) -> Iterator[PhaseStart]:
    window = segment.get_window(int(np.searchsorted(segment.t_s, roll_start_s)), 0, 180)
    is_slow = segment.ground_speed_kt[window] < STOPPED_SPEED_KT
    if is_slow.any():
        yield float(segment.t_s[window][is_slow.argmax()]), "ground"


def _iter_airborne_starts(
    leg: FlightLeg, approach: Approach | None, climb_name: FlightPhaseName
) -> Iterator[PhaseStart]:
    """A leg has at most one climb, cruise and descent: a level-off on the way is part of each."""
    t_s = leg.segment.t_s[leg.start : leg.stop]
    altitude_ft = leg.segment.altitude_ft[leg.start : leg.stop]
    indices = np.arange(len(t_s))
    half = LEVEL_WINDOW_S * RATE_HZ // 2
    change_ft = altitude_ft.take(indices + half, mode="clip") - altitude_ft.take(indices - half, mode="clip")
    band_ft = max(MIN_CRUISE_BAND_FT, CRUISE_BAND_FRACTION * float(np.ptp(altitude_ft)))
    is_cruising = np.abs(change_ft) * 60 / LEVEL_WINDOW_S < MAX_LEVEL_RATE_FPM
    is_cruising &= altitude_ft > altitude_ft.max() - band_ft
    is_cruising[leg.peak_index - leg.start] = True
    cruise_s, descent_s = float(t_s[is_cruising.argmax()]), float(t_s[find_last(is_cruising) or 0])
    end_s = float(t_s[-1])
    if approach:  # a low cruise, as in a circuit, is not yet the approach
        end_s = max(approach.start_s, min(descent_s, approach.gates[0].t_s if approach.gates else end_s))
    cruise_s, descent_s = min(cruise_s, end_s), min(descent_s, end_s)
    spans: list[tuple[FlightPhaseName, float, float]] = [
        (climb_name, float(t_s[0]), cruise_s),
        ("cruise", cruise_s, descent_s),
        ("descent", descent_s, end_s),
    ]
    starts: list[PhaseStart] = [
        (start_s, name)
        for name, start_s, stop_s in spans
        if stop_s - start_s >= MIN_PHASE_S or (name == climb_name and leg.start > 0)
    ]
    if approach:
        starts.append((end_s, "approach"))
    yield float(t_s[0]), starts[0][1] if starts else "cruise"
    yield from starts[1:]
