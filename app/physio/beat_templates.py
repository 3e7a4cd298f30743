"""Correlate the waveform around each beat with a template of the nearby beats."""

from dataclasses import dataclass

import numpy as np

from app.core.signal import FloatArray
from app.physio.time_grid import BoolArray, IntArray

PEAKS_PER_TEMPLATE = 200
MIN_TEMPLATE_BEATS = 8


@dataclass(frozen=True)
class DetectedBeats:
    """Uncorrected beat times, and whether the signal quality around each beat is sufficient."""

    t_s: FloatArray
    is_reliable: BoolArray

    @classmethod
    def create_empty(cls) -> DetectedBeats:
        return cls(np.empty(0), np.empty(0, dtype=bool))


def extract_windows(waveform: FloatArray, peak_indices: IntArray, radius: int) -> FloatArray:
    return waveform.take(peak_indices[:, None] + np.arange(-radius, radius + 1), mode="clip")


def interpolate_peaks(waveform: FloatArray, peak_indices: IntArray) -> FloatArray:
    """Refine `peak_indices` by parabolic interpolation, so that a low sample rate adds little variability."""
    before, peak, after = extract_windows(waveform, peak_indices, 1).T
    curvature = before - 2 * peak + after
    offset = np.divide(before - after, 2 * curvature, out=np.zeros(len(peak_indices)), where=curvature != 0)
    return peak_indices + np.clip(offset, -0.5, 0.5)


def compute_template_correlation(windows: FloatArray, is_confident: BoolArray) -> FloatArray:
    """Return the correlation of each of `windows` with the median of the nearby `is_confident` windows."""
    windows = _normalise_windows(windows)
    correlation = np.empty(len(windows))
    for block in np.array_split(np.arange(len(windows)), max(1, len(windows) // PEAKS_PER_TEMPLATE)):
        template_rows = (
            block[is_confident[block]] if is_confident[block].sum() >= MIN_TEMPLATE_BEATS else is_confident
        )
        correlation[block] = windows[block] @ _normalise_windows(np.median(windows[template_rows], axis=0))
    return correlation


def _normalise_windows(windows: FloatArray) -> FloatArray:
    centred_windows = windows - windows.mean(axis=-1, keepdims=True)
    return centred_windows / np.maximum(np.linalg.norm(centred_windows, axis=-1, keepdims=True), 1e-30)
