"""Match the named wordings in the YAML files of `wordings` against normalised text.

A wording is a list of regular expressions, matched at word boundaries. `<name>` includes another wording.
"""

import re
from functools import cache, lru_cache
from pathlib import Path

import yaml

_REFERENCE_PATTERN = re.compile(r"<([a-z_]+)>")


@lru_cache(maxsize=262144)
def has_wording(name: str, key: str) -> bool:
    return compile_wording(name).search(key) is not None


@lru_cache(maxsize=65536)
def is_wording(name: str, key: str) -> bool:
    """Return whether all of `key` matches the wording `name`."""
    return compile_wording(name).fullmatch(key) is not None


def repair_misrecognitions(key: str) -> str:
    """Replace each match of a `misheard_` wording in `key` with the words that the wording's name gives."""
    return _compile_misrecognitions().sub(
        lambda match: str(match.lastgroup).removeprefix("misheard_").replace("_", " "), key
    )


@cache
def _compile_misrecognitions() -> re.Pattern[str]:
    groups = (f"(?P<{name}>{_expand_wording(name)})" for name in list_wording_names("misheard_"))
    return re.compile(rf"\b(?:{'|'.join(groups)})\b")


@cache
def compile_wording(name: str) -> re.Pattern[str]:
    return re.compile(rf"\b{_expand_wording(name)}\b")


def list_wording_names(prefix: str = "") -> list[str]:
    return [name for name in _load_wordings() if name.startswith(prefix)]


def _expand_wording(name: str) -> str:
    alternatives = "|".join(_load_wordings()[name])
    return f"(?:{_REFERENCE_PATTERN.sub(lambda match: _expand_wording(match[1]), alternatives)})"


@cache
def _load_wordings() -> dict[str, list[str]]:
    return {
        name: alternatives
        for path in sorted(Path(__file__).with_name("wordings").glob("*.yaml"))
        for name, alternatives in yaml.load(path.read_text(encoding="utf-8"), yaml.CSafeLoader).items()
    }
