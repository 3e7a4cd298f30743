"""Names that were given under one clustering, applied to another."""

from app.core.span import Span
from app.core.utterance import Utterance
from app.speech.assignments import SpeakerAssignment, resolve_speakers
from app.speech.transcript import AudioSource, Transcript, Voice


def build_transcript(voices):
    """Build one 5 s utterance every 10 s. Each character of `voices` is an utterance's voice."""
    utterances = [
        Utterance(10 * index, 10 * index + 5, "Roger", voice=voice) for index, voice in enumerate(voices)
    ]
    labels = tuple(Voice(label, "recording") for label in dict.fromkeys(voices))
    return Transcript(tuple(utterances), (), "model", (AudioSource("recording", 1, 0, ()),), labels)


def build_assignment(speaker, *indices):
    return SpeakerAssignment(
        "recording", speaker, tuple(Span(10 * index, 10 * index + 5) for index in indices)
    )


def test_a_name_given_to_several_voices_survives_when_they_become_one():
    assignments = [build_assignment("p", 0, 1), build_assignment("p", 2, 3)]
    assert resolve_speakers(build_transcript("AAAAA"), assignments) == {"A": "p"}


def test_a_name_given_to_two_merged_people_passes_to_only_one():
    assert resolve_speakers(build_transcript("ABABA"), [build_assignment("p", *range(5))]) == {"A": "p"}


def test_a_voice_that_merges_two_named_people_has_no_name():
    assignments = [build_assignment("p", 0, 1), build_assignment("q", 2, 3)]
    assert resolve_speakers(build_transcript("AAAA"), assignments) == {}


def test_a_later_name_replaces_the_earlier_ones():
    assignments = [build_assignment("p", 0, 1), build_assignment("p", 2), build_assignment(None, 0, 1, 2)]
    assert resolve_speakers(build_transcript("AAA"), assignments) == {"A": None}
