"""Proposing who each voice is from its words."""

from dataclasses import replace

from app.debrief.flight import Marker
from app.debrief.matching.voice_proposals import propose_speakers
from tests.support.judging import CREW, build_flight, build_utterance

TAKEOFF = [
    ("tower", "Lynx 452, wind calm, runway 27, cleared for takeoff."),
    ("second", "Cleared for takeoff, runway 27, Lynx 452."),
    ("first", "Takeoff."),
    ("second", "Thrust set."),
    ("second", "Positive climb."),
    ("first", "Gear up."),
    ("second", "Gear up."),
    ("tower", "Lynx 452, turn left heading 240."),
    ("second", "Left heading 240, Lynx 452."),
]
COMMANDS = [
    ("first", "Flaps 1."),
    ("second", "Speed checked, flaps 1."),
    ("first", "Gear down."),
    ("second", "Gear down."),
]
HANDOVER = [("second", "You have control."), ("first", "I have control.")]


def propose(turns, crew=CREW, markers=(), **fields):
    speech = [
        replace(build_utterance(10 + 4 * index, text), voice=voice, **fields)
        for index, (voice, text) in enumerate(turns)
    ]
    flight = build_flight(speech=speech, crew=crew, markers=markers)
    return {proposal.voice: proposal for proposal in propose_speakers(flight)}


def get_speakers(proposals):
    return {voice: (proposal.role, proposal.speaker) for voice, proposal in proposals.items()}


def test_each_voice_is_proposed_with_the_words_that_identify_it():
    proposals = propose(TAKEOFF)
    assert get_speakers(proposals) == {
        "first": ("flying", "a"),
        "second": ("monitoring", "b"),
        "tower": ("controller", "other"),
    }
    assert [quote.text for quote in proposals["first"].quotes] == ["Takeoff.", "Gear up."]


def test_a_controller_who_coaches_is_the_instructor():
    proposals = propose([*TAKEOFF, ("tower", "OK, freezing the sim there.")])
    assert get_speakers(proposals)["tower"] == ("instructor", "other")


def test_calls_after_a_swap_identify_the_opposite_initial_role():
    expected = {"first": ("monitoring", "b"), "second": ("flying", "a")}
    assert get_speakers(propose([*HANDOVER, *COMMANDS])) == expected
    assert get_speakers(propose(COMMANDS, markers=(Marker("swap", 5, "role_swap", ""),))) == expected


def test_the_role_that_the_only_trainee_does_not_hold_is_another_speaker():
    assert get_speakers(propose(COMMANDS, CREW[1:])) == {
        "first": ("flying", "other"),
        "second": ("monitoring", "b"),
    }


def test_a_single_pilot_is_proposed_whichever_calls_they_make():
    turns = [turn for turn in TAKEOFF if turn[0] != "first"]
    assert get_speakers(propose(turns, CREW[:1]))["second"] == ("pilot", "a")


def test_nothing_is_proposed_where_the_words_or_the_voices_do_not_tell():
    assert propose([("first", "Good morning."), ("second", "Nice weather."), ("first", "Rotate.")]) == {}
    assert propose(TAKEOFF, voice_uncertain=True) == {}
    merged_turns = [("tower" if voice == "tower" else "both", text) for voice, text in TAKEOFF]
    assert set(propose(merged_turns)) == {"tower"}


def test_lines_that_were_given_to_another_speaker_are_not_the_voice_s():
    lines = [("Takeoff.", None), ("Rotate.", "b"), ("V1.", "b"), ("Continue.", None), ("Thanks.", None)]
    speech = [
        replace(build_utterance(10 * index, text, speaker), voice="first")
        for index, (text, speaker) in enumerate(lines)
    ]
    assert [item.role for item in propose_speakers(build_flight(speech=speech, crew=CREW))] == ["flying"]


def test_an_existing_name_does_not_affect_the_proposal():
    assert propose(TAKEOFF, speaker="b") == propose(TAKEOFF)
