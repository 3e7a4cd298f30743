"""Evidence from the flight data, its limits, and the call that an unstable approach requires."""

from dataclasses import replace

import numpy as np
import pytest

from app.core.recording import ParsedRecording
from app.debrief.assemble import PlacedRecording, assemble_flight
from app.debrief.flight import Ruling
from app.readers.read import read_file
from app.scenarios.problems import InvalidDocumentError
from tests.support.judging import ZERO_PLACEMENT, build_flight, build_utterance, list_outcomes, run_judge
from tests.support.prerequisites import require_shared_data
from tests.support.synthetic.flight_lessons import (
    build_circuit,
    index_findings,
    judge_columns,
    record_unstable_circuit,
    select_descent,
    select_rows,
)
from tests.support.synthetic_flights import ALL_KINDS, build_signals

GATE_500_S = build_circuit().events[-1][1] - 44


def list_faults(debrief):
    return sorted(
        name for name, item in index_findings(debrief).items() if item.bearing in ("against", "doubt")
    )


@pytest.mark.parametrize(
    "name",
    [
        *("flights/airliner_1.csv", "flights/airliner_2.csv", "flights/g1000_circuits.csv"),
        *("flights/g3x_circuit.csv", "flights/foreflight.csv"),
    ],
)
def test_a_real_flight_has_evidence_for_and_none_against(name):
    debrief = run_judge(build_flight(data=read_file(require_shared_data(name))[0], listened=()), "none")
    assert (list_faults(debrief), len(debrief.runs)) == ([], 1)
    titles = {item.title for item in debrief.agenda}
    assert ("Stable approach" in titles, titles & {"Setting out", "Halfway"}) == (True, set())


def test_a_track_that_misses_the_runway_is_not_judged_against_it():
    recording = read_file(require_shared_data("lesson/solo_Data.txt"))[0]
    assert list_faults(run_judge(build_flight(data=recording), "none")) == [
        "sink_rate_near_ground_exceedance"
    ]


@pytest.mark.parametrize(
    ("outcome", "lowest_ft", "expected"),
    [
        ("landing", 0, "unstable_continued"),
        ("go_around", 120, "unstable_continued"),
        ("go_around", 380, "timely_go_around"),
    ],
)
def test_the_end_of_an_unstable_approach_is_judged(outcome, lowest_ft, expected):
    findings = index_findings(judge_columns(record_unstable_circuit(outcome, lowest_ft)))
    assert findings.keys() - {"good_touchdown"} == {"unstable_gate", expected}
    assert findings["unstable_gate"].sentence == "At 500 ft: sink rate 1,150 ft/min (limit 1,000)."


def test_a_continued_approach_leads_the_agenda_until_it_is_rejected():
    columns = record_unstable_circuit()
    debrief = judge_columns(columns)
    key = index_findings(debrief)["unstable_continued"].key
    assert (debrief.agenda[0].key, "going around" in debrief.agenda[0].question) == (key, True)
    debrief = judge_columns(columns, rulings=(Ruling(key, "reject"),))
    assert key not in [item.key for item in debrief.agenda]


@pytest.mark.parametrize(
    ("limits", "expected"),
    [
        ("{}", ["late_stabilisation"]),
        ("{decision_gate_ft: 1000}", ["unstable_continued", "unstable_gate"]),
        ("{gates: {1000: {sink_rate: {maximum: 1200}}}}", []),
        ("{gates: {1000: {sink_rate: {judged: false}}}}", []),
        ("{aircraft_class: light}", []),
        (
            "{exceedances: {sink_rate_near_ground: {maximum: 1100}}}",
            ["late_stabilisation", "sink_rate_near_ground_exceedance"],
        ),
        ("{landing: {touchdown_distance: {maximum: 900}}}", ["late_stabilisation", "touchdown_distance"]),
    ],
)
def test_a_scenario_overrides_the_limits(limits, expected):
    columns = record_unstable_circuit(top_ft=1200, bottom_ft=800)
    assert list_faults(judge_columns(columns, f"limits: {limits}")) == expected


@pytest.mark.parametrize(
    "limits",
    [
        "{aircraft_class: glider}",
        "{gates: {5: {bank: {maximum: 10}}}}",
        "{gates: {500: {yaw: {maximum: 10}}}}",
        "{exceedances: {pitch: {minimum: 10, maximum: 5}}}",
        "{exceedances: {bank: {maximun: 30}}}",
    ],
)
def test_invalid_limits_are_refused_with_their_line(limits):
    with pytest.raises(InvalidDocumentError) as error:
        judge_columns(build_circuit().record(rate_hz=1), f"limits: {limits}")
    assert [problem.line for problem in error.value.problems] == [3]


@pytest.mark.parametrize(
    ("scenario", "excess_kt", "expected"),
    [
        ("none", 15, None),
        ("none", 30, "above the speed on short final"),
        ("limits: {approach_speed_kt: 125}", 15, "above the target"),
    ],
)
def test_speed_is_judged_with_no_selected_speed(scenario, excess_kt, expected):
    columns = build_circuit().record(kinds=[kind for kind in ALL_KINDS if kind != "selected_speed"])
    columns["speed"][select_descent(columns, 700, 300)] += excess_kt
    finding = index_findings(judge_columns(columns, scenario)).get("unstable_gate")
    assert expected in finding.sentence if expected else finding is None


@pytest.mark.parametrize(("autopilot", "expected"), [(1, {"3"}), (0, {"4"}), (np.nan, {"3", "4"})])
def test_obs_follow_the_autopilot(autopilot, expected):
    columns = build_circuit().record()
    columns["autopilot"] = np.full(len(columns["time_s"]), float(autopilot))
    columns["roll"][np.abs(columns["time_s"] - 200) < 4] = -41
    finding = index_findings(judge_columns(columns))["bank_exceedance"]
    assert {ob[0] for ob in finding.obs} == expected
    assert finding.sentence == "Bank reached 41° at 1,800 ft, and was beyond the limit of 35° for 8 s."


@pytest.mark.parametrize(
    ("selected_knots", "expected"),
    [
        ([(0, 2432), (999, 2432)], ["selected_altitude_exceedance"]),
        ([(200, 2432), (201, 2900), (240, 2900), (241, 2432)], []),
    ],
    ids=["unselected", "selected"],
)
def test_a_climb_and_return_is_a_fault_only_if_it_was_not_selected(selected_knots, expected):
    columns = build_circuit().record()
    t_s = columns["time_s"]
    columns["selected_altitude"] = np.interp(t_s, *zip(*selected_knots, strict=True))
    columns["altitude"] += np.interp(t_s, [200, 220, 240, 260], [0, 470, 470, 0])
    assert list_faults(judge_columns(columns)) == expected


@pytest.mark.parametrize(
    ("text", "delay_s", "expected"),
    [
        ("Unstable, go around", 3, "called"),
        ("Sink rate", 2, "called"),
        ("We are not stable", 25, "late"),
        ("Five hundred, stable", 1, "missed"),
    ],
)
def test_an_unstable_approach_is_listened_for_with_no_scenario(text, delay_s, expected):
    debrief = judge_columns(record_unstable_circuit(), speech=[build_utterance(GATE_500_S + delay_s, text)])
    assert list_outcomes(debrief.threats, "unstable_approach") == [expected]


def test_no_call_is_expected_of_a_stable_approach_nor_without_audio_nor_twice():
    speech = [build_utterance(1, "Ready")]
    assert judge_columns(build_circuit().record(), speech=speech).threats == ()
    assert judge_columns(record_unstable_circuit()).threats == ()
    threats = judge_columns(record_unstable_circuit(), "airline", speech).threats
    assert [threat.id for threat in threats if threat.span] == ["unstable"]


def test_two_recordings_of_one_flight_give_each_finding_once():
    signals = build_signals(record_unstable_circuit())
    full = ParsedRecording("flight_data", "data", signals[0].span, signals=tuple(signals))
    partial = replace(full, signals=tuple(signals[:5]))
    recordings = [
        PlacedRecording("gps", partial, ZERO_PLACEMENT),
        PlacedRecording("fdr", full, ZERO_PLACEMENT),
    ]
    keys = [item.key for item in run_judge(assemble_flight(recordings), "none").evidence]
    assert (len(keys), all("@fdr/" in key for key in keys)) == (3, True)


def test_a_live_approach_is_never_a_go_around_nor_a_fault_before_it_is_one():
    plan = build_circuit()
    columns = plan.record(rate_hz=1)
    landing_s = int(plan.events[-1][1])
    for stop in range(landing_s - 90, landing_s + 30, 3):
        debrief = judge_columns(select_rows(columns, slice(stop)), growing=True)
        (approach,) = debrief.flight_analyses["data"].list_all_approaches()
        assert (approach.outcome, list_faults(debrief)) == ("pending" if stop <= landing_s else "landing", [])


def test_a_go_around_that_dips_through_a_gate_is_not_unstable():
    plan = build_circuit("go_around", 490)
    columns = plan.record()
    is_going_around = columns["time_s"] > plan.events[-1][1] - 4
    columns["flaps"][is_going_around] = 15
    debrief = judge_columns(columns)
    assert [gate.stable for gate in debrief.flight_analyses["data"].approaches[0].gates] == [True, True]


@pytest.mark.parametrize(("bank_deg", "expected"), [(24, []), (34, ["unstable_continued", "unstable_gate"])])
def test_a_circling_approach_may_still_be_turning_at_its_gate(bank_deg, expected):
    columns = build_circuit().record((None, None))
    remaining_s = np.clip(GATE_500_S + 10 - columns["time_s"], 0, 80)
    columns["latitude"] += remaining_s * 6e-4
    columns["roll"][(remaining_s > 0) & (remaining_s < 20)] = bank_deg
    assert list_faults(judge_columns(columns)) == expected
