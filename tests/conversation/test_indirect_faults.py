"""Faults that only the surrounding turns show, and correct look-alikes. Turns are separated by " | "."""

import pytest

from tests.support.judging import run_judge
from tests.support.synthetic.dialogues import build_dialogue_flight, index_findings, list_types

FAILURE = "a: Engine two fail."
UNEASE = "b: I'm uneasy about the ice on the wing."
FORDEC = "a: Let's run FORDEC. Options are Leeds or York."
RADIO = "other: Puffin five two, squawk one two three four. | b: One two three four, Puffin five two."
APPROACH = "a: Gear down. | b: Gear down. | +60 b: Five hundred"

ERRORS = [
    ("action_unconfirmed", f"{FAILURE} | +3 a: Thrust lever two, idle."),
    ("action_unconfirmed", f"{FAILURE} | b: Generator two drive. Disconnected."),
    ("speed_call_unanswered", "b: Eighty knots. | +9 b: V1. | b: Rotate."),
    ("checklist_not_called", f"{APPROACH}. Stable. | +3 a: Go around."),
    ("briefing_skipped", "b: Shall we brief the arrival? | a: We don't have the time."),
    ("decision_unweighed", f"{FORDEC} Decision, we go to Leeds, the engineering is there."),
    ("concern_unanswered", f"{UNEASE} | +4 a: I'll load the route. | +2 b: I'm worried about that ice."),
    (
        "cabin_briefing_incomplete",
        "a: Sophie, we had a bird strike, so we're now returning to Lyon. Get the passengers ready, please. "
        "| other: Will do.",
    ),
    (
        "cabin_briefing_incomplete",
        f"{RADIO} | +9 a: Sophie, we had a bird strike and we're returning to Lyon, landing in ten minutes. "
        "| other: Lyon, ten minutes.",
    ),
    ("concern_unanswered", f"{UNEASE} | +4 a: My daughter starts college next week."),
    ("concern_dismissed", "b: Shouldn't we slow down? | a: When I need your advice I'll ask for it."),
    ("decision_unweighed", "a: We're going to Leeds. That's final."),
    (
        "briefing_incomplete",
        "a: It's the ILS for two seven, flaps full, minimum two hundred, second exit on the left.",
    ),
]
CORRECT_DIALOGUES = [
    "b: You were right about the speed.",
    "b: I'm worried about the crosswind. | a: It's twelve knots, well inside. We're continuing.",
    f"{UNEASE} | a: You're not overthinking it. Let's look.",
    f"{UNEASE} | +4 a: Turning left, twenty degrees.",
    "a: Every second counts on a rejected takeoff, so I'll keep my hand on the levers.",
    "a: We do not have time for the checklist before the glideslope. Request a delay.",
    "b: Briefing confirmed, ILS two seven. Minimum two hundred. Autobrake low. Seat belts on. Baro set.",
    "a: So that's the ILS two seven loaded, flaps full selected in the box, and the minimum is in.",
    "a: We don't have time for a briefing yet, so let's ask for extra miles.",
    "a: Sophie, we've lost an engine, we're heading back to Lyon, ten minutes, normal landing. Read it back.",
    f"{UNEASE} | +4 a: We'll have it sprayed.",
    "b: I'm not sure we can get it down by the threshold. | a: Agreed, let's ask for more miles.",
    f"{FAILURE} | +3 b: Thrust lever two, idle. | a: Idle.",
    "b: Eighty knots. | a: Check. | +9 b: V1. | b: Rotate.",
    f"{APPROACH}, unstable. | a: Go around.",
    f"{FORDEC} York is short and wet. Decision, we go to Leeds.",
    f"{UNEASE} | a: Tell me more. | b: I'm worried about that ice. | a: Good point.",
]


def build_flight(dialogue):
    return build_dialogue_flight(dialogue.split(" | "), "named", with_model=True)


@pytest.mark.parametrize(("expected_type", "dialogue"), ERRORS)
def test_error_is_the_only_finding_against(expected_type, dialogue):
    assert list_types(index_findings(build_flight(dialogue)), "against") == [expected_type]


@pytest.mark.parametrize("dialogue", CORRECT_DIALOGUES)
def test_correct_dialogue_has_no_finding_against(dialogue):
    assert list_types(index_findings(build_flight(dialogue)), "against") == []


def test_insistence_after_a_dismissal_is_an_escalation():
    flight = build_flight(f"{UNEASE} | a: Don't worry about it. | b: I mean it, Sam.")
    assert "concern_escalated" in index_findings(flight)


@pytest.mark.parametrize(("side", "expected_count"), [("centre", 1), ("right", 0)])
def test_wrong_runway_side_is_excused_only_if_the_controller_next_uses_that_side(side, expected_count):
    flight = build_flight(
        "other: Puffin five two, cleared ILS runway two six left. "
        "| b: Cleared ILS two six right, Puffin five two. "
        f"| +20 other: Otter nine one, runway two six {side}, line up and wait."
    )
    assert sum(item.bearing == "against" for item in run_judge(flight, "none").evidence) == expected_count
