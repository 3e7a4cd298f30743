"""Split utterances into sentences with word times, and group them into turns."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from app.conversation.wording import is_wording, repair_misrecognitions
from app.core.utterance import OTHER_SPEAKER, Utterance, Word
from app.phraseology.normalisation.normaliser import to_written_form

# "crew" is anything that the pilots say to each other about the present, including calls and commands.
# "briefing" includes plans and hypothetical discussion.
type SpeechContext = Literal["crew", "briefing", "radio", "cabin", "coaching"]

MAX_TURN_PAUSE_S = 1.4
MAX_WORD_PAUSE_S = 1.2
_CONTRACTIONS = (
    (re.compile(r"\b(?:can't|cannot)\b"), "can not"),
    (re.compile(r"\bwon't\b"), "will not"),
    (re.compile(r"\blet's\b"), "lets"),
    (re.compile(r"n't\b"), " not"),
    (re.compile(r"'ll\b"), " will"),
    (re.compile(r"'re\b"), " are"),
    (re.compile(r"'ve\b"), " have"),
    (re.compile(r"'m\b"), " am"),
    (re.compile(r"'d\b"), " would"),
    (re.compile(r"'s\b"), " is"),
    (re.compile(r"\bgonna\b"), "going to"),
    (re.compile(r"\b(?:uh|um|er|erm|ah|hmm)\b"), ""),
)
_TOKEN_PATTERN = re.compile(r"\d+(?:\.\d+)?[^\W_]*|[^\W_]+")
_CLAUSE_SEPARATOR_PATTERN = re.compile(r"[,;:.!?](?:\s|$)")


@dataclass(eq=False, slots=True)
class Sentence:
    """One sentence of `utterance`. `key` is its text as `normalise_text` returns it."""

    utterance: Utterance
    words: tuple[Word, ...]
    text: str
    key: str
    index: int = 0  # in the list that `split_sentences` returns
    turn_index: int = 0
    turn_start_s: float = 0.0
    context: SpeechContext = "crew"
    passage_index: int | None = None  # the `index` at which its briefing or cabin call begins
    is_from_controller: bool = False
    is_from_instructor: bool = False  # its voice coaches or plays the controller, and makes no crew calls

    @property
    def start_s(self) -> float:
        return self.words[0].start_s

    @property
    def end_s(self) -> float:
        return self.words[-1].end_s

    @property
    def clauses(self) -> tuple[str, ...]:
        return _split_clauses(self.text)

    @property
    def is_question(self) -> bool:
        return self.text.endswith("?")

    @property
    def has_doubtful_words(self) -> bool:
        """Whether a third or more of its words are doubtful."""
        return 3 * sum(word.doubtful for word in self.words) >= len(self.words)

    @property
    def is_doubtful(self) -> bool:
        """Whether it cannot support evidence against: its words are doubtful, or some may be missing."""
        return self.utterance.unintelligible or self.has_doubtful_words

    @property
    def may_hide_words(self) -> bool:
        """Whether other words may have been spoken. A doubtful number in a standard call hides none."""
        if self.utterance.unintelligible or not self.has_doubtful_words:
            return self.utterance.unintelligible
        doubtful_texts = [word.text.strip() for word in self.words if word.doubtful]
        return not (
            len(doubtful_texts) < len(self.words)
            and all(text[:1].isdecimal() for text in doubtful_texts)
            and is_wording("standard_call", self.key)
        )

    @property
    def is_from_trainee(self) -> bool:
        is_other_speaker = self.is_from_instructor or self.is_from_controller or self.context == "coaching"
        return not is_other_speaker and self.utterance.speaker != OTHER_SPEAKER

    @property
    def speaker_key(self) -> str | None:
        return get_speaker_key(self.utterance)


def get_speaker_key(utterance: Utterance) -> str | None:
    """Return a value that identifies the speaker of `utterance`, named or not, or None if it is uncertain."""
    if utterance.voice_uncertain:
        return None
    return utterance.speaker or (utterance.voice and f"{utterance.stream_id}/{utterance.voice}")


def is_same_speaker(first: Sentence, second: Sentence) -> bool:
    """Return whether both sentences certainly have the same speaker."""
    return first.speaker_key is not None and first.speaker_key == second.speaker_key


def is_different_speaker(first: Sentence, second: Sentence) -> bool:
    """Return whether the sentences certainly have different speakers."""
    return None not in (first.speaker_key, second.speaker_key) and first.speaker_key != second.speaker_key


@lru_cache(maxsize=32768)
def normalise_text(text: str) -> str:
    """Return `text` in lower case, with contractions expanded and without punctuation or hesitations."""
    text = text.lower().replace("’", "'")
    for pattern, replacement in _CONTRACTIONS:
        text = pattern.sub(replacement, text)
    return repair_misrecognitions(" ".join(_TOKEN_PATTERN.findall(text)))


def split_sentences(utterances: Iterable[Utterance]) -> list[Sentence]:
    """Return the sentences of `utterances`, in the order in which the utterances start.

    An utterance whose speaker is uncertain is a turn of its own.
    """
    sentences: list[Sentence] = []
    previous: Utterance | None = None
    turn_index, turn_start_s = -1, 0.0
    for utterance in sorted(utterances, key=lambda utterance: utterance.start_s):
        if previous is None or not _continues_turn(previous, utterance):
            turn_index, turn_start_s = turn_index + 1, utterance.start_s
        for words in group_sentence_words(_get_timed_words(utterance), MAX_WORD_PAUSE_S):
            text = _join_words(words)
            if key := normalise_text(text):
                sentences.append(
                    Sentence(utterance, words, text, key, len(sentences), turn_index, turn_start_s)
                )
        previous = utterance
    return sentences


def group_sentence_words(words: Sequence[Word], max_pause_s: float) -> list[tuple[Word, ...]]:
    """Split `words` at each full stop, question mark and pause over `max_pause_s`.

    A full stop that the recogniser put inside one call, as in "Go around. Altitude set.", is removed.
    """
    groups: list[tuple[Word, ...]] = []
    for group in _iter_punctuated_words(words, max_pause_s):
        if (
            groups
            and group[0].start_s - groups[-1][-1].end_s <= max_pause_s
            and is_wording("split_call", normalise_text(_join_words(groups[-1] + group)))
        ):
            *head, last = groups[-1]
            groups[-1] = (*head, replace(last, text=last.text.rstrip(". ")), *group)
        else:
            groups.append(group)
    return groups


def iter_monologues(sentences: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    """Yield the runs of consecutive sentences that may have one speaker and that have no long pause."""
    monologue: list[Sentence] = []
    for sentence in sentences:
        if monologue and not _continues_monologue(monologue[-1], sentence):
            yield monologue
            monologue = []
        monologue.append(sentence)
    if monologue:
        yield monologue


def _continues_monologue(previous: Sentence, sentence: Sentence) -> bool:
    return sentence.index == previous.index + 1 and (
        sentence.turn_index == previous.turn_index
        or (
            not is_different_speaker(previous, sentence)
            and sentence.start_s - previous.end_s <= MAX_TURN_PAUSE_S
        )
    )


def _continues_turn(previous: Utterance, utterance: Utterance) -> bool:
    speaker_key = get_speaker_key(utterance)
    return (
        speaker_key is not None
        and speaker_key == get_speaker_key(previous)
        and utterance.start_s - previous.end_s <= MAX_TURN_PAUSE_S
    )


@lru_cache(maxsize=16384)
def _split_clauses(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(normalise_text, _CLAUSE_SEPARATOR_PATTERN.split(text))))


@lru_cache(maxsize=16384)
def _split_written_words(text: str) -> tuple[str, ...]:
    return tuple(to_written_form(text).split())


def _get_timed_words(utterance: Utterance) -> Sequence[Word]:
    """Return the words of `utterance`. Typed text has no word times, so its words are spaced evenly."""
    if utterance.words and (not utterance.doubtful or any(word.doubtful for word in utterance.words)):
        return utterance.words
    if utterance.words:
        return [Word(word.text, word.start_s, word.end_s, word.confidence, True) for word in utterance.words]
    texts = _split_written_words(utterance.text)
    start_s, step_s = utterance.start_s, (utterance.end_s - utterance.start_s) / max(len(texts), 1)
    return [
        Word(text, start_s + index * step_s, start_s + (index + 1) * step_s, 1.0, utterance.doubtful)
        for index, text in enumerate(texts)
    ]


def _iter_punctuated_words(words: Sequence[Word], max_pause_s: float) -> Iterator[tuple[Word, ...]]:
    start_index = 0
    for end_index, word in enumerate(words, 1):
        if (
            end_index == len(words)
            or word.text.rstrip("\"'”’) ").endswith((".", "?", "!"))
            or words[end_index].start_s - word.end_s > max_pause_s
        ):
            yield tuple(words[start_index:end_index])
            start_index = end_index


def _join_words(words: Iterable[Word]) -> str:
    return " ".join(word.text.strip() for word in words)
