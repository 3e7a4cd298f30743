"""Read the log of the arithmetic stress test (MIST)."""

import math

from app.core.event import Event
from app.core.recording import ParsedRecording
from app.readers.assemble import FileFormat
from app.readers.logs import split_log
from app.readers.source import SourceFile
from app.readers.table import Converter, SourceTable, parse_text_cells
from app.readers.text import normalise_name
from app.readers.timestamps import TimestampParser

FORMAT = FileFormat("mist_log", "Arithmetic test (MIST) log")
NUMERIC_DETAIL_COLUMNS = (
    "level",
    "question_index_global",
    "question_index_level",
    "selected_answer",
    "correct_answer",
    "is_correct",
    "rt_ms",
    "level_time_left_s",
    "question_time_left_s",
    "accuracy_pct",
)
TEXT_DETAIL_COLUMNS = ("participant_id", "question_display", "note")
BOOLEAN_DIGITS = {"true": "1", "false": "0"}


def recognises(source: SourceFile) -> bool:
    return SourceTable.find(source, "trels", "event") is not None


def read(source: SourceFile) -> list[ParsedRecording]:
    """Read the events. Details use the logger's column names and number format, even after a re-save."""
    table = SourceTable.find(source, "trels", "event")
    assert table
    elapsed_index, event_index = (
        table.require_column("trels", "t_rel_s"),
        table.require_column("event", "event"),
    )
    wall_clock_index, timestamp_parser = table.require_column(r"timestamp.*", "timestamp"), TimestampParser()
    table.require_column("level", "level")
    detail_indices = {
        name: i
        for name in NUMERIC_DETAIL_COLUMNS + TEXT_DETAIL_COLUMNS
        if (i := table.find_column(normalise_name(name))) is not None
    }
    converters: dict[int, Converter] = {
        elapsed_index: table.create_number_parser(),
        event_index: parse_text_cells,
        wall_clock_index: timestamp_parser,
    }
    cells = table.read_columns(converters | dict.fromkeys(detail_indices.values(), parse_text_cells))
    detail_columns = {
        name: [_normalise_detail(name, cell) for cell in cells[index]]
        for name, index in detail_indices.items()
    }
    events = [
        Event(
            t_s,
            "mist",
            _normalise_event_name(name),
            {detail: column[row_index] for detail, column in detail_columns.items()},
        )
        for row_index, (t_s, name) in enumerate(
            zip(cells[elapsed_index].tolist(), cells[event_index], strict=True)
        )
    ]
    if all(event.name != "EXPERIMENT_END" for event in events):
        source.notes.append(
            "The log stops before EXPERIMENT_END: the test was broken off, or the file is cut off."
        )
    segments = split_log(source, events, cells[wall_clock_index], timestamp_parser)
    return [
        recording
        for segment_events, clock in segments
        for recording in FORMAT.build_recording(clock, events=segment_events)
    ]


def _normalise_event_name(raw_name: str) -> str:
    return "_".join(normalise_name(word) for word in raw_name.replace("_", " ").split()).upper()


def _normalise_detail(name: str, cell: str) -> str:
    if name in TEXT_DETAIL_COLUMNS:
        return cell
    number_text = "".join(BOOLEAN_DIGITS.get(cell.lower(), cell).split()).rstrip("%ms")
    # rt_ms is an integer, so a separator before three digits is a thousands separator. No other column
    # exceeds 999.
    has_thousands_separator = (
        name == "rt_ms" and number_text[-4:-3] in (".", ",") and "e" not in number_text.lower()
    )
    try:
        number = float(
            number_text[:-4] + number_text[-3:] if has_thousands_separator else number_text.replace(",", ".")
        )
    except ValueError:
        return ""
    return repr(number).removesuffix(".0") if math.isfinite(number) else ""
