"""Detect heartbeats in one ECG lead of either polarity.

Candidates are peaks of the QRS band energy. As in Pan and Tompkins (1985), the threshold is adaptive, T waves
are rejected and long intervals are searched again. Unlike that algorithm, these steps are non-causal, and a
beat that breaks the rhythm must also match the QRS template.
"""

from dataclasses import dataclass

import numpy as np

from app.core.signal import FloatArray
from app.physio.beat_templates import (
    DetectedBeats,
    compute_template_correlation,
    extract_windows,
    interpolate_peaks,
)
from app.physio.sampling import UniformSegment, compute_running_median
from app.physio.time_grid import BoolArray, IntArray

MIN_RATE_HZ = 50
QRS_BAND_HZ = (7, 24)
QRS_S = 0.1
REFRACTORY_S = 0.22
T_WAVE_S = 0.38
BLOCK_S = 2.0

DETECTION_THRESHOLD = 0.35  # fraction of the range from the noise floor to the height of nearby beats
SEARCHBACK_THRESHOLD = 0.12
LONG_INTERVAL_RATIO = 1.5  # relative to the local median interval

# White noise reaches a prominence of about 2 and a template correlation of about 0.6.
MIN_RELIABLE_PROMINENCE = 2.8
MIN_RELIABLE_CORRELATION = 0.75


@dataclass(frozen=True)
class QrsCandidates:
    t_s: FloatArray
    height: FloatArray
    strength: FloatArray  # 0 at the noise floor, 1 at the height of nearby beats
    prominence: FloatArray  # ratio of height to the noise floor
    correlation: FloatArray  # correlation with the local median QRS complex


def detect_qrs_beats(segment: UniformSegment) -> DetectedBeats:
    from scipy.ndimage import uniform_filter1d
    from scipy.signal import find_peaks

    qrs = segment.filter_band(*QRS_BAND_HZ)
    energy = np.sqrt(np.abs(uniform_filter1d(qrs * qrs, segment.to_sample_count(QRS_S), mode="constant")))
    noise_floor, peak_level = _estimate_block_levels(energy, segment.to_sample_count(BLOCK_S))
    # Floating-point error in the filter produces small peaks on a constant signal.
    min_height = 1e-7 * np.abs(segment.values).max() + 1e-12
    peaks = find_peaks(
        energy,
        height=max(min_height, 0.02 * np.median(peak_level)),
        distance=segment.to_sample_count(REFRACTORY_S),
    )[0]
    if len(peaks) < 3:
        return DetectedBeats.create_empty()
    block_indices = np.minimum(peaks // segment.to_sample_count(BLOCK_S), len(peak_level) - 1)
    height = energy[peaks]
    strength = (height - noise_floor[block_indices]) / np.maximum(peak_level - noise_floor, min_height)[
        block_indices
    ]
    if (strength > DETECTION_THRESHOLD).sum() < 3:
        return DetectedBeats.create_empty()
    waveform = segment.filter_band(2, 35)
    r_indices = _locate_r_waves(
        waveform, peaks, strength > DETECTION_THRESHOLD, segment.to_sample_count(0.07)
    )
    correlation = compute_template_correlation(
        extract_windows(waveform, r_indices, segment.to_sample_count(0.15)), strength > DETECTION_THRESHOLD
    )
    prominence = height / np.maximum(noise_floor[block_indices], min_height)
    candidates = QrsCandidates(
        segment.to_time_s(interpolate_peaks(waveform, r_indices)), height, strength, prominence, correlation
    )
    beat_indices = _select_beats(candidates)
    if len(beat_indices) < 3:
        return DetectedBeats.create_empty()
    is_prominent = compute_running_median(prominence[beat_indices], 4) > MIN_RELIABLE_PROMINENCE
    # Frequent ectopic beats lower the correlation of a clean lead, so high prominence is also accepted.
    matches_template = (compute_running_median(correlation[beat_indices], 4) > MIN_RELIABLE_CORRELATION) | (
        prominence[beat_indices] > 3 * MIN_RELIABLE_PROMINENCE
    )
    return DetectedBeats(candidates.t_s[beat_indices], is_prominent & matches_template)


def _estimate_block_levels(energy: FloatArray, block_size: int) -> tuple[FloatArray, FloatArray]:
    """Return the noise floor and the local QRS peak level of `energy` per block of `block_size` samples."""
    from scipy.ndimage import percentile_filter

    blocks = energy[: len(energy) // block_size * block_size].reshape(-1, block_size)
    noise_floor = np.percentile(blocks[:, ::4], 35, axis=1)
    # Use the 30th percentile, because large ectopic beats and noise bursts can dominate most blocks.
    return compute_running_median(noise_floor, 1), percentile_filter(
        blocks.max(axis=1), 30, size=11, mode="mirror"
    )


def _locate_r_waves(waveform: FloatArray, peaks: IntArray, is_confident: BoolArray, radius: int) -> IntArray:
    """Return the extremum's index within `radius` samples of each peak, in the lead's dominant polarity."""
    windows = extract_windows(waveform, peaks, radius)
    if np.median(windows[is_confident].max(axis=1) + windows[is_confident].min(axis=1)) < 0:
        windows = -windows
    is_inverted = -windows.min(axis=1) > 2.5 * windows.max(axis=1)
    offset = np.where(is_inverted, windows.argmin(axis=1), windows.argmax(axis=1))
    return np.clip(peaks + offset - radius, 0, len(waveform) - 1)


def _select_beats(candidates: QrsCandidates) -> IntArray:
    beat_indices = _remove_p_and_t_waves(
        candidates, np.flatnonzero(candidates.strength > DETECTION_THRESHOLD)
    )
    for _ in range(3):
        if len(beat_indices) < 4:
            break
        beat_indices = _remove_extra_beats(candidates, _add_missed_beats(candidates, beat_indices))
    return beat_indices


def _compute_median_intervals_s(t_s: FloatArray) -> FloatArray:
    return compute_running_median(np.diff(t_s), 8)


def _remove_p_and_t_waves(candidates: QrsCandidates, beat_indices: IntArray) -> IntArray:
    """Remove T waves that follow a much higher peak and P waves that precede one."""
    gap_s, height = np.diff(candidates.t_s[beat_indices]), candidates.height[beat_indices]
    is_dissimilar = candidates.correlation[beat_indices] < 0.9
    is_t_wave = (gap_s < T_WAVE_S) & (height[1:] < 0.6 * height[:-1]) & is_dissimilar[1:]
    is_p_wave = (gap_s < 0.3) & (height[:-1] < 0.6 * height[1:]) & is_dissimilar[:-1]
    is_duplicate = gap_s < 0.15
    return beat_indices[
        ~(np.append(False, is_t_wave | (is_duplicate & ~is_p_wave)) | np.append(is_p_wave, False))
    ]


def _add_missed_beats(candidates: QrsCandidates, beat_indices: IntArray) -> IntArray:
    """Add the highest-scoring subthreshold candidate in each long interval to `beat_indices`."""
    t_s = candidates.t_s[beat_indices]
    median_interval_s = _compute_median_intervals_s(t_s)
    # If alternate beats are missed, the local median is itself long, so cap it with a wider median.
    median_interval_s = np.minimum(median_interval_s, compute_running_median(median_interval_s, 60))
    weak_indices = np.flatnonzero(
        (candidates.strength > SEARCHBACK_THRESHOLD) & (candidates.t_s > t_s[0]) & (candidates.t_s < t_s[-1])
    )
    interval_indices = np.clip(np.searchsorted(beat_indices, weak_indices) - 1, 0, len(median_interval_s) - 1)
    since_s, until_s = (
        candidates.t_s[weak_indices] - t_s[interval_indices],
        t_s[interval_indices + 1] - candidates.t_s[weak_indices],
    )
    has_clearance = (since_s > np.maximum(0.3, 0.45 * median_interval_s[interval_indices])) & (
        until_s > np.maximum(0.25, 0.4 * median_interval_s[interval_indices])
    )
    is_prominent = candidates.prominence[weak_indices] > np.where(
        candidates.correlation[weak_indices] > 0.7, 1.5, 2.5
    )
    is_accepted = (
        has_clearance
        & is_prominent
        & (since_s + until_s > LONG_INTERVAL_RATIO * median_interval_s[interval_indices])
    )
    is_confident = (candidates.correlation[weak_indices] > 0.93) & (candidates.prominence[weak_indices] > 4)
    is_accepted |= is_confident & (since_s > T_WAVE_S) & (until_s > 0.3)
    weak_indices, interval_indices = weak_indices[is_accepted], interval_indices[is_accepted]
    order = np.lexsort((-_score_candidates(candidates)[weak_indices], interval_indices))
    best_indices = np.unique(interval_indices[order], return_index=True)[1]
    return np.union1d(beat_indices, weak_indices[order][best_indices])


def _score_candidates(candidates: QrsCandidates) -> FloatArray:
    return np.minimum(candidates.strength, 1) * 0.6 + candidates.correlation


def _remove_extra_beats(candidates: QrsCandidates, beat_indices: IntArray) -> IntArray:
    """Remove beats that split a normal interval and score lower than both of their neighbours."""
    for _ in range(3):
        if len(beat_indices) < 4:
            break
        t_s, scores = candidates.t_s[beat_indices], _score_candidates(candidates)[beat_indices]
        median_interval_s = _compute_median_intervals_s(t_s)
        median_interval_s = np.maximum(
            median_interval_s,
            np.minimum(compute_running_median(median_interval_s, 60), 1.5 * median_interval_s),
        )[1:]
        is_redundant = t_s[2:] - t_s[:-2] < 1.3 * median_interval_s
        has_lower_score = scores[1:-1] < np.minimum(scores[:-2], scores[2:])
        # An interpolated ventricular beat also splits a normal interval, but has high prominence on a clean
        # lead.
        is_ventricular = (candidates.strength[beat_indices] > 0.6) & (
            candidates.prominence[beat_indices] > 12
        )
        is_dissimilar = ((candidates.correlation[beat_indices] < 0.9) & ~is_ventricular)[1:-1]
        beat_indices = beat_indices[~np.pad(is_redundant & has_lower_score & is_dissimilar, 1)]
    return beat_indices
