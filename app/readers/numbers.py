"""Parse numbers with locale-specific separators, unit suffixes and spreadsheet formatting."""

import contextlib

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import DTypeLike

from app.core.signal import FloatArray

PLAIN_NUMBER_PATTERN = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
UNIT_SUFFIX_PATTERN = r"(\d)\s*[\p{L}%°][\p{L}%°/]*$"
SPACED_THOUSANDS_PATTERN = r"(\d)[ '’](\d{3})"
ACCOUNTING_NEGATIVE_PATTERN = r"^(?:\(([\d.,]+)\)|([\d.,]+)-)$"  # (750) and 750-
MISSING_VALUE_PATTERN = r"(?i)^(|nan|na|n/a|null|none|-+)$"
SWITCH_WORDS = {
    "1": ("true", "yes", "on", "down", "dn", "ground", "engaged"),
    "0": ("false", "no", "off", "up", "air", "disengaged"),
}


class AmbiguousValueError(ValueError):
    """A cell cannot be parsed unambiguously. The message follows "Column X" and includes a remedy."""


def has_any_true(mask: pa.Array) -> bool:
    return bool(pc.any(mask).as_py())


def get_first_match(cells: pa.Array, mask: pa.Array) -> str:
    return str(cells.filter(mask)[0].as_py())[:40]


def check_quotes(cells: pa.Array) -> None:
    """Raise AmbiguousValueError if an unclosed quote has merged several rows into one of `cells`."""
    if has_any_true(has_merged_rows := pc.match_substring_regex(cells, r"\n['\s]*\d[^\n]*[,;|\t]")):
        raise AmbiguousValueError(
            "has a quote that is not closed, "
            f"at “{get_first_match(cells, has_merged_rows).splitlines()[0]}”. Remove it."
        )


class NumberParser:
    """Parses one column in batches. The first decimal mark that it detects applies to all later batches."""

    def __init__(
        self, decimal_mark: str | None = None, *, comma_separated: bool = False, dtype: DTypeLike = np.float64
    ) -> None:
        self.decimal_mark = decimal_mark
        self.comma_separated = comma_separated
        self.dtype = dtype
        self.invalid_count = 0
        self.first_invalid_text = ""

    def __call__(self, cells: pa.Array) -> FloatArray:
        """Parse `cells`. An empty, invalid or infinite value becomes NaN."""
        with np.errstate(over="ignore"):
            values = self._parse_cells(cells).to_numpy(zero_copy_only=False).astype(self.dtype, copy=False)
        return np.where(np.isinf(values), np.nan, values) if np.isinf(values).any() else values

    def _parse_cells(self, cells: pa.Array) -> pa.Array:
        if self.decimal_mark == "." or (self.decimal_mark is None and self.comma_separated):
            with contextlib.suppress(pa.ArrowInvalid):
                pc.cast(cells[:1], pa.float64())  # fails early: a cast is slow for each invalid cell
                return pc.cast(cells, pa.float64())
        if self.decimal_mark is None:
            with contextlib.suppress(pa.ArrowInvalid):
                return pc.cast(pc.cast(cells, pa.uint64()), pa.float64(), safe=False)
        if self.decimal_mark == "," and not has_any_true(pc.match_substring(cells, ".")):
            with contextlib.suppress(pa.ArrowInvalid):
                return pc.cast(pc.replace_substring(cells, ",", "."), pa.float64())
        cells = pc.utf8_trim_whitespace(cells)
        if self.decimal_mark == "." or (self.decimal_mark is None and self.comma_separated):
            with contextlib.suppress(pa.ArrowInvalid):  # padded and empty cells, as flight logs have
                return pc.cast(pc.if_else(pc.equal(cells, ""), None, cells), pa.float64())
        return self._parse_formatted_cells(cells)

    def _parse_formatted_cells(self, raw_cells: pa.Array) -> pa.Array:
        cells = raw_cells
        check_quotes(cells)
        cells = pc.replace_substring_regex(cells, ACCOUNTING_NEGATIVE_PATTERN, r"-\1\2")
        if has_any_true(pc.match_substring_regex(cells, r"[^-+.,\deE]")):
            cells = pc.replace_substring(pc.utf8_normalize(cells, "NFKC"), "−", "-")
            cells = pc.replace_substring_regex(pc.utf8_ltrim(cells, "'"), UNIT_SUFFIX_PATTERN, r"\1")
            for _ in range(2):
                cells = pc.replace_substring_regex(cells, SPACED_THOUSANDS_PATTERN, r"\1\2")
        self.decimal_mark = self.decimal_mark or self._detect_decimal_mark(cells)
        thousands_separator = "." if self.decimal_mark == "," else ","
        if has_any_true(is_grouped := _match_thousands_separator(cells, thousands_separator)):
            cells = pc.if_else(is_grouped, pc.replace_substring(cells, thousands_separator, ""), cells)
        cells = pc.replace_substring(cells, self.decimal_mark or ".", ".")
        is_valid = pc.match_substring_regex(cells, PLAIN_NUMBER_PATTERN)
        is_invalid = pc.invert(pc.or_(is_valid, pc.match_substring_regex(raw_cells, MISSING_VALUE_PATTERN)))
        if has_any_true(is_invalid):
            self.invalid_count += pc.sum(is_invalid).as_py()
            self.first_invalid_text = self.first_invalid_text or get_first_match(raw_cells, is_invalid)
        return pc.cast(pc.if_else(is_valid, cells, None), pa.float64())

    def _detect_decimal_mark(self, cells: pa.Array) -> str | None:
        """Detect the decimal mark from cells where it cannot be a thousands separator: 12,5 or 0,800, not
        1,234.
        """
        numeric_cells = cells.filter(pc.match_substring_regex(cells, r"^[-+]?[\d.,]*\d([eE][-+]?\d+)?$"))
        contains_mark = {mark: pc.match_substring(numeric_cells, mark) for mark in ".,"}
        unambiguous_counts = {
            mark: pc.sum(
                pc.and_not(contains_mark[mark], _match_thousands_separator(numeric_cells, mark))
            ).as_py()
            or 0
            for mark in ".,"
        }
        if any(unambiguous_counts.values()):
            return max(unambiguous_counts, key=lambda mark: unambiguous_counts[mark])
        point_count, comma_count = (pc.sum(contains_mark[mark]).as_py() or 0 for mark in ".,")
        if not point_count and not comma_count:
            return None
        if self.comma_separated or point_count == len(numeric_cells):
            return "."
        example = get_first_match(numeric_cells, contains_mark["," if comma_count else "."])
        raise AmbiguousValueError(
            f"holds {example}, where the mark could be decimal or could group thousands. "
            "Save the numbers without thousands separators, or name the decimal mark in a mapping."
        )


class SwitchParser:
    """Parses a column of numbers, or of words for a two-position switch, such as `true` or `DOWN`."""

    def __init__(self, number_parser: NumberParser) -> None:
        self.number_parser = number_parser

    def __call__(self, cells: pa.Array) -> FloatArray:
        if has_any_true(pc.ascii_is_alpha(trimmed_cells := pc.ascii_trim_whitespace(cells))):
            words = pc.ascii_lower(trimmed_cells)
            for number_text, switch_words in SWITCH_WORDS.items():
                cells = pc.if_else(pc.is_in(words, pa.array(switch_words)), number_text, cells)
        return self.number_parser(cells)


def _match_thousands_separator(cells: pa.Array, mark: str) -> pa.Array:
    decimal_pattern = "," if mark == "." else r"\."
    return pc.match_substring_regex(cells, rf"^[-+]?[1-9]\d{{0,2}}([{mark}]\d{{3}})+({decimal_pattern}\d+)?$")
