"""Align a wording with the most similar span of recognised terms by dynamic programming."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from app.phraseology.matching.tokens import (
    NEGATORS,
    Term,
    are_contradictory,
    compute_similarity,
    is_value,
    stem_word,
)

Relation = Literal["same", "close", "alike", "rival", "omitted", "inserted"]
# (score, last relation, expected words consumed, recognised words consumed)
_Cell = tuple[float, Relation, int, int]

MIN_CLOSE_SIMILARITY = 80
MIN_ALIKE_SIMILARITY = 60
_SCORES: dict[Relation, float] = {
    "same": 3,
    "close": 2,
    "alike": 1,
    "rival": 1.5,
    "omitted": -0.5,
    "inserted": -1.1,
}


class AlignmentStep(NamedTuple):
    """One step of an alignment. Either index range may be empty."""

    relation: Relation
    expected_indices: range
    recognised_indices: range


def align_terms(
    expected_terms: Sequence[Term], recognised_terms: Sequence[Term], search_range: range
) -> list[AlignmentStep]:
    """Align all `expected_terms` with the `recognised_terms` in `search_range`.

    Recognised terms before and after the aligned span have no cost.
    """
    expected_words, recognised_words = (
        [term.text for term in expected_terms],
        [recognised_terms[index].text for index in search_range],
    )
    rows: list[list[_Cell]] = [[(0.0, "inserted", 0, 0)] * (len(recognised_words) + 1)]
    for i in range(1, len(expected_words) + 1):
        rows.append(_compute_row(expected_words[:i], recognised_words, rows))
    scores = [cell[0] for cell in rows[-1]]
    i, j = len(expected_words), scores.index(max(scores))
    steps = []
    while i:
        _, relation, di, dj = rows[i][j]
        steps.append(AlignmentStep(relation, range(i - di, i), search_range[j - dj : j]))
        i, j = i - di, j - dj
    return steps[::-1]


def _compute_row(
    expected_words: Sequence[str], recognised_words: Sequence[str], rows: Sequence[list[_Cell]]
) -> list[_Cell]:
    """Return the best alignment of `expected_words` with each prefix of `recognised_words`."""
    previous_row, expected_word = rows[-1], expected_words[-1]
    omission_score, insertion_score = _SCORES["omitted"], _SCORES["inserted"]
    row: list[_Cell] = [(previous_row[0][0] + omission_score, "omitted", 1, 0)]
    for j, recognised_word in enumerate(recognised_words, 1):
        candidates: list[_Cell] = [
            (previous_row[j][0] + omission_score, "omitted", 1, 0),
            (row[-1][0] + insertion_score, "inserted", 0, 1),
        ]
        if relation := classify_relation(expected_word, recognised_word):
            candidates.append((previous_row[j - 1][0] + _SCORES[relation], relation, 1, 1))
        if relation not in ("same", "rival"):
            if j > 1 and (
                relation := _classify_split_word(expected_word, recognised_words[j - 2], recognised_word)
            ):
                candidates.append((previous_row[j - 2][0] + _SCORES[relation], relation, 1, 2))
            if len(expected_words) > 1 and (
                relation := _classify_split_word(recognised_word, expected_words[-2], expected_word)
            ):
                candidates.append((rows[-2][j - 1][0] + 2 * _SCORES[relation], relation, 2, 1))
        row.append(max(candidates))
    return row


@lru_cache(maxsize=262144)
def classify_relation(expected_word: str, recognised_word: str) -> Relation | None:
    if stem_word(expected_word) == stem_word(recognised_word):
        return "same"
    if expected_word[0] == "{":
        return "same" if is_value(recognised_word) else None
    if are_contradictory(expected_word, recognised_word):
        return "rival"
    if stem_word(expected_word) in NEGATORS or stem_word(recognised_word) in NEGATORS:
        return None
    return _classify_similarity(
        max(
            compute_similarity(stem_word(expected_word), stem_word(recognised_word)),
            compute_similarity(expected_word.lower(), recognised_word.lower()),
        ),
        MIN_ALIKE_SIMILARITY,
    )


@lru_cache(maxsize=262144)
def _classify_split_word(word: str, first: str, second: str) -> Relation | None:
    """Classify `word` against the concatenation of `first` and `second`, as in "inside" and "in sight"."""
    if abs(len(word) - len(first) - len(second)) > 2 or word[0] == "{":
        return None
    parts = stem_word(first), stem_word(second)
    if stem_word(word) in parts or not NEGATORS.isdisjoint(parts):
        return None
    concatenation = first.lower() + parts[1]
    return (
        "same"
        if concatenation == stem_word(word)
        else _classify_similarity(compute_similarity(stem_word(word), concatenation), 75)
    )


def _classify_similarity(score: float, min_score: float) -> Relation | None:
    return "close" if score >= MIN_CLOSE_SIMILARITY else "alike" if score >= min_score else None
