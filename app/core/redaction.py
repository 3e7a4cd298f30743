"""Finding one person's name in free text, and replacing it."""

import re
from collections.abc import Collection, Iterable
from typing import Any

# Scripts that put no space after a name: Thai, Lao, Burmese, Khmer, kana, Han and Hangul.
_UNSPACED_SCRIPT = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]"
)
_WORD_SEPARATOR = r"[\s_.,-]"
# A letter or digit that would continue a word.
_WORD_CHARACTER = rf"(?!{_UNSPACED_SCRIPT.pattern})[^\W_]"
# Words in an account's name that identify nobody.
_GENERIC_WORDS = frozenset(
    {"cadet", "capt", "captain", "first", "instructor", "officer", "pilot", "student", "trainee"}
    | {"bin", "binte", "binti", "del", "demo", "den", "der", "mrs", "test", "the", "van", "von"}
)
MIN_WORD_LENGTH = 3
MIN_DISTINCTIVE_WORD_LENGTH = 8


def _split_words(name: str) -> list[str]:
    return [word for word in re.split(f"{_WORD_SEPARATOR}+", name) if word]


def _list_identifying_words(name: str) -> list[str]:
    return [
        word
        for word in _split_words(name)
        if len(word) >= (2 if _UNSPACED_SCRIPT.match(word) else MIN_WORD_LENGTH)
        and word.casefold() not in _GENERIC_WORDS
        and not word.isdigit()
    ]


def _is_distinctive(name: str) -> bool:
    """Whether `name` is unlikely to be ordinary text in any letter case, unlike "Will" or "Trainee A"."""
    words = _list_identifying_words(name)
    return len(words) > 1 or any(
        len(word) >= MIN_DISTINCTIVE_WORD_LENGTH or _UNSPACED_SCRIPT.match(word) for word in words
    )


def is_full_name(name: str) -> bool:
    """Whether `name` identifies a person without the context of a session."""
    return len(_split_words(name)) > 1 or _is_distinctive(name)


def _build_pattern(name: str) -> str:
    """Match `name` as whole words. A distinctive one also matches as in a file name: "ann_lee", "AnnLee"."""
    words = list(map(re.escape, _split_words(name))) or [re.escape(name)]
    if _is_distinctive(name):
        pattern = f"(?i:{f'{_WORD_SEPARATOR}*'.join(words)})"
    else:
        pattern = f"{_WORD_SEPARATOR}+".join(words)
    prefix = "" if _UNSPACED_SCRIPT.match(name[0]) else f"(?<!{_WORD_CHARACTER})"
    suffix = "" if _UNSPACED_SCRIPT.match(name[-1]) else f"(?!{_WORD_CHARACTER})"
    return prefix + pattern + suffix


class NameRedactor:
    """Replaces `names` with `replacement`, except inside a longer match of one of `protected_names`.

    With `match_words`, a given name or a surname is replaced alone too, unless a protected name shares it.
    """

    def __init__(
        self,
        names: Iterable[str],
        replacement: str,
        protected_names: Collection[str] = (),
        *,
        match_words: bool = False,
    ) -> None:
        self._replacement = replacement
        targets = set(names)
        if match_words:
            protected_words = {word.casefold() for name in protected_names for word in _split_words(name)}
            words = {word for name in targets if "@" not in name for word in _list_identifying_words(name)}
            targets |= {word for word in words if word.casefold() not in protected_words}
        self._words = {max(_split_words(name) or [name], key=len).lower() for name in targets}
        candidates = targets | set(filter(self.may_match, protected_names))
        self._names = sorted(candidates, key=lambda name: (-len(name), name not in targets, name))
        self._targets = targets
        self._pattern = re.compile("|".join(f"({_build_pattern(name)})" for name in self._names) or "(?!)")

    def _replace_match(self, match: re.Match[str]) -> str:
        assert match.lastindex is not None
        return self._replacement if self._names[match.lastindex - 1] in self._targets else match[0]

    def may_match(self, text: str) -> bool:
        """A fast test with no false negatives."""
        lowercase_text = text.lower()
        return any(word in lowercase_text for word in self._words)

    def redact_text(self, text: str) -> str:
        return self._pattern.sub(self._replace_match, text) if self.may_match(text) else text

    def redact_json(self, value: Any, text_keys: Collection[str], *, is_text: bool = False) -> Any:
        """Copy the JSON `value`, redacting each string at any depth below a key in `text_keys`."""
        match value:
            case str() if is_text:
                return self.redact_text(value)
            case list() | tuple():
                return type(value)(self.redact_json(item, text_keys, is_text=is_text) for item in value)
            case dict():
                return {
                    key: self.redact_json(item, text_keys, is_text=is_text or key in text_keys)
                    for key, item in value.items()
                }
        return value
