"""Arrays with one value per clock second. NaN marks a missing value."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from app.core.signal import FloatArray
from app.core.span import Span

BoolArray = NDArray[np.bool_]
IntArray = NDArray[np.intp]

# Floating-point error from adding a clock origin can leave a time slightly below a whole second.
ROUNDING_TOLERANCE_S = 1e-5


@dataclass(frozen=True)
class TimeGrid:
    start_s: int
    count: int

    @classmethod
    def from_span(cls, span: Span) -> TimeGrid:
        start_s = math.floor(span.start_s + ROUNDING_TOLERANCE_S)
        return cls(start_s, math.floor(span.end_s + ROUNDING_TOLERANCE_S) - start_s + 1)

    def create_nan_array(self) -> FloatArray:
        return np.full(self.count, np.nan)

    def to_indices(self, t_s: FloatArray) -> IntArray:
        return np.floor(t_s - self.start_s + ROUNDING_TOLERANCE_S).astype(np.intp)

    def to_slice(self, span: Span) -> slice:
        """Return the slice of seconds whose midpoints lie in `span`."""
        start, stop = (math.ceil(t_s - self.start_s - 0.5) for t_s in (span.start_s, span.end_s))
        return slice(max(start, 0), max(stop, 0))

    def average_per_second(self, t_s: FloatArray, values: FloatArray) -> FloatArray:
        indices = self.to_indices(t_s)
        is_valid = np.isfinite(values) & (indices >= 0) & (indices < self.count)
        totals = np.bincount(indices[is_valid], values[is_valid], self.count)
        counts = np.bincount(indices[is_valid], minlength=self.count)
        return np.divide(totals, counts, out=self.create_nan_array(), where=counts > 0)


def compute_finite_mean(values: FloatArray, *, min_count: int = 1) -> float | None:
    finite_values = values[np.isfinite(values)]
    return float(finite_values.mean()) if len(finite_values) >= min_count else None


def compute_row_medians(rows: FloatArray) -> FloatArray:
    """Return each row's median, ignoring NaN. Faster than `np.nanmedian`, and silent for an all-NaN row."""
    sorted_rows = np.sort(rows, axis=1)
    finite_counts = np.isfinite(rows).sum(axis=1)
    row_indices = np.arange(len(rows))
    return (
        sorted_rows[row_indices, (finite_counts - 1) // 2] + sorted_rows[row_indices, finite_counts // 2]
    ) / 2


def build_sliding_windows(values: FloatArray, radius: int) -> FloatArray:
    """Return one window of `2 * radius + 1` samples centred on each of `values`, padded with NaN."""
    padded_values = np.concatenate([np.full(radius, np.nan), values, np.full(radius, np.nan)])
    return np.lib.stride_tricks.sliding_window_view(padded_values, 2 * radius + 1)


def to_trace(values: FloatArray) -> tuple[float | None, ...]:
    return tuple(None if math.isnan(value) else value for value in np.round(values, 4).tolist())
