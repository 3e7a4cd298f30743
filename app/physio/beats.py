"""Derive normal-to-normal intervals from ECG, PPG or RR data. Artefacts are excluded, not interpolated."""

from dataclasses import dataclass

import numpy as np

from app.core.signal import FloatArray, Signal
from app.physio import ecg, ppg
from app.physio.beat_templates import DetectedBeats
from app.physio.sampling import compute_running_median, iter_uniform_segments
from app.physio.time_grid import BoolArray, TimeGrid

BEAT_KINDS = ("ecg", "rr", "ppg")  # in descending order of precision
MIN_SEGMENT_S = 4
VALID_RR_RANGE_MS = (250, 2200)
MAX_TIMESTAMP_JITTER_S = 1.5  # a phone timestamps an interval on arrival, up to 1 s late

# An interval is an artefact if its relative deviation from the local median exceeds a threshold. The
# threshold adapts to the person's variability within these bounds (Lipponen and Tarvainen, 2019).
OUTLIER_THRESHOLD_BOUNDS = (0.2, 0.45)
OUTLIER_DEVIATION_FACTOR = 8


@dataclass(frozen=True)
class Beats:
    """Beat intervals. `t_s` is the end of each interval; `normal_ms` is NaN for an artefact or a gap."""

    kind: str
    detected_s: FloatArray
    t_s: FloatArray
    normal_ms: FloatArray

    @property
    def usable_s(self) -> float:
        return float(np.nansum(self.normal_ms)) / 1000

    @property
    def rejected_count(self) -> int:
        return int(np.isnan(self.normal_ms).sum())

    def compute_hr_bpm(self, grid: TimeGrid) -> FloatArray:
        """Return, for each second of `grid`, the heart rate of the interval that contains its midpoint."""
        if not len(self.t_s):
            return grid.create_nan_array()
        midpoints_s = grid.start_s + 0.5 + np.arange(grid.count)
        interval_indices = np.minimum(np.searchsorted(self.t_s, midpoints_s), len(self.t_s) - 1)
        remaining_s = self.t_s[interval_indices] - midpoints_s
        is_covered = (remaining_s > -0.5) & (remaining_s < self.normal_ms[interval_indices] / 1000 + 0.5)
        return np.where(is_covered, 60_000 / self.normal_ms[interval_indices], np.nan)


def find_beats(signal: Signal) -> Beats:
    """Detect the beats in `signal`. If it has several leads, use the one with the most usable time."""
    leads = signal.values.T if signal.values.ndim > 1 else [signal.values]
    extract_beats = _extract_rr_beats if signal.kind == "rr" else _extract_waveform_beats
    return max(
        (extract_beats(signal.kind, signal.t_s, lead) for lead in leads), key=lambda beats: beats.usable_s
    )


def _extract_rr_beats(kind: str, t_s: FloatArray, rr_ms: FloatArray) -> Beats:
    is_finite = np.isfinite(rr_ms)
    first_beat_s = t_s[is_finite][:1] - rr_ms[is_finite][:1] / 1000
    detected_s = np.concatenate([first_beat_s, t_s[is_finite]])
    gap_indices = np.flatnonzero(np.diff(t_s) - rr_ms[1:] / 1000 > MAX_TIMESTAMP_JITTER_S) + 1
    t_s = np.insert(t_s, gap_indices, t_s[gap_indices] - np.maximum(rr_ms[gap_indices], 0) / 1000)
    return Beats(
        kind, detected_s, *correct_intervals(t_s, np.insert(rr_ms.astype(float), gap_indices, np.nan))
    )


def _extract_waveform_beats(kind: str, t_s: FloatArray, values: FloatArray) -> Beats:
    detect_beats, min_rate_hz = (
        (ecg.detect_qrs_beats, ecg.MIN_RATE_HZ) if kind == "ecg" else (ppg.detect_pulses, ppg.MIN_RATE_HZ)
    )
    detections = [
        detect_beats(segment)
        for segment in iter_uniform_segments(t_s, values, min_s=MIN_SEGMENT_S, min_rate_hz=min_rate_hz)
    ]
    # Noise also has peaks; discard segments in which at most 5% of them are reliable.
    detections = [
        detection
        for detection in detections
        if detection.is_reliable.sum() > 0.05 * len(detection.is_reliable)
    ]
    if not detections:
        return Beats(kind, np.empty(0), np.empty(0), np.empty(0))
    beats_s = np.concatenate([detection.t_s for detection in detections])
    return Beats(
        kind,
        beats_s,
        *correct_intervals(
            beats_s[1:], np.concatenate([_compute_intervals_ms(detection) for detection in detections])[1:]
        ),
    )


def _compute_intervals_ms(detection: DetectedBeats) -> FloatArray:
    """Return the interval that ends at each beat. The first is NaN, because its start is unknown."""
    return np.append(
        np.nan,
        np.where(
            detection.is_reliable[1:] & detection.is_reliable[:-1], 1000 * np.diff(detection.t_s), np.nan
        ),
    )


def correct_intervals(t_s: FloatArray, rr_ms: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Merge intervals that a false beat split, then set those of missed and ectopic beats to NaN."""
    if len(rr_ms) < 3:
        return t_s, np.full(len(rr_ms), np.nan)
    t_s, rr_ms = _remove_false_beats(t_s, rr_ms)
    # Beats adjacent to a dropout are often edge artefacts.
    near_dropout = np.convolve(rr_ms > VALID_RR_RANGE_MS[1], np.ones(3), "same") > 0
    rr_ms = np.where((rr_ms >= VALID_RR_RANGE_MS[0]) & ~near_dropout, rr_ms, np.nan)
    return t_s, np.where(_detect_artefacts(rr_ms), np.nan, rr_ms)


def _remove_false_beats(t_s: FloatArray, rr_ms: FloatArray) -> tuple[FloatArray, FloatArray]:
    median_ms = compute_running_median(rr_ms, 5)[1:]
    merged_ms = rr_ms[:-1] + rr_ms[1:]
    is_split = np.abs(merged_ms - median_ms) < 0.15 * median_ms
    is_split[1:] &= ~is_split[:-1]
    retain_mask = ~np.append(is_split, False)
    return t_s[retain_mask], np.append(rr_ms[0], np.where(is_split, merged_ms, rr_ms[1:]))[retain_mask]


def _detect_artefacts(rr_ms: FloatArray) -> BoolArray:
    deviation = rr_ms / compute_running_median(rr_ms, 5) - 1
    threshold = np.clip(
        OUTLIER_DEVIATION_FACTOR * compute_running_median(np.abs(deviation), 30), *OUTLIER_THRESHOLD_BOUNDS
    )
    # Respiration can cause equally large deviations, but gradually.
    is_gradual = np.abs(np.diff(np.log(rr_ms))) < OUTLIER_THRESHOLD_BOUNDS[0]
    is_gradual = np.append(True, is_gradual) & np.append(is_gradual, True)
    is_artefact = np.abs(deviation) > np.where(is_gradual, OUTLIER_THRESHOLD_BOUNDS[1], threshold)
    # An ectopic beat is premature, and the compensatory pause after it is also excluded.
    is_premature = np.zeros(len(rr_ms), dtype=bool)
    is_premature[1:-1] = (rr_ms[1:-1] < 0.8 * rr_ms[:-2]) & (rr_ms[2:] > 1.35 * rr_ms[1:-1])
    is_artefact |= is_premature | np.roll(is_premature, 1)
    # Where most nearby intervals are invalid, the remaining ones are unreliable too.
    is_invalid = is_artefact | np.isnan(rr_ms)
    return is_artefact | (compute_running_median(is_invalid.astype(float), 7) > 0.5)
