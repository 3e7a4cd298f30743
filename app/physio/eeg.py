"""EEG band powers and spectral entropy per second, from the 2 s epoch that ends with that second."""

import re
from collections.abc import Sequence

import numpy as np

from app.core.signal import FloatArray, Signal
from app.physio.sampling import UniformSegment, iter_uniform_segments
from app.physio.time_grid import BoolArray, TimeGrid

BANDS_HZ = {"theta": (4, 8), "alpha": (8, 13.5), "beta": (13.5, 30), "gamma": (30, 50)}
EEG_MEASURES = (*BANDS_HZ, "theta_alpha", "entropy")
# 10-20 electrode prefixes by region. Every channel, named or not, is included in the whole-head mean.
REGIONS = {
    "frontal": ("FP", "AF", "F", "FC"),
    "central": ("C", "CP"),
    "temporal": ("T", "FT", "TP"),
    "posterior": ("P", "PO", "O"),
}
EPOCH_S = 2
MIN_RATE_HZ = 100
MAX_PEAK_TO_PEAK_UV = 200  # rejects blinks, movement and loose electrodes
MIN_PEAK_TO_PEAK_UV = 2
EPOCH_BATCH_SIZE = 600


def compute_eeg_traces(signal: Signal, grid: TimeGrid) -> dict[str, FloatArray]:
    """Return log measures on `grid`, keyed like `alpha` for the whole head and `alpha_frontal` for a region.

    An artefact makes that channel's epoch NaN. A region requires at least half of its channels.
    """
    values = signal.values.reshape(len(signal.t_s), -1)
    has_data = np.isfinite(values).any(axis=0)
    log_measures = np.full((grid.count, values.shape[1], len(EEG_MEASURES)), np.nan)
    active_values = values[:, has_data] if has_data.any() else values
    for segment in iter_uniform_segments(signal.t_s, active_values, min_s=EPOCH_S, min_rate_hz=MIN_RATE_HZ):
        grid_indices, measures = _measure_segment(segment, grid)
        log_measures[np.ix_(grid_indices, np.flatnonzero(has_data))] = measures
    traces: dict[str, FloatArray] = {}
    for suffix, channels in _group_channels_by_region(signal.channels, values.shape[1]).items():
        means = _average_channels(log_measures[:, channels])
        traces |= {f"{measure}{suffix}": means[:, column] for column, measure in enumerate(EEG_MEASURES)}
    return traces


def _measure_segment(segment: UniformSegment, grid: TimeGrid) -> tuple[np.ndarray, FloatArray]:
    epoch_length = segment.to_sample_count(EPOCH_S)
    end_indices = np.round(
        (grid.start_s + 1 + np.arange(grid.count) - segment.start_s) * segment.rate_hz
    ).astype(int)
    grid_indices = np.flatnonzero((end_indices >= epoch_length) & (end_indices <= len(segment.values)))
    windows = np.lib.stride_tricks.sliding_window_view(segment.filter_band(1, 55), epoch_length, axis=0)
    batches = np.array_split(
        end_indices[grid_indices] - epoch_length, 1 + len(grid_indices) // EPOCH_BATCH_SIZE
    )
    return grid_indices, np.concatenate(
        [_measure_epochs(windows[batch], segment.rate_hz) for batch in batches]
    )


def _measure_epochs(epochs: FloatArray, rate_hz: float) -> FloatArray:
    """Map `epochs` of shape (epoch, channel, sample) to measures of shape (epoch, channel, measure)."""
    taper = np.hanning(epochs.shape[-1])
    power = 2 * np.abs(np.fft.rfft(epochs * taper)) ** 2 / (len(taper) * (taper**2).sum()) + 1e-12
    frequencies_hz = np.fft.rfftfreq(len(taper), 1 / rate_hz).round(1)
    power = power * (np.abs(frequencies_hz - 50) > 1.5)  # remove 50 Hz mains interference
    log_band_powers = [
        np.log(power[..., (frequencies_hz >= low_hz) & (frequencies_hz < high_hz)].sum(axis=-1))
        for low_hz, high_hz in BANDS_HZ.values()
    ]
    spectrum = power[..., (frequencies_hz >= 1) & (frequencies_hz < 45)]
    probabilities = spectrum / spectrum.sum(axis=-1, keepdims=True)
    entropy = -(probabilities * np.log(probabilities)).sum(axis=-1) / np.log(probabilities.shape[-1])
    measures = np.stack([*log_band_powers, log_band_powers[0] - log_band_powers[1], np.log(entropy)], axis=-1)
    measures[~_detect_clean_epochs(epochs, log_band_powers)] = np.nan
    return measures


def _detect_clean_epochs(epochs: FloatArray, log_band_powers: Sequence[FloatArray]) -> BoolArray:
    peak_to_peak_uv = np.ptp(epochs, axis=-1)
    # EEG power density decreases with frequency; that of muscle activity or a disconnected amplifier does
    # not.
    widths_hz = [high_hz - low_hz for low_hz, high_hz in BANDS_HZ.values()]
    low_band_density = np.logaddexp(log_band_powers[0], log_band_powers[1]) - np.log(
        widths_hz[0] + widths_hz[1]
    )
    has_falling_spectrum = low_band_density - (log_band_powers[3] - np.log(widths_hz[3])) > np.log(2)
    return (
        (peak_to_peak_uv < MAX_PEAK_TO_PEAK_UV)
        & (peak_to_peak_uv > MIN_PEAK_TO_PEAK_UV)
        & has_falling_spectrum
    )


def _group_channels_by_region(names: Sequence[str], channel_count: int) -> dict[str, list[int]]:
    regions = {"": list(range(channel_count))}
    for index, name in enumerate(names):
        match = re.search(r"\b([A-Z]{1,2}?)(?:\d+|Z)\b", name.upper())
        for region, prefixes in REGIONS.items():
            if match and match[1] in prefixes:
                regions.setdefault(f"_{region}", []).append(index)
    return regions


def _average_channels(log_measures: FloatArray) -> FloatArray:
    """Average `log_measures` over channels.

    Each is centred first, so that a rejected channel adds no offset.
    """
    is_finite = np.isfinite(log_measures)
    counts = is_finite.sum(axis=0)
    channel_means = np.nansum(log_measures, axis=0) / np.maximum(counts, 1)
    grand_mean = channel_means.sum(axis=0) / np.maximum((counts > 0).sum(axis=0), 1)
    channel_counts = is_finite.sum(axis=1)
    means = grand_mean + np.nansum(log_measures - channel_means, axis=1) / np.maximum(channel_counts, 1)
    return np.where(channel_counts >= log_measures.shape[1] / 2, means, np.nan)
