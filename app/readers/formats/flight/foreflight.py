"""ForeFlight track logs: two rows of flight metadata, then GPS fixes with Unix timestamps."""

import numpy as np

from app.core.recording import ParsedRecording
from app.readers.assemble import FileFormat
from app.readers.flight.auxiliary import read_with_auxiliary_columns
from app.readers.flight.columns import build_flight_columns
from app.readers.flight.thousands import create_grouped_parser
from app.readers.source import SourceFile
from app.readers.table import Converter, SourceTable
from app.readers.timestamps import TimestampParser
from app.readers.timing import split_runs

FORMAT = FileFormat("foreflight", "ForeFlight track log")
REQUIRED_HEADINGS = ("timestamp", "latitude", "longitude", "altitude", "course", "speed")
# The log has only GPS data, so these are also its best altitude and heading. `speed` means airspeed.
PARAMETERS = {
    "altitude": ("altitude",),
    "heading": ("course",),
    "latitude": ("latitude",),
    "longitude": ("longitude",),
    "ground_speed": ("speed",),
    "pitch": ("pitch",),
    "roll": ("bank",),
}


def recognises(source: SourceFile) -> bool:
    """Other GPS loggers use the same headings with metric units, so the metadata is required too."""
    return bool(SourceTable.find(source, "tailnumber") and SourceTable.find(source, *REQUIRED_HEADINGS))


def read(source: SourceFile) -> list[ParsedRecording]:
    table = SourceTable.find(source, *REQUIRED_HEADINGS)
    assert table
    time_index, indices = table.require_column("timestamp", "Timestamp"), table.find_columns(PARAMETERS)
    timestamp_parser = TimestampParser()
    converters: dict[int, Converter] = {index: create_grouped_parser(table) for index in indices.values()}
    cells, auxiliary_columns = read_with_auxiliary_columns(table, converters | {time_index: timestamp_parser})
    values_by_kind = {kind: cells[index] for kind, index in indices.items()}
    for kind in ("heading", "ground_speed"):  # -1 means no value
        values_by_kind[kind] = np.where(values_by_kind[kind] < 0, np.nan, values_by_kind[kind])
    return FORMAT.build_recordings(
        split_runs(source, cells[time_index], timestamp_parser),
        build_flight_columns(source, values_by_kind) + auxiliary_columns,
    )
