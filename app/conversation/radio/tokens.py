"""Split utterances into phrases of timed, lower-case tokens that regular expressions can search."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from app.conversation.sentences import group_sentence_words
from app.core.utterance import Utterance, Word
from app.phraseology.normalisation import terms
from app.phraseology.normalisation.normaliser import normalise_tokens
from app.phraseology.normalisation.number_parser import DIGITS, SCALES, TEENS, TENS

SENTENCE_END = ";"  # not ".", which is also the decimal point
MAX_PHRASE_PAUSE_S = 0.8

_NUMBER_WORDS = frozenset({*DIGITS, *TEENS, *TENS, *SCALES})
_SPOKEN_FORM_WORDS = _NUMBER_WORDS | {*terms.LETTERS, "decimal", "point"}
_PART_PATTERN = re.compile(r"\d+(?:,\d{3}(?!\d))*(?:\.\d+)?|[^\W\d_]+(?:['’][^\W\d_]+)*")
_SPELLED_PATTERN = re.compile(r"\b\w[ ,.-]+\w\b")
_RUNWAY_PATTERN = re.compile(r"(\d\d?)([LRC])\W*")
_SIDE_NAMES = {"L": "left", "R": "right", "C": "center"}
_FILLERS = frozenset({"uh", "um", "er", "erm", "ah", "eh", "hmm"})
_SPELLINGS = {"centre": "center", "ft": "feet", "foot": "feet", "kt": "knots", "kts": "knots", "okay": "ok"}


class Token(NamedTuple):
    key: str
    punctuation: str  # "", "," or, at the end of a sentence, SENTENCE_END or "?"
    is_capitals: bool
    first_word_index: int
    last_word_index: int


class Phrase:
    """Consecutive tokens of one utterance. `text` joins their keys and punctuation."""

    __slots__ = ("_offsets", "text", "tokens", "utterance", "utterance_index", "word_texts")

    def __init__(
        self, utterance: Utterance, utterance_index: int, word_texts: Sequence[str], tokens: Sequence[Token]
    ) -> None:
        self.utterance = utterance
        self.utterance_index = utterance_index
        self.word_texts = word_texts
        self.tokens = tokens
        parts = [token.key + token.punctuation for token in tokens]
        self.text = " ".join(parts)
        self._offsets = list(accumulate((len(part) + 1 for part in parts), initial=0))

    @property
    def start_s(self) -> float:
        return self.get_start_s(0)

    @property
    def end_s(self) -> float:
        index = self.tokens[-1].last_word_index
        words = self.utterance.words
        return words[index].end_s if words else self._interpolate_time_s(index + 1)

    @property
    def quote(self) -> str:
        return " ".join(
            self.word_texts[self.tokens[0].first_word_index : self.tokens[-1].last_word_index + 1]
        )

    def get_start_s(self, token_index: int) -> float:
        index = self.tokens[token_index].first_word_index
        words = self.utterance.words
        return words[index].start_s if words else self._interpolate_time_s(index)

    def get_token_range(self, text_span: tuple[int, int]) -> range:
        """Return the indices of the tokens that the character range `text_span` of `text` touches."""
        return range(
            bisect_right(self._offsets, text_span[0]) - 1, bisect_right(self._offsets, text_span[1] - 1)
        )

    def compute_confidence(self, token_range: range | None = None) -> float:
        """Return the lowest word confidence in `token_range`: 0 if a word is doubtful, 1 for typed text."""
        token_range = token_range or range(len(self.tokens))
        utterance = self.utterance
        if utterance.doubtful and not any(word.doubtful for word in utterance.words):
            return 0.0
        first, last = self.tokens[token_range[0]], self.tokens[token_range[-1]]
        words = utterance.words[first.first_word_index : last.last_word_index + 1]
        return min((0.0 if word.doubtful else word.confidence for word in words), default=1.0)

    def slice_tokens(self, start: int, stop: int) -> Phrase:
        return Phrase(self.utterance, self.utterance_index, self.word_texts, self.tokens[start:stop])

    def _interpolate_time_s(self, word_index: int) -> float:
        utterance = self.utterance
        return utterance.start_s + (utterance.end_s - utterance.start_s) * word_index / len(self.word_texts)


def compile_phrase_pattern(pattern: str) -> re.Pattern[str]:
    """Compile `pattern` for `Phrase.text`. It matches whole tokens, and each space also matches ", "."""
    return re.compile(rf"(?<![\w.])(?:{pattern.replace(' ', '(?:,? )')})(?![\w.])")


def split_phrases(utterances: Sequence[Utterance]) -> list[Phrase]:
    """Return one phrase for each sentence of `utterances`."""
    return [
        phrase for index, utterance in enumerate(utterances) for phrase in _iter_phrases(utterance, index)
    ]


def _iter_phrases(utterance: Utterance, utterance_index: int) -> Iterator[Phrase]:
    words = utterance.words or [Word(text, 0.0, 0.0, 1.0) for text in utterance.text.split()]
    groups = group_sentence_words(words, MAX_PHRASE_PAUSE_S)
    word_texts = tuple(word.text for group in groups for word in group)
    group_indices = [index for index, group in enumerate(groups) for _ in group]
    tokens = _tokenise_words(word_texts)
    start = 0
    for stop, token in enumerate(tokens, start=1):
        if (
            stop == len(tokens)
            or group_indices[tokens[stop].first_word_index] > group_indices[token.last_word_index]
        ):
            yield Phrase(utterance, utterance_index, word_texts, tokens[start:stop])
            start = stop


@lru_cache(maxsize=16384)
def _tokenise_words(word_texts: tuple[str, ...]) -> tuple[Token, ...]:
    tokens: list[Token] = []
    for text, first_index, last_index in _iter_written_words(word_texts):
        for key, punctuation, is_capitals in _split_word(text):
            if key == "level" and tokens and tokens[-1].key == "flight":
                tokens[-1] = tokens[-1]._replace(key="fl", last_word_index=last_index)
            elif key not in _FILLERS:
                tokens.append(Token(key, punctuation, is_capitals, first_index, last_index))
    return tuple(tokens)


def _iter_written_words(word_texts: Sequence[str]) -> Iterator[tuple[str, int, int]]:
    """Yield each word in written form, with the range of `word_texts` that it comes from.

    A comma ends a number, except between single digits: "two four zero, three thousand" is two values.
    """
    text = " ".join(word_texts)
    if _SPOKEN_FORM_WORDS.isdisjoint(re.findall("[a-z]+", text.lower())) and not _SPELLED_PATTERN.search(
        text
    ):
        yield from ((word, index, index) for index, word in enumerate(word_texts))
        return
    start = 0
    for stop, word in enumerate(word_texts, start=1):
        next_word = word_texts[stop] if stop < len(word_texts) else ""
        is_digit_list = next_word.endswith((",", ".")) or stop + 1 == len(word_texts)
        ends_number = word.endswith(",") and not is_digit_list and next_word != "decimal"
        ends_number = ends_number and (word[:-1].lower() in _NUMBER_WORDS or word[-2:-1].isdecimal())
        if ends_number or stop == len(word_texts):
            for token in normalise_tokens(word_texts[start:stop]):
                yield token.text + token.punctuation, start + token.first_index, start + token.last_index
            start = stop


@lru_cache(maxsize=16384)
def _split_word(word: str) -> tuple[tuple[str, str, bool], ...]:
    """Return the (key, punctuation, is_capitals) of each run of digits or letters in `word`."""
    runway = _RUNWAY_PATTERN.fullmatch(word)
    parts = [runway[1], _SIDE_NAMES[runway[2]]] if runway else _PART_PATTERN.findall(word)
    ending = word.rstrip("\"'”’) ")[-1:]
    punctuation = {",": ",", ":": ",", ";": ",", "?": "?", ".": SENTENCE_END, "!": SENTENCE_END}.get(
        ending, ""
    )
    keys = [re.sub("[,'’]", "", part.lower()) for part in parts]
    return tuple(
        (_SPELLINGS.get(key, key), punctuation if index == len(parts) - 1 else "", part.isupper())
        for index, (key, part) in enumerate(zip(keys, parts, strict=True))
    )
