"""The flown track and its runways, reduced to a bounded number of points."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from app.core.signal import FloatArray, Signal
from app.flight.result import FlightAnalysis
from app.flight.runways import FEET_PER_DEGREE
from app.flight.segments import MAX_GAP_S, VERTICAL_KINDS, FlightSegment, split_segments

MAX_TRACK_POINTS = 4000
TOLERANCE_FT = 12.0
HEIGHT_WEIGHT = 3.0  # the 3D view exaggerates heights by this factor
CLIMB_OUT_S = 60.0
TRACK_KINDS = (*VERTICAL_KINDS, "latitude", "longitude", "speed", "ground_speed")


@dataclass(frozen=True)
class FlightTrack:
    """Positions to interpolate linearly in time, except towards a point whose index is in `gap_indices`.

    `height_ft` is above the runway in use, and above a level interpolated between runways en route.
    """

    t_s: list[float]
    latitude_deg: list[float]
    longitude_deg: list[float]
    height_ft: list[int]
    gap_indices: list[int]


def build_track(recordings: Sequence[tuple[Sequence[Signal], FlightAnalysis]]) -> FlightTrack:
    """Join the tracks of `recordings`. Where two overlap in time, the one that starts first is used."""
    parts = sorted(
        (
            part
            for signals, analysis in recordings
            for segment in split_segments(signal for signal in signals if signal.kind in TRACK_KINDS).segments
            for part in _iter_continuous_parts(segment, analysis)
        ),
        key=lambda part: part[0, 0],
    )
    disjoint_parts: list[FloatArray] = []
    for part in parts:
        remainder = part[part[:, 0] > disjoint_parts[-1][-1, 0]] if disjoint_parts else part
        if len(remainder) > 1:
            disjoint_parts.append(remainder)
    if not disjoint_parts:
        return FlightTrack([], [], [], [], [])
    # Each part keeps both of its ends, so a log of countless gaps keeps only its longest parts.
    longest_parts = sorted(disjoint_parts, key=len)[-MAX_TRACK_POINTS // 4 :]
    longest_parts.sort(key=lambda part: part[0, 0])
    t_s, latitude, longitude, height_ft = np.concatenate(longest_parts).T
    starts = np.cumsum([len(part) for part in longest_parts])[:-1]
    east_ft = np.cumsum(np.diff(np.unwrap(longitude, period=360), prepend=0) * np.cos(np.radians(latitude)))
    positions_ft = np.stack(
        [east_ft * FEET_PER_DEGREE, latitude * FEET_PER_DEGREE, height_ft * HEIGHT_WEIGHT]
    )
    kept = simplify_path(t_s, positions_ft, np.unique([0, *starts, *(starts - 1), len(t_s) - 1]))
    return FlightTrack(
        t_s[kept].round(2).tolist(),
        latitude[kept].round(6).tolist(),
        longitude[kept].round(6).tolist(),
        height_ft[kept].round().astype(int).tolist(),
        np.searchsorted(kept, starts).tolist(),
    )


def _iter_continuous_parts(segment: FlightSegment, analysis: FlightAnalysis) -> Iterator[FloatArray]:
    """Yield rows of (t_s, latitude, longitude, height_ft) between gaps. A freeze is not a gap."""
    rows = np.stack(
        [segment.t_s, segment["latitude"], segment["longitude"], _compute_height(segment, analysis)], axis=1
    )
    rows = rows[np.isfinite(rows).all(axis=1)]
    gap_indices = [
        index + 1
        for index in np.flatnonzero(np.diff(rows[:, 0]) > MAX_GAP_S / 2).tolist()
        if not any(
            freeze.start_s - 1 < rows[index, 0] and rows[index + 1, 0] < freeze.end_s + 1
            for freeze in analysis.freezes
        )
    ]
    yield from (part for part in np.split(rows, gap_indices) if len(part) > 1)


def _compute_height(segment: FlightSegment, analysis: FlightAnalysis) -> FloatArray:
    """The altitude minus what it read at each runway, so that an altimeter error lifts no landing."""
    t_s, altitude_ft = segment.t_s, segment.altitude_ft
    contacts = [(takeoff.t_s, takeoff.t_s + CLIMB_OUT_S, takeoff.t_s, 0.0) for takeoff in analysis.takeoffs]
    contacts += [
        (approach.start_s, approach.t_s, approach.t_s, approach.lowest_height_ft)
        for approach in analysis.approaches
    ]
    levels = sorted(
        (anchor_s, np.interp(contact_s, t_s, altitude_ft) - height_ft)
        for start_s, end_s, contact_s, height_ft in contacts
        if t_s[0] <= contact_s <= t_s[-1]
        for anchor_s in (start_s, end_s)
    )
    if levels:
        ground_ft = np.interp(t_s, *np.transpose(levels))
    else:
        radio_error_ft = (altitude_ft - segment["height"])[np.isfinite(segment["height"])]
        ground_ft = np.full(len(t_s), np.median(radio_error_ft) if len(radio_error_ft) else 0.0)
    is_airborne = np.zeros(len(t_s), bool)
    for span in analysis.airborne:
        is_airborne[np.searchsorted(t_s, span.start_s) : np.searchsorted(t_s, span.end_s, "right")] = True
    return np.where(is_airborne, np.maximum(altitude_ft - ground_ft, 0), 0)


def simplify_path(t_s: FloatArray, positions_ft: FloatArray, kept: NDArray[np.intp]) -> NDArray[np.intp]:
    """Add indices to `kept` until it interpolates `positions_ft`, which has a row for each axis.

    This is Douglas-Peucker with the synchronised Euclidean distance (Meratnia and de By, 2004), run breadth
    first. It stops at TOLERANCE_FT or at MAX_TRACK_POINTS.
    """
    while (remaining_count := MAX_TRACK_POINTS - len(kept)) > 0:
        errors = np.sum(
            [(axis - np.interp(t_s, t_s[kept], axis[kept])) ** 2 for axis in positions_ft], axis=0
        )
        largest_errors = np.maximum.reduceat(errors, kept)
        # Refining the worst intervals first spends the points evenly when they run out.
        threshold = max(TOLERANCE_FT**2, largest_errors.max() / 16)
        is_largest = errors == np.repeat(largest_errors, np.diff(kept, append=len(t_s)))
        added = np.flatnonzero(is_largest & (errors > threshold))
        if not len(added):
            break
        kept = np.union1d(kept, added[np.argsort(-errors[added])[:remaining_count]])
    return kept
