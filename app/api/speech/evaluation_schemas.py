"""The response schema of `POST /speech/evaluation`."""

from dataclasses import dataclass

from app.speech.evaluation.comparison import SystemComparison, WordStatistics


@dataclass(frozen=True)
class WordErrorCounts:
    wer: float
    substituted: int
    deleted: int
    inserted: int
    reference_words: int


@dataclass(frozen=True)
class UtteranceErrorCounts(WordErrorCounts):
    speaker: str
    said: str
    heard: str


@dataclass(frozen=True)
class SystemErrorCounts(WordErrorCounts):
    name: str
    by_speaker: dict[str, WordErrorCounts]
    aviation_terms: WordErrorCounts
    other_words: WordErrorCounts
    utterances: list[UtteranceErrorCounts]
    words: list[WordStatistics]


@dataclass(frozen=True)
class SystemComparisonResponse(SystemComparison):
    """Counts of the utterances in which `system` made fewer, as many and more errors than `against`."""


@dataclass(frozen=True)
class SpeechEvaluationResponse:
    systems: list[SystemErrorCounts]
    comparisons: list[SystemComparisonResponse]
