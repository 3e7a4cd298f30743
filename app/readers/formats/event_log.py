"""Read the simulator's event log: a table, or raw lines like `[56.8528]EVENTCODE:LATERAL_ERROR`."""

import re

import pyarrow as pa

from app.core.event import Event
from app.core.recording import ParsedRecording
from app.core.signal import FloatArray
from app.readers.assemble import FileFormat
from app.readers.logs import split_log
from app.readers.numbers import NumberParser
from app.readers.source import SourceFile
from app.readers.table import Converter, SourceTable, parse_text_cells
from app.readers.text import format_count, normalise_name, normalise_text
from app.readers.timestamps import TimestampParser

FORMAT = FileFormat("event_log", "Simulator event log")
ELAPSED_TIME_PATTERN = r"eventtimes?"
RAW_LINE_PATTERN = re.compile(r'\s*"?\[\s*(\d+(?:[.,]\d+)?)\s*\]\s*([A-Za-z][\w ]*?)\s*:(.*)')
EVENT_KINDS = {
    "eventcode": "code",
    "buttonid": "button",
    "waypoint": "waypoint",
    "eyegaze": "gaze",
    "speech": "speech",
}


def recognises(source: SourceFile) -> bool:
    line_matches = (RAW_LINE_PATTERN.match(",".join(row)) for row in source.top_rows)
    return SourceTable.find(source, ELAPSED_TIME_PATTERN, "event") is not None or any(
        match and normalise_name(match[2]) in EVENT_KINDS for match in line_matches
    )


def read(source: SourceFile) -> list[ParsedRecording]:
    timestamp_parser = TimestampParser()
    table = SourceTable.find(source, ELAPSED_TIME_PATTERN, "event")
    events, wall_s = (
        _read_table_events(table, timestamp_parser) if table else (_read_line_events(source), None)
    )
    names = {event.name.upper() for event in events}
    if "START_SCENARIO" in names and "END_SCENARIO" not in names:
        source.notes.append(
            "The log stops before END_SCENARIO, so it may be cut off. If the flight went on, copy it again."
        )
    segments = split_log(source, events, wall_s, timestamp_parser)
    return [
        recording
        for segment_events, clock in segments
        for recording in FORMAT.build_recording(clock, events=segment_events)
    ]


def _read_table_events(
    table: SourceTable, timestamp_parser: TimestampParser
) -> tuple[list[Event], FloatArray | None]:
    elapsed_index, kind_index = (
        table.require_column(ELAPSED_TIME_PATTERN, "Event_Time"),
        table.require_column("event", "Event"),
    )
    content_index, wall_clock_index = (
        table.require_column("content", "Content"),
        table.find_column(r"timestamp.*"),
    )
    converters: dict[int, Converter] = {
        elapsed_index: table.create_number_parser(),
        kind_index: parse_text_cells,
        content_index: parse_text_cells,
    }
    cells = table.read_columns(
        converters | ({} if wall_clock_index is None else {wall_clock_index: timestamp_parser}),
        free_text_index=content_index,
    )
    if not any(cells[content_index]):
        raise table.source.build_error("has nothing in its Content column. Export the log again.")
    return _build_events(
        cells[elapsed_index], list(cells[kind_index]), list(cells[content_index])
    ), None if wall_clock_index is None else cells[wall_clock_index]


def _read_line_events(source: SourceFile) -> list[Event]:
    lines = [line.strip().rstrip(source.separator) for line in source.read_lines()]
    matches = [RAW_LINE_PATTERN.match(_strip_quotes(line)) for line in lines if line]
    valid_matches = [match for match in matches if match]
    if matches[-1] is None and source.ends_mid_line:
        matches.pop()
        source.notes.append("Skipped the last line: the file is cut off in the middle of it.")
    if len(valid_matches) < len(matches):
        source.notes.append(
            f"Skipped {format_count(len(matches) - len(valid_matches), 'line')} not like [time]KIND:content."
        )
    elapsed_s = NumberParser(".")(
        pa.array([match[1].replace(",", ".") for match in valid_matches], pa.string())
    )
    return _build_events(
        elapsed_s,
        [match[2] for match in valid_matches],
        [normalise_text(match[3]) for match in valid_matches],
    )


def _strip_quotes(line: str) -> str:
    """Remove the CSV quoting that a spreadsheet adds to a `line` that contains a comma."""
    return line[1:-1].replace('""', '"') if line.startswith('"') and line.endswith('"') else line


def _build_events(elapsed_s: FloatArray, kinds: list[str], names: list[str]) -> list[Event]:
    canonical_kinds = {
        kind: EVENT_KINDS.get(normalise_name(kind), normalise_name(kind)) for kind in set(kinds)
    }
    return [
        Event(t_s, canonical_kinds[kind], name)
        for t_s, kind, name in zip(elapsed_s.tolist(), kinds, names, strict=True)
    ]
