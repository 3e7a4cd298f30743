"""Parse the wording syntax of scenarios: `[roger] (flaps|flap) {setting}`."""

import itertools
import re
from collections.abc import Mapping
from functools import lru_cache

MAX_VARIANTS = 64
MAX_WORDS = 40
SLOT_PATTERN = re.compile(r"\{([a-z][a-z0-9_]*)\}")
_GROUP_PATTERN = re.compile(r"(\[[^\[\]()]*\]|\([^\[\]()]*\))")


@lru_cache(maxsize=4096)
def expand_variants(wording: str) -> tuple[str, ...]:
    """Return every variant of `wording`. The first includes every optional word and every first choice."""
    choices = [_parse_choices(part) for part in _GROUP_PATTERN.split(wording)]
    variant_count = 1
    for options in choices:
        variant_count *= len(options)
    if variant_count > MAX_VARIANTS:
        raise ValueError(f"'{wording}' can be said in over {MAX_VARIANTS} ways. Split it into several.")
    variant_texts = [" ".join("".join(parts).split()) for parts in itertools.product(*choices)]
    variant_texts = [re.sub(r" (?=[,.?!](?!\d))", "", text).strip(" ,") for text in variant_texts]
    if not all(re.search(r"\w", text) for text in variant_texts):
        raise ValueError(f"'{wording}' needs at least one word that is not optional.")
    if any(len(text.split()) > MAX_WORDS for text in variant_texts):
        raise ValueError(f"'{wording}' has over {MAX_WORDS} words. Split it into several calls.")
    return tuple(dict.fromkeys(variant_texts))


def list_slots(text: str) -> list[str]:
    return SLOT_PATTERN.findall(text)


def fill_slots(text: str, values: Mapping[str, str]) -> str:
    """Substitute `values` into the slots of `text`. Slots with no value are unchanged."""
    return SLOT_PATTERN.sub(lambda match: values.get(match[1], match[0]), text)


def _parse_choices(part: str) -> list[str]:
    content = part[1:-1] if _GROUP_PATTERN.fullmatch(part) else part
    if re.search(r"[\[\](){}]" if content != part else r"[\[\](){}|]", SLOT_PATTERN.sub("", content)):
        raise ValueError(
            f"The brackets in '{part.strip()}' do not pair up. Write [optional words], (one|other) "
            "or {a_value}, with no bracket inside another."
        )
    if content == part:
        return [part]
    return content.split("|") + ([""] if part[0] == "[" else [])
