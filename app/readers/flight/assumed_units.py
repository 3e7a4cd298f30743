"""Select the flight columns of a table whose meaning and unit need no confirmation."""

import numpy as np

from app.core.signal import FLIGHT_PARAMETER_UNITS, FloatArray
from app.readers.flight.headings import HeadingMeaning
from app.readers.mapping import ColumnMapping
from app.readers.proposal import propose_meanings
from app.readers.table import SourceTable

# A larger magnitude cannot be in radians. For a percentage, it cannot be a ratio.
MAX_RADIANS = {"latitude": np.pi / 2, "pitch": np.pi / 2, "longitude": np.pi, "roll": np.pi}
MAX_RATIO = 2.0


def list_unambiguous_columns(table: SourceTable) -> list[ColumnMapping]:
    """A unit that a heading leaves out counts only if the column's values rule out the alternatives."""
    meanings = propose_meanings(table)
    unconfirmed_indices = _find_unconfirmed_units(table, meanings)
    return [
        ColumnMapping(column=table.headings[index], kind=meaning.kind, unit=meaning.unit)
        for index, meaning in meanings.items()
        if meaning.is_certain and meaning.unit and index not in unconfirmed_indices
    ]


def _find_unconfirmed_units(table: SourceTable, meanings: dict[int, HeadingMeaning]) -> set[int]:
    """Return the indices of the columns whose assumed unit their values do not confirm."""
    kinds = {index: meaning.kind for index, meaning in meanings.items() if meaning.is_unit_assumed}
    if not kinds:
        return set()
    cells = table.read_columns({index: table.create_number_parser() for index in kinds})
    unconfirmed = {index for index, kind in kinds.items() if not _confirms_unit(kind, cells[index])}
    coordinate_indices = {index for index, kind in kinds.items() if kind in ("latitude", "longitude")}
    return unconfirmed if coordinate_indices <= unconfirmed else unconfirmed - coordinate_indices


def _confirms_unit(kind: str, values: FloatArray) -> bool:
    finite_values = values[~np.isnan(values)]
    if not finite_values.any():  # zero in any unit
        return kind != "load_factor"
    if kind == "load_factor":
        return bool(0.5 < np.median(finite_values) < 2)
    limit = MAX_RATIO if FLIGHT_PARAMETER_UNITS[kind] == "%" else MAX_RADIANS.get(kind, 2 * np.pi)
    return bool(np.mean(np.abs(finite_values) > limit + 0.01) > 0.02)
