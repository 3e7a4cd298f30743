"""Synthetic physiological signals with known ground truth."""

import zipfile

import numpy as np

from app.core.signal import GROVE_COUNTS, Signal

RIG_HZ = 5


def generate_rig_signals(hr_bpm, gsr, *, start_s=0.0, unit=GROVE_COUNTS):
    """Return heart rate and GSR signals that repeat each per-second value `RIG_HZ` times."""
    hr_bpm, gsr = (np.repeat(values, RIG_HZ).astype(float) for values in np.broadcast_arrays(hr_bpm, gsr))
    t_s = start_s + np.arange(len(hr_bpm)) / RIG_HZ
    return [Signal("hr", "bpm", t_s, hr_bpm), Signal("gsr", unit, t_s, gsr)]


def generate_rr_intervals_ms(duration_s, hr_bpm=70, amplitude_ms=30, seed=0):
    beat_count = int(duration_s * hr_bpm / 60)
    breathing = amplitude_ms * np.sin(2 * np.pi * 0.25 * np.arange(beat_count) * 60 / hr_bpm)
    return 60_000 / hr_bpm + breathing + np.random.default_rng(seed).normal(0, amplitude_ms / 4, beat_count)


def build_rr_signal(rr_ms, start_s=0.0):
    return Signal("rr", "ms", start_s + np.cumsum(rr_ms) / 1000, np.asarray(rr_ms, dtype=float))


def _generate_waveform(kind, beats_s, rate_hz, gaussians):
    t_s = np.arange(0, beats_s[-1] + 0.6, 1 / rate_hz)
    nearest_indices = np.searchsorted((beats_s[1:] + beats_s[:-1]) / 2 + 0.1, t_s)
    beat_offset_s = t_s - beats_s[nearest_indices]
    values = sum(
        amplitude * np.exp(-(((beat_offset_s - centre_s) / width_s) ** 2))
        for centre_s, width_s, amplitude in gaussians
    )
    return Signal(kind, "mV", t_s, values + np.random.default_rng(0).normal(0, 0.01, len(t_s)))


def generate_ecg_signal(beats_s, rate_hz=250):
    return _generate_waveform(
        "ecg", beats_s, rate_hz, [(-0.15, 0.03, 0.15), (0, 0.012, 1), (0.03, 0.012, -0.3), (0.22, 0.05, 0.3)]
    )


def generate_ppg_signal(beats_s, rate_hz=64):
    return _generate_waveform("ppg", beats_s, rate_hz, [(0, 0.08, 1), (0.12, 0.12, 0.6), (0.3, 0.08, 0.25)])


def generate_eeg_signal(
    duration_s, *, alpha_uv=10, theta_uv=5, rate_hz=128, channels=("F3", "F4", "O1", "O2")
):
    t_s = np.arange(duration_s * rate_hz) / rate_hz
    wave = alpha_uv * np.sin(2 * np.pi * 10 * t_s) + theta_uv * np.sin(2 * np.pi * 6 * t_s)
    noise = np.random.default_rng(0).normal(0, 1, (len(t_s), len(channels)))
    return Signal("eeg", "uV", t_s, wave[:, None] + noise, channels)


def write_study(directory, subject_count=6):
    """Write RR lists and their manifest.

    Each subject's working heart rate is 15% above their resting rate.
    """
    rows = ["subject,file,start_s,end_s,label,tlx"]
    for subject_index in range(subject_count):
        resting_bpm = 55 + 7 * subject_index
        for name, hr_bpm in (("rest", resting_bpm), ("work", 1.15 * resting_bpm)):
            rr_ms = generate_rr_intervals_ms(190, hr_bpm, seed=2 * subject_index + (name == "work"))
            np.savetxt(directory / f"{subject_index}_{name}.txt", rr_ms, "%.0f")
        rows += [
            f"p{subject_index},{subject_index}_rest.txt,0,60,baseline,",
            f"p{subject_index},{subject_index}_rest.txt,60,180,low,{10 + subject_index}",
            f"p{subject_index},{subject_index}_work.txt,0,180,high,{70 + subject_index}",
        ]
    (directory / "manifest.csv").write_text("\n".join(rows) + "\n", encoding="utf-8")
    return directory / "manifest.csv"


def zip_study(manifest):
    path = manifest.parent.with_suffix(".zip")
    with zipfile.ZipFile(path, "w") as archive:
        for file in manifest.parent.iterdir():
            archive.write(file, f"study/{file.name}")
    return path


def write_rig_file(path, hr_bpm, gsr, start="2026-03-31T10:00:00"):
    """Write a CSV file in the Arduino logger's format from per-second `hr_bpm` and `gsr` values."""
    hr_signal, gsr_signal = generate_rig_signals(hr_bpm, gsr)
    timestamps = np.datetime64(start) + hr_signal.t_s.astype("timedelta64[s]")
    rows = (
        f"{t},{hr:.0f},{counts:.0f}\n"
        for t, hr, counts in zip(timestamps, hr_signal.values, gsr_signal.values, strict=True)
    )
    path.write_text("Timestamp,HR,GSR\n" + "".join(rows), encoding="utf-8")
    return path
