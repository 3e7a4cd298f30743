"""Detect recorder glitches and no-value markers that lie inside a parameter's physical range."""

import numpy as np
from numpy.typing import NDArray

from app.core.signal import FloatArray

MARKERS = (-99_999, -32_768, -9999, -999, 9999, 32_767, 65_535, 99_999)
MIN_MARKER_DISTANCE = 300
MAX_SPIKE_SAMPLES = 8
MIN_SPIKE_RATIO = 8


def find_markers(values: FloatArray) -> NDArray[np.bool_]:
    """Flag each value of `MARKERS` that is far from its neighbours: a real -999 ft/min is close to them."""
    is_marker = np.isin(values, MARKERS)
    if is_marker.any() and len(valid_indices := np.flatnonzero(~is_marker & ~np.isnan(values))):
        marker_indices = np.flatnonzero(is_marker)
        expected = np.interp(marker_indices, valid_indices, values[valid_indices])
        is_marker[marker_indices] = np.abs(values[marker_indices] - expected) > MIN_MARKER_DISTANCE
    return is_marker


def find_spikes(values: FloatArray, min_step: float) -> NDArray[np.bool_]:
    """Flag up to MAX_SPIKE_SAMPLES values between a step of more than `min_step` and the step back.

    The steps must be MIN_SPIKE_RATIO times the adjacent ones, which keeps the peaks of a sparse track.
    """
    is_spike = np.zeros(len(values), bool)
    indices = np.flatnonzero(~np.isnan(values))
    finite_values = values[indices]
    step_sizes = np.abs(np.diff(finite_values))
    step_indices = np.flatnonzero(step_sizes > min_step)
    entries, exits = step_indices[:-1], step_indices[1:]
    padded_sizes = np.pad(step_sizes, 1, constant_values=np.inf)
    context_sizes = np.maximum.reduce(
        [
            padded_sizes[entries],
            padded_sizes[exits + 2],
            np.abs(finite_values[exits + 1] - finite_values[entries]),
        ]
    )
    is_pair = (exits - entries <= MAX_SPIKE_SAMPLES) & (step_sizes[entries] > MIN_SPIKE_RATIO * context_sizes)
    for entry, exit_index in zip(entries[is_pair], exits[is_pair], strict=True):
        is_spike[indices[entry + 1 : exit_index + 1]] = True
    return is_spike
