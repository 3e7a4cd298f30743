"""Word error rate as defined by Liu, Wang, Zhang and Gao (2026).

The only normalisation is lower-casing and replacing punctuation with spaces, so "18R" against "one eight
right" is three errors. Counts are pooled over utterances before division.
"""

import re
from bisect import bisect
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from app.core.span import Span
from app.core.utterance import Utterance

# (reference word, hypothesis word), with None for an insertion or a deletion.
WordPair = tuple[str | None, str | None]


@dataclass(frozen=True)
class WordErrors:
    substituted: int
    deleted: int
    inserted: int
    reference_words: int

    @property
    def error_count(self) -> int:
        return self.substituted + self.deleted + self.inserted

    @property
    def wer(self) -> float:
        """The word error rate as a fraction. With an empty reference, each inserted word adds 1."""
        return self.error_count / max(1, self.reference_words)


def tokenise_for_scoring(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def align_words(reference: str, hypothesis: str) -> list[WordPair]:
    import jiwer

    reference_words, hypothesis_words = tokenise_for_scoring(reference), tokenise_for_scoring(hypothesis)
    (chunks,) = jiwer.process_words(" ".join(reference_words), " ".join(hypothesis_words)).alignments
    return [
        pair
        for chunk in chunks
        for pair in zip_longest(
            reference_words[chunk.ref_start_idx : chunk.ref_end_idx],
            hypothesis_words[chunk.hyp_start_idx : chunk.hyp_end_idx],
        )
    ]


def count_errors(pairs: Sequence[WordPair]) -> WordErrors:
    deletion_count = sum(hypothesis_word is None for _, hypothesis_word in pairs)
    insertion_count = sum(reference_word is None for reference_word, _ in pairs)
    error_count = sum(reference_word != hypothesis_word for reference_word, hypothesis_word in pairs)
    return WordErrors(
        error_count - deletion_count - insertion_count,
        deletion_count,
        insertion_count,
        len(pairs) - insertion_count,
    )


def score_transcripts(references: Iterable[str], hypotheses: Iterable[str]) -> WordErrors:
    """Return the pooled errors of `hypotheses`, which has one transcript for each of `references`."""
    return count_errors(
        [pair for texts in zip(references, hypotheses, strict=True) for pair in align_words(*texts)]
    )


def split_text_by_span(spans: Sequence[Span], utterances: Iterable[Utterance]) -> list[str]:
    """Return the recognised text of each of the sorted `spans`.

    Each word is assigned to the nearest span, so that words hallucinated in a pause count as errors.
    """
    boundaries_s = [(span.end_s + next_span.start_s) / 2 for span, next_span in pairwise(spans)]
    words_by_span: list[list[str]] = [[] for _ in spans]
    for utterance in utterances:
        for segment in utterance.words or (utterance,):
            words_by_span[bisect(boundaries_s, (segment.start_s + segment.end_s) / 2)].append(segment.text)
    return [" ".join(words) for words in words_by_span]
