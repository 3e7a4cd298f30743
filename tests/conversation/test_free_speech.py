"""Briefings, decisions, concerns and teamwork, in words that are not among the training examples."""

from dataclasses import replace

import pytest

from app.conversation.acts.classifier import load_examples
from app.debrief.findings.act_scoring import compute_act_scores
from app.scenarios.findings import load_finding_types
from app.settings import get_settings
from tests.support.judging import run_judge
from tests.support.synthetic.dialogues import SPEAKER_MODES, build_dialogue_flight, index_findings, list_types

CONCERN = "b: I'm really not comfortable with our speed."
PARAPHRASED_CONCERN = [
    "b: We seem to have far too much height for this distance.",
    "a: You fret too much, I've got plenty of room.",
]
NITS = "a: Purser, this is the captain. We have a hydraulic leak. We are diverting to Bergen."
NITS_INSTRUCTIONS = "Prepare the cabin for a normal landing."
BRIEFING = "a: Arrival briefing. RNAV to runway one four, flaps thirty, minimums six hundred, autobrake two."
OPTION = "b: Maybe we should go to Stavanger instead."

ERRORS = [
    (["concern_dismissed"], [CONCERN, "a: Don't worry, it'll wash off."]),
    (["concern_dismissed"], PARAPHRASED_CONCERN),
    (["concern_dismissed"], ["b: Sink rate.", "a: I know what I'm doing, thank you."]),
    (["option_overridden"], [OPTION, "a: No. We are returning to Bergen."]),
    (["decision_unweighed"], ["a: Right, we're diverting to Bergen."]),
    (["time_pressure"], ["a: Get a move on, I want to be down before the bar shuts."]),
    (["briefing_incomplete"], [BRIEFING]),
    (["briefing_skipped"], ["a: There's no need for a briefing."]),
    (["cabin_briefing_incomplete"], [f"{NITS} {NITS_INSTRUCTIONS}"]),
    (
        ["cabin_briefing_incomplete", "cabin_question_unanswered"],
        [f"{NITS} {NITS_INSTRUCTIONS}", "other: How much time have we got?", "a: I'll let you know."],
    ),
]
GOOD_BEHAVIOURS = [
    (["concern_raised", "concern_answered"], [CONCERN, "a: Fair point, slowing down now."]),
    (
        ["concern_raised"],
        ["b: I'm worried about the fuel.", "a: It's fine, I checked, we land with 3 tonnes."],
    ),
    (["option_offered"], [OPTION, "a: No, because their runway is closed."]),
    (
        [
            "facts_gathered",
            "option_offered",
            "opinion_invited",
            "risks_weighed",
            "decision_reasoned",
            "decision_reviewed",
        ],
        [
            "a: So the right generator is gone and we have fuel for two hours.",
            "+2 a: We could return to Bergen or carry on to Oslo. Which would you choose?",
            "b: The drawback of Oslo is an extra hour with no backup.",
            "a: Then we return to Bergen.",
            "+30 a: Has anything changed since we decided?",
        ],
    ),
    (
        ["briefing_with_threats", "understanding_checked"],
        [
            f"{BRIEFING} Be careful of the ridge on the left. "
            "If we go around, climb straight to four thousand. Any questions?"
        ],
    ),
    (["cabin_briefed"], [f"{NITS} You have a quarter of an hour. {NITS_INSTRUCTIONS}"]),
    (
        ["cabin_briefed"],
        [f"{NITS} {NITS_INSTRUCTIONS}", "other: How long have we got?", "a: Twelve minutes."],
    ),
    (["tasks_shared"], ["a: I'll look after the flying if you dig out the checklist."]),
    (["time_created"], ["a: We aren't in any hurry, so let's ask for a holding pattern."]),
    (
        ["knowledge_applied"],
        ["b: Without that system the spoilers won't work, so the landing distance goes up."],
    ),
    (["intervention"], ["b: We are not stable, go around."]),
    ([], ["b: Are you happy with the seat?", "a: It's fine, thanks."]),
]


@pytest.mark.parametrize("mode", SPEAKER_MODES)
@pytest.mark.parametrize(("expected_types", "lines"), ERRORS)
def test_errors_are_the_only_findings_against(expected_types, lines, mode):
    findings = index_findings(build_dialogue_flight(lines, mode, with_model=True))
    assert list_types(findings, "against") == expected_types


@pytest.mark.parametrize("mode", SPEAKER_MODES)
@pytest.mark.parametrize(("expected_types", "lines"), GOOD_BEHAVIOURS)
def test_good_behaviour_is_credited_and_never_blamed(expected_types, lines, mode):
    findings = index_findings(build_dialogue_flight(lines, mode, with_model=True))
    assert set(expected_types) <= set(list_types(findings, "for"))
    assert list_types(findings, "against") == []


def test_dismissal_quotes_both_turns_names_its_speaker_and_needs_confirmation():
    flight = build_dialogue_flight([CONCERN, "a: Well. Don't worry about that."])
    findings = index_findings(flight)
    dismissal = findings["concern_dismissed"]
    assert "not comfortable with our speed" in dismissal.sentence
    assert "Don't worry about that" in dismissal.sentence
    assert (dismissal.t_s, dismissal.participant_id) == (flight.utterances[-1].start_s, "a")
    assert dismissal.needs_confirmation
    assert findings["concern_raised"].participant_id == "b"


def test_concern_and_dismissal_in_one_unlabelled_utterance_are_both_found():
    flight = build_dialogue_flight([f"{CONCERN} Don't worry about that."], "no_voices")
    findings = index_findings(flight)
    assert findings["concern_raised"].t_s < findings["concern_dismissed"].t_s


def test_concern_that_is_ignored_and_repeated_is_an_escalation():
    findings = index_findings(
        build_dialogue_flight([CONCERN, "+12 b: I insist, we are too fast.", "a: You're right."])
    )
    assert (findings["concern_unanswered"].bearing, findings["concern_unanswered"].participant_id) == (
        "against",
        None,
    )
    assert findings["concern_escalated"].participant_id == "b"


def test_haste_with_an_uncontained_fire_is_not_blamed():
    lines = ["b: The fire is still burning.", "+3 a: We're returning to Bergen. Hurry up with that."]
    assert list_types(index_findings(build_dialogue_flight(lines)), "against") == []


def test_without_the_model_cues_still_work_and_a_note_says_so(monkeypatch, tmp_path):
    monkeypatch.setattr(get_settings(), "sentence_model", str(tmp_path))
    flight = build_dialogue_flight([CONCERN, "a: Don't worry about that."])
    assert compute_act_scores(flight.utterances) is None
    flight = replace(flight, act_scores={})
    assert list_types(index_findings(flight), "against") == ["concern_dismissed"]
    assert any("sentence model" in note for note in run_judge(flight, "none").notes)


def test_paraphrase_needs_the_model():
    assert "concern_raised" not in index_findings(build_dialogue_flight(PARAPHRASED_CONCERN))
    flight = build_dialogue_flight(PARAPHRASED_CONCERN, with_model=True)
    assert not any("sentence model" in note for note in run_judge(flight, "none").notes)


def test_every_competency_can_get_evidence_from_speech():
    types = [item for item in load_finding_types().values() if item.kind in ("procedure", "conversation")]
    assert {ob[0] for item in types for ob in item.obs} == set("012345678")


def test_no_example_has_two_labels():
    texts = [text.lower().rstrip(".?") for texts in load_examples().values() for text in texts]
    assert len(texts) == len(set(texts))


@pytest.mark.parametrize(
    ("doubtful_text", "expected_bearing"), [("Attention~.", "against"), ("Tin~ minis~.", "doubt")]
)
def test_omitted_time_is_doubt_only_if_doubtful_words_could_hold_it(doubtful_text, expected_bearing):
    findings = index_findings(build_dialogue_flight([f"{NITS} {doubtful_text} {NITS_INSTRUCTIONS}"]))
    assert findings["cabin_briefing_incomplete"].bearing == expected_bearing
