from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from app.core.span import Span
from app.core.utterance import Utterance, Word
from app.scenarios import load_scenario
from app.speech.assignments import SpeakerAssignment, resolve_speakers
from app.speech.corrections import Correction, apply_corrections
from app.speech.speakers.scripted_voices import count_scripted_indicators, select_scripted_voices
from app.speech.transcript import AudioSource, Transcript, Voice, compute_crew_coverage


def build_utterance(start_s, text, voice):
    words = tuple(Word(word, start_s + i, start_s + i + 1, 1.0) for i, word in enumerate(text.split()))
    return Utterance(start_s, words[-1].end_s, text, words, voice=voice)


FULL_COVERAGE = (Span(0, 99),)


def build_single_source_transcript(*utterances):
    voices = tuple(
        Voice(label, "recording") for label in dict.fromkeys(utterance.voice for utterance in utterances)
    )
    return Transcript(utterances, (), "model", (AudioSource("recording", 1, 0, (Span(0, 99),)),), voices)


def build_two_channel_transcript(*utterances, second_channel_spans=FULL_COVERAGE):
    sources = (
        AudioSource("channel 1", 1, 1, (Span(0, 99),)),
        AudioSource("channel 2", 1, 2, second_channel_spans),
    )
    voices = tuple(
        Voice(label, label) for label in dict.fromkeys(utterance.voice for utterance in utterances)
    )
    return Transcript(utterances, (), "model", sources, voices)


def test_a_correction_applies_to_a_new_transcript_with_different_segmentation():
    new_transcript = build_single_source_transcript(
        build_utterance(0, "Roger. Flaps 13. Checked.", "voice 1")
    )
    corrected_utterances = apply_corrections(
        new_transcript, {"voice 1": "p"}, [Correction(Span(1, 3), "recording", "Flaps 30.")], []
    )
    assert [(utterance.text, utterance.source, utterance.speaker) for utterance in corrected_utterances] == [
        ("Roger.", "audio", "p"),
        ("Flaps 30.", "corrected", "p"),
        ("Checked.", "audio", "p"),
    ]


def test_a_missed_call_can_be_added_and_a_hallucinated_one_removed():
    text_corrections = [
        Correction(Span(0, 2), "recording", ""),
        Correction(Span(8, 9), "recording", "Go around"),
    ]
    assert [
        utterance.text
        for utterance in apply_corrections(
            build_single_source_transcript(build_utterance(0, "Wrong runway", "voice 1")),
            {},
            text_corrections,
            [],
        )
    ] == ["Go around"]


def test_a_correction_does_not_affect_the_other_channel():
    transcript = build_two_channel_transcript(
        build_utterance(0, "Flaps 13", "channel 1"), build_utterance(0, "Gear down", "channel 2")
    )
    text_correction, speaker_correction = (
        Correction(Span(0, 2), "channel 1", "Flaps 30"),
        Correction(Span(0, 2), "channel 1", "p"),
    )
    corrected_utterances = apply_corrections(transcript, {}, [text_correction], [speaker_correction])
    assert {(utterance.text, utterance.speaker) for utterance in corrected_utterances} == {
        ("Flaps 30", "p"),
        ("Gear down", None),
    }


def test_a_speaker_assignment_applies_when_a_new_transcript_renumbers_the_voices():
    new_transcript = build_single_source_transcript(
        build_utterance(0, "You have control", "voice 1"),
        build_utterance(10, "Roger", "voice 2"),
        build_utterance(20, "Check", "voice 2"),
    )
    speaker_assignment = SpeakerAssignment("recording", "p", (Span(10, 11), Span(20, 21)))
    assert resolve_speakers(new_transcript, [speaker_assignment]) == {"voice 2": "p"}


def test_a_faint_voice_on_a_channel_is_not_attributed_to_its_owner():
    transcript = build_single_source_transcript(
        build_utterance(0, "Roger", "voice 1"), build_utterance(5, "Go around", "voice 2")
    )
    transcript = replace(transcript, voices=(transcript.voices[0], Voice("voice 2", "recording", faint=True)))
    speakers = resolve_speakers(transcript, [SpeakerAssignment("recording", "p")])
    assert (speakers["voice 1"], speakers["voice 2"]) == ("p", "other")


def test_an_active_channel_gives_no_coverage_for_a_crew_members_silent_channel():
    pilot_flying_utterance = build_utterance(0, "You have control", "channel 1")
    assert (
        compute_crew_coverage(
            build_two_channel_transcript(pilot_flying_utterance, second_channel_spans=()),
            {"channel 1": "other"},
        )
        == ()
    )
    assert (
        compute_crew_coverage(
            build_two_channel_transcript(pilot_flying_utterance, second_channel_spans=()), {"channel 2": "p"}
        )
        == ()
    )
    dropout_transcript = build_two_channel_transcript(
        pilot_flying_utterance, build_utterance(5, "Roger", "channel 2"), second_channel_spans=(Span(0, 40),)
    )
    assert compute_crew_coverage(dropout_transcript, {}) == (Span(0, 40),)
    assert compute_crew_coverage(dropout_transcript, {"channel 2": "other"}) == (Span(0, 99),)


def test_scripted_lines_or_logged_ends_mark_a_voice_but_readbacks_do_not():
    scenario = load_scenario("busan")
    crew_utterances = (
        build_utterance(10, "Flaps 30.", "voice 2"),
        build_utterance(30, "Direct to AB18R.", "voice 2"),
    )
    scripted_transcript = build_single_source_transcript(
        build_utterance(0, "You have control.", "voice 1"),
        build_utterance(20, "Engaging LNAV.", "voice 1"),
        *crew_utterances,
    )
    assert select_scripted_voices(count_scripted_indicators(scripted_transcript, scenario)) == {"voice 1"}
    readback_transcript = build_single_source_transcript(
        build_utterance(0, "Flaps 30.", "voice 1"),
        build_utterance(20, "Gear down.", "voice 1"),
        *crew_utterances,
    )
    assert select_scripted_voices(count_scripted_indicators(readback_transcript, scenario)) == set()
    assert select_scripted_voices(count_scripted_indicators(readback_transcript, scenario, [2.2, 22.3])) == {
        "voice 1"
    }


@given(st.integers(0, 9), st.integers(1, 9))
def test_a_correction_replaces_exactly_the_words_in_its_span(first, count):
    words = list("abcdefghij")
    correction = Correction(Span(first, first + count), "recording", "new")
    corrected_utterances = apply_corrections(
        build_single_source_transcript(build_utterance(0, " ".join(words), "voice 1")), {}, [correction], []
    )
    assert " ".join(utterance.text for utterance in corrected_utterances).split() == [
        *words[:first],
        "new",
        *words[first + count :],
    ]
