"""Doubtful speech gives doubt only if the finding depends on it. A word that ends in "~" is doubtful."""

from dataclasses import replace

import pytest

from app.core.utterance import Utterance
from tests.support.judging import run_judge
from tests.support.synthetic.dialogues import build_dialogue_flight, index_findings

REQUEST = ["b: Radar, Puffin 52, request vectors.", "other: Puffin 52, roger."]
APPROACH = ["a: Gear down.", "b: Gear down.", "+40 b: {call}", "+40 b: Minimum.", "a: Continue."]


@pytest.mark.parametrize(
    ("clearance", "reply", "expected"),
    [
        ("descend to 4000 feet, QNH 1004~", "Descend to 4000 feet, Puffin 52.", ["against"]),
        ("descend to 4000 feet, QNH~ 1004~", "Descend to 4000 feet, Puffin 52.", ["doubt"]),
        ("descend to 4000 feet, QNH 1004", "Descend to 4000 feet, Puffin 52~.", ["against"]),
        ("descend to 4000 feet, QNH 1004", "Descend to 4000 feet, tenfold~, Puffin 52.", ["doubt"]),
        ("descend to 4 fathom~ feet, QNH 1004", "Descend to 4000, Puffin 52.", ["against"]),
        ("descend to 4000 feet, QNH 1004~", "Descend to 4000 feet, QNH 1014, Puffin 52.", ["doubt"]),
    ],
)
def test_readback_fault_is_doubt_only_if_it_depends_on_a_doubtful_word(clearance, reply, expected):
    flight = build_dialogue_flight([*REQUEST, f"+30 other: Puffin 52, {clearance}.", f"b: {reply}"])
    evidence = run_judge(flight, "none").evidence
    assert [item.bearing for item in evidence if item.kind == "radio"] == expected


@pytest.mark.parametrize(("call", "expected"), [("1000~ feet.", "against"), ("Lemon~ chicklet~.", "doubt")])
def test_doubtful_height_does_not_hide_a_checklist(call, expected):
    flight = build_dialogue_flight([line.format(call=call) for line in APPROACH])
    assert index_findings(flight)["checklist_not_called"].bearing == expected


@pytest.mark.parametrize(("duration_s", "expected"), [(0.4, "against"), (1.5, "doubt")])
def test_unintelligible_speech_hides_a_checklist_only_if_it_is_long_enough(duration_s, expected):
    flight = build_dialogue_flight([line.format(call="1000.") for line in APPROACH])
    *earlier, minimum, decision = flight.utterances
    start_s = minimum.start_s - 10
    noise = Utterance(start_s, start_s + duration_s, "", doubtful=True, unintelligible=True)
    flight = replace(flight, utterances=(*earlier, noise, minimum, decision))
    assert index_findings(flight)["checklist_not_called"].bearing == expected
