"""Array helpers that tolerate missing samples."""

import numpy as np
from numpy.typing import NDArray

from app.core.signal import FloatArray

type BoolArray = NDArray[np.bool_]


def find_runs(mask: BoolArray) -> list[tuple[int, int]]:
    """The (start, stop) indices of each run of True; `stop` is exclusive."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def compute_median(values: FloatArray) -> float:
    """The median of the finite values, or NaN if there are none."""
    finite = values[np.isfinite(values)]
    return float(np.median(finite)) if len(finite) else np.nan


def fill_gaps(values: FloatArray) -> FloatArray:
    """Interpolates over NaN and holds the end values. An all-NaN array is returned unchanged."""
    finite_indices = np.flatnonzero(np.isfinite(values))
    if len(finite_indices) in (0, len(values)):
        return values
    return np.interp(np.arange(len(values)), finite_indices, values[finite_indices])


def find_last(mask: BoolArray) -> int | None:
    indices = np.flatnonzero(mask)
    return int(indices[-1]) if len(indices) else None


def round_optional(value: float, decimals: int = 0) -> float | None:
    """None for NaN."""
    return round(float(value), decimals) + 0.0 if np.isfinite(value) else None
