"""Dynon D10, D100 and D180 data logs: `Label` and `Bit Label` rows, and Zulu time in three columns."""

from app.core.recording import ParsedRecording
from app.readers.assemble import FileFormat
from app.readers.headings import find_dynon_table
from app.readers.mapped import read_mapped_table
from app.readers.mapping import ColumnMapping, TableMapping
from app.readers.proposal import propose_meanings, propose_time
from app.readers.source import SourceFile
from app.readers.units import CONVERSIONS

# The log states no units, so a saved mapping takes precedence.
FORMAT = FileFormat("dynon_d180", "Dynon D180 log", is_fallback=True)


def recognises(source: SourceFile) -> bool:
    return find_dynon_table(source) is not None


def read(source: SourceFile) -> list[ParsedRecording]:
    table = find_dynon_table(source)
    assert table
    time_mapping = propose_time(table)
    columns = tuple(
        ColumnMapping(
            column=table.headings[index],
            kind=meaning.kind,
            unit=meaning.unit or next(iter(CONVERSIONS[meaning.kind])),
        )
        for index, meaning in propose_meanings(table).items()
        if meaning.is_certain
    )
    if time_mapping is None or not columns:
        raise source.build_error(
            "is a Dynon log without Zulu time or flight parameters. Export it again with the EFIS columns."
        )
    source.notes.append(
        "The log states no units: read as knots and feet. Correct that in a mapping if need be."
    )
    return read_mapped_table(
        source,
        TableMapping(name=FORMAT.label, time=time_mapping, columns=columns, keep_other_columns=True),
        FORMAT,
    )
