import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.debrief.flight import Marker
from app.debrief.verdicts.single_utterance import match_utterance
from app.scenarios import load_scenario
from tests.support.judging import (
    CREW,
    build_flight,
    build_flight_data,
    build_utterance,
    get_by_id,
    list_outcomes,
    run_judge,
)

TOWER_CALL_PREFIX = "Busan Tower, Singapore 616, runway in sight, joining downwind runway"
TRIGGER_CODES = {
    "tower": "WAYBI",
    "flaps_30": "UNLOCK_FLAPS",
    "route_activated": "Route_2_Activated",
    "confirm_route": "UNLOCK_BUTTON_EXEC",
    "missed_approach_altitude": "PF_ACTION_MISSED_APPROACH_ALT",
    "lights": "PF_ACTION_DESCENT_VERT_SPEED",
}


def judge_call(id, *speech, rows=(), **options):
    rows = [(0, "START_SCENARIO"), (100, TRIGGER_CODES[id]), *rows, (300, "END_SCENARIO")]
    return get_by_id(run_judge(build_flight(rows, speech, **options)).calls, id)


@pytest.mark.parametrize(
    ("id", "text", "outcome"),
    [
        ("flaps_30", "Speed check. Flaps three zero.", "made"),
        ("flaps_30", "Flaps 20, correction, flaps 30", "made"),
        ("flaps_30", "Flaps 20", "wrong_value"),
        ("flaps_30", "Flaps 13", "wrong_value"),
        ("flaps_30", "Flaps 30, correction, flaps 20", "unclear"),
        ("flaps_30", "Flaps", "incomplete"),
        ("flaps_30", "Flux 30", "unclear"),
        ("flaps_30", "Not flaps 30", "missed"),
        ("flaps_30", "Flaps not 30", "missed"),
        ("flaps_30", "Landing gear", "missed"),
        ("tower", f"{TOWER_CALL_PREFIX} one eight right", "made"),
        ("tower", "Busan Towers Singapore 616 runway inside joining downwind runway 18R", "made"),
        ("tower", f"{TOWER_CALL_PREFIX} 18 left", "wrong_value"),
        ("tower", f"{TOWER_CALL_PREFIX} 18", "incomplete"),
        ("tower", f"{TOWER_CALL_PREFIX} 18R".replace("616", "661"), "wrong_value"),
        ("tower", f"{TOWER_CALL_PREFIX} 18R".replace("downwind", "upwind"), "wrong_value"),
        ("tower", f"{TOWER_CALL_PREFIX} 18R".replace("in sight", "not in sight"), "missed"),
        ("tower", "Busan Tower, Singapore 616, runway in sight", "incomplete"),
        ("route_activated", "Route to activated", "made"),
        ("route_activated", "Route 1 activated", "wrong_value"),
        ("route_activated", "Route 2 deactivated", "wrong_value"),
        ("route_activated", "Route 2 is not activated", "missed"),
        ("route_activated", "Roger, activate Route 2", "missed"),
        ("confirm_route", "Execute. Confirm?", "made"),
        ("confirm_route", "Confirm?", "non_standard"),
        ("missed_approach_altitude", "Six thousand feet checked", "made"),
        ("missed_approach_altitude", "5000 check", "wrong_value"),
    ],
)
def test_each_wording_of_a_call_gives_the_expected_outcome(id, text, outcome):
    assert judge_call(id, build_utterance(102, text)).outcome == outcome


def test_a_wrong_value_reports_the_spoken_and_expected_values():
    verdict = judge_call("tower", build_utterance(102, f"{TOWER_CALL_PREFIX} one eight left"))
    assert (verdict.said_value, verdict.expected_value) == ("18L", "18R")
    assert "18L where 18R was expected" in verdict.sentence


def test_an_optional_word_may_be_omitted_but_its_opposite_is_a_wrong_value():
    assert judge_call("lights", build_utterance(142, "Exterior lights")).outcome == "made"
    assert judge_call("lights", build_utterance(142, "Exterior lights off")).outcome == "wrong_value"


@pytest.mark.parametrize(
    ("start_s", "outcome"), [(99, "missed"), (110, "made"), (111, "late"), (131, "missed")]
)
def test_a_call_counts_only_in_its_window(start_s, outcome):
    assert judge_call("flaps_30", build_utterance(start_s, "Flaps 30")).outcome == outcome


def test_a_call_may_span_two_utterances():
    utterances = (
        build_utterance(102, "Busan Tower, Singapore 616,"),
        build_utterance(104, "runway in sight, joining downwind runway 18R"),
    )
    assert judge_call("tower", *utterances).outcome == "made"


def test_a_low_confidence_value_gives_unclear():
    assert (
        judge_call("flaps_30", build_utterance(102, "Flaps 30", doubtful_words=["30"])).outcome == "unclear"
    )
    assert (
        judge_call("flaps_30", build_utterance(102, "Flaps 20", doubtful_words=["20"])).outcome == "unclear"
    )


def test_a_short_utterance_with_a_low_confidence_word_gives_unclear():
    assert (
        judge_call("flaps_30", build_utterance(102, "Perhaps a tea", doubtful_words=["tea"])).outcome
        == "unclear"
    )
    assert (
        judge_call("flaps_30", build_utterance(102, "I could do with a tea", doubtful_words=["tea"])).outcome
        == "missed"
    )


def test_silence_gives_missed_only_within_audio_coverage():
    assert judge_call("flaps_30").outcome == "missed"
    assert judge_call("flaps_30", listened=[(0, 105)]).outcome == "not_recorded"
    assert judge_call("flaps_30", listened=[], transcribing=[(0, 300)]).outcome == "pending"


def test_a_keyword_pass_event_does_not_credit_a_call():
    rows = [(50, "speech", "Roger"), (103, "speech", ""), (103.1, "PLAYER_RESPONSE_PASS")]
    assert judge_call("flaps_30", rows=rows, listened=[]).outcome == "missed"


def test_one_utterance_matches_at_most_one_call():
    rows = [
        (0, "START_SCENARIO"),
        (100, "UNLOCK_BUTTON_EXEC"),
        (101, "UNLOCK_BUTTON_1L"),
        (300, "END_SCENARIO"),
    ]
    calls = run_judge(build_flight(rows, [build_utterance(102, "Execute confirm")])).calls
    assert list_outcomes(calls, "confirm_route") + list_outcomes(calls, "confirm_direct") == [
        "made",
        "missed",
    ]


def test_a_call_is_attributed_to_the_participant_in_the_role_at_that_time():
    swap_markers = (Marker("1", 50, "role_swap"),)
    utterance_by_a = build_utterance(102, "Flaps 30", "a")
    assert judge_call("flaps_30", utterance_by_a, crew=CREW).outcome == "unclear"
    swapped_verdict = judge_call("flaps_30", utterance_by_a, crew=CREW, markers=swap_markers)
    assert (swapped_verdict.outcome, swapped_verdict.participant_id) == ("made", "a")


def test_a_missed_call_has_no_participant_until_their_voice_is_identified():
    assert judge_call("flaps_30", build_utterance(10, "Roger"), crew=CREW).participant_id is None
    assert judge_call("flaps_30", build_utterance(10, "Roger", "b"), crew=CREW).participant_id == "b"


def test_a_readback_must_repeat_the_value_that_was_commanded():
    speech = [build_utterance(10, "Flaps 5", "a"), build_utterance(12, "Speed checked, flaps 5", "b")]
    speech += [
        build_utterance(60, "Flaps 30", "a"),
        build_utterance(62, "Flaps 20", "b"),
        build_utterance(120, "Gear down", "a"),
    ]
    calls = run_judge(build_flight(speech=speech, crew=CREW), "airline").calls
    assert [(call.expected, call.outcome) for call in calls] == [
        ("Speed checked, flaps 5", "made"),
        ("Speed checked, flaps 30", "wrong_value"),
        ("Gear down", "missed"),
    ]


def test_unidentified_voices_can_give_a_made_readback_but_not_a_missed_one():
    speech = [
        build_utterance(10, "Gear down"),
        build_utterance(12, "Gear down"),
        build_utterance(60, "Gear up"),
    ]
    assert list_outcomes(run_judge(build_flight(speech=speech), "airline").calls, "gear") == [
        "made",
        "unclear",
    ]


def test_a_value_can_come_from_the_event_that_triggers_the_call():
    rows = [(0, "MOTORS_ARMED"), (50, "BATTERY_75"), (150, "BATTERY_50"), (300, "MOTORS_DISARMED")]
    speech = [build_utterance(52, "Battery seventy five percent"), build_utterance(152, "Battery 60 percent")]
    assert list_outcomes(run_judge(build_flight(rows, speech), "drone").calls, "battery") == [
        "made",
        "wrong_value",
    ]


def test_flight_parameters_alone_trigger_the_calls_of_two_approaches():
    height = [(0, 2000), (100, 1000), (101, 1020), (104, 990), (160, 400), (161, 2000), (360, 10)]
    flight = build_flight(
        speech=[build_utterance(101, "One thousand, stable")], data=build_flight_data(height=height)
    )
    debrief = run_judge(flight, "airline")
    assert len(debrief.runs) == 2
    assert list_outcomes(debrief.calls, "thousand") == ["made", "missed"]
    assert [phase.id for phase in debrief.phases] == ["initial", "final", "initial", "final", "landing"]


def test_height_is_taken_from_altitude_only_when_the_scenario_gives_the_elevation():
    flight = build_flight(
        speech=[build_utterance(100, "500")], data=build_flight_data(altitude=[(0, 3000), (150, 1500)])
    )
    rule = "calls: {id: a, title: A, trigger: {parameter: height, falls_through: 500}, say: 500}"
    assert [call.outcome for call in run_judge(flight, f"field_elevation_ft: 1505\n{rule}").calls] == ["made"]
    assert "field_elevation_ft" in run_judge(flight, rule).notes[-1]


def test_a_reposition_through_a_height_triggers_no_call():
    flight = build_flight(data=build_flight_data(height=[(0, 3000), (50, 2500), (51, 700), (60, 600)]))
    assert list_outcomes(run_judge(flight, "airline").calls, "thousand") == []


def test_markers_alone_trigger_the_calls_and_threats_of_an_approach():
    names = {100: "1000 ft", 140: "500 ft", 150: "Unstable", 170: "Go-around"}
    markers = tuple(Marker(str(t_s), t_s, "exercise", name) for t_s, name in names.items())
    speech = [build_utterance(101, "1000 stable"), build_utterance(152, "Unstable, go around")]
    debrief = run_judge(build_flight(speech=speech, markers=markers), "airline")
    assert [call.outcome for call in debrief.calls] == ["made", "missed"]
    assert get_by_id(debrief.threats, "unstable").outcome == "called"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Flaps thirty", ("flaps_30", "made")),
        ("Flaps 20", ("flaps_30", "wrong_value")),
        ("Captain, wrong runway", ("wrong_runway", "made")),
        ("LNAV not available", None),
        ("What a lovely day", None),
    ],
)
def test_one_utterance_is_matched_without_a_timeline(text, expected):
    match = match_utterance(build_utterance(0, text), load_scenario("busan"))
    assert (match and (match.id, match.outcome)) == expected


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(
        st.sampled_from(
            ["flaps", "flap", "20", "3", "300", "13", "at", "not", "set", "check", "Roger", ",", "."]
        ),
        max_size=7,
    )
)
def test_a_call_is_never_made_without_its_value(words):
    assert judge_call("flaps_30", build_utterance(102, " ".join(["Captain", *words]))).outcome not in (
        "made",
        "late",
    )


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.text(max_size=60) | st.text("flaps30{}[]|.,'’ nt", max_size=30))
def test_any_text_in_a_log_can_be_judged(text):
    assert judge_call("flaps_30", rows=[(102, "speech", text)], listened=[]).sentence
