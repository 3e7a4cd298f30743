"""Normalise names and text for comparison, and format counts."""

import re
import unicodedata
from functools import lru_cache


@lru_cache(maxsize=4096)
def normalise_name(name: str) -> str:
    """Case-fold `name` and remove spaces and punctuation: `Event_Time` becomes `eventtime`."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold().replace("μ", "u"))


def normalise_text(text: str) -> str:
    """Apply NFKC normalisation and strip `text`, so that it compares equal across keyboards and systems."""
    return unicodedata.normalize("NFKC", text).strip(" \t\r\n\0")


def format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
