from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.core.signal import Signal
from app.core.span import Span
from app.physio.beats import find_beats
from app.physio.features import measure_features
from app.physio.traces import build_traces
from app.readers.read import read_file
from app.workload.hrv_report import build_hrv_report
from tests.support.beat_scoring import compute_f1, count_mitdb_matches
from tests.support.cli import run_cli, run_cli_json
from tests.support.physiology import (
    build_rr_signal,
    generate_ecg_signal,
    generate_eeg_signal,
    generate_ppg_signal,
    generate_rig_signals,
    generate_rr_intervals_ms,
)
from tests.support.prerequisites import require_shared_data

RR_MS = generate_rr_intervals_ms(180)
BEATS_S = 0.5 + np.cumsum(RR_MS) / 1000
SDNN_MS = RR_MS.std(ddof=1)


def test_beats_of_real_ecgs_match_their_annotations():
    require_shared_data("mitdb")
    assert compute_f1(sum(count_mitdb_matches().values())) >= 0.995


def test_hrv_agrees_with_kubios():
    path = require_shared_data("kubios/rr.txt")
    metrics = run_cli_json("hrv", path, "--detrend")
    names = ("mean_rr_ms", "sdnn_ms", "rmssd_ms", "sd1_ms", "sd2_ms")
    assert [metrics[name] for name in names] == pytest.approx([792.80, 71.42, 58.38, 41.31, 92.15], rel=0.01)
    assert [metrics[name] for name in ("triangular_index", "lf_ms2", "total_ms2")] == pytest.approx(
        [18.28, 3378, 4929], rel=0.1
    )
    assert build_hrv_report(read_file(path)[0].signals).whole.sdnn_ms == pytest.approx(89.21, rel=0.001)


@given(st.sampled_from([100, 128, 250, 500]), st.sampled_from([1, -1, 1000, -0.001]), st.integers(40, 170))
def test_beats_are_found_at_any_rate_scale_and_polarity(rate_hz, gain, hr_bpm):
    beats_s = 0.5 + np.cumsum(generate_rr_intervals_ms(30, hr_bpm, 10)) / 1000
    ecg = generate_ecg_signal(beats_s, rate_hz)
    assert find_beats(replace(ecg, values=gain * ecg.values)).detected_s == pytest.approx(beats_s, abs=0.004)


@pytest.mark.parametrize("gain", [1, -1])
def test_a_ppg_gives_the_same_variability(gain):
    ppg = generate_ppg_signal(BEATS_S)
    assert build_hrv_report([replace(ppg, values=gain * ppg.values)]).whole.sdnn_ms == pytest.approx(
        SDNN_MS, rel=0.05
    )


@pytest.mark.parametrize("kind", ["ecg", "ppg"])
@pytest.mark.parametrize("shape", ["white", "drift", "flat", "hum", "missing", "short"])
def test_a_signal_without_heartbeats_gives_a_reason_and_no_metrics(kind, shape):
    t_s = np.arange(120 * 250) / 250
    white_noise = np.random.default_rng(1).normal(size=len(t_s))
    values = {
        "white": white_noise,
        "drift": white_noise.cumsum(),
        "flat": np.full(len(t_s), 1.5),
        "hum": np.sin(2 * np.pi * 50 * t_s) + 0.01 * white_noise,
        "missing": white_noise * np.nan,
        "short": white_noise[:3],
    }[shape]
    report = build_hrv_report([Signal(kind, "mV", t_s[: len(values)], values)], window_s=60)
    assert (report.whole, report.beats_s) == (None, [])
    assert report.reason
    assert not any(window.hrv for window in report.windows)


@pytest.mark.parametrize("gap", ["dropped", "nan", "flat", "noise"])
def test_a_gap_invalidates_only_the_window_that_contains_it(gap):
    ecg = generate_ecg_signal(BEATS_S)
    gap_mask = (ecg.t_s > 75) & (ecg.t_s < 105)
    fill_values = {"flat": 0, "noise": np.random.default_rng(0).normal(0, 0.5, len(gap_mask))}.get(
        gap, np.nan
    )
    selection = ~gap_mask if gap == "dropped" else slice(None)
    report = build_hrv_report(
        [Signal("ecg", "mV", ecg.t_s[selection], np.where(gap_mask, fill_values, ecg.values)[selection])],
        window_s=60,
        step_s=60,
    )
    assert [bool(window.hrv) for window in report.windows] == [True, False, True]
    assert report.whole.sdnn_ms == pytest.approx(SDNN_MS, rel=0.05)


def test_missed_false_and_ectopic_beats_are_corrected():
    beats_s = np.delete(BEATS_S, 50)
    beats_s[100] -= 0.3
    beats_s = np.insert(beats_s, 150, beats_s[150] - 0.4)
    report = build_hrv_report([build_rr_signal(1000 * np.diff(beats_s))])
    assert report.rejected_intervals == 3
    assert report.whole.sdnn_ms == pytest.approx(SDNN_MS, rel=0.02)


def test_breathing_shows_as_high_frequency_power():
    hrv = build_hrv_report([build_rr_signal(RR_MS)]).whole
    assert hrv.hf_ms2 == pytest.approx(30**2 / 2, rel=0.15)
    assert hrv.lf_ms2 < 0.1 * hrv.hf_ms2


def test_variability_is_never_computed_from_beats_per_minute():
    assert set(
        measure_features(build_traces(generate_rig_signals(70 + np.arange(60) % 5, 300)), Span(0, 60))
    ) == {
        "hr",
        "tonic",
        "phasic",
        "responses",
    }
    result = run_cli("hrv", require_shared_data("busan-flight/subject_C_VR.csv"))
    assert result.returncode == 2
    assert "beats per minute" in result.stderr


def test_skin_responses_are_counted_for_either_sensor_polarity():
    bursts = 0.1 * np.isin(np.arange(60), (10, 11, 30, 31, 50, 51))
    for gsr, unit in ((300 * (1 - bursts), "grove_counts"), (2 * (1 + bursts), "uS")):
        assert (
            measure_features(build_traces(generate_rig_signals(70, gsr, unit=unit)), Span(0, 60))["responses"]
            == 3 + 1
        )


def test_eeg_band_power_is_accurate_and_robust_to_a_blink():
    eeg = generate_eeg_signal(20)
    eeg.values[1000:1040, :2] += 400 * np.hanning(40)[:, None]
    features = measure_features(build_traces([eeg]), Span(0, 20))
    assert (features["alpha"], features["theta_frontal"]) == pytest.approx((10**2 / 2, 5**2 / 2), rel=0.06)
    assert features["theta_alpha_posterior"] == pytest.approx(0.25, rel=0.06)


@pytest.mark.parametrize("size_uv", [0, 10])
def test_flat_or_white_eeg_gives_no_features(size_uv):
    eeg = generate_eeg_signal(20, alpha_uv=0, theta_uv=0)
    assert measure_features(build_traces([replace(eeg, values=size_uv * eeg.values)]), Span(0, 20)) == {}
