"""Compute the relation between two recordings' clocks from user-selected sync points."""

from collections.abc import Sequence
from dataclasses import dataclass

from app.clock.placement import Pairing
from app.core.errors import InvalidInputError

MAX_DRIFT = 0.02  # quartz drifts by 0.01%, and an Arduino's resonator by up to 0.5%
MIN_SYNC_INTERVAL_S = 30.0
MAX_OFFSET_S = 1e10


@dataclass(frozen=True)
class SyncPoint:
    """One instant, in seconds on each recording's own clock."""

    own_s: float
    other_s: float


def fit_pairing(other_id: str, sync_points: Sequence[SyncPoint]) -> Pairing:
    """Fit a pairing to `sync_points`. One point determines the offset; two also determine the drift."""
    if len(sync_points) not in (1, 2) or not all(
        abs(point.own_s) + abs(point.other_s) < MAX_OFFSET_S for point in sync_points
    ):
        raise InvalidInputError(
            "Pair one moment, or two to correct drift, each in seconds on both recordings."
        )
    first, last = sync_points[0], sync_points[-1]
    scale = 1.0
    if len(sync_points) == 2:
        own_interval_s, other_interval_s = last.own_s - first.own_s, last.other_s - first.other_s
        if abs(own_interval_s) < MIN_SYNC_INTERVAL_S:
            raise InvalidInputError(
                f"The two moments are {abs(own_interval_s):.1f} s apart, too close to measure drift. "
                "Take one near the start and one near the end, or use one moment."
            )
        scale = other_interval_s / own_interval_s
        if abs(scale - 1) > MAX_DRIFT:
            raise InvalidInputError(
                f"The two moments are {own_interval_s:.1f} s apart in one recording and "
                f"{other_interval_s:.1f} s in "
                "the other. No clock drifts that much: check that each pair is the same moment."
            )
    return Pairing(other_id, first.other_s - first.own_s * scale, scale)
