"""Read the columns of a flight table that are no flight parameter: autoflight modes and auxiliary columns."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from app.core.signal import AUXILIARY, FloatArray
from app.readers import limits
from app.readers.assemble import SignalColumn
from app.readers.flight.glitches import find_markers
from app.readers.headings import deduplicate_headings
from app.readers.numbers import MISSING_VALUE_PATTERN, AmbiguousValueError, SwitchParser
from app.readers.table import ColumnsByIndex, Converter, SourceTable, parse_text_cells
from app.readers.text import normalise_name

_AUTOFLIGHT = "(ap|fd|fma)?"
MODE_NAME_PATTERNS = {
    "lateral_mode": f"{_AUTOFLIGHT}(lat|lateral|roll)mode|fma(lat|lateral|roll)|rollm",
    "vertical_mode": f"{_AUTOFLIGHT}(vert|vertical|pitch)mode|fma(vert|vertical|pitch)|pitchm",
    "thrust_mode": f"{_AUTOFLIGHT}(at|athr|thrust|autothrottle|autothrust)mode|fma(thrust|athr)",
}
MAX_MODE_COUNT = 40
MAX_NAME_LENGTH = 80
NUMERIC_CELL_PATTERN = re.compile(r"(?i)'?[-+−(]?[\d.,'\s]*\d\.?(e[-+]?\d+)?[-)]?|true|false")
PHYSIOLOGY_PATTERN = re.compile(
    r"\b(hr|hrv|rri?|ibi|bpm|ecg|ekg|eeg|emg|eog|gsr|eda|scl|scr|ppg|bvp|spo|sao|bp|resp|rmssd|sdnn|nirs)\b"
    r"|heart|pulse|cardi|pleth|spo2|oximet|blood|respir|breath|skin|body ?temp|electroderm|pupil|blink|gaze"
    r"|\beye|stress|arousal|workload|cognitive|fatigue"
)


def is_physiology_heading(heading: str) -> bool:
    """Return whether `heading` describes a person. Every viewer sees an auxiliary column, without consent."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|_|(?<=[A-Za-z])(?=\d)", " ", heading).lower()
    words = re.sub(r"(/|per |gal |lbs? |kg )hr\b", "", words)
    return bool(PHYSIOLOGY_PATTERN.search(f"{words} {heading.lower() * ('/' not in heading)}"))


class _LenientNumberParser:
    """Never rejects the file or adds a note, because no analysis depends on an auxiliary column."""

    def __init__(self, table: SourceTable) -> None:
        self._parser = SwitchParser(table.create_number_parser(dtype=np.float32))

    def __call__(self, cells: pa.Array) -> FloatArray:
        try:
            return self._parser(cells)
        except AmbiguousValueError:
            return np.full(len(cells), np.nan, np.float32)


def read_with_auxiliary_columns(
    table: SourceTable, converters: Mapping[int, Converter], names: Sequence[str] | None = None
) -> tuple[ColumnsByIndex, list[SignalColumn]]:
    """Return the cells of `converters`, and the table's other columns as modes and one auxiliary signal.

    `names` replaces the table's headings as the display names. Adds a note on the columns that are skipped.
    """
    names = list(names or table.headings)
    unused_indices = [
        index
        for index, name in enumerate(names[: table.infer_column_count()])
        if index not in converters and normalise_name(name) and not is_physiology_heading(name)
    ]
    mode_indices = {
        kind: index
        for index in reversed(unused_indices)
        for kind, pattern in MODE_NAME_PATTERNS.items()
        if re.fullmatch(pattern, normalise_name(names[index]))
    }
    max_column_count = limits.MAX_AUXILIARY_SAMPLES // max(1, table.source.estimated_line_count)
    numeric_indices = [
        index for index in unused_indices if index not in mode_indices.values() and _is_numeric(table, index)
    ][: min(max_column_count, limits.MAX_AUXILIARY_COLUMNS)]
    all_converters: dict[int, Converter] = {index: _LenientNumberParser(table) for index in numeric_indices}
    all_converters |= dict.fromkeys(mode_indices.values(), parse_text_cells)
    cells = table.read_columns(all_converters | dict(converters))
    columns, used_indices = [], list(converters)
    for kind, index in mode_indices.items():
        if column := _build_mode_column(kind, cells.pop(index)):
            columns.append(column)
            used_indices.append(index)
    used_indices += [index for index in numeric_indices if not np.isnan(cells[index]).all()]
    unique_names = deduplicate_headings([name[:MAX_NAME_LENGTH] for name in names])
    columns += build_auxiliary_column({unique_names[index]: cells.pop(index) for index in numeric_indices})
    table.report_unused_columns(used_indices)
    return cells, columns


def build_auxiliary_column(values_by_name: dict[str, FloatArray]) -> list[SignalColumn]:
    """Return one column with a channel for each entry that has values, or none. Empties `values_by_name`."""
    for name in list(values_by_name):
        values_by_name[name] = np.where(find_markers(values_by_name[name]), np.nan, values_by_name[name])
        if is_physiology_heading(name) or np.isnan(values_by_name[name]).all():
            del values_by_name[name]
    return [SignalColumn.from_channels(AUXILIARY, "", values_by_name)] if values_by_name else []


def _is_numeric(table: SourceTable, index: int) -> bool:
    """Return whether most of the first cells are numbers. A column that starts empty can hold some later."""
    rows = table.source.top_rows[table.get_data_start_index() :]
    cells = [
        row[index] for row in rows if index < len(row) and not re.match(MISSING_VALUE_PATTERN, row[index])
    ]
    return 2 * sum(bool(NUMERIC_CELL_PATTERN.fullmatch(cell)) for cell in cells) >= len(cells)


def _build_mode_column(kind: str, cells: NDArray[Any]) -> SignalColumn | None:
    modes = sorted(mode for mode in set(cells) if not re.match(MISSING_VALUE_PATTERN, mode))
    if not 0 < len(modes) <= MAX_MODE_COUNT:
        return None
    return SignalColumn.from_channels(kind, "0/1", {mode[:MAX_NAME_LENGTH]: cells == mode for mode in modes})
