"""Score beat detection against the reference beats of MIT-BIH."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from app.core.signal import FloatArray
from app.physio.beats import find_beats
from tests.support.load_sets import DATA_DIRECTORY, load_signals

RECORDS = ("100", "105", "119")
TOLERANCE_S = 0.1


def count_beat_matches(detected_s: FloatArray, true_s: FloatArray) -> FloatArray:
    """Return the numbers of true positives, false positives and false negatives in `detected_s`."""
    nearest_indices = np.searchsorted((detected_s[1:] + detected_s[:-1]) / 2, true_s)
    true_positive_count = len(
        set(nearest_indices[np.abs(detected_s[nearest_indices] - true_s) <= TOLERANCE_S])
    )
    return np.array(
        [true_positive_count, len(detected_s) - true_positive_count, len(true_s) - true_positive_count]
    )


def compute_f1(beat_counts: FloatArray) -> float:
    return float(2 * beat_counts[0] / (2 * beat_counts[0] + beat_counts[1] + beat_counts[2]))


def count_mitdb_matches(add_noise: Callable[[FloatArray], FloatArray] = np.asarray) -> dict[str, FloatArray]:
    counts_by_record = {}
    for record in RECORDS:
        (ecg,) = load_signals(f"mitdb/{record}.edf")
        detected_s = find_beats(replace(ecg, values=add_noise(ecg.values))).detected_s
        counts_by_record[record] = count_beat_matches(
            detected_s, np.loadtxt(DATA_DIRECTORY / "mitdb" / f"{record}_beats_s.txt")
        )
    return counts_by_record
