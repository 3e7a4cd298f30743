"""Each dialogue is judged with and without voice labels, with turns joined, and with turns split."""

import re
from dataclasses import replace

import pytest

from app.conversation.radio.transmissions import classify_utterances
from app.core.span import Span
from app.core.utterance import Utterance, Word
from app.debrief.flight import CoverageSpan, Flight
from app.debrief.judge import judge_flight
from app.scenarios.library import load_framework, load_scenario

SECONDS_PER_WORD = 0.4
SEGMENTATIONS = ("voices", "no_voices", "joined", "split")
OPENING = "C: Lynx 452, squawk 4321. | P: Squawk 4321, Lynx 452. | +30 "


def build_utterances(dialogue, segmentation="voices"):
    """`dialogue` has turns such as "+5 C: text", separated by "|". C is the controller."""
    utterances, t_s = [], 1.0
    for turn in dialogue.split("|"):
        pause, speaker, text = re.fullmatch(r"(?:\+(\d+) )?(\w): (.+)", turn.strip()).groups()
        t_s += float(pause or 0.3)
        for part in re.split(r"(?<=[,.]) ", text) if segmentation == "split" else [text]:
            end_s = t_s + SECONDS_PER_WORD * len(part.split())
            if segmentation == "joined" and utterances and not pause:
                previous = utterances.pop()
                utterances.append(replace(previous, end_s=end_s, text=f"{previous.text} {part}"))
            else:
                voice = speaker if segmentation == "voices" else None
                utterances.append(Utterance(t_s, end_s, part, voice=voice))
            t_s = end_s + 0.2
    return utterances


def judge_utterances(utterances, *, coverage_end_s=None):
    span = Span(0.0, utterances[-1].end_s + 20)
    coverage = CoverageSpan(Span(0.0, coverage_end_s or span.end_s))
    flight = Flight(span, utterances=tuple(utterances), audio_coverage=(coverage,))
    evidence = judge_flight(flight, load_scenario("none"), load_framework(None)).evidence
    return [item for item in evidence if item.kind == "radio"]


def get_type_id(item):
    type_id = re.search(r":(?:readback_|radio_)(\w+)@", item.key)[1]
    return f"{type_id}?" if item.bearing == "doubt" else type_id


@pytest.mark.parametrize("segmentation", SEGMENTATIONS)
@pytest.mark.parametrize(
    ("dialogue", "expected"),
    [
        ("C: Lynx 452, turn left heading 240, descend 3000 feet. | P: Down to 3000, left 240, 452.", "right"),
        (
            "C: Lynx 452, climb flight level eight zero. | P: Climbing level eighty, Links four five two.",
            "right",
        ),
        ("C: Lynx 452, descend and maintain 5000, altimeter 29.92. | P: 5000 on 2992, Lynx 452.", "right"),
        ("C: Lynx 452, contact tower 118.3. | P: One eighteen three, Lynx 452, good day.", "right"),
        ("C: Lynx 452, QNH 1013. | P: Q and H ten thirteen, Lynx 452.", "right"),
        ("C: Lynx 452, climb to 4000 feet. | P: Climb 24000 feet, Lynx 452.", "right"),
        ("C: Lynx 452, heading 240. | P: Heading to 40, Lynx for 52.", "right"),
        ("C: Lynx 452, reduce speed 180 knots. | P: Lynx 452, slowing to 180.", "right"),
        (
            "C: Lynx 452, wind 260 at 8 knots, runway 27, cleared to land. | P: Clear to land, Lynx 452.",
            "right",
        ),
        ("C: Lynx 452, climb 5000, correction, 4000 feet. | P: Climb 4000 feet, Lynx 452.", "right"),
        ("C: Lynx 452, heading 240. | P: Heading 220, correction, 240, Lynx 452.", "right"),
        ("C: Lynx 452, heading 240. | P: Heading 220, Lynx 452. Sorry, heading 240.", "right"),
        (
            "C: Lynx 452, traffic 2 o'clock, 5 miles, 4000 feet, climb 6000 feet. | P: Climb 6000, Lynx 452.",
            "right",
        ),
        ("C: Lynx 452, descend 3000 feet, expect ILS runway 09. | P: Descend 3000 feet, Lynx 452.", "right"),
        ("C: Lynx 452, heading 240. | P: Heading 240, Lynx 452. | Q: Heading 240 set.", "right"),
        ("C: Lynx 452, turn left heading 240. | P: Left heading 220, Lynx 452.", "wrong"),
        ("C: Lynx 452, turn left heading 240. | P: Right heading 240, Lynx 452.", "wrong"),
        ("C: Lynx 452, descend flight level 110. | P: Lynx 452, descending flight level 100.", "wrong"),
        ("C: Lynx 452, descend 3000 feet, QNH 998. | P: 3000 feet, 989, Lynx 452.", "wrong"),
        ("C: Lynx 452, contact radar 126.82. | P: 126.28, Lynx 452.", "wrong"),
        ("C: Lynx 452, runway 26L, cleared to land. | P: Cleared to land 26R, Lynx 452.", "wrong"),
        ("C: Lynx 452, runway 27, line up and wait. | P: Cleared for takeoff runway 27, Lynx 452.", "wrong"),
        ("C: Lynx 452, continue approach. | P: Cleared to land, Lynx 452.", "wrong"),
        ("C: Thanks for five too, turn left heading 240. | P: Left heading 220, Lynx 45 to.", "wrong"),
        ("C: Lynx 452, heading 180, climb 3 value feet. | P: Heading 180, 4000 feet, Lynx 452.", "unclear?"),
        ("C: Links 450, maintain 160 knots. | P: 180 knots, Lynx 452.", "wrong"),
        ("C: Lynx 452, descend 3000 feet, QNH 1004. | P: Descend 3000 feet, Lynx 452.", "incomplete"),
        (
            "C: Lynx 452, turn right heading 090, climb 5000 feet. | P: Right heading 090, Lynx 452.",
            "incomplete",
        ),
        (
            "C: Lynx 452, turn right heading 090, climb 5000 feet. | P: Climb 5000 feet, Lynx 452.",
            "incomplete",
        ),
        ("C: Lynx 452, runway 27, cleared to land. | P: Roger, Lynx 452.", "incomplete"),
        ("C: Lynx 452, descend 3000 feet. | +8 Q: Flaps 1.", "absent"),
        (
            "C: Lynx 452, descend 3000 feet. | +9 C: Lynx 452, descend 3000 feet. | P: 3000 feet, Lynx 452.",
            "absent right",
        ),
        (
            "C: Lynx 452, heading 240. | P: Heading 220, Lynx 452. | C: Lynx 452, negative, heading 240."
            "| P: Heading 240, Lynx 452.",
            "corrected right",
        ),
        (
            "C: Lynx 452, heading 240. | P: Heading 220, Lynx 452. | C: Negative, heading 240."
            "| P: Heading 240, Lynx 452.",
            "corrected right",
        ),
        (
            "C: Lynx 452, heading 240. | P: Heading 220, Lynx 452. | +2 Q: No, he said 240."
            "| +2 P: Correction, heading 240, Lynx 452.",
            "right error_caught",
        ),
        (
            "C: Lynx 452, climb 5000 feet. | P: Say again, Lynx 452. | C: Lynx 452, climb 5000 feet."
            "| P: Climb 5000 feet, Lynx 452.",
            "query right",
        ),
        ("C: Lynx 452, climb 9000 feet. | P: Unable, Lynx 452.", "query"),
        ("C: Lynx 452, climb 9000 feet. | P: Stand by, Lynx 452.", ""),
        ("C: Speedbird 21, turn left heading 180.", ""),
        ("C: Lynx 425, turn left heading 180.", ""),
        ("C: Speedbird 21, descend 6000 feet. | C: Descend 5000 feet, Speedbird 21.", ""),
        (
            "C: Lynx 425, descend 6000 feet. | P: Descend 6000 feet, Lynx 452."
            "| C: Lynx 452, negative, that was for Lynx 425.",
            "misdirected",
        ),
        ("C: Lynx 452, report established. | P: Wilco, Lynx 452.", ""),
        ("C: Lynx 452, confirm heading 240? | P: Affirm, Lynx 452.", ""),
        ("C: Lynx 452, weather, cloud broken 800 feet, QNH 1004. | P: Copied, Lynx 452.", ""),
        (
            "C: Lynx 452, the runway is 3000 metres, fire services standing by. | P: Roger, Lynx 452.",
            "",
        ),
        ("P: Lynx 452, passing 2000 feet, climbing 4000 feet. | C: Lynx 452, identified.", ""),
        ("P: Lynx 452, request descent to 3000 feet. | C: Lynx 452, stand by.", ""),
        ("P: Lynx 452, heading 240, 3000 feet. | C: Lynx 452, roger.", ""),
        ("P: Mayday, mayday, mayday, Lynx 452, engine fire. | C: Lynx 452, roger mayday.", "mayday"),
        ("P: Pan pan, pan pan, pan pan, Lynx 452, sick passenger.", "pan"),
        ("Q: Shall we declare a mayday? | P: No, a pan will do.", ""),
        ("P: Tower, Lynx 452, going around. | C: Lynx 452, roger.", "go_around"),
    ],
)
def test_exchange_has_the_expected_outcome(dialogue, expected, segmentation):
    evidence = judge_utterances(build_utterances(OPENING + dialogue, segmentation))
    assert " ".join(map(get_type_id, evidence[1:])) == expected


@pytest.mark.parametrize("segmentation", SEGMENTATIONS)
@pytest.mark.parametrize(
    ("full", "short"),
    [
        ("Golf Alpha Bravo Charlie Delta", "Golf Charlie Delta"),
        ("November one two three Alpha Bravo", "three Alpha Bravo"),
        ("Cessna seven two one Sierra Papa", "Cessna one Sierra Papa"),
        ("Delta twelve sixty heavy", "Delta 1260"),
        ("KLM 88 Uniform", "88 Uniform"),
        ("Air China 875", "Air China eight seventy five"),
    ],
)
def test_shortened_call_sign_is_the_same_aircraft(full, short, segmentation):
    dialogue = (
        f"C: {full}, squawk 4531. | P: Squawk 4531, {full}. |"
        f"+20 C: {short}, turn right heading 350. | P: Right heading 330, {short}."
    )
    assert list(map(get_type_id, judge_utterances(build_utterances(dialogue, segmentation)))) == [
        "right",
        "wrong",
    ]


@pytest.mark.parametrize(("heading", "expected"), [("240", "right"), ("220", "wrong")])
def test_readback_may_begin_in_the_unpunctuated_utterance_of_its_clearance(heading, expected):
    dialogue = (
        f"C: Lynx 452 turn left heading 240 descend 3000 feet Left heading {heading}"
        "| P: Descend 3000 feet, | P: Lynx 452."
    )
    assert list(map(get_type_id, judge_utterances(build_utterances(dialogue, "no_voices")))) == [expected]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mixture rich fuel is on Lynx 452 turn left heading 240 Left heading 220 Lynx 452 Flaps 1", "wrong"),
        (
            "Lynx 452 turn right heading 250. Right heading 210 sorry right heading 250 Lynx 452 APU on",
            "right",
        ),
        ("Lynx 452, cleared ILS approach runway 23. Roger. Flaps 2.", "incomplete"),
    ],
)
def test_several_turns_in_one_unpunctuated_utterance_are_separated(text, expected):
    evidence = judge_utterances(build_utterances(f"{OPENING}C: {text}", "no_voices"))
    assert list(map(get_type_id, evidence[1:])) == [expected]


def test_readback_that_is_too_long_for_its_words_is_not_called_incomplete():
    clearance, readback = build_utterances("C: Lynx 452, climb 5000, QNH 1004. | P: Climb 5000, Lynx 452.")
    assert get_type_id(judge_utterances([clearance, readback])[0]) == "incomplete"
    assert (
        get_type_id(judge_utterances([clearance, replace(readback, end_s=readback.start_s + 6)])[0])
        == "unclear?"
    )


def test_utterances_are_classified_by_sender():
    dialogue = (
        OPENING + "C: Easy 12, climb 5000 feet. | C: Climb 5000 feet, Easy 12. | +3 P: Flaps 2. |"
        "Q: Speed checked, flaps 2. | P: ILS runway 27, approach speed 140, minimum 200 feet."
    )
    expected = ["controller", "crew", "controller", "other_aircraft", None, None, None]
    assert classify_utterances(build_utterances(dialogue, "no_voices")) == expected


def test_wrong_readback_quotes_both_turns_and_names_its_speaker():
    clearance, readback = build_utterances("C: Lynx 452, heading 240. | P: Heading 220, Lynx 452.")
    [item] = judge_utterances([replace(clearance, speaker="other"), replace(readback, speaker="captain")])
    assert (item.bearing, item.t_s, item.participant_id) == ("against", readback.start_s, "captain")
    assert "Heading 240 was read back as heading 220" in item.sentence
    assert clearance.text in item.sentence
    assert readback.text in item.sentence


def test_doubtful_value_is_no_accusation():
    clearance, readback = build_utterances("C: Lynx 452, heading 240. | P: Heading 220, Lynx 452.")
    words = tuple(
        Word(text, readback.start_s + index * 0.4, readback.start_s + index * 0.4 + 0.4, 0.9, text == "220,")
        for index, text in enumerate(readback.text.split())
    )
    assert list(map(get_type_id, judge_utterances([clearance, replace(readback, words=words)]))) == ["wrong?"]


def test_readback_is_not_absent_where_it_could_not_have_been_recognised():
    utterances = build_utterances(OPENING + "C: Lynx 452, descend 3000 feet.")
    end_s = utterances[-1].end_s
    garbled = Utterance(end_s + 1, end_s + 4, "", unintelligible=True)
    assert get_type_id(judge_utterances(utterances)[-1]) == "absent"
    assert get_type_id(judge_utterances([*utterances, garbled])[-1]) == "absent?"
    assert get_type_id(judge_utterances(utterances, coverage_end_s=end_s + 1)[-1]) == "right"
