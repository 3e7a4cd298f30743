"""Compare transcripts with references, using the analyses of Liu, Wang, Zhang and Gao (2026)."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from app.core.errors import InvalidInputError
from app.speech.evaluation.word_errors import WordErrors, WordPair, align_words, count_errors

_BOOTSTRAP_RESAMPLE_COUNT = 1_000


@dataclass(frozen=True)
class ReferenceTranscript:
    speaker: str
    text: str


@dataclass(frozen=True)
class ScoredUtterance:
    speaker: str
    reference: str
    hypothesis: str
    errors: WordErrors


@dataclass(frozen=True)
class WordStatistics:
    """One word's counts of reference occurrences, deletions, insertions and substitutions."""

    word: str
    said: int
    deleted: int
    inserted: int
    heard_as: dict[str, int]

    @property
    def miss_count(self) -> int:
        return self.deleted + sum(self.heard_as.values())


@dataclass(frozen=True)
class SystemReport:
    name: str
    errors: WordErrors
    by_speaker: dict[str, WordErrors]
    # over reference words only: an insertion belongs to neither category
    aviation_terms: WordErrors
    other_words: WordErrors
    utterances: list[ScoredUtterance]
    words: list[WordStatistics]  # words with errors, by descending error count


@dataclass(frozen=True)
class SystemComparison:
    """Counts of the utterances in which `system` made fewer, equally many and more errors than `against`."""

    system: str
    against: str
    improved: int
    unchanged: int
    worse: int
    # 95% bootstrap interval over utterances; a negative change is an improvement.
    wer_change_interval: tuple[float, float]


@dataclass(frozen=True)
class SpeechEvaluation:
    systems: list[SystemReport]
    comparisons: list[SystemComparison]


def evaluate_systems(
    references: Sequence[ReferenceTranscript],
    hypotheses_by_system: Mapping[str, Sequence[str]],
    terms: Collection[str],
) -> SpeechEvaluation:
    """Score each system's hypotheses, one per reference. Words in `terms` or with a digit count as terms."""
    systems = [
        _build_system_report(name, references, hypotheses, terms)
        for name, hypotheses in hypotheses_by_system.items()
    ]
    return SpeechEvaluation(
        systems, [_compare_systems(system, baseline) for baseline, system in combinations(systems, 2)]
    )


def _build_system_report(
    name: str, references: Sequence[ReferenceTranscript], hypotheses: Sequence[str], terms: Collection[str]
) -> SystemReport:
    utterances = []
    pairs: list[WordPair] = []
    pairs_by_speaker: dict[str, list[WordPair]] = defaultdict(list)
    for reference, hypothesis in zip(references, hypotheses, strict=True):
        aligned_pairs = align_words(reference.text, hypothesis)
        utterances.append(
            ScoredUtterance(reference.speaker, reference.text, hypothesis, count_errors(aligned_pairs))
        )
        pairs_by_speaker[reference.speaker] += aligned_pairs
        pairs += aligned_pairs
    return SystemReport(
        name=name,
        errors=count_errors(pairs),
        by_speaker={
            speaker: count_errors(speaker_pairs) for speaker, speaker_pairs in pairs_by_speaker.items()
        },
        aviation_terms=count_errors([pair for pair in pairs if pair[0] and _is_term(pair[0], terms)]),
        other_words=count_errors([pair for pair in pairs if pair[0] and not _is_term(pair[0], terms)]),
        utterances=utterances,
        words=_compute_word_statistics(pairs),
    )


def _is_term(word: str, terms: Collection[str]) -> bool:
    return word in terms or any(character.isdigit() for character in word)


def _compute_word_statistics(pairs: Sequence[WordPair]) -> list[WordStatistics]:
    pair_counts = Counter(pairs)
    reference_counts = Counter(reference_word for reference_word, _ in pairs)
    substitutions: dict[str, dict[str, int]] = defaultdict(dict)
    for (reference_word, hypothesis_word), count in pair_counts.most_common():
        if reference_word and hypothesis_word and reference_word != hypothesis_word:
            substitutions[reference_word][hypothesis_word] = count
    words = {
        reference_word or hypothesis_word or ""
        for reference_word, hypothesis_word in pair_counts
        if reference_word != hypothesis_word
    }
    word_statistics = [
        WordStatistics(
            word,
            reference_counts[word],
            pair_counts[word, None],
            pair_counts[None, word],
            substitutions[word],
        )
        for word in words
    ]
    return sorted(
        word_statistics,
        key=lambda statistics: (-statistics.miss_count - statistics.inserted, statistics.word),
    )


def _compare_systems(system: SystemReport, baseline: SystemReport) -> SystemComparison:
    error_changes = [
        utterance.errors.error_count - baseline_utterance.errors.error_count
        for utterance, baseline_utterance in zip(system.utterances, baseline.utterances, strict=True)
    ]
    improved_count, worse_count = (
        sum(change < 0 for change in error_changes),
        sum(change > 0 for change in error_changes),
    )
    interval = _compute_bootstrap_interval(
        np.array(error_changes),
        np.array([utterance.errors.reference_words for utterance in system.utterances]),
    )
    return SystemComparison(
        system.name, baseline.name, improved_count, error_changes.count(0), worse_count, interval
    )


def _compute_bootstrap_interval(error_changes: np.ndarray, word_counts: np.ndarray) -> tuple[float, float]:
    rng = np.random.default_rng(0)
    resamples = (
        rng.integers(len(word_counts), size=len(word_counts)) for _ in range(_BOOTSTRAP_RESAMPLE_COUNT)
    )
    low, high = np.percentile(
        [error_changes[indices].sum() / max(1, word_counts[indices].sum()) for indices in resamples],
        [2.5, 97.5],
    )
    return float(low), float(high)


def require_speakers(requested_speakers: Collection[str], available_speakers: Collection[str]) -> None:
    if missing_speakers := sorted(set(requested_speakers) - set(available_speakers)):
        raise InvalidInputError(
            f"There is no speaker '{missing_speakers[0]}'. Choose from: "
            f"{', '.join(sorted(set(available_speakers)))}."
        )
