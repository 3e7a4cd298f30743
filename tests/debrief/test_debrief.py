"""Evidence, rulings, context, gaze and the agenda."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter

from app.clock.placement import Placement
from app.core.span import Span
from app.debrief.assemble import PlacedRecording, PlacedSpeech, assemble_flight
from app.debrief.flight import Flight, Marker, Observation, Ruling
from app.debrief.judge import judge_flight
from app.debrief.result import Debrief
from app.physio.result import Physiology, StressEpisode
from app.scenarios import load_builtin_texts, load_scenario, parse_framework
from tests.support.judging import (
    BUSAN_THREATS,
    CREW,
    build_event_log,
    build_flight,
    build_utterance,
    get_by_id,
    run_judge,
)

SPEECH = [
    build_utterance(4, "Roger, I have control"),
    build_utterance(105, "LNAV available"),
    build_utterance(205, "long runway"),
]
FLIGHT = build_flight(BUSAN_THREATS, SPEECH)


def get_behavior(debrief, id):
    return get_by_id([ob for competency in debrief.competencies for ob in competency.behaviors], id)


def get_evidence(debrief, key):
    return next(item for item in debrief.evidence if item.key == key)


def build_high_stress_physiology(*spans):
    episodes = tuple(StressEpisode("high", Span(*span)) for span in spans)
    return {"b": Physiology(0, (70.0,) * 240, (), None, None, None, "binary", "", episodes)}


def test_evidence_has_its_obs_and_replay_span_and_is_listed_under_each_ob():
    debrief = run_judge(FLIGHT)
    lnav = get_evidence(debrief, get_by_id(debrief.threats, "lnav").key)
    assert (lnav.obs, lnav.bearing, lnav.basis) == (("3.6", "3.2", "2.7"), "for", "audio")
    assert lnav.replay.contains(100)
    assert lnav.replay.contains(105)
    assert get_behavior(debrief, "3.2").evidence == (lnav.key,)
    assert [item.t_s for item in debrief.evidence] == sorted(item.t_s for item in debrief.evidence)


def test_obs_without_a_data_source_give_the_reason():
    assert "only a person" in get_behavior(run_judge(FLIGHT), "2.8").cannot_show
    assert get_behavior(run_judge(FLIGHT), "2.7").cannot_show is None
    assert (
        "none was recorded"
        in get_behavior(run_judge(build_flight(BUSAN_THREATS, listened=[])), "2.7").cannot_show
    )


def test_the_framework_can_be_replaced():
    custom_framework = parse_framework(
        "competency_code,competency_name,ob_id,short_label\nMON,Monitoring,3.6,Watches modes"
    )
    debrief = judge_flight(FLIGHT, load_scenario("busan"), custom_framework)
    assert [
        (competency.code, len(competency.behaviors[0].evidence)) for competency in debrief.competencies
    ] == [("MON", 1)]
    assert any("has no OB" in note for note in debrief.notes)


def test_stress_is_context_for_the_threat_that_it_overlaps_and_changes_no_evidence():
    debrief_without_stress, debrief_with_stress = (
        run_judge(FLIGHT),
        run_judge(replace(FLIGHT, physiology=build_high_stress_physiology((20, 30), (140, 150)))),
    )
    assert debrief_with_stress.evidence == debrief_without_stress.evidence
    assert get_by_id(debrief_with_stress.threats, "lnav").context == (debrief_with_stress.context[1].key,)
    assert get_behavior(debrief_with_stress, "8.1").context == tuple(
        context_item.key for context_item in debrief_with_stress.context
    )
    assert get_behavior(debrief_with_stress, "8.1").evidence == ()


def test_a_ruling_decides_an_unclear_call():
    key = get_by_id(run_judge(FLIGHT).threats, "wrong_runway").key
    debrief = run_judge(replace(FLIGHT, rulings=(Ruling(key, "decide", "Instructor A", outcome="called"),)))
    threat, item = get_by_id(debrief.threats, "wrong_runway"), get_evidence(debrief, key)
    assert (threat.outcome, threat.decided_by) == ("called", "Instructor A")
    assert (item.bearing, item.status) == ("for", "decided")


def test_rulings_exclude_rejected_evidence_and_reassign_reclassified_evidence():
    lnav_key, runway_key = (threat.key for threat in run_judge(FLIGHT).threats[:2])
    rulings = (Ruling(runway_key, "reject"), Ruling(lnav_key, "reclassify", obs=("7.1",)))
    debrief = run_judge(replace(FLIGHT, rulings=rulings))
    assert get_evidence(debrief, runway_key).status == "rejected"
    assert runway_key not in [agenda_item.key for agenda_item in debrief.agenda]
    assert [get_behavior(debrief, id).evidence for id in ("6.1", "3.2", "7.1")] == [(), (), (lnav_key,)]


def test_an_observation_is_evidence_for_any_ob():
    debrief = run_judge(replace(FLIGHT, observations=(Observation("1", 50, ("2.8",), "Nodded.", "for"),)))
    assert (get_behavior(debrief, "2.8").evidence, get_behavior(debrief, "2.8").cannot_show) == (
        ("observation:1",),
        None,
    )


@settings(max_examples=15)
@given(st.floats(-1e6, 2e9), st.floats(0.9995, 1.0005))
def test_keys_are_stable_under_realignment_an_added_recording_and_a_correction(origin_s, scale):
    placement = Placement(origin_s, scale)
    earlier_log = PlacedRecording("earlier", build_event_log([(0, "VARY_SPEED")]), Placement(origin_s - 500))
    corrected_speech = PlacedSpeech(
        placement, [*SPEECH[:2], build_utterance(205, "wrong runway")], [Span(0, 1000)]
    )
    realigned_debrief = run_judge(
        assemble_flight(
            [earlier_log, PlacedRecording("log", build_event_log(BUSAN_THREATS), placement)],
            [corrected_speech],
        )
    )
    original_debrief = run_judge(FLIGHT)
    assert [verdict.key for verdict in (*realigned_debrief.threats, *realigned_debrief.calls)] == [
        verdict.key for verdict in (*original_debrief.threats, *original_debrief.calls)
    ]


def test_a_readback_ruling_still_applies_after_a_small_shift_in_transcript_times():
    key = (
        run_judge(build_flight(speech=[build_utterance(10, "Gear down", "a")], crew=CREW), "airline")
        .calls[0]
        .key
    )
    retranscribed_flight = build_flight(
        speech=[build_utterance(10.4, "Gear down", "a")], crew=CREW, rulings=(Ruling(key, "reject"),)
    )
    assert [item.status for item in run_judge(retranscribed_flight, "airline").evidence] == ["rejected"]


def test_the_agenda_ranks_misses_first_and_ends_on_a_success():
    agenda = run_judge(build_flight(BUSAN_THREATS, SPEECH[:2])).agenda
    assert 3 <= len(agenda) <= 5
    assert (agenda[0].title, agenda[0].bearing) == ("Wrong runway", "against")
    assert (agenda[-1].title, agenda[-1].bearing) == ("LNAV not re-engaged", "for")
    assert all(agenda_item.question.endswith("?") for agenda_item in agenda)


def test_the_instructor_can_reorder_add_to_and_drop_from_the_agenda():
    original_debrief = run_judge(FLIGHT)
    added_key, dropped_key = (
        get_by_id(original_debrief.calls, "have_control").key,
        original_debrief.agenda[0].key,
    )
    keys = [
        agenda_item.key
        for agenda_item in run_judge(
            replace(FLIGHT, agenda_order=(added_key,), agenda_dropped=(dropped_key,))
        ).agenda
    ]
    assert keys[0] == added_key
    assert dropped_key not in keys


def test_with_no_scenario_markers_and_physiology_still_give_an_agenda():
    markers = (Marker("1", 60, "discuss", note="Briefing"), Marker("2", 120, "good"))
    agenda = run_judge(
        build_flight(speech=SPEECH, markers=markers, physiology=build_high_stress_physiology((20, 30))),
        "none",
    ).agenda
    assert [agenda_item.title for agenda_item in agenda] == [
        "Marked to discuss",
        "High stress",
        "Marked as good",
    ]


def test_the_agenda_is_neutral_without_positive_evidence():
    agenda = run_judge(build_flight(speech=SPEECH), "none").agenda
    assert [agenda_item.bearing for agenda_item in agenda] == ["neutral"] * 3
    assert "went best" in agenda[-1].question


def test_exercise_markers_split_a_session_into_named_runs():
    markers = (Marker("1", 100, "exercise", "Engine fire"), Marker("2", 400, "exercise", "Windshear"))
    assert [run.title for run in run_judge(build_flight(markers=markers), "none").runs] == [
        "Run 1",
        "Engine fire",
        "Windshear",
    ]


def compute_gaze_summary(*rows):
    rows = [(0, "START_SCENARIO"), *((t_s, "gaze", name) for t_s, name in rows), (40, "END_SCENARIO")]
    return run_judge(build_flight(rows)).gaze[0]


def test_both_eyes_and_brief_interruptions_merge_into_one_dwell():
    gaze = compute_gaze_summary(
        (1.0, "left_enter_PFD speed"),
        (1.1, "right_enter_PFD altitude"),
        (2.0, "left_exit_PFD speed"),
        (2.0, "right_exit_PFD altitude"),
        (2.02, "left_enter_FMC"),
        (2.05, "left_exit_FMC"),
        (2.1, "left_enter_PFD speed"),
        (5.0, "left_exit_PFD speed"),
    )
    assert [(dwell.area, dwell.span) for dwell in gaze.dwells] == [("PFD", Span(1, 5))]
    assert gaze.shares[0].by_area == {"PFD": pytest.approx(0.1)}


def test_a_dwell_without_an_exit_event_has_a_bounded_duration():
    gaze = compute_gaze_summary(
        (1, "left_enter_PFD speed"), (30, "left_enter_PFD speed"), (31, "left_exit_PFD speed")
    )
    assert gaze.dwells[0].span == Span(1, 6)
    assert gaze.longest_away == Span(6, 30)


def test_time_without_tracker_events_is_not_counted_as_time_away():
    gaze = compute_gaze_summary(
        (1, "left_enter_FMC"), (2, "left_exit_FMC"), (38, "left_enter_FMC"), (39.5, "left_exit_FMC")
    )
    assert gaze.longest_away.duration_s == 1.5


GAZE_ROWS = st.sampled_from(
    [
        f"{eye}_{action}_{area}"
        for eye in ("left", "right")
        for action in ("enter", "exit")
        for area in ("FMC", "MCP", "x")
    ]
)


@given(st.lists(st.tuples(st.floats(0, 40), GAZE_ROWS), min_size=1, max_size=40))
def test_dwells_never_overlap_and_their_fractions_sum_to_at_most_one(rows):
    gaze = compute_gaze_summary(*rows)
    assert all(a.span.end_s <= b.span.start_s for a, b in zip(gaze.dwells, gaze.dwells[1:], strict=False))
    assert all(sum(phase_fractions.by_area.values()) <= 1 + 1e-9 for phase_fractions in gaze.shares)


@pytest.mark.parametrize("name", ["busan", "airline", "drone", "none"])
@settings(max_examples=15)
@given(data=st.data())
def test_any_order_of_events_markers_and_calls_gives_a_valid_debrief(name, data):
    scenario, time_strategy = load_scenario(name), st.integers(0, 1200).map(lambda tenths: tenths / 4)
    codes = [trigger.event for trigger in scenario.list_triggers() if trigger.event] or ["ANY"]
    names = [*scenario.list_marker_names(), "Exercise"]
    rows = data.draw(st.lists(st.tuples(time_strategy, st.sampled_from(codes)), max_size=30))
    marker_rows = data.draw(st.lists(st.tuples(time_strategy, st.sampled_from(names)), max_size=10))
    speech = data.draw(
        st.lists(
            st.builds(build_utterance, time_strategy, st.sampled_from([*scenario.list_phrases(), "Hello"])),
            max_size=15,
        )
    )
    markers = tuple(Marker(str(id), t_s, "exercise", name) for id, (t_s, name) in enumerate(marker_rows))
    debrief = run_judge(build_flight(rows, speech, markers=markers, growing=data.draw(st.booleans())), name)
    keys = [item.key for item in debrief.evidence]
    assert len(keys) == len(set(keys))
    assert len(debrief.agenda) <= 5
    assert all(call.heard.t_s >= call.window.start_s for call in debrief.calls if call.heard)
    assert TypeAdapter(Debrief).validate_json(TypeAdapter(Debrief).dump_json(debrief)) == debrief
    debrief_without_audio = run_judge(build_flight(rows, markers=markers, listened=[]), name)
    assert not [item for item in debrief_without_audio.evidence if item.bearing == "against"]


@pytest.mark.parametrize("name", load_builtin_texts())
def test_an_empty_flight_has_no_evidence_and_no_agenda(name):
    debrief = run_judge(Flight(), name)
    assert (debrief.evidence, debrief.agenda) == ((), ())
