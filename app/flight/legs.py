"""Splits the airborne time into legs, and computes the height above the runway along them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from app.core.signal import FloatArray, Signal
from app.flight.approach_ends import (
    ApproachEnd,
    GroundReference,
    find_incomplete_end,
    find_low_points,
    find_touchdown,
)
from app.flight.arrays import compute_median
from app.flight.ground import GroundRun
from app.flight.limits import AircraftClass
from app.flight.segments import RATE_HZ, FlightSegment


@dataclass(frozen=True)
class FlightLeg:
    """Samples `start` to `stop` (exclusive): from a lift-off or a low point to the end of an approach.

    At the boundary of a segment, `departure_altitude_ft` is NaN or `end` may be None.
    """

    segment: FlightSegment
    start: int
    stop: int
    departure_altitude_ft: float
    end: ApproachEnd | None

    @cached_property
    def peak_index(self) -> int:
        return self.start + int(self.segment.altitude_ft[self.start : self.stop].argmax())


def split_legs(
    segment: FlightSegment,
    runs: Sequence[GroundRun],
    references: Sequence[GroundReference],
    aircraft: AircraftClass,
) -> Iterator[FlightLeg]:
    next_runs: list[GroundRun | None] = [*runs, None]
    for start, next_run in zip([0, *(run.stop for run in runs)], next_runs, strict=True):
        stop = next_run.start if next_run else len(segment)
        if stop - start < 2:
            continue
        departure_ft = compute_median(segment.altitude_ft[max(0, start - 3 * RATE_HZ) : start])
        ends = find_low_points(segment, slice(start, stop), references, aircraft)
        if next_run:
            last_end = find_touchdown(segment, next_run)
        else:
            last_end = find_incomplete_end(segment, ends[-1].index if ends else start, references, aircraft)
        for end in [*ends, last_end]:
            if end is None:
                yield FlightLeg(segment, start, stop, departure_ft, None)
            elif end.index > start:
                leg_stop = stop if end is last_end else end.index
                yield FlightLeg(segment, start, leg_stop, departure_ft, end)
                start, departure_ft = end.index, end.runway_altitude_ft


def compute_runway_height(segment: FlightSegment, legs: Sequence[FlightLeg]) -> FloatArray:
    """0 on the ground; above the departure runway up to a leg's peak, then above the arrival runway.

    It is NaN where that runway is unknown.
    """
    height_ft = np.zeros(len(segment))
    for leg in legs:
        arrival_ft = leg.end.runway_altitude_ft if leg.end else np.nan
        departure_ft = arrival_ft if np.isnan(leg.departure_altitude_ft) else leg.departure_altitude_ft
        climb, descent = slice(leg.start, leg.peak_index), slice(leg.peak_index, leg.stop)
        height_ft[climb] = segment.altitude_ft[climb] - departure_ft
        height_ft[descent] = segment.altitude_ft[descent] - arrival_ft
    return height_ft


def split_height_signals(
    segment: FlightSegment, legs: Sequence[FlightLeg], height_ft: FloatArray
) -> list[Signal]:
    """Split `height_ft` at each peak, so that a change of runway is not a change of height."""
    peak_indices = [leg.peak_index for leg in legs]
    parts = zip(np.split(segment.t_s, peak_indices), np.split(height_ft, peak_indices), strict=True)
    return [Signal("height", "ft", t_s, values) for t_s, values in parts if np.isfinite(values).any()]
