"""Scenario triggers that name flight events, and the phases of a flight with no scenario."""

import numpy as np
import pytest

from app.scenarios.problems import InvalidDocumentError
from tests.support.judging import build_utterance, list_outcomes
from tests.support.synthetic.flight_lessons import build_circuit, judge_columns, select_rows
from tests.support.synthetic_flights import FlightPlan

BAROMETRIC_KINDS = ["altitude", "speed", "vertical_speed", "roll"]


def list_trigger_times_s(columns, trigger):
    scenario = f"calls: [{{id: cue, title: Cue, trigger: {{{trigger}}}, repeats: true, say: Hello}}]"
    return [call.trigger_s for call in judge_columns(columns, scenario).calls]


@pytest.mark.parametrize("location", [("KDEN", "35L"), (None, None)])
def test_each_event_fires_each_time_it_occurs(location):
    plan = FlightPlan().add_rejected_takeoff().add_takeoff()
    for outcome in ("go_around", "touch_and_go", "go_around", "landing"):
        plan.add_approach(outcome, 150)
    columns = plan.record(location, rate_hz=1, altimeter_error_ft=180)
    expected_events = {
        "rejected_takeoff": ["rejected"],
        "liftoff": ["takeoff"],
        "go_around": ["go_around"],
        "touch_and_go": ["touch_and_go"],
        "landing": ["landing"],
        "touchdown": ["touch_and_go", "landing"],
    }
    for name, events in expected_events.items():
        expected_s = [t_s for event, t_s in plan.events if event in events]
        assert list_trigger_times_s(columns, f"flight: {name}") == pytest.approx(expected_s, abs=3), name
    expected_counts = {
        "takeoff_roll": 2,
        "approach": 4,
        "gate": 8,
        "gear_up": 4,
        "gear_down": 4,
        "unstable": 0,
    }
    counts = {name: len(list_trigger_times_s(columns, f"flight: {name}")) for name in expected_counts}
    assert counts == expected_counts
    assert len(list_trigger_times_s(columns, "flight: gate, height_ft: 100")) == 2


def test_phases_are_shown_with_no_scenario():
    plan = FlightPlan().add_takeoff()
    for waypoint in [(200, 8000, 1.5), (300, 8000, 1.8), (200, 1800, 1.3)]:
        plan.extend(*waypoint)
    debrief = judge_columns(plan.add_approach("landing").record(kinds=BAROMETRIC_KINDS))
    assert [phase.id for phase in debrief.phases] == [
        *("ground", "takeoff", "climb", "cruise", "descent", "approach", "landing", "ground")
    ]
    assert [phase.span.start_s for phase in debrief.phases[3:5]] == pytest.approx([330, 630], abs=10)


def test_gates_fire_on_an_approach_that_a_reposition_cuts_short_and_a_freeze_stops_the_deadline():
    plan = build_circuit()
    columns = plan.record(rate_hz=1)
    landing_index = int(plan.events[-1][1])
    gate_index, cut_index = landing_index - 44, landing_index - 25
    rows = np.r_[
        : gate_index + 3,
        [gate_index + 3] * 60,
        gate_index + 3 : cut_index,
        landing_index - 130 : landing_index + 60,
    ]
    speech = [build_utterance(gate_index + 65, "Five hundred, stable")]
    debrief = judge_columns(select_rows(columns, rows), "airline", speech)
    assert (len(debrief.runs), list_outcomes(debrief.calls, "five_hundred")) == (2, ["made", "missed"])
    (analysis,) = debrief.flight_analyses.values()
    assert [approach.outcome for approach in analysis.list_all_approaches()] == ["incomplete", "landing"]


@pytest.mark.parametrize(
    ("from_s", "to_s", "expected_s"),
    [(40, 9999, [40]), (200, 9999, [200]), (200, 203, []), (0, 9999, []), (600, 9999, [])],
    ids=["on_the_roll", "airborne", "momentary", "dead_channel", "shutdown_after_landing"],
)
def test_engine_failure_is_a_lasting_loss_of_thrust_under_way(from_s, to_s, expected_s):
    columns = build_circuit().record()
    columns["n1_2"][(columns["time_s"] >= from_s) & (columns["time_s"] < to_s)] = 10
    assert list_trigger_times_s(columns, "flight: engine_failure") == pytest.approx(expected_s, abs=1)


def test_flap_movements_are_found_in_noisy_counts():
    columns = build_circuit().record()
    t_s = columns["time_s"]
    columns["flaps"] = np.interp(t_s, [90, 98, 380, 386, 420, 428], [900, 100, 100, 1500, 1500, 3600])
    columns["flaps"] += np.random.default_rng(0).normal(0, 8, len(t_s))
    assert list_trigger_times_s(columns, "flight: flaps_retract") == pytest.approx([90], abs=2)
    assert list_trigger_times_s(columns, "flight: flaps_extend") == pytest.approx([380, 420], abs=2)


@pytest.mark.parametrize(
    ("condition", "phase_start", "expected"),
    [
        ("parameter: speed, rises_through: 120", "flight: gate, height_ft: 1000", "missed"),
        ("parameter: speed, falls_through: 100", "flight: takeoff_roll", "not_presented"),
        ("parameter: height, rises_through: 500", "flight: gate, height_ft: 1000", "not_presented"),
    ],
)
def test_a_condition_that_holds_when_its_phase_begins_counts_in_flight(condition, phase_start, expected):
    scenario = f"""
phases:
  - {{id: main, title: Main, start: {{{phase_start}}}}}
  - {{id: after, title: After, start: {{flight: landing}}}}
threats: [{{id: threat, title: Threat, onset: {{{condition}}}, phases: main, lasts_s: 20, say: Speed}}]"""
    debrief = judge_columns(build_circuit().record(), scenario, [build_utterance(1, "Ready")])
    assert list_outcomes(debrief.threats, "threat") == [expected]


@pytest.mark.parametrize(
    "trigger", ["flight: lift_off", "flight: landing, height_ft: 50", "flight: gate, marker: Gate"]
)
def test_an_invalid_flight_trigger_is_refused(trigger):
    with pytest.raises(InvalidDocumentError):
        list_trigger_times_s(build_circuit().record(rate_hz=1), trigger)
