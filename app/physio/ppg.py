"""Detect pulses in a photoplethysmogram at the steepest point of each upstroke."""

import numpy as np

from app.physio.beat_templates import (
    DetectedBeats,
    compute_template_correlation,
    extract_windows,
    interpolate_peaks,
)
from app.physio.sampling import UniformSegment, compute_running_median

MIN_RATE_HZ = 20
BAND_HZ = (0.6, 8)
REFRACTORY_S = 0.3
MIN_SLOPE_FRACTION = 0.5  # the dicrotic wave has less than half the slope of nearby pulses
MIN_RELIABLE_CORRELATION = 0.86


def detect_pulses(segment: UniformSegment) -> DetectedBeats:
    from scipy.ndimage import maximum_filter1d
    from scipy.signal import find_peaks

    waveform = segment.filter_band(*BAND_HZ)
    slope = np.gradient(waveform)
    # Some sensors report transmitted light, which inverts the pulse. The upstroke is the steeper edge.
    if np.percentile(slope, 97) < -np.percentile(slope, 3):
        slope = -slope
    min_height = 1e-9 * np.abs(segment.values).max() + 1e-12
    peaks = find_peaks(slope, height=min_height, distance=segment.to_sample_count(REFRACTORY_S))[0]
    if len(peaks) < 3:
        return DetectedBeats.create_empty()
    local_max_slope = compute_running_median(maximum_filter1d(slope, segment.to_sample_count(1.5))[peaks], 4)
    peaks = peaks[slope[peaks] > MIN_SLOPE_FRACTION * local_max_slope]
    if len(peaks) < 3:
        return DetectedBeats.create_empty()
    windows = extract_windows(waveform, peaks, segment.to_sample_count(0.4))
    correlation = compute_template_correlation(windows, np.ones(len(peaks), dtype=bool))
    is_reliable = (compute_running_median(correlation, 4) > MIN_RELIABLE_CORRELATION) & (correlation > 0.6)
    t_s = segment.to_time_s(interpolate_peaks(slope, peaks))
    # Periodic interference produces peaks at about the minimum spacing, REFRACTORY_S.
    return DetectedBeats(t_s, is_reliable & (np.median(np.diff(t_s)) > 1.25 * REFRACTORY_S))
