"""Parse spoken numbers: digit by digit, in groups, or in hundreds and thousands."""

from collections.abc import Sequence

_DIGITS = "zero one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"

DIGITS = {word: str(value) for value, word in enumerate(_DIGITS.split())}
DIGITS |= {"wun": "1", "tree": "3", "fower": "4", "fife": "5", "ait": "8", "niner": "9"}
TEENS = {word: str(value) for value, word in enumerate(_TEENS.split(), start=10)}
TENS = {word: str(value * 10) for value, word in enumerate(_TENS.split(), start=2)}
SCALES = {"thousand": 1000, "tousand": 1000, "hundred": 100}
REPEATS = {"double": 2, "triple": 3}
DECIMAL_POINT_WORDS = ("decimal", "point")
MAX_DIGITS = 9
MAX_MULTIPLIER_DIGITS = 3  # of the number before "hundred" or "thousand"
_VALUE_TERMINATORS = frozenset({"knots", "feet", "degrees", "hectopascals", "set", "check", "checked"})


def parse_number(words: Sequence[str]) -> tuple[str, int]:
    """Return the number at the start of the lower-case `words`, and its word count (0 if there is none)."""
    number_text, consumed_count = _parse_integer(words)
    if consumed_count and consumed_count < len(words) and words[consumed_count] in DECIMAL_POINT_WORDS:
        fraction, fraction_word_count = _parse_digit_run(words[consumed_count + 1 :])
        if fraction_word_count:
            return f"{number_text}.{fraction}", consumed_count + 1 + fraction_word_count
    return number_text, consumed_count


def _parse_integer(words: Sequence[str]) -> tuple[str, int]:
    total, consumed_count, last_scale = 0, 0, 0
    while consumed_count < len(words):
        start_index = consumed_count + (bool(last_scale) and words[consumed_count] == "and")
        digits, run_length = _parse_digit_run(words[start_index:])
        end_index = start_index + run_length
        scale = SCALES.get(words[end_index], 0) if end_index < len(words) else 0
        if not last_scale and not scale:
            return digits, run_length
        if not last_scale and len(digits) > MAX_MULTIPLIER_DIGITS and run_length == len(digits):
            # "Two four zero, three thousand" is two numbers.
            first_length = run_length - (2 if digits.endswith("0") else 1)
            return digits[:first_length], first_length
        if scale and (run_length or not last_scale) and (not last_scale or scale < last_scale):
            total, consumed_count, last_scale = total + int(digits or 1) * scale, end_index + 1, scale
            continue
        # "Five hundred, two reds" is two numbers; "one hundred and five" and "two hundred fifty" are one.
        if (
            run_length
            and not scale
            and int(digits) < last_scale
            and (start_index > consumed_count or _is_remainder(words[start_index:]))
        ):
            total, consumed_count = total + int(digits), end_index
        break
    return str(total), consumed_count


def _is_remainder(words: Sequence[str]) -> bool:
    """Whether `words` continue the hundreds or thousands before them. A single digit may be a count."""
    if words[0] in TENS or words[0] in TEENS:
        return True
    return words[0] in DIGITS and (len(words) == 1 or words[1] in _VALUE_TERMINATORS)


def _parse_digit_run(words: Sequence[str]) -> tuple[str, int]:
    """Parse a digit run, such as "six one six" or "six sixteen".

    A two-digit group ends the run, so "thirty thirty" is two numbers.
    """
    digits, consumed_count = "", 0
    while consumed_count < len(words) and len(digits) < MAX_DIGITS:
        word = words[consumed_count]
        next_digit = _parse_digit(words[consumed_count + 1]) if consumed_count + 1 < len(words) else ""
        if word in REPEATS and next_digit:
            digits, consumed_count = digits + next_digit * REPEATS[word], consumed_count + 2
        elif _parse_digit(word) or (word == "oh" and digits and next_digit):
            digits, consumed_count = digits + (_parse_digit(word) or "0"), consumed_count + 1
        elif (
            word in TENS
            and words[consumed_count + 1 : consumed_count + 2]
            and words[consumed_count + 1] in DIGITS
            and next_digit != "0"
        ):
            return digits + TENS[word][0] + next_digit, consumed_count + 2
        elif word in TENS or word in TEENS:
            return digits + (TENS.get(word) or TEENS[word]), consumed_count + 1
        elif not digits and word.isdecimal() and len(word) <= MAX_DIGITS:
            return word, 1
        else:
            break
    return digits, consumed_count


def _parse_digit(word: str) -> str:
    return word if len(word) == 1 and word.isdecimal() else DIGITS.get(word, "")
