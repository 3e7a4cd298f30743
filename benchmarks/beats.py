"""Measure beat detection against the MIT-BIH annotations, and ECG-to-HRV speed against NeuroKit2."""

import sys
import time
import warnings
from collections.abc import Callable

import numpy as np

from app.core.signal import FloatArray, Signal
from app.workload.hrv_report import build_hrv_report
from tests.support.beat_scoring import (
    RECORDS,
    compute_f1,
    count_mitdb_matches,
)
from tests.support.load_sets import load_signals

RATE_HZ = 360


def create_burst_noise_filter(low_hz: float, high_hz: float) -> Callable[[FloatArray], FloatArray]:
    """Return a function that adds 0.4 mV RMS noise in 3 s bursts, for 30% of the time."""
    from scipy.signal import butter, sosfiltfilt

    def add_noise(values: FloatArray) -> FloatArray:
        rng = np.random.default_rng(1)
        band_pass = butter(2, (low_hz, high_hz), "bandpass", fs=RATE_HZ, output="sos")
        noise = sosfiltfilt(band_pass, rng.normal(size=len(values)))
        burst_mask = np.repeat(rng.random(len(values) // (3 * RATE_HZ) + 1) < 0.3, 3 * RATE_HZ)[: len(values)]
        return values + 0.4 * burst_mask * noise / noise.std()

    return add_noise


def run_neurokit_hrv(ecg: Signal) -> int:
    import neurokit2 as nk

    peaks = nk.ecg_peaks(nk.ecg_clean(ecg.values, RATE_HZ), RATE_HZ)[1]["ECG_R_Peaks"]
    starts_s = range(0, 3600 - 60 + 1, 10)
    for start_s in starts_s:
        window_peaks = peaks[(peaks >= start_s * RATE_HZ) & (peaks < (start_s + 60) * RATE_HZ)]
        nk.hrv_time(window_peaks, RATE_HZ)
        nk.hrv_frequency(window_peaks, RATE_HZ, normalize=False)
    return len(starts_s)


def run_crosscheck_hrv(ecg: Signal) -> int:
    report = build_hrv_report([ecg], window_s=60, step_s=10)
    assert report
    return sum(window.hrv is not None for window in report.windows)


def measure_accuracy() -> None:
    noise_filters = {
        "as recorded": np.asarray,
        "muscle noise": create_burst_noise_filter(15, 100),
        "motion": create_burst_noise_filter(1, 10),
    }
    for name, add_noise in noise_filters.items():
        counts_by_record = count_mitdb_matches(add_noise)
        record_scores = ", ".join(
            f"{record} {compute_f1(beat_counts):.4f}" for record, beat_counts in counts_by_record.items()
        )
        print(f"F1, {name}: {compute_f1(sum(counts_by_record.values())):.4f} ({record_scores})")


def measure_speed() -> None:
    warnings.simplefilter("ignore")
    values = np.concatenate(
        [load_signals(f"mitdb/{record}.edf")[0].values[: 1800 * RATE_HZ] for record in RECORDS[:2]]
    )
    ecg = Signal("ecg", "mV", np.arange(len(values)) / RATE_HZ, values)
    import neurokit2  # noqa: F401  (excludes the import from the timings)

    for label, run_hrv in (("by_crosscheck", run_crosscheck_hrv), ("by_neurokit", run_neurokit_hrv)):
        start_s = time.perf_counter()
        window_count = run_hrv(ecg)
        print(f"An hour of ECG, {label}: {time.perf_counter() - start_s:.2f} s, {window_count} windows")


if __name__ == "__main__":
    for name in sys.argv[1:] or ("accuracy", "speed"):
        {"accuracy": measure_accuracy, "speed": measure_speed}[name]()
