"""Read a table again whose mapping was made when only the primary flight parameters could be mapped."""

from collections.abc import Sequence
from pathlib import Path

from app.core.recording import ParsedRecording
from app.core.signal import FLIGHT_PARAMETER_UNITS, PRIMARY_FLIGHT_PARAMETERS
from app.readers.flight.assumed_units import list_unambiguous_columns
from app.readers.headings import infer_table
from app.readers.mapped import find_matching_mapping
from app.readers.mapping import TableMapping
from app.readers.read import detect_format, read_file
from app.readers.source import SourceFile
from app.readers.text import normalise_name


def read_with_extended_mapping(
    path: Path, name: str, mappings: Sequence[TableMapping]
) -> list[ParsedRecording]:
    """Read `path` in its format if that is now known, else with its entry of `mappings`.

    That mapping gains each unambiguous column of a kind that it could not have named.
    """
    source = SourceFile(path, name)
    reader, table = detect_format(source), infer_table(source)
    mapping = find_matching_mapping(source, mappings) or next(
        (mapping for mapping in mappings if not mapping.headings), None
    )
    if mapping is None or table is None or (reader and not reader.FORMAT.is_fallback):
        return read_file(path, name=name)
    used_names = {
        normalise_name(name)
        for name in (*mapping.time.columns, *(column.column for column in mapping.columns))
    }
    new_kinds = FLIGHT_PARAMETER_UNITS.keys() - {
        *PRIMARY_FLIGHT_PARAMETERS,
        *(column.kind for column in mapping.columns),
    }
    new_columns = [
        column
        for column in list_unambiguous_columns(table)
        if column.kind in new_kinds and normalise_name(column.column) not in used_names
    ]
    return read_file(
        path, name=name, mapping=mapping.model_copy(update={"columns": (*mapping.columns, *new_columns)})
    )
