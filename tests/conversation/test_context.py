"""The context of a sentence, and its effect on a scenario's calls."""

from dataclasses import replace

import pytest

from app.conversation.context import Dialogue
from app.core.utterance import Utterance
from tests.support.judging import CREW, build_flight, build_utterance, list_outcomes, run_judge

FLAPS_SCENARIO = """
calls:
  - {id: command, title: Command, role: flying, say: "Flaps {setting}"}
  - {id: reply, title: Reply, kind: readback, trigger: {call: command}, repeats: true, say: "Flaps {setting}"}
  - {id: gear_command, title: Gear, role: flying, say: Gear down}
  - {id: gear_reply, title: Gear reply, trigger: {call: gear_command}, say: Gear down}
  - {id: go_around, title: Go-around, role: any, trigger: UNSTABLE, say: Go around}
"""


def list_contexts(*utterances):
    return [sentence.context for sentence in Dialogue(utterances).sentences]


def judge_calls(*utterances, rows=()):
    return run_judge(build_flight(rows, utterances, crew=CREW), FLAPS_SCENARIO).calls


def test_sentences_have_the_times_of_their_words():
    sentences = Dialogue([build_utterance(10, "Gear down. Flaps three.")]).sentences
    assert [(sentence.key, sentence.start_s) for sentence in sentences] == [
        ("gear down", 10),
        ("flaps 3", 10.6),
    ]


def test_typed_text_is_normalised_and_timed():
    sentences = Dialogue([Utterance(0, 4, "Flaps three. We're fast")]).sentences
    assert [(sentence.key, sentence.start_s) for sentence in sentences] == [
        ("flaps 3", 0),
        ("we are fast", 2),
    ]


@pytest.mark.parametrize(
    ("text", "expected_context"),
    [
        ("Flaps three.", "crew"),
        ("We'll go around.", "crew"),
        ("Gear down if you would.", "crew"),
        ("If the runway is blocked, go around, flaps, gear up.", "briefing"),
        ("I am planning on flaps full and low autobrake.", "briefing"),
        ("Ladies and gentlemen, we have a technical problem.", "cabin"),
        ("I will call the purser in a minute.", "briefing"),
        ("You should have called for the gear before that.", "coaching"),
    ],
)
def test_context_of_one_sentence(text, expected_context):
    assert list_contexts(build_utterance(0, text)) == [expected_context]


def test_briefing_continues_across_unnamed_utterances_and_ends_at_its_question():
    assert list_contexts(
        build_utterance(0, "Arrival briefing."),
        build_utterance(1.2, "Flaps three."),
        build_utterance(2.4, "Any questions?"),
        build_utterance(3.5, "Flaps one."),
    ) == ["briefing", "briefing", "briefing", "crew"]


def test_call_after_a_pause_ends_a_briefing():
    assert list_contexts(build_utterance(0, "Arrival briefing."), build_utterance(3, "Gear down.")) == [
        "briefing",
        "crew",
    ]


def test_flap_setting_in_a_briefing_is_no_command():
    briefing = build_utterance(10, "Arrival briefing. Runway nine. Flaps three. Autobrake low.", "a")
    assert list_outcomes(judge_calls(briefing), "reply") == []


def test_command_before_a_plan_in_the_same_sentence_is_a_command():
    command = build_utterance(10, "Flaps two, and we will want the gear down at six miles.", "a")
    calls = judge_calls(command, build_utterance(15, "Flaps two.", "b"))
    assert (list_outcomes(calls, "reply"), list_outcomes(calls, "gear_reply")) == (["made"], [])


def test_coaching_is_no_crew_call():
    coaching = build_utterance(102, "I will pause the simulator. Go around.")
    rows = [(0, "START"), (100, "UNSTABLE"), (200, "END")]
    assert list_outcomes(judge_calls(coaching, rows=rows), "go_around") == ["missed"]


@pytest.mark.parametrize(
    "cue",
    [
        build_utterance(10, "Gere down.", "a"),
        replace(build_utterance(10, "Gear down.", "a"), voice_uncertain=True),
    ],
)
def test_check_with_an_unclear_trigger_is_listed_as_unclear(cue):
    assert list_outcomes(judge_calls(cue), "gear_reply") == ["unclear"]


def test_checklist_request_ends_an_unlabelled_briefing():
    utterances = (
        build_utterance(0, "Arrival briefing. Autobrake low."),
        build_utterance(1.5, "Descent checklist."),
    )
    assert list_contexts(*utterances) == ["briefing", "briefing", "crew"]
