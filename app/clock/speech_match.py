"""Estimate a recording's offset from a log by matching its transcript to the log's speech rows.

A row is timestamped at the end of its utterance. Each row that is similar to the words before a pause votes
for one offset. An offset is proposed only if many rows agree on it closely and no other offset has comparable
support.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz import fuzz, process

from app.clock.offset_and_drift import SyncPoint
from app.core.event import Event
from app.core.signal import FloatArray
from app.core.utterance import Utterance

MIN_PAUSE_S = 0.25
# A recogniser timestamps a row a fraction of a second after the speech ends, never earlier. Subtracting this
# value keeps the error under 0.5 s for any delay up to 0.75 s.
RECOGNISER_DELAY_S = 0.25
MIN_LETTERS = 5
TAIL_LETTERS = 24
MIN_SIMILARITY = 66
OFFSET_TOLERANCE_S = 0.6
MIN_ROWS = 5
MIN_AGREEING_FRACTION = 0.7  # of the rows within the recording that are similar to any pause
MAX_SPREAD_S = 0.25
MIN_RUNNER_UP_VOTE_RATIO = 2.0
MIN_DRIFT_SPAN_S = 900.0  # over a shorter span, quartz drift is below the variance of the matches
DRIFT_CANDIDATES = np.arange(-300, 301, 25) * 1e-6


@dataclass(frozen=True)
class SpeechRowMatch:
    own_s: float
    log_s: float
    heard: str
    logged: str


@dataclass(frozen=True)
class SpeechAlignment:
    """The estimated alignment. If `moments` is empty, there is no estimate and `reason` explains why."""

    moments: tuple[SyncPoint, ...]
    reason: str
    matches: tuple[SpeechRowMatch, ...] = ()


@dataclass(frozen=True)
class _Votes:
    """Parallel arrays with one entry for each similar (row, pause) pair."""

    row_indices: np.ndarray
    pause_indices: np.ndarray
    own_s: FloatArray
    log_s: FloatArray

    def select_consensus(self, drift: float, excluded_votes: np.ndarray | None = None) -> np.ndarray:
        """Return the indices of the votes for the best-supported offset, at most one per row."""
        offsets_s = self.log_s - self.own_s * (1 + drift)
        order = np.argsort(offsets_s)
        order = order if excluded_votes is None else order[~np.isin(order, excluded_votes)]
        if not len(order):
            return order
        end_indices = np.searchsorted(offsets_s[order], offsets_s[order] + 2 * OFFSET_TOLERANCE_S)
        start_index = int(np.argmax(end_indices - np.arange(len(order))))
        inliers = order[start_index : end_indices[start_index]]
        inliers = inliers[np.argsort(abs(offsets_s[inliers] - np.median(offsets_s[inliers])))]
        return inliers[np.unique(self.row_indices[inliers], return_index=True)[1]]


def propose_alignment(utterances: Sequence[Utterance], events: Sequence[Event]) -> SpeechAlignment:
    rows = [
        event
        for event in events
        if event.kind == "speech" and len(_normalise_letters(event.name)) >= MIN_LETTERS
    ]
    pauses = _list_pauses(utterances)
    if len(rows) < MIN_ROWS or len(pauses) < MIN_ROWS:
        problem = (
            "The log has too few speech rows with words" if len(rows) < MIN_ROWS else "Too little was said"
        )
        return SpeechAlignment((), f"{problem} to match: {MIN_ROWS} calls are needed.")
    votes = _collect_votes(rows, pauses)
    is_long = pauses[-1][0] - pauses[0][0] > MIN_DRIFT_SPAN_S
    drift = (
        max(sorted(DRIFT_CANDIDATES, key=abs), key=lambda candidate: len(votes.select_consensus(candidate)))
        if is_long
        else 0.0
    )
    best_votes = votes.select_consensus(drift)
    if len(best_votes) < MIN_ROWS:
        return SpeechAlignment(
            (), f"Only {len(best_votes)} of the log's {len(rows)} speech rows agree on an offset."
        )
    own_s, log_s = votes.own_s[best_votes], votes.log_s[best_votes]
    scale = (
        float(np.polyfit(own_s, log_s, 1)[0])
        if np.ptp(own_s) > MIN_DRIFT_SPAN_S and len(best_votes) >= 20
        else 1.0
    )
    offset_s = float(np.median(log_s - own_s * scale))
    spread_s = float(np.median(abs(log_s - own_s * scale - offset_s)))
    if rejection_reason := _find_rejection_reason(
        votes, best_votes, drift, offset_s, spread_s, (pauses[0][0], pauses[-1][0])
    ):
        return SpeechAlignment((), rejection_reason)
    ends_s = (own_s[0],) if scale == 1 else (own_s.min(), own_s.max())
    return SpeechAlignment(
        tuple(SyncPoint(float(t_s), offset_s + float(t_s) * scale - RECOGNISER_DELAY_S) for t_s in ends_s),
        f"{len(best_votes)} of the log's {len(rows)} speech rows match what was said, typically within "
        f"{spread_s:.2f} s.",
        tuple(
            SpeechRowMatch(
                float(votes.own_s[vote_index]),
                float(votes.log_s[vote_index]),
                pauses[votes.pause_indices[vote_index]][1],
                rows[votes.row_indices[vote_index]].name,
            )
            for vote_index in best_votes
        ),
    )


def _find_rejection_reason(
    votes: _Votes,
    best_votes: np.ndarray,
    drift: float,
    offset_s: float,
    spread_s: float,
    own_ends_s: tuple[float, float],
) -> str | None:
    """Return the reason to reject the estimated offset, or None.

    Another flight of the same scenario has the same words at similar, but not identical, times.
    """
    is_within_recording = (votes.log_s >= own_ends_s[0] + offset_s - OFFSET_TOLERANCE_S) & (
        votes.log_s <= own_ends_s[1] + offset_s + OFFSET_TOLERANCE_S
    )
    is_outlier = abs(votes.log_s - votes.own_s * (1 + drift) - offset_s) > 3
    if len(
        votes.select_consensus(drift, excluded_votes=np.flatnonzero(~is_outlier))
    ) * MIN_RUNNER_UP_VOTE_RATIO > len(best_votes):
        return "The speech fits the log in more than one place, or the recording has a cut in it."
    if (
        len(best_votes) < MIN_AGREEING_FRACTION * len(set(votes.row_indices[is_within_recording]))
        or spread_s > MAX_SPREAD_S
    ):
        return "The words match, but their times do not: is it the audio of another flight?"
    return None


def _normalise_letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())


def _list_pauses(utterances: Sequence[Utterance]) -> list[tuple[float, str]]:
    """Return the start time of each pause in `utterances`, with the words that precede it."""
    pauses = []
    for utterance in utterances:
        words = utterance.words
        for word_count, word in enumerate(words, start=1):
            if word_count == len(words) or words[word_count].start_s - word.end_s >= MIN_PAUSE_S:
                pauses.append(
                    (
                        word.end_s,
                        " ".join(
                            previous_word.text
                            for previous_word in words[max(0, word_count - 10) : word_count]
                        ),
                    )
                )
        if not words:
            pauses.append((utterance.end_s, utterance.text))
    return sorted(pauses)


def _collect_votes(rows: list[Event], pauses: list[tuple[float, str]]) -> _Votes:
    """Compare the suffix of each of `rows` with the same number of letters before each of `pauses`."""
    row_suffixes = [_normalise_letters(row.name)[-TAIL_LETTERS:] for row in rows]
    pause_texts = [_normalise_letters(text) for _, text in pauses]
    similarity = np.zeros((len(rows), len(pauses)), np.uint8)
    for length in set(map(len, row_suffixes)):
        same_length_indices = [index for index, suffix in enumerate(row_suffixes) if len(suffix) == length]
        pause_suffixes = [text[-length:] for text in pause_texts]
        similarity[same_length_indices] = process.cdist(
            [row_suffixes[index] for index in same_length_indices],
            pause_suffixes,
            scorer=fuzz.ratio,
            dtype=np.uint8,
        )
    row_indices, pause_indices = np.nonzero(similarity >= MIN_SIMILARITY)
    return _Votes(
        row_indices,
        pause_indices,
        np.array([t_s for t_s, _ in pauses])[pause_indices],
        np.array([event.t_s for event in rows])[row_indices],
    )
