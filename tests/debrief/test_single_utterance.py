"""One utterance from a simulator, part of which is unintelligible."""

from dataclasses import replace

import pytest

from app.debrief.verdicts.single_utterance import match_utterance, merge_utterances
from app.scenarios import load_scenario
from tests.support.judging import build_utterance


@pytest.mark.parametrize(("text", "expected_outcome"), [("Flaps 20", "unclear"), ("Flaps 30", "made")])
def test_unintelligible_speech_makes_only_a_fault_unclear(text, expected_outcome):
    parts = [build_utterance(0, text), replace(build_utterance(1, "Okay"), unintelligible=True)]
    call = match_utterance(merge_utterances(parts), load_scenario("busan"))
    assert (call.id, call.outcome, call.said_value) == ("flaps_30", expected_outcome, None)
