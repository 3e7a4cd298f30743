"""Any table of flight data whose headings determine its time column, its core parameters and their units."""

from app.core.recording import ParsedRecording
from app.core.signal import FLIGHT_PARAMETER_UNITS
from app.readers.assemble import FileFormat
from app.readers.errors import MappingRequiredError
from app.readers.flight.assumed_units import list_unambiguous_columns
from app.readers.flight.headings import CORE_KINDS, MOTION_KINDS, VERTICAL_KINDS
from app.readers.headings import infer_table
from app.readers.mapped import read_mapped_table
from app.readers.mapping import TableMapping
from app.readers.proposal import propose_meanings, propose_time
from app.readers.source import SourceFile

FORMAT = FileFormat("flight_table", "Flight data table", is_fallback=True)


def recognises(source: SourceFile) -> bool:
    """Return False if a core column is ambiguous or a column is physiology: both need confirmation."""
    table = infer_table(source)
    if table is None:
        return False
    meanings = propose_meanings(table).values()
    kinds = {meaning.kind for meaning in meanings}
    return (
        bool(kinds & VERTICAL_KINDS and kinds & MOTION_KINDS)
        and kinds <= FLIGHT_PARAMETER_UNITS.keys()
        and all(meaning.is_certain and meaning.unit for meaning in meanings if meaning.kind in CORE_KINDS)
        and propose_time(table) is not None
    )


def read(source: SourceFile) -> list[ParsedRecording]:
    table = infer_table(source)
    assert table
    time_mapping, columns = propose_time(table), list_unambiguous_columns(table)
    assert time_mapping
    for index, meaning in propose_meanings(table).items():
        heading = table.headings[index]
        if any(column.kind == meaning.kind for column in columns):
            continue
        if meaning.kind in CORE_KINDS:
            raise MappingRequiredError(
                f"{source.name} could give {heading} in degrees or radians. Say which in a mapping."
            )
        source.notes.append(f"Did not analyse the column {heading}: its meaning or unit needs a mapping.")
    mapping = TableMapping(
        name=FORMAT.label, time=time_mapping, columns=tuple(columns), keep_other_columns=True
    )
    return read_mapped_table(source, mapping, FORMAT)
