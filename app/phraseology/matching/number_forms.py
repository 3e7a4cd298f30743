"""Equivalent forms of one numeric value: trailing zeros, digit groups and omitted decimal points."""

import re
from collections.abc import Collection, Sequence

from app.phraseology.normalisation.terms import CODE_KEYWORDS, FREQUENCY_KEYWORDS

MAX_GROUP_COUNT = 3
_INCHES_OF_MERCURY = re.compile(r"(2[7-9]|3[01])\.\d\d")
_DECIMAL = re.compile(r"\d+\.\d+")
_CODE = re.compile(r"\d{4}")
_PRESSURE = re.compile(r"9\d\d|10\d\d|(2[7-9]|3[01])\d\d")
# Excludes 1200 and 1300, which are altitudes.
_FREQUENCY = re.compile(r"(?!1[23]00$)(11[89]|12\d|13[0-6])\d{1,3}")


def canonicalize_number(text: str) -> str:
    """Returns one key for equal values: 090 and 90, 118.100 and 118.1, 29.92 (inHg) and 2992."""
    if _INCHES_OF_MERCURY.fullmatch(text):
        return text.replace(".", "")
    if _DECIMAL.fullmatch(text):
        text = text.rstrip("0").removesuffix(".")
    return re.sub(r"^0+(?=\d)", "", text)


def join_digit_groups(keyword: str, groups: Sequence[str], known_codes: Collection[str]) -> str | None:
    """Returns the value that the digit strings in `groups` state in a non-standard form, or None.

    `keyword` is the lower-case word before them. A value in `known_codes` needs no keyword.
    """
    digits = "".join(groups)
    if keyword == "mach" and len(groups) == 1 and len(digits) == 2:
        return f"0.{digits}"
    if len(groups) > 1:
        pattern = _CODE if keyword == "squawk" or digits in known_codes else _PRESSURE
        if (keyword in CODE_KEYWORDS or digits in known_codes) and pattern.fullmatch(digits):
            return digits
    is_megahertz_first = len(groups) == 1 or (len(groups) == 2 and len(groups[0]) == 3)
    if keyword in FREQUENCY_KEYWORDS and is_megahertz_first and _FREQUENCY.fullmatch(digits):
        return None if digits in known_codes else f"{digits[:3]}.{digits[3:]}"
    return None
