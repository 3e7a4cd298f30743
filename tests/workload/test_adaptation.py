import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.core.event import Event
from app.core.profile import PhysiologyLevel, Profile
from app.core.signal import Signal
from app.physio.baseline import build_profile_baseline
from app.rig.drill import REST_BPM, REST_COUNTS, TICK_S, Drill
from app.scenarios import load_scenario
from app.workload.adaptation import AdaptationState, advance_adaptation
from app.workload.lane import compute_load_thresholds
from app.workload.live import LOAD_LOOKBACK_S, LiveContext, estimate_live_state
from app.workload.model import load_default_model

RULES = load_scenario("drilling").adaptation


class AdaptationDriver:
    """Calls the adaptation step once per simulated second with all events so far, as the server does."""

    def __init__(self):
        self.state, self.now_s, self.events, self.ended_advice = AdaptationState(), 1000.0, [], []

    def advance_time(self, load, duration_s=1, *event_names):
        self.events += [
            Event(self.now_s + index / 100, "code", name) for index, name in enumerate(event_names)
        ]
        for _ in range(duration_s):
            self.now_s += 1
            result = advance_adaptation(RULES, self.state, self.now_s, load, self.events)
            self.state, self.ended_advice = result.state, self.ended_advice + result.ended_advice
        return {advice.action for advice in self.state.active}


def test_the_drilling_task_has_eight_steps():
    assert len(load_scenario("drilling").phases) == 8


def test_sustained_high_load_advises_simplify_and_a_brief_drop_does_not_end_it():
    driver = AdaptationDriver()
    assert driver.advance_time("high", 9) == set()
    assert driver.advance_time("high", 40) == {"simplify", "slow_down"}
    assert driver.advance_time("optimal", 8) == driver.advance_time("high", 1) == {"simplify", "slow_down"}
    assert driver.advance_time("optimal", 12) == set()


@pytest.mark.parametrize(
    ("error", "action"),
    [("ERROR_WHERE", "arrow"), ("ERROR_HOW", "demonstration"), ("ERROR_WHY", "spoken_explanation")],
)
def test_under_high_load_the_error_kind_selects_the_advice(error, action):
    driver = AdaptationDriver()
    assert driver.advance_time("optimal", 30, error) == set()
    driver.advance_time("high", 20)
    assert driver.advance_time("high", 1, error) == {"simplify", "slow_down", action}
    assert driver.advance_time("high", 25) == {"simplify", "slow_down"}


def test_the_same_error_despite_guidance_gets_a_demonstration_until_the_next_step():
    driver = AdaptationDriver()
    assert driver.advance_time(None, 1, "ERROR_OBJECT") == {"haptic_cue"}
    assert driver.advance_time(None, 5) == set()
    assert driver.advance_time(None, 1, "ERROR_OBJECT") == {"demonstration"}
    driver.advance_time(None, 25, "STEP_2")
    assert driver.advance_time(None, 1, "ERROR_OBJECT") == {"haptic_cue"}


def test_low_load_advises_less_guidance_and_then_each_challenge_in_sequence():
    driver = AdaptationDriver()
    assert driver.advance_time("low", 15) == {"less_guidance"}
    driver.advance_time("low", 150)
    assert [advice.action for advice in driver.ended_advice] == [
        "inject_fault",
        "reflective_question",
        "time_pressure",
    ]


def test_advice_ends_when_the_sensors_stop():
    driver = AdaptationDriver()
    driver.advance_time("high", 20)
    assert driver.advance_time(None, 20) == set()


def test_an_override_replaces_the_rules_until_it_is_cleared():
    driver = AdaptationDriver()
    driver.advance_time("high", 20)
    driver.state = replace(driver.state, override=["arrow"])
    assert driver.advance_time("high", 5, "ERROR_OBJECT") == {"arrow"}
    driver.state = replace(driver.state, override=None)
    assert driver.advance_time("high", 1) == {"simplify", "slow_down"}


@given(st.lists(st.tuples(st.sampled_from(["low", "optimal", "high"]), st.integers(1, 20)), max_size=12))
def test_advice_lasts_at_least_hold_s_and_never_conflicts_for_any_load_sequence(load_segments):
    driver = AdaptationDriver()
    for load, duration_s in load_segments:
        assert not {"simplify", "less_guidance"} <= driver.advance_time(load, duration_s)
    assert all(
        advice.end_utc_s - advice.start_utc_s >= RULES.hold_s
        for advice in driver.ended_advice
        if advice.rule != "challenge"
    )


@pytest.mark.parametrize("difficulty", [1, 5])
def test_the_closed_loop_brings_a_bored_or_overloaded_trainee_to_optimal_load(difficulty):
    baseline = build_profile_baseline(Profile(PhysiologyLevel(REST_BPM, REST_COUNTS)))
    context = LiveContext(load_default_model(), compute_load_thresholds(load_default_model(), None), baseline)
    drill, driver = Drill(60, difficulty, random.Random(0)), AdaptationDriver()
    samples, advice, loads = [], set(), []
    while not drill.is_finished:
        names = [
            name for _ in range(round(1 / TICK_S)) if not drill.is_finished for name in drill.advance(advice)
        ]
        samples.append((driver.now_s, *drill.sample_physiology()))
        t_s, hr_bpm, gsr = np.array(samples[-LOAD_LOOKBACK_S:], dtype=float).T
        loads.append(
            estimate_live_state(
                context, [Signal("hr", "bpm", t_s, hr_bpm), Signal("gsr", "grove_counts", t_s, gsr)]
            ).load
        )
        advice = driver.advance_time(loads[-1], 1, *names)
    assert loads[70] == {1: "low", 5: "high"}[difficulty]
    assert set(loads[-180:]) == {"optimal"}
