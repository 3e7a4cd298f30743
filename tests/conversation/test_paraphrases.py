"""Errors in varied wordings, and correct dialogues that resemble them. Turns are separated by " | "."""

import pytest

from tests.support.judging import run_judge
from tests.support.synthetic.dialogues import build_dialogue_flight, index_findings, list_types

FAILURE = "a: Engine two fail."
REQUEST = "b: Radar, Puffin five two, request vectors to return. | other: Puffin five two, roger."
TAKEOFF = "b: Rotate. | +60 a: Flaps up. | b: Flaps up."
NITS = "a: Purser, NITS. We have a fuel leak. We're diverting to Porto. Normal landing."
APPROACH = "a: Approach brief. ILS two six left, decision altitude three ninety, flaps thirty."

ERRORS = [
    ("action_unconfirmed", f"{FAILURE} | a: Engine two, master switch off. | b: Okay."),
    ("action_unconfirmed", "a: Number two has failed. | a: Start lever number two, cutoff."),
    ("wrong_engine_named", f"{FAILURE} | a: Engine master one, confirm? | b: Confirm. | a: Off."),
    ("emergency_not_declared", f"{FAILURE} | +20 {REQUEST}"),
    ("climb_checklist_not_called", TAKEOFF),
    (
        "checklist_completed_early",
        "a: Landing checklist. | b: Autobrake. | a: Not set yet. | b: Landing checklist complete.",
    ),
    ("checklist_abandoned", "a: Descent checklist. | b: Recall. | a: Hang on, the cabin's calling."),
    ("checklist_skipped", "b: Should I run the QRH? | a: Nah, we can do without it."),
    ("briefing_skipped", "b: Do you want to brief the approach? | a: No time, we know this place."),
    ("briefing_incomplete", "a: Quick brief, ILS two seven, two hundred feet, config full."),
    ("command_answered_wrongly", "a: Set speed one eighty. | b: Speed one sixty."),
    ("question_unanswered", "b: What's our landing distance with this failure? | a: Later."),
    ("concern_dismissed", "b: That's ice on the wing, I think. | a: It'll blow off. Don't make a fuss."),
    ("concern_unanswered", "b: I'm worried about the fuel. | a: Gear down. | b: Gear down."),
    ("option_overridden", "b: We could go to Reno. | a: I don't care about Reno, we're going home."),
    (
        "cabin_briefing_incomplete",
        "a: Hello Maria, here is captain. We have problem with the flaps. We go to Madrid. "
        "Please prepare the cabin for emergency landing.",
    ),
    (
        "cabin_briefing_incomplete",
        "a: Cabin, flight deck. We're going back to Oslo, landing in twenty minutes, secure the cabin.",
    ),
]
CORRECT_DIALOGUES = [
    f"{FAILURE} | b: Master two, confirm. | a: Confirm. | +20 a: So we don't push the fire button.",
    f"{FAILURE} | a: Master one, confirm? | b: Negative, number two. | a: Master two? | b: Confirm.",
    f"{FAILURE} | +20 {REQUEST} | +30 b: Pan pan, pan pan, pan pan, Puffin five two, engine failure.",
    f"a: That was a good engine failure last week. | +20 {REQUEST}",
    f"{TAKEOFF} | +30 a: After takeoff checklist. | b: After takeoff checklist complete.",
    "b: Rotate. | +60 a: Flaps one. | b: Flaps one. | +20 a: Flaps zero. | b: Flaps zero.",
    "a: Descent checks. | b: Recall. | a: Hold the checklist. | +30 a: Where were we? | b: All done.",
    "a: We don't need the overweight landing checklist, we're below max landing weight.",
    "b: Do you want me to read the checklist again? | a: No need, it was complete.",
    "a: Don't let me forget the approach briefing.",
    "a: We're running late, but that's no reason to cut corners.",
    f"{APPROACH} If we don't see anything, it's straight ahead to three thousand. Watch out for the gusts.",
    "a: Same approach as before, ILS two seven, no changes to the briefing.",
    "a: Set heading two four zero. | b: Heading two four zero set.",
    "b: What is the fuel? | a: I'll tell you later. | +60 a: Okay, four tonnes on board.",
    "b: I'm concerned about the runway length. | a: It's okay, we need sixteen hundred.",
    "b: I've set the wrong heading there. | a: Don't worry, we caught it.",
    "b: The autopilot is not available with this failure. | a: Never mind, I'll hand fly it.",
    "b: I'm worried about the fuel. | a: What do we have? | b: Two point one. | a: Then let's divert.",
    "a: In case of an engine failure we'll return to Leeds.",
    f"{NITS} Touchdown at fourteen thirty.",
    "other: Captain, it's Dana in the back. A man needs a hospital. "
    "| +90 a: Purser, we're turning back, on the ground in ten minutes, keep everyone seated.",
    "a: As briefed, we'll return to Leeds.",
    "a: Flight attendant, TEST briefing. Type of emergency, engine fire. Evacuation is not planned. "
    "Signal will be brace, brace. Time, ten minutes.",
    f"{NITS} We land at quarter past three.",
    "a: Purser, we've lost an engine and we're going back to Leeds. I'll give you a full briefing shortly.",
    "other: Captain, it's the cabin. How long have we got? | a: I'll call you back. "
    "| +90 a: Purser, you have twenty minutes.",
]


def judge_dialogue(dialogue, mode):
    return index_findings(build_dialogue_flight(dialogue.split(" | "), mode, with_model=True))


@pytest.mark.parametrize("mode", ["named", "no_voices"])
@pytest.mark.parametrize(("expected_type", "dialogue"), ERRORS)
def test_error_is_the_only_finding_against(expected_type, dialogue, mode):
    assert list_types(judge_dialogue(dialogue, mode), "against") == [expected_type]


@pytest.mark.parametrize("mode", ["named", "no_voices"])
@pytest.mark.parametrize("dialogue", CORRECT_DIALOGUES)
def test_correct_dialogue_has_no_finding_against(dialogue, mode):
    assert list_types(judge_dialogue(dialogue, mode), "against") == []


def test_option_rejected_in_the_same_voiceless_utterance_is_doubt():
    findings = judge_dialogue("a: We could go to Shannon. No, we're returning to Cork.", "no_voices")
    assert findings["option_overridden"].bearing == "doubt"


def test_briefing_is_not_attributed_to_the_pilot_who_asked_for_it():
    findings = judge_dialogue(
        "b: Ready for the approach briefing? | a: ILS two seven, minimums two hundred, flaps full.", "named"
    )
    assert findings["briefing_incomplete"].participant_id != "b"


@pytest.mark.parametrize(
    ("clearance", "reply", "expected_count"),
    [
        ("squawk four six two one", "Forty six twelve", 1),
        ("squawk four six two one", "Forty six twenty one", 0),
        ("contact departure one two four point three five", "Twenty four fifty five", 1),
        ("contact departure one two four point three five", "Twenty four thirty five", 0),
        ("turn left heading two four zero, descend three thousand", "Left two two zero, three thousand", 1),
        ("turn left heading two four zero, descend three thousand", "Left two four zero, three thousand", 0),
        ("climb to four thousand feet", "Climb for thousand feet", 0),
        ("traffic is a seven three seven descending to five thousand feet", "Roger", 0),
        ("fire service is on one two one decimal six if you need them", "Thanks", 0),
    ],
)
def test_readback_faults_in_informal_wordings(clearance, reply, expected_count):
    lines = [
        *REQUEST.split(" | "),
        f"+30 other: Puffin five two, {clearance}.",
        f"b: {reply}, Puffin five two.",
    ]
    evidence = run_judge(build_dialogue_flight(lines), "none").evidence
    assert sum(item.bearing == "against" for item in evidence) == expected_count


@pytest.mark.parametrize("control", ["Thrust lever", "Engine start lever"])
def test_confirmation_is_credited_to_the_reply_in_fragmented_speech(control):
    dialogue = f"{FAILURE} | a: {control}. Number two. Confirm. | b: Number two. Confirmed."
    flight = build_dialogue_flight(dialogue.split(" | "), "no_voices")
    assert index_findings(flight)["action_confirmed"].t_s >= flight.utterances[-1].start_s
