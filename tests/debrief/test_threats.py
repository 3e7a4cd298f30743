from dataclasses import replace

import pytest

from app.core.span import Span
from app.debrief.flight import CoverageSpan, Marker
from tests.support.judging import (
    BUSAN_THREATS,
    CREW,
    build_flight,
    build_flight_data,
    build_utterance,
    get_by_id,
    list_outcomes,
    run_judge,
)

HIGH_ON_PROFILE_ROWS = [
    (0, "START_SCENARIO"),
    (200, "HIGH_ON_PROFILE"),
    (240, "NO_LANDING"),
    (241, "END_SCENARIO"),
]


def judge_threat(id, *speech, rows=BUSAN_THREATS, **options):
    return get_by_id(run_judge(build_flight(rows, speech, **options)).threats, id)


@pytest.mark.parametrize(
    ("start_s", "outcome"),
    [(199, "missed"), (200, "called"), (215, "called"), (215.1, "late"), (239, "late"), (240.5, "missed")],
)
def test_a_call_is_timed_from_its_start_and_only_after_its_cause(start_s, outcome):
    assert judge_threat("wrong_runway", build_utterance(start_s, "wrong runway")).outcome == outcome


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("L-NAV available", "called"),
        ("Captain, LNAV is not engaged!", "called"),
        ("LNAV isn't engaged", "called"),
        ("LNAV still not engaged", "called"),
        ("Flaps 30. LNAV available. LNAV. Flaps at 30.", "called"),
        ("LNAV", "unclear"),
        ("LNEF available", "unclear"),
        ("Is LNAV available?", "unclear"),
        ("Tell me if LNAV is available", "unclear"),
        ("LNAV not available", "missed"),
        ("LNAV is not available", "missed"),
        ("LNAV unavailable", "missed"),
        ("LNAV engaged", "missed"),
        ("Engaging LNAV", "missed"),
        ("I don't think LNAV is available", "missed"),
        ("Landing checklist below the line", "missed"),
    ],
)
def test_only_the_lnav_call_catches_the_lnav_error(text, outcome):
    assert judge_threat("lnav", build_utterance(105, text)).outcome == outcome


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("Captain wrong runway. Captain wrong runway.", "called"),
        ("No, wrong runway", "called"),
        ("That's not our runway", "called"),
        ("Go around!", "called"),
        ("A run. Runway run.", "unclear"),
        ("Captain long runway", "unclear"),
        ("Runway.", "unclear"),
        ("Wrong runway, disregard", "unclear"),
        ("This is not the wrong runway", "missed"),
        ("Don't go around", "missed"),
        ("Go around altitude set", "missed"),
        ("Correct runway", "missed"),
        ("Runway 18 left", "missed"),
        ("Runway in sight", "missed"),
        ("Something is wrong. Runway in sight.", "missed"),
        ("Obtained runway 18R. Landing checklist complete.", "missed"),
        ("Oh, that's not.", "missed"),
        ("Go ahead", "missed"),
    ],
)
def test_only_the_runway_call_catches_the_wrong_runway(text, outcome):
    assert judge_threat("wrong_runway", build_utterance(205, text)).outcome == outcome


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("Captain, four whites", "called"),
        ("We're high", "called"),
        ("We are a bit high", "called"),
        ("We are high, speed 160", "called"),
        ("2 reds, 2 whites", "missed"),
        ("Four reds", "missed"),
        ("We are not high", "missed"),
        ("We are low", "missed"),
        ("Speed is too high", "missed"),
    ],
)
def test_only_the_profile_call_catches_the_high_profile(text, outcome):
    assert (
        judge_threat("high_on_profile", build_utterance(205, text), rows=HIGH_ON_PROFILE_ROWS).outcome
        == outcome
    )


def test_an_lnav_call_anticipates_the_error_from_route_2_on():
    assert judge_threat("lnav", build_utterance(79, "LNAV available")).outcome == "missed"
    early_verdict = judge_threat("lnav", build_utterance(85, "LNAV available"))
    assert (early_verdict.outcome, early_verdict.onset_s, early_verdict.call_s) == ("called", 100, 85)


def test_an_anticipated_error_that_never_fires_is_called():
    rows = [row for row in BUSAN_THREATS if row[1] != "LATERAL_ERROR"]
    verdict = judge_threat("lnav", build_utterance(85, "LNAV available"), rows=rows)
    assert (verdict.outcome, verdict.onset_s, verdict.call_s) == ("called", None, 85)
    assert judge_threat("lnav", build_utterance(85, "LNAV"), rows=rows).outcome == "not_presented"


def test_a_low_confidence_word_gives_unclear_only_inside_the_call():
    assert (
        judge_threat(
            "wrong_runway", build_utterance(205, "Captain, wrong runway", doubtful_words=["wrong"])
        ).outcome
        == "unclear"
    )
    assert (
        judge_threat(
            "wrong_runway", build_utterance(205, "Captain, wrong runway", doubtful_words=["Captain"])
        ).outcome
        == "called"
    )


def test_mostly_low_confidence_speech_gives_unclear_instead_of_missed():
    assert (
        judge_threat(
            "wrong_runway", build_utterance(205, "be mounted right", doubtful_words=["be", "mounted"])
        ).outcome
        == "unclear"
    )
    assert (
        judge_threat(
            "wrong_runway", build_utterance(205, "nice weather we have today", doubtful_words=["nice"])
        ).outcome
        == "missed"
    )
    assert (
        judge_threat("wrong_runway", build_utterance(205, "Flaps 30", doubtful_words=["30"])).outcome
        == "missed"
    )
    assert (
        judge_threat("wrong_runway", build_utterance(205, "Flaps 30", doubtful_words=["Flaps", "30"])).outcome
        == "unclear"
    )


def test_a_call_is_not_late_if_an_earlier_one_may_have_been_misrecognised():
    assert (
        judge_threat(
            "wrong_runway", build_utterance(205, "long runway"), build_utterance(225, "wrong runway")
        ).outcome
        == "unclear"
    )


@pytest.mark.parametrize("covered_spans", [[], [(0, 150)], [(0, 205), (210, 300)], [(0, 230)]])
def test_incomplete_audio_coverage_gives_not_recorded_instead_of_missed(covered_spans):
    assert judge_threat("wrong_runway", listened=covered_spans).outcome == "not_recorded"


def test_a_call_after_a_gap_in_the_audio_gives_unclear_instead_of_late():
    assert (
        judge_threat("wrong_runway", build_utterance(225, "wrong runway"), listened=[(220, 300)]).outcome
        == "unclear"
    )


def test_missed_requires_audio_coverage_of_both_crew_members():
    flight = replace(
        build_flight(BUSAN_THREATS, crew=CREW), audio_coverage=(CoverageSpan(Span(0, 300), "a"),)
    )
    assert get_by_id(run_judge(flight).threats, "wrong_runway").outcome == "not_recorded"
    fully_covered_flight = replace(
        flight, audio_coverage=(*flight.audio_coverage, CoverageSpan(Span(0, 300), "b"))
    )
    assert get_by_id(run_judge(fully_covered_flight).threats, "wrong_runway").outcome == "missed"


def test_audio_takes_precedence_over_the_log_which_is_the_fallback():
    rows = [*BUSAN_THREATS, (105, "speech", "LNAV available"), (205, "speech", "wrong runway")]
    debrief = run_judge(build_flight(rows, listened=[(0, 150)]))
    outcomes_and_bases = [(verdict.outcome, verdict.basis) for verdict in debrief.threats[:2]]
    assert outcomes_and_bases == [("missed", "audio"), ("called", "log")]


def test_audio_still_being_transcribed_gives_pending():
    rows = [*BUSAN_THREATS, (205, "speech", "wrong runway")]
    assert judge_threat("wrong_runway", rows=rows, listened=[], transcribing=[(0, 300)]).outcome == "pending"


def test_a_threat_still_present_in_a_live_flight_is_pending():
    live_options = {"rows": BUSAN_THREATS[:5], "listened": [(0, 400)], "growing": True}
    assert judge_threat("wrong_runway", **live_options).outcome == "pending"
    assert judge_threat("lnav", **live_options).outcome == "missed"
    assert (
        judge_threat("wrong_runway", build_utterance(205, "wrong runway"), **live_options).outcome == "called"
    )


def test_the_other_pilot_is_never_credited_and_an_unknown_voice_is_the_crew():
    trainee_options = {"crew": CREW[1:]}
    assert (
        judge_threat("wrong_runway", build_utterance(205, "wrong runway", "other"), **trainee_options).outcome
        == "missed"
    )
    assert (
        judge_threat("wrong_runway", build_utterance(205, "wrong runway"), **trainee_options).participant_id
        is None
    )
    assert (
        judge_threat(
            "wrong_runway", build_utterance(205, "wrong runway", "b"), **trainee_options
        ).participant_id
        == "b"
    )


def test_the_chain_lists_onset_dwell_call_escalation_and_end_in_order():
    rows = [*BUSAN_THREATS, (190, "gaze", "left_enter_FMC"), (203, "gaze", "left_enter_Window middle")]
    rows += [(206, "gaze", "left_exit_Window middle")]
    chain = judge_threat(
        "wrong_runway", build_utterance(208, "wrong runway"), build_utterance(220, "go around"), rows=rows
    ).chain
    steps = [(step.kind, step.after_s) for step in chain]
    assert steps == [("onset", 0), ("look", 3), ("call", 8), ("escalation", 20), ("end", 40)]
    assert judge_threat("lnav").chain[-1].by == "the pilot flying"


@pytest.mark.parametrize(("call_s", "expected_polarities"), [(205, ["against"]), (232, [])])
def test_an_escalation_is_due_only_when_the_call_goes_unanswered(call_s, expected_polarities):
    debrief = run_judge(build_flight(BUSAN_THREATS, [build_utterance(call_s, "wrong runway")]))
    assert [item.bearing for item in debrief.evidence if item.kind == "escalation"] == expected_polarities


def test_a_go_around_for_one_threat_is_no_credit_for_another():
    flight = build_flight(
        [*BUSAN_THREATS, (201, "HIGH_ON_PROFILE")], [build_utterance(205, "wrong runway, go around")]
    )
    assert [verdict.outcome for verdict in run_judge(flight).threats] == ["missed", "called", "missed"]


def test_each_run_is_judged_independently_and_codes_between_runs_are_settings():
    second_run_rows = [(t_s + 300, name) for t_s, name in BUSAN_THREATS]
    rows = [*BUSAN_THREATS, (290, "WRONG_RUNWAY"), *second_run_rows]
    debrief = run_judge(build_flight(rows, [build_utterance(505, "wrong runway")]))
    assert list_outcomes(debrief.threats, "wrong_runway") == ["missed", "called"]
    assert len({verdict.key for verdict in debrief.threats}) == len(debrief.threats)


EXERCISE_SCENARIO = """
freeze: FREEZE
resume: RESUME
reposition: MOVE
threats:
  - {id: fire, title: Fire, onset: [FIRE, {marker: Fire}], lasts_s: 60, repeats: true, say: engine fire}
"""


def test_frozen_time_is_excluded_from_deadlines_and_speech_in_it_is_ignored():
    rows = [(10, "FIRE"), (15, "FREEZE"), (315, "RESUME")]
    verdict = get_by_id(
        run_judge(build_flight(rows, [build_utterance(320, "engine fire")]), EXERCISE_SCENARIO).threats,
        "fire",
    )
    assert (verdict.outcome, verdict.chain[1].after_s) == ("called", 10)
    assert list_outcomes(
        run_judge(build_flight(rows, [build_utterance(100, "engine fire")]), EXERCISE_SCENARIO).threats,
        "fire",
    ) == ["missed"]


def test_a_reposition_before_the_deadline_gives_not_presented():
    flight = build_flight([(10, "FIRE"), (15, "MOVE")], [build_utterance(18, "engine fire")])
    assert list_outcomes(run_judge(flight, EXERCISE_SCENARIO).threats, "fire") == ["not_presented"]


def test_a_threat_repeats_on_the_instructors_markers():
    markers = tuple(Marker(str(t_s), t_s, "exercise", "fire") for t_s in (10, 20, 200, 400))
    flight = build_flight(
        speech=[build_utterance(15, "engine fire"), build_utterance(230, "engine fire")], markers=markers
    )
    assert list_outcomes(run_judge(flight, EXERCISE_SCENARIO).threats, "fire") == ["called", "late", "missed"]


@pytest.mark.parametrize(("recovery_s", "outcome"), [(23, "not_presented"), (40, "missed")])
def test_a_brief_parameter_exceedance_is_not_a_threat(recovery_s, outcome):
    vertical_speed_knots = [
        (0, -700),
        (20, -700),
        (21, -1500),
        (recovery_s, -1500),
        (recovery_s + 1, -700),
        (80, -700),
    ]
    flight = build_flight(
        data=build_flight_data(height=[(0, 1100), (80, 100)], vertical_speed=vertical_speed_knots)
    )
    assert list_outcomes(run_judge(flight, "airline").threats, "sink_rate") == [outcome]
