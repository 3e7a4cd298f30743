"""Split and join the lines of a transcript, and select the lines to which an edit applies."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from app.core.span import Span
from app.core.utterance import Utterance, Word

MIN_EXACT_SIMILARITY = 0.9  # from which a span designates one whole line
_MIN_SAME_LINE_SIMILARITY = 0.5


def get_span(segment: Utterance | Word) -> Span:
    return Span(segment.start_s, segment.end_s)


def compute_similarity(first: Span, second: Span) -> float:
    """Return the intersection of the spans over their union, from 0 to 1."""
    overlap_s = first.measure_overlap_s(second)
    return overlap_s and overlap_s / (first.duration_s + second.duration_s - overlap_s)


def is_excluded(line_span: Span, edit_span: Span, excluded_spans: Sequence[Span]) -> bool:
    """Return whether the line at `line_span` is one at `excluded_spans`, rather than the edited one.

    A new transcript renumbers its voices, so simultaneous lines are distinguished by their times alone.
    """
    min_similarity = max(compute_similarity(line_span, edit_span), _MIN_SAME_LINE_SIMILARITY)
    return any(
        compute_similarity(line_span, span) > min_similarity
        or line_span.measure_overlap_s(span) > line_span.measure_overlap_s(edit_span)
        for span in excluded_spans
    )


def list_timed_words(line: Utterance) -> Sequence[Word]:
    """Return the words of `line`. In typed text, a word's duration is proportional to its length."""
    if line.words or not (texts := line.text.split()):
        return line.words
    offsets = [0, *accumulate(len(text) + 1 for text in texts)]
    times_s = [line.start_s + (line.end_s - line.start_s) * offset / offsets[-1] for offset in offsets]
    return [
        Word(text, start_s, end_s, 1.0, line.doubtful)
        for text, (start_s, end_s) in zip(texts, pairwise(times_s), strict=True)
    ]


def trim_to_words(line: Utterance, words: Sequence[Word]) -> Utterance:
    return replace(
        line,
        start_s=words[0].start_s,
        end_s=words[-1].end_s,
        text=" ".join(word.text for word in words),
        words=tuple(words) if line.words else (),
        doubtful=any(word.doubtful for word in words),
    )


def split_line(line: Utterance, t_s: float) -> list[Utterance]:
    """Return the parts of `line` before and after `t_s`, or only `line` if all its words are on one side."""
    words = list_timed_words(line)
    index = sum(get_span(word).midpoint_s < t_s for word in words)
    if index in (0, len(words)):
        return [line]
    return [
        replace(trim_to_words(line, words[:index]), start_s=line.start_s),
        replace(trim_to_words(line, words[index:]), end_s=line.end_s),
    ]


def join_lines(lines: Sequence[Utterance]) -> Utterance:
    """Return `lines` as one. It has the longest line's voice, which is uncertain if the speakers differ."""
    lines = sorted(lines, key=lambda line: line.start_s)
    longest_line = max(lines, key=lambda line: line.end_s - line.start_s)
    has_one_speaker = len({line.speaker or line.voice for line in lines}) == 1
    has_word_times = all(line.words for line in lines if line.text)
    words = sorted((word for line in lines for word in line.words), key=lambda word: word.start_s)
    return replace(
        longest_line,
        start_s=lines[0].start_s,
        end_s=max(line.end_s for line in lines),
        text=" ".join(part.text for part in (words if has_word_times else lines) if part.text),
        words=tuple(words) if has_word_times else (),
        source="corrected" if all(line.source == "corrected" for line in lines) else "audio",
        speaker=longest_line.speaker if has_one_speaker else None,
        doubtful=any(line.doubtful for line in lines),
        unintelligible=any(line.unintelligible for line in lines),
        overlapped=any(line.overlapped for line in lines),
        voice_uncertain=not has_one_speaker or any(line.voice_uncertain for line in lines),
    )
