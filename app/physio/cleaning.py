"""Clean heart rate and GSR after Liu, Wang, Zhang and Gao (2026). Rejected samples become NaN."""

from dataclasses import dataclass

import numpy as np

from app.core.arrays import find_true_runs
from app.core.signal import GROVE_COUNTS, FloatArray, Signal
from app.physio.time_grid import BoolArray, build_sliding_windows, compute_row_medians

ARTEFACT_THRESHOLD_BPM = 150
ARTEFACT_MARGIN_BPM = 15
MAX_DILATION_SAMPLES = 30
REFERENCE_SAMPLES = 20
MIN_SUSTAINED_HR_S = 30
MAX_VALID_BPM = 240

MIN_CONTACT_COUNTS = 20
MIN_CONTACT_US = 0.01
SPIKE_THRESHOLD_SDS = 4
MIN_SD_COUNTS = 3
MIN_SD_FRACTION = 0.01  # for microsiemens: 3 counts as a fraction of a typical Grove reading


@dataclass(frozen=True)
class CleanedSignal:
    values: FloatArray
    missing_count: int  # samples for which the sensor was not ready or had no skin contact
    artefact_count: int  # samples rejected (heart rate) or replaced (GSR)
    is_smoothed: bool = False


def clean_hr(signal: Signal) -> CleanedSignal:
    is_present = np.isfinite(signal.values) & (signal.values > 0)
    hr_bpm = signal.values[is_present].astype(float)
    is_artefact = _detect_hr_artefacts(signal.t_s[is_present], hr_bpm)
    values = np.full(len(is_present), np.nan)
    values[is_present] = np.where(is_artefact, np.nan, hr_bpm)
    return CleanedSignal(
        values, missing_count=int((~is_present).sum()), artefact_count=int(is_artefact.sum())
    )


def _detect_hr_artefacts(t_s: FloatArray, hr_bpm: FloatArray) -> BoolArray:
    is_seed = (hr_bpm > ARTEFACT_THRESHOLD_BPM) & ~_detect_sustained_high_hr(t_s, hr_bpm)
    is_artefact = is_seed.copy()
    for start, stop in find_true_runs(is_seed):
        preceding_bpm = hr_bpm[max(0, start - REFERENCE_SAMPLES) : start]
        reference_bpm = preceding_bpm if len(preceding_bpm) else hr_bpm[stop : stop + REFERENCE_SAMPLES]
        if not len(reference_bpm):
            continue
        limit_bpm = np.median(reference_bpm) + ARTEFACT_MARGIN_BPM
        is_high_before = hr_bpm[max(0, start - MAX_DILATION_SAMPLES) : start][::-1] > limit_bpm
        is_high_after = hr_bpm[stop : stop + MAX_DILATION_SAMPLES] > limit_bpm
        is_artefact[
            start - int(is_high_before.cumprod().sum()) : stop + int(is_high_after.cumprod().sum())
        ] = True
    return is_artefact


def _detect_sustained_high_hr(t_s: FloatArray, hr_bpm: FloatArray) -> BoolArray:
    """Mark runs near or above 150 bpm that last MIN_SUSTAINED_HR_S without jumps.

    These are physiological: a pulse sensor that has lost tracking produces jumps.
    """
    is_sustained = np.zeros(len(hr_bpm), dtype=bool)
    for start, stop in find_true_runs(
        (hr_bpm > ARTEFACT_THRESHOLD_BPM - ARTEFACT_MARGIN_BPM) & (hr_bpm < MAX_VALID_BPM)
    ):
        if t_s[stop - 1] - t_s[start] >= MIN_SUSTAINED_HR_S:
            segment_bpm = hr_bpm[start:stop]
            is_sustained[start:stop] = np.abs(np.diff(segment_bpm)).max() <= ARTEFACT_MARGIN_BPM
    return is_sustained


def clean_gsr(signal: Signal) -> CleanedSignal:
    is_grove = signal.unit == GROVE_COUNTS
    is_present = np.isfinite(signal.values) & (
        signal.values >= (MIN_CONTACT_COUNTS if is_grove else MIN_CONTACT_US)
    )
    gsr = signal.values[is_present].astype(float)
    values = np.full(len(is_present), np.nan)
    values[is_present] = gsr
    missing_count = int((~is_present).sum())
    if len(gsr) < 5:
        return CleanedSignal(values, missing_count, artefact_count=0)
    is_smoothed = _is_oscillating(gsr)
    if is_smoothed:
        gsr = compute_row_medians(build_sliding_windows(gsr, 2))
    neighbours = build_sliding_windows(gsr, 2)[:, [0, 1, 3, 4]]
    local_median = compute_row_medians(neighbours)
    sd = np.maximum(
        np.nanstd(neighbours, axis=1), MIN_SD_COUNTS if is_grove else MIN_SD_FRACTION * local_median
    )
    is_spike = np.abs(gsr - local_median) > SPIKE_THRESHOLD_SDS * sd
    values[is_present] = np.where(is_spike, local_median, gsr)
    return CleanedSignal(values, missing_count, int(is_spike.sum()), is_smoothed)


def _is_oscillating(gsr: FloatArray) -> bool:
    differences = np.diff(gsr)
    reversal_fraction = np.mean(differences[1:] * differences[:-1] < 0)
    return bool(reversal_fraction > 0.55 and np.abs(differences).mean() > 0.05 * np.median(gsr))
