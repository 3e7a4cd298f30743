"""Uniformly sampled waveform segments and their filters."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from app.core.signal import FloatArray
from app.physio.time_grid import build_sliding_windows, compute_row_medians

MAX_INTERPOLATED_GAP_S = 0.1


@dataclass(frozen=True)
class UniformSegment:
    start_s: float
    rate_hz: float
    values: FloatArray

    def to_sample_count(self, duration_s: float) -> int:
        return max(1, round(duration_s * self.rate_hz))

    def to_time_s(self, index: FloatArray) -> FloatArray:
        return self.start_s + index / self.rate_hz

    def filter_band(self, low_hz: float, high_hz: float) -> FloatArray:
        """Apply a zero-phase band-pass filter. `high_hz` is capped at 0.45 times the sample rate."""
        from scipy.signal import sosfiltfilt

        sections = _design_butterworth(low_hz, min(high_hz, 0.45 * round(self.rate_hz)), round(self.rate_hz))
        return sosfiltfilt(sections, self.values, axis=0, padtype="even", padlen=self.to_sample_count(0.5))


@lru_cache(maxsize=64)
def _design_butterworth(low_hz: float, high_hz: float, rate_hz: int) -> FloatArray:
    from scipy.signal import butter

    return butter(2, (low_hz, high_hz), "bandpass", fs=rate_hz, output="sos")


def iter_uniform_segments(
    t_s: FloatArray, values: FloatArray, *, min_s: float, min_rate_hz: float
) -> Iterator[UniformSegment]:
    """Split the waveform at gaps and resample uneven timestamps, so dropped samples cause no time shift."""
    is_finite = np.isfinite(values) if values.ndim == 1 else np.isfinite(values).all(axis=1)
    if not is_finite.all():
        t_s, values = t_s[is_finite], values[is_finite]
    split_indices = np.flatnonzero(np.diff(t_s) > MAX_INTERPOLATED_GAP_S) + 1
    for start, stop in zip([0, *split_indices], [*split_indices, len(t_s)], strict=True):
        if stop - start < min_s * min_rate_hz or t_s[stop - 1] - t_s[start] < min_s:
            continue
        relative_s = t_s[start:stop] - t_s[start]
        rate_hz = float((len(relative_s) - 1) / relative_s[-1])
        if rate_hz >= min_rate_hz:
            yield UniformSegment(
                float(t_s[start]), rate_hz, _resample_uniformly(relative_s, values[start:stop], rate_hz)
            )


def _resample_uniformly(t_s: FloatArray, values: FloatArray, rate_hz: float) -> FloatArray:
    uniform_s = np.arange(len(t_s)) / rate_hz
    if np.abs(t_s - uniform_s).max() < 0.5 / rate_hz:
        return np.asarray(values, dtype=float)
    return np.apply_along_axis(lambda channel: np.interp(uniform_s, t_s, channel), 0, values)


def compute_running_median(values: FloatArray, radius: int) -> FloatArray:
    return compute_row_medians(build_sliding_windows(values, radius))
