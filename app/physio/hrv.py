"""Heart rate variability, by the definitions of the Task Force (1996) and Kubios HRV."""

from dataclasses import dataclass

import numpy as np

from app.core.signal import FloatArray
from app.core.span import Span
from app.physio.beats import MAX_TIMESTAMP_JITTER_S, Beats

MIN_USABLE_S = 8
MIN_WINDOW_COVERAGE = 0.8
MIN_SPECTRUM_S = 50  # two cycles of the slowest LF wave
MAX_INTERPOLATED_GAP_S = 6
RESAMPLE_HZ = 4
WELCH_SEGMENT_S = 256
SMOOTHNESS_LAMBDA = 256  # lambda of the smoothness priors (Tarvainen et al., 2002)
HISTOGRAM_BIN_MS = 1000 / 128
LF_HZ = (0.04, 0.15)
HF_HZ = (0.15, 0.4)

# The display name and unit of each `Hrv` field.
HRV_LABELS = {
    "mean_hr_bpm": ("Mean HR", "bpm"),
    "mean_rr_ms": ("Mean RR", "ms"),
    "sdnn_ms": ("SDNN", "ms"),
    "rmssd_ms": ("RMSSD", "ms"),
    "triangular_index": ("Triangular", ""),
    "sd1_ms": ("SD1", "ms"),
    "sd2_ms": ("SD2", "ms"),
    "lf_ms2": ("LF", "ms²"),
    "hf_ms2": ("HF", "ms²"),
    "total_ms2": ("Total", "ms²"),
}


@dataclass(frozen=True)
class Hrv:
    """HRV metrics. The spectral powers are None if no segment of MIN_SPECTRUM_S is free of long gaps."""

    mean_hr_bpm: float
    mean_rr_ms: float
    sdnn_ms: float
    rmssd_ms: float
    triangular_index: float
    sd1_ms: float
    sd2_ms: float
    lf_ms2: float | None
    hf_ms2: float | None
    total_ms2: float | None


def measure_hrv(
    beats: Beats, span: Span, *, detrend: bool = False, coverage: float = MIN_WINDOW_COVERAGE
) -> Hrv | None:
    """Measure HRV over `span`. Return None if normal intervals cover less than `coverage` of it."""
    start, stop = np.searchsorted(beats.t_s, (span.start_s, span.end_s), side="right")
    rr_ms = beats.normal_ms[start:stop].copy()
    is_normal = np.isfinite(rr_ms)
    if rr_ms[is_normal].sum() / 1000 < max(MIN_USABLE_S, coverage * span.duration_s):
        return None
    t_s = _compute_beat_times_s(beats.t_s[start:stop], rr_ms)[is_normal]
    mean_ms = float(rr_ms[is_normal].mean())
    if detrend:
        rr_ms[is_normal] += mean_ms - _compute_trend_ms(t_s, rr_ms[is_normal])
    differences_ms = np.diff(rr_ms)
    differences_ms = differences_ms[np.isfinite(differences_ms)]
    if len(differences_ms) < 3:
        return None
    normal_ms = rr_ms[is_normal]
    variance, sd1_variance = normal_ms.var(ddof=1), differences_ms.var(ddof=1) / 2
    lf, hf, total = _compute_band_powers_ms2(t_s, normal_ms) or (None, None, None)
    return Hrv(
        mean_hr_bpm=60_000 / mean_ms,
        mean_rr_ms=mean_ms,
        sdnn_ms=float(np.sqrt(variance)),
        rmssd_ms=float(np.sqrt(np.mean(differences_ms**2))),
        triangular_index=_compute_triangular_index(normal_ms),
        sd1_ms=float(np.sqrt(sd1_variance)),
        sd2_ms=float(np.sqrt(max(float(2 * variance - sd1_variance), 0.0))),
        lf_ms2=lf,
        hf_ms2=hf,
        total_ms2=total,
    )


def _compute_beat_times_s(timestamps_s: FloatArray, rr_ms: FloatArray) -> FloatArray:
    """Return increasing beat times: the cumulative sum of `rr_ms`, using `timestamps_s` only across gaps."""
    timestamp_deltas_s = np.diff(timestamps_s, prepend=timestamps_s[0])
    return np.cumsum(
        np.where(timestamp_deltas_s - rr_ms / 1000 < MAX_TIMESTAMP_JITTER_S, rr_ms / 1000, timestamp_deltas_s)
    )


def _compute_triangular_index(rr_ms: FloatArray) -> float:
    bins = ((rr_ms - rr_ms.min()) / HISTOGRAM_BIN_MS).astype(int)
    return len(rr_ms) / int(np.bincount(bins).max())


def _split_at_gaps(t_s: FloatArray) -> list[slice]:
    split_indices = (np.flatnonzero(np.diff(t_s) > MAX_INTERPOLATED_GAP_S) + 1).tolist()
    return [
        slice(start, stop)
        for start, stop in zip([0, *split_indices], [*split_indices, len(t_s)], strict=True)
    ]


def _resample_intervals(t_s: FloatArray, rr_ms: FloatArray) -> tuple[FloatArray, FloatArray]:
    from scipy.interpolate import splev, splrep

    uniform_s = np.arange(t_s[0], t_s[-1], 1 / RESAMPLE_HZ)
    return uniform_s, splev(uniform_s, splrep(t_s, rr_ms))


def _compute_trend_ms(t_s: FloatArray, rr_ms: FloatArray) -> FloatArray:
    """Solve the banded system (I + λ² D₂ᵀD₂) trend = series, with `rr_ms` resampled at RESAMPLE_HZ."""
    from scipy.linalg import solveh_banded

    trend_ms = np.empty(len(rr_ms))
    for segment in _split_at_gaps(t_s):
        if len(t_s[segment]) < 8:
            trend_ms[segment] = rr_ms[segment].mean()
            continue
        uniform_s, series_ms = _resample_intervals(t_s[segment], rr_ms[segment])
        rows = np.ones(len(uniform_s) - 2)
        kernels = ((0, 0, 1), (0, -2, -2), (1, 4, 1))
        bands = SMOOTHNESS_LAMBDA**2 * np.array([np.convolve(rows, kernel) for kernel in kernels])
        bands[2] += 1
        trend_ms[segment] = np.interp(t_s[segment], uniform_s, solveh_banded(bands, series_ms))
    return trend_ms


def _compute_band_powers_ms2(t_s: FloatArray, rr_ms: FloatArray) -> tuple[float, float, float] | None:
    """Return LF, HF and total power by Welch's method, with half-overlapping Hann windows between gaps."""
    powers, weights = [], []
    for segment in _split_at_gaps(t_s):
        if t_s[segment][-1] - t_s[segment][0] < MIN_SPECTRUM_S:
            continue
        series_ms = _resample_intervals(t_s[segment], rr_ms[segment])[1]
        segment_length = min(len(series_ms), WELCH_SEGMENT_S * RESAMPLE_HZ)
        welch_segments = np.lib.stride_tricks.sliding_window_view(series_ms, segment_length)[
            :: segment_length // 2
        ]
        taper = np.hanning(segment_length)
        fft_length = WELCH_SEGMENT_S * RESAMPLE_HZ
        spectra = np.fft.rfft(
            (welch_segments - welch_segments.mean(axis=1, keepdims=True)) * taper, fft_length
        )
        bin_powers = 2 * (np.abs(spectra) ** 2).mean(axis=0) / (fft_length * (taper**2).sum())
        frequencies_hz = np.fft.rfftfreq(fft_length, 1 / RESAMPLE_HZ)
        powers.append(
            [
                bin_powers[(frequencies_hz >= low_hz) & (frequencies_hz < high_hz)].sum()
                for low_hz, high_hz in (LF_HZ, HF_HZ, (0, HF_HZ[1]))
            ]
        )
        weights.append(len(series_ms))
    if not powers:
        return None
    lf, hf, total = np.average(powers, axis=0, weights=weights).tolist()
    return lf, hf, total
