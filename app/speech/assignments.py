"""Resolve the speaker of each voice from the user's assignments, which survive a new clustering."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import inf
from operator import attrgetter

from app.core.span import Span
from app.core.utterance import OTHER_SPEAKER, Utterance
from app.speech.transcript import WHOLE_RECORDING, Transcript


@dataclass(frozen=True)
class SpeakerAssignment:
    """Assigns `speaker` to an entire source or, if `spans` is set, to the voice recognised in them.

    Speech after `transcribed_until_s`, which live audio adds later, has no part in identifying that voice.
    """

    source: str
    speaker: str | None
    spans: tuple[Span, ...] = ()
    transcribed_until_s: float | None = None


def resolve_speakers(
    transcript: Transcript, assignments: Sequence[SpeakerAssignment]
) -> dict[str, str | None]:
    """Return the speaker of each assigned source and voice label. Later `assignments` take precedence."""
    speakers_by_source = {
        assignment.source: assignment.speaker for assignment in assignments if not assignment.spans
    }
    speakers = {
        label: speakers_by_source[key]
        for label in (WHOLE_RECORDING, *(source.label for source in transcript.sources))
        for key in (WHOLE_RECORDING, label)
        if key in speakers_by_source
    }
    for voice in transcript.voices:
        if source_speaker := speakers.get(voice.source):
            speakers[voice.label] = OTHER_SPEAKER if voice.faint else source_speaker
    return speakers | _resolve_voice_speakers(transcript, assignments)


def list_voice_spans(utterances: Sequence[Utterance], voice: str) -> list[Span]:
    """Return the spans that identify `voice`: those of its certain utterances, or all if it has none."""
    own_utterances = [utterance for utterance in utterances if utterance.voice == voice]
    certain_utterances = [utterance for utterance in own_utterances if not utterance.voice_uncertain]
    return [Span(utterance.start_s, utterance.end_s) for utterance in certain_utterances or own_utterances]


def _resolve_voice_speakers(
    transcript: Transcript, assignments: Sequence[SpeakerAssignment]
) -> dict[str, str | None]:
    """An assignment names the one voice that has most of its speech.

    An earlier clustering may have merged two people, and the name must not pass to both. It may also have
    divided one person, so a voice's assignments are pooled, and must cover most of its speech together.
    """
    spans_by_voice = {
        voice.label: sorted(
            list_voice_spans(transcript.utterances, voice.label), key=attrgetter("midpoint_s")
        )
        for voice in transcript.voices
    }
    speakers_by_span: defaultdict[str, dict[Span, str | None]] = defaultdict(dict)
    limits_s: dict[str, float] = {}
    for assignment in assignments:
        covered_spans = {
            voice.label: _list_covered_spans(spans_by_voice[voice.label], assignment)
            for voice in transcript.voices
            if voice.source == assignment.source
        }
        durations_s = {label: _sum_durations_s(spans) for label, spans in covered_spans.items() if spans}
        if durations_s:
            label = max(durations_s, key=durations_s.__getitem__)
            speakers_by_span[label] |= dict.fromkeys(covered_spans[label], assignment.speaker)
            limits_s[label] = max(limits_s.get(label, 0.0), assignment.transcribed_until_s or inf)
    speakers = {}
    for label, span_speakers in speakers_by_span.items():
        known_spans = [span for span in spans_by_voice[label] if span.midpoint_s < limits_s[label]]
        for speaker in set(span_speakers.values()):
            named_spans = [span for span in span_speakers if span_speakers[span] == speaker]
            if _sum_durations_s(named_spans) > _sum_durations_s(known_spans) / 2:
                speakers[label] = speaker
    return speakers


def _list_covered_spans(spans: Sequence[Span], assignment: SpeakerAssignment) -> set[Span]:
    """Return those of `spans`, which are sorted by midpoint, whose midpoint is in `assignment.spans`."""
    midpoints_s = [span.midpoint_s for span in spans]
    return {
        spans[index]
        for assigned_span in assignment.spans
        for index in range(
            bisect_left(midpoints_s, assigned_span.start_s), bisect_left(midpoints_s, assigned_span.end_s)
        )
    }


def _sum_durations_s(spans: Iterable[Span]) -> float:
    return sum(span.duration_s for span in spans)
