"""Unintelligible speech makes a verdict unclear, never missed or late."""

from dataclasses import replace

import pytest

from app.core.utterance import Utterance
from tests.support.judging import build_flight, build_utterance, get_by_id, run_judge

SCENARIO = """
calls:
  - {id: flaps, title: Flaps, trigger: FLAPS, say: [flaps 30], within_s: 5, obs: "2.7"}
threats:
  - {id: runway, title: Runway, onset: WRONG, say: [wrong runway], deadline_s: 5, obs: "2.7"}
"""
ROWS = [(0, "START"), (100, "FLAPS"), (100, "WRONG"), (200, "END")]


def build_unintelligible_utterance(start_s, end_s, speaker=None):
    return Utterance(start_s, end_s, "", doubtful=True, speaker=speaker, unintelligible=True)


def judge_speech(*speech):
    debrief = run_judge(build_flight(ROWS, speech), SCENARIO)
    return get_by_id(debrief.calls, "flaps"), get_by_id(debrief.threats, "runway")


@pytest.mark.parametrize(
    ("speech", "expected"),
    [
        ([], "missed"),
        ([build_unintelligible_utterance(102, 103)], "unclear"),
        ([build_unintelligible_utterance(90, 103)], "unclear"),
        ([replace(build_utterance(102, "Nice weather."), unintelligible=True)], "unclear"),
        ([build_unintelligible_utterance(50, 52)], "missed"),
        ([build_unintelligible_utterance(102, 103, "other")], "missed"),
        ([build_utterance(107, "Flaps 30. Wrong runway.")], "late"),
        (
            [build_unintelligible_utterance(102, 103), build_utterance(107, "Flaps 30. Wrong runway.")],
            "unclear",
        ),
    ],
)
def test_a_fault_is_unclear_if_the_call_may_have_been_unintelligible(speech, expected):
    assert [verdict.outcome for verdict in judge_speech(*speech)] == [expected, expected]


def test_a_clear_call_counts_beside_unintelligible_speech():
    speech = build_unintelligible_utterance(100, 101), build_utterance(103, "Flaps 30. Wrong runway.")
    assert [verdict.outcome for verdict in judge_speech(*speech)] == ["made", "called"]


def test_the_verdict_quotes_the_unintelligible_marker():
    for verdict in judge_speech(build_unintelligible_utterance(102, 103)):
        assert "[unintelligible]" in verdict.sentence
