from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import TypeAdapter

from app.core.errors import LimitExceededError
from app.core.profile import PhysiologyLevel, Profile
from app.core.signal import GROVE_COUNTS, MICROSIEMENS, Signal
from app.core.span import Span
from app.physio.cleaning import clean_gsr, clean_hr
from app.physio.result import Physiology
from app.readers.read import read_file
from app.workload.analysis import analyse_physiology
from tests.support.physiology import build_rr_signal, generate_rig_signals, generate_rr_intervals_ms
from tests.support.prerequisites import require_shared_data

PROFILE = Profile(PhysiologyLevel(70, 300), PhysiologyLevel(80, 250))


def build_signal(kind, values, unit="bpm", rate_hz=5):
    return Signal(kind, unit, np.arange(len(values)) / rate_hz, np.array(values, dtype=float))


def list_tier_spans(physiology):
    return [(episode.tier, episode.span.start_s, episode.last_second_s) for episode in physiology.episodes]


def list_notice_codes(physiology):
    return [notice.code for notice in physiology.notices]


def test_an_artefact_extends_to_adjacent_elevated_samples_and_is_not_interpolated():
    cleaned_signal = clean_hr(build_signal("hr", [0, *[70] * 30, 84, 90, 120, 170, 130, 86, 85, 70]))
    assert np.flatnonzero(np.isnan(cleaned_signal.values)).tolist() == [0, 32, 33, 34, 35, 36]


def test_artefact_extension_stops_after_thirty_samples():
    assert clean_hr(build_signal("hr", [*[70] * 30, 170, *[100] * 50])).artefact_count == 31


def test_a_steady_155_is_no_artefact():
    assert clean_hr(build_signal("hr", [*range(100, 155), *[155] * 60], rate_hz=1)).artefact_count == 0


def test_a_skin_spike_is_replaced_and_lost_contact_is_a_gap():
    cleaned_signal = clean_gsr(
        build_signal("gsr", [300, 300, 300, 400, 300, 300, 300, 310, 5, 310], GROVE_COUNTS)
    )
    np.testing.assert_array_equal(cleaned_signal.values, [*[300] * 7, 310, np.nan, 310])


def test_oscillating_gsr_samples_are_median_filtered():
    cleaned_signal = clean_gsr(build_signal("gsr", [100, 100, 140, 100, 140] * 20, GROVE_COUNTS))
    assert cleaned_signal.is_smoothed
    assert np.ptp(cleaned_signal.values[2:-2]) == 0


def test_three_tiers_need_both_signals_and_three_seconds():
    hr_bpm = np.repeat([70, 90, 75, 90, 75, 90], [5, 5, 5, 2, 3, 5])
    gsr = np.repeat([240, 300, 240, 240, 240, 240], [5, 5, 5, 2, 3, 5])
    physiology = analyse_physiology(generate_rig_signals(hr_bpm, gsr), profile=PROFILE)
    assert list_tier_spans(physiology) == [("none", 0, 9), ("low", 10, 14), ("low", 17, 19), ("high", 20, 24)]


@pytest.mark.parametrize("profile", [Profile(PhysiologyLevel(70, 300)), replace(PROFILE, weak=True)])
def test_without_a_valid_calibration_the_binary_rule_applies_and_is_reported(profile):
    physiology = analyse_physiology(
        generate_rig_signals(np.repeat([82, 83, 83], 5), np.repeat([250, 255, 254], 5)), profile=profile
    )
    assert list_tier_spans(physiology) == [("none", 0, 9), ("high", 10, 14)]
    assert "binary rule" in physiology.rule_reason


def test_conductance_rises_with_arousal_and_an_rr_list_drives_the_tiers():
    gsr_signal = generate_rig_signals(0, np.repeat([2.0, 3.0], 60), unit=MICROSIEMENS)[1]
    rr_intervals = build_rr_signal(
        np.concatenate([generate_rr_intervals_ms(60, 70, 5), generate_rr_intervals_ms(60, 90, 5)])
    )
    physiology = analyse_physiology([rr_intervals, gsr_signal], baseline_span=Span(0, 50))
    assert [episode.tier for episode in physiology.episodes] == ["none", "high"]


def test_the_same_day_baseline_is_preferred_and_thresholds_scale_with_it():
    physiology = analyse_physiology(
        generate_rig_signals([80] * 10, 200), profile=PROFILE, rest=generate_rig_signals([77] * 130, 240)
    )
    assert physiology.baseline.source == "rest"
    assert (physiology.thresholds.hr_bpm, physiology.thresholds.gsr) == pytest.approx((88, 200))


def test_a_grove_profile_is_not_applied_to_microsiemens():
    physiology = analyse_physiology(generate_rig_signals([90] * 10, 3.0, unit=MICROSIEMENS), profile=PROFILE)
    assert physiology.rule is None
    assert "skin sensor" in physiology.rule_reason


def test_without_a_baseline_the_minimum_variance_span_is_proposed():
    hr_bpm = 75 + 8 * np.sin(np.arange(400) / 5) * ((np.arange(400) < 200) | (np.arange(400) >= 320))
    physiology = analyse_physiology(generate_rig_signals(hr_bpm, 300))
    assert (physiology.rule, physiology.episodes, physiology.load) == (None, (), None)
    assert physiology.steadiest.start_s == pytest.approx(200, abs=2)


def test_another_persons_baseline_is_flagged_and_gives_no_episodes_or_load():
    flight, rest = (
        read_file(require_shared_data(name))[0].signals
        for name in ("busan-flight/subject_C_VR.csv", "mist/C_baseline.csv")
    )
    physiology = analyse_physiology(flight, rest=rest)
    assert list_notice_codes(physiology)[0] == "baseline_misfit"
    assert (physiology.episodes, physiology.load) == ((), None)
    assert physiology.steadiest


def test_recordings_days_apart_are_rejected():
    with pytest.raises(LimitExceededError, match="48"):
        analyse_physiology(
            [*generate_rig_signals([70] * 5, 300), *generate_rig_signals([70] * 5, 300, start_s=1e9)]
        )


SAMPLE_VALUES = st.one_of(st.just(np.nan), st.integers(0, 1023))


@given(
    st.lists(st.tuples(SAMPLE_VALUES, SAMPLE_VALUES), min_size=1, max_size=90), st.integers(0, 2_000_000_000)
)
def test_any_samples_give_a_result_that_round_trips_json_and_is_shift_invariant(seconds, origin_s):
    hr_bpm, gsr = np.array(seconds, dtype=float).T
    physiology = analyse_physiology(generate_rig_signals(hr_bpm, gsr), profile=PROFILE)
    adapter = TypeAdapter(Physiology)
    assert adapter.validate_json(adapter.dump_json(physiology)) == physiology
    shifted_physiology = analyse_physiology(
        generate_rig_signals(hr_bpm, gsr, start_s=origin_s), profile=PROFILE
    )
    assert shifted_physiology == physiology.shift_times(origin_s)
    for episode in physiology.episodes:
        episode_slice = slice(int(episode.span.start_s), int(episode.span.end_s))
        assert None not in (*physiology.hr_bpm[episode_slice], *physiology.gsr[episode_slice])
