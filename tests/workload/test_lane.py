from dataclasses import replace

import numpy as np
import pytest

from app.core.event import Event
from app.core.profile import LoadAnchors, PhysiologyLevel, Profile
from app.core.span import Span
from app.physio.calibration import calibrate_mist
from app.readers.read import read_file
from app.workload.analysis import analyse_physiology
from app.workload.lane import compute_load_thresholds
from app.workload.live import (
    LOAD_LOOKBACK_S,
    TIER_LOOKBACK_S,
    LiveContext,
    estimate_live_state,
    estimate_live_tier,
)
from app.workload.model import EarlyWarning, load_default_model
from app.workload.task import TaskEventIndex
from app.workload.warning import evaluate_warning
from tests.support.load_sets import load_mist_recording
from tests.support.physiology import generate_eeg_signal, generate_rig_signals
from tests.support.prerequisites import require_shared_data

REST_SIGNALS = generate_rig_signals([70] * 130, 300)


def compute_load_lane(hr_bpm, gsr=300, **options):
    return analyse_physiology(generate_rig_signals(hr_bpm, gsr), rest=REST_SIGNALS, **options).load


def test_load_is_low_at_rest_and_high_with_its_reasons_under_strain():
    lane = compute_load_lane(np.repeat([70, 84], 120), np.repeat([300, 220], 120))
    assert [episode.label for episode in lane.episodes] == ["low", "optimal", "high"]
    assert set(lane.windows[-1].reasons) == {"heart rate 20% over rest", "skin response 36% over rest"}
    assert lane.model == load_default_model().name


def test_a_poor_signal_gives_no_label():
    contact_mask = np.repeat([1, 0, 1], [70, 60, 70])
    window = compute_load_lane(75 * contact_mask, 300 * contact_mask).windows[7]
    assert (window.score, window.label) == (None, None)
    assert "clean signal" in window.reasons[0]


def test_input_unlike_the_training_data_is_flagged():
    physiology = analyse_physiology(generate_rig_signals([135] * 60, 300), rest=REST_SIGNALS)
    assert physiology.load.windows[0].unfamiliar
    assert "load_unfamiliar" in [notice.code for notice in physiology.notices]
    assert not compute_load_lane([80] * 60).windows[0].unfamiliar


def test_eeg_alone_gives_a_lane_of_ten_second_windows():
    lane = analyse_physiology(
        [generate_eeg_signal(40, alpha_uv=4, theta_uv=8)], rest=[generate_eeg_signal(60)]
    ).load
    assert lane.windows[1].span == Span(10, 20)
    assert lane.windows[1].label != "low"
    assert "EEG" in lane.windows[1].reasons[0]


def test_a_calibration_moves_the_thresholds_only_if_load_rose_in_it():
    mild_anchors = LoadAnchors({"hr": 70}, {"hr": 72}, {"hr": 76})
    signals = generate_rig_signals([75] * 60, 300)[:1]
    labels = [
        analyse_physiology(signals, rest=REST_SIGNALS, anchors=anchors).load.windows[0].label
        for anchors in (None, mild_anchors)
    ]
    assert labels == ["optimal", "high"]
    assert not compute_load_thresholds(
        load_default_model(), replace(mild_anchors, hard={"hr": 71})
    ).is_personal


def test_the_real_flight_has_a_load_lane():
    (flight,), (profile,) = (
        read_file(require_shared_data(f"busan-flight/{name}"))
        for name in ("subject_C_VR.csv", "profile.json")
    )
    lane = analyse_physiology(flight.signals, profile=profile.profile).load
    assert len(lane.windows) == 32
    assert all(window.label and window.reasons for window in lane.windows)
    assert len({window.label for window in lane.windows}) > 1


@pytest.mark.parametrize("person", "ABC")
def test_the_score_rises_with_the_level_of_the_real_arithmetic_test(person):
    require_shared_data("mist")
    mist_recording = load_mist_recording(person)
    lanes = [
        analyse_physiology(mist_recording.task, rest=mist_recording.rest, task=span).load
        for span in mist_recording.levels.values()
    ]
    scores = [np.mean([window.score for window in lane.windows if window.score]) for lane in lanes]
    assert np.corrcoef(scores, range(5))[0, 1] > 0.8
    assert compute_load_thresholds(
        load_default_model(),
        calibrate_mist(mist_recording.rest, mist_recording.task, mist_recording.log).load,
    ).is_personal


def test_a_live_estimate_equals_the_stored_analysis_of_the_same_window():
    signals = generate_rig_signals(70 + np.arange(200) / 10, 300 - np.arange(200) / 3)
    profile = Profile(PhysiologyLevel(70, 300), PhysiologyLevel(80, 250))
    physiology = analyse_physiology(signals, profile=profile)
    context = LiveContext(
        load_default_model(),
        compute_load_thresholds(load_default_model(), None),
        physiology.baseline,
        profile,
    )
    live_estimate = estimate_live_state(
        context, [signal.crop(Span(200 - LOAD_LOOKBACK_S, 200)) for signal in signals]
    )
    last_window = physiology.load.windows[-1]
    assert (live_estimate.tier, live_estimate.score, live_estimate.load, live_estimate.reasons) == (
        physiology.episodes[-1].tier,
        last_window.score,
        last_window.label,
        last_window.reasons,
    )
    early_estimate = estimate_live_state(context, [signal.crop(Span(0, 10)) for signal in signals])
    assert (early_estimate.tier, early_estimate.load) == ("low", None)
    assert estimate_live_state(context, []).tier is None
    assert (
        estimate_live_tier(context, [signal.crop(Span(200 - TIER_LOOKBACK_S, 200)) for signal in signals])
        == live_estimate.tier
    )


def test_the_early_warning_is_enabled_only_if_it_outperforms_a_persistence_forecast():
    rng = np.random.default_rng(0)
    sinusoidal_scores = {
        str(person): [(0.5 + 0.45 * np.sin(np.arange(200) / 6 + person)).tolist()] for person in range(8)
    }
    stepwise_scores = {
        str(person): [np.repeat(rng.choice([0.3, 0.9], 20), 10).tolist()] for person in range(8)
    }
    assert evaluate_warning(sinusoidal_scores, 0.8)[0].per_rise > 0
    assert evaluate_warning(stepwise_scores, 0.8)[0] is None
    assert load_default_model().warning is None


def test_a_model_with_a_warning_raises_it_before_load_is_high():
    model = replace(load_default_model(), warning=EarlyWarning(per_excess=1, per_rise=3, bias=0))
    windows = compute_load_lane(np.linspace(70, 95, 300), np.linspace(300, 200, 300), model=model).windows
    first_high_index = [window.label for window in windows].index("high")
    assert [window.high_ahead for window in (windows[1], windows[first_high_index - 1])] == [False, True]


def test_task_features_come_from_the_events():
    names = {0: "DIFFICULTY_3", 10: "STEP_1", 20: "ERROR_HOW", 40: "STEP_2", 50: "ERROR_WHY"}
    task = TaskEventIndex([Event(t_s, "code", name) for t_s, name in names.items()])
    assert task.measure_features(Span(30, 60)) == {"errors": 2, "actions": 4, "step_s": 20, "difficulty": 3}
