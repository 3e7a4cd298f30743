"""Apply user corrections to a transcript. They are anchored to time, so they survive retranscription."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from app.core.span import Span
from app.core.utterance import Utterance
from app.speech.lines import (
    MIN_EXACT_SIMILARITY,
    compute_similarity,
    get_span,
    is_excluded,
    join_lines,
    split_line,
    trim_to_words,
)
from app.speech.transcript import WHOLE_RECORDING, Transcript


@dataclass(frozen=True)
class Correction:
    """A correction of the text or of the speaker. An empty text marks `span` as containing no speech.

    `excluded_spans` are those of the other lines that overlapped `span`, which stay unchanged.
    """

    span: Span
    source: str
    value: str | None
    excluded_spans: tuple[Span, ...] = ()


@dataclass(frozen=True)
class LineEdit:
    """Splits the line in `span` at `split_s` or, if that is None, joins the lines in `span`."""

    id: str
    span: Span
    source: str
    split_s: float | None
    excluded_spans: tuple[Span, ...] = ()
    speaker_corrections: tuple[Correction, ...] = ()


@dataclass(frozen=True)
class Addition:
    """An utterance that the recogniser missed. It may overlap other utterances and never changes them."""

    id: str
    span: Span
    text: str
    speaker: str | None


def insert_additions(utterances: Sequence[Utterance], additions: Sequence[Addition]) -> list[Utterance]:
    """Return `utterances` and one utterance for each of `additions`, sorted by start time."""
    added = [
        Utterance(
            addition.span.start_s,
            addition.span.end_s,
            addition.text,
            speaker=addition.speaker,
            source="corrected",
            addition_id=addition.id,
        )
        for addition in additions
    ]
    return sorted([*utterances, *added], key=lambda utterance: utterance.start_s)


def apply_corrections(
    transcript: Transcript,
    speakers: dict[str, str | None],
    text_corrections: Sequence[Correction],
    turn_edits: Sequence[Correction | LineEdit],
) -> list[Utterance]:
    """Return the corrected utterances. `turn_edits` are speaker corrections and line edits, oldest first."""
    sources_by_voice = {voice.label: voice.source for voice in transcript.voices}
    utterances = list(transcript.utterances)
    for correction in text_corrections:
        affected, utterances = _partition_utterances(utterances, correction, sources_by_voice)
        utterances += _apply_text_correction(affected, correction)
    utterances = [_assign_speaker(utterance, speakers, sources_by_voice) for utterance in utterances]
    for edit in turn_edits:
        affected, utterances = _partition_utterances(utterances, edit, sources_by_voice)
        utterances += (
            _apply_line_edit(affected, edit)
            if isinstance(edit, LineEdit)
            else _apply_speaker_correction(affected, edit)
        )
    return sorted(utterances, key=lambda utterance: utterance.start_s)


def get_line_source(utterance: Utterance, sources_by_voice: Mapping[str, str]) -> str:
    label = utterance.voice or WHOLE_RECORDING
    return sources_by_voice.get(label, label)


def _partition_utterances(
    utterances: Sequence[Utterance], edit: Correction | LineEdit, sources_by_voice: Mapping[str, str]
) -> tuple[list[Utterance], list[Utterance]]:
    """Return the utterances that `edit` affects, and the others."""
    affected: list[Utterance] = []
    unaffected: list[Utterance] = []
    for utterance in utterances:
        is_affected = (
            utterance.start_s < edit.span.end_s
            and utterance.end_s > edit.span.start_s
            and edit.source in (WHOLE_RECORDING, get_line_source(utterance, sources_by_voice))
            and not is_excluded(get_span(utterance), edit.span, edit.excluded_spans)
        )
        (affected if is_affected else unaffected).append(utterance)
    return affected, unaffected


def _apply_line_edit(lines: list[Utterance], edit: LineEdit) -> list[Utterance]:
    if edit.split_s is not None:
        lines = [part for line in lines for part in split_line(line, edit.split_s)]
    elif inner_lines := [line for line in lines if edit.span.contains(get_span(line).midpoint_s)]:
        lines = [join_lines(inner_lines), *(line for line in lines if line not in inner_lines)]
    for correction in edit.speaker_corrections:
        lines = _apply_speaker_correction(lines, correction)
    return lines


def _apply_speaker_correction(lines: list[Utterance], correction: Correction) -> list[Utterance]:
    """A new transcript may have merged the corrected line with a neighbour, from which it is split again."""
    span = correction.span
    if all(compute_similarity(get_span(line), span) < MIN_EXACT_SIMILARITY for line in lines):
        for t_s in (span.start_s, span.end_s):
            lines = [part for line in lines for part in (split_line(line, t_s) if line.words else [line])]
    return [
        replace(line, speaker=correction.value, voice_uncertain=line.voice_uncertain and not correction.value)
        if span.contains(get_span(line).midpoint_s)
        else line
        for line in lines
    ]


def _assign_speaker(
    utterance: Utterance, speakers: dict[str, str | None], sources_by_voice: dict[str, str]
) -> Utterance:
    """An uncertain voice counts for the crew, unless its guessed speaker owns the microphone."""
    speaker = speakers.get(utterance.voice or WHOLE_RECORDING)
    if utterance.voice_uncertain and not (
        speaker and speaker == speakers.get(get_line_source(utterance, sources_by_voice))
    ):
        return replace(utterance, speaker=None)
    return replace(utterance, speaker=speaker, voice_uncertain=False)


def _apply_text_correction(
    overlapping_utterances: list[Utterance], correction: Correction
) -> list[Utterance]:
    """Replace the text within `correction.span`.

    Words outside the span are retained, since a new transcript may segment its utterances differently.
    """
    span, corrected_utterances = correction.span, []
    for utterance in overlapping_utterances:
        if not utterance.words and not span.contains(get_span(utterance).midpoint_s):
            corrected_utterances.append(utterance)
        words_before = [word for word in utterance.words if get_span(word).midpoint_s < span.start_s]
        words_after = [word for word in utterance.words if get_span(word).midpoint_s > span.end_s]
        corrected_utterances += [
            trim_to_words(utterance, words) for words in (words_before, words_after) if words
        ]
    if correction.value:
        originals = [
            candidate
            for candidate in overlapping_utterances
            if span.contains(get_span(candidate).midpoint_s)
            or any(span.contains(get_span(word).midpoint_s) for word in candidate.words)
        ]
        voices = {original.voice for original in originals}
        voice = voices.pop() if len(voices) == 1 else correction.source
        corrected_utterances.append(
            Utterance(
                span.start_s,
                span.end_s,
                correction.value,
                voice=voice,
                source="corrected",
                overlapped=any(original.overlapped for original in originals),
                voice_uncertain=any(original.voice_uncertain for original in originals),
            )
        )
    return corrected_utterances
