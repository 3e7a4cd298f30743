"""Read user-written tables: time spans in a recording, clip lists and transcripts."""

import csv
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from app.core.span import Span
from app.readers import limits
from app.readers.source import SourceFile
from app.readers.table import SourceTable
from app.readers.text import normalise_name
from app.speech.evaluation.comparison import ReferenceTranscript

UNKNOWN_SPEAKER = "unknown"
MAX_SYSTEMS = 12

# Regular expressions for column headings, with case, spaces and punctuation removed.
REFERENCE_HEADING = "reference|groundtruth"
TEXT_HEADING = f"text|transcript|transcription|sentence|{REFERENCE_HEADING}"
SPEAKER_HEADING = "speaker|speakerid|pilot"
AUDIO_HEADING = "audio|file|filename|path|clip"
START_HEADING = "(start|begin|from)(time)?(s|sec|seconds)?"
END_HEADING = "(end|stop|to)(time)?(s|sec|seconds)?"
_NON_SYSTEM_HEADING = "|".join(
    [
        TEXT_HEADING,
        SPEAKER_HEADING,
        AUDIO_HEADING,
        START_HEADING,
        END_HEADING,
        "id|index|no|number|notes?|comments?|remarks?|",
    ]
)
_MAX_COLUMNS = 100
_TIME_PATTERN = re.compile(r"'?(?:(?:(\d+):)?(\d+):)?(\d+(?:[.,]\d*)?(?:[eE][-+]?0?\d)?)\s*s?")


@dataclass(frozen=True)
class TimedText:
    row_number: int  # 1-based, as in a spreadsheet
    span: Span
    speaker: str
    text: str


@dataclass(frozen=True)
class ListedClip:
    audio: Path
    speaker: str
    text: str


@dataclass(frozen=True)
class _InputTableRow:
    table: SourceTable
    number: int
    cells: list[str]

    def get_cell(self, heading: str) -> str:
        index = self.table.find_column(heading)
        return "" if index is None else self.cells[index]

    @property
    def speaker(self) -> str:
        return self.get_cell(SPEAKER_HEADING) or UNKNOWN_SPEAKER

    @property
    def text(self) -> str:
        """The row's text. Raises if it is empty, since such a row would train the model to output nothing."""
        if text := self.get_cell(TEXT_HEADING):
            return text
        raise self.table.source.build_error(
            f"has no text in row {self.number}. Type what was said, or remove the row."
        )


def read_timed_texts(path: Path) -> list[TimedText]:
    timed_texts = []
    for row in _read_rows(path, start=START_HEADING, end=END_HEADING, text=TEXT_HEADING):
        start_s, end_s = _parse_seconds(row, START_HEADING), _parse_seconds(row, END_HEADING)
        if end_s <= start_s:
            raise row.table.source.build_error(
                f"has an end that is not after its start in row {row.number}. Correct it."
            )
        timed_texts.append(TimedText(row.number, Span(start_s, end_s), row.speaker, row.text))
    return timed_texts


def read_clip_list(path: Path) -> list[ListedClip]:
    """Read the clips listed in the table at `path`. Audio paths are relative to its directory."""
    clips = []
    for row in _read_rows(path, audio=AUDIO_HEADING, text=TEXT_HEADING):
        audio_path = path.parent / row.get_cell(AUDIO_HEADING).replace("\\", "/")
        if not audio_path.is_file():
            raise row.table.source.build_error(
                f"names '{row.get_cell(AUDIO_HEADING)}' in row {row.number}, "
                "but there is no such file beside it. Correct the path."
            )
        clips.append(ListedClip(audio_path, row.speaker, row.text))
    return clips


def is_transcript_table(path: Path) -> bool:
    """Return whether `path` is a table of system transcripts, rather than a data set to transcribe."""
    table = SourceTable.find(SourceFile(path, path.name), REFERENCE_HEADING)
    return table is not None and (
        bool(_list_system_columns(table)) or table.find_column(AUDIO_HEADING) is None
    )


def read_transcripts(path: Path) -> tuple[list[ReferenceTranscript], dict[str, list[str]]]:
    """Return the references and each system's hypotheses. Every unrecognised column is a system."""
    rows = _read_rows(path, reference=REFERENCE_HEADING)
    table = rows[0].table
    system_indices = _list_system_columns(table)
    system_names = [table.headings[index] for index in system_indices]
    limits.check_count(path.name, "columns of transcripts", len(system_names), MAX_SYSTEMS)
    if not system_names or len(set(system_names)) < len(system_names):
        raise table.source.build_error(
            "needs a column for each system beside its references, each with its own name."
        )
    references = [ReferenceTranscript(row.speaker, row.get_cell(REFERENCE_HEADING)) for row in rows]
    return references, {table.headings[index]: [row.cells[index] for row in rows] for index in system_indices}


def _list_system_columns(table: SourceTable) -> list[int]:
    return [
        index
        for index, name in enumerate(table.headings)
        if not re.fullmatch(_NON_SYSTEM_HEADING, normalise_name(name))
    ]


def _read_rows(path: Path, **required_headings: str) -> list[_InputTableRow]:
    source = SourceFile(path, path.name)
    limits.check_size(source.name, source.size, limits.MAX_TEXT_BYTES)
    table = SourceTable.find(source, *required_headings.values())
    if table is None:
        raise source.build_error(
            f"is not a table with the columns {', '.join(required_headings)}. Add a row with those headings."
        )
    limits.check_count(source.name, "columns", len(table.headings), _MAX_COLUMNS)
    column_count = max(index for index, name in enumerate(table.headings) if name) + 1
    rows = []
    try:
        for row_number, raw_cells in enumerate(source.iter_rows(table.first_row), start=table.first_row + 1):
            cells = [
                " ".join(unicodedata.normalize("NFKC", cell).replace("\0", "").split()) for cell in raw_cells
            ]
            if any(cells[column_count:]):
                raise source.build_error(
                    f"has more cells than headings in row {row_number}. Put its text in quotes."
                )
            if any(cells) and len(cells) < column_count:
                raise source.build_error(
                    f"has fewer cells than headings in row {row_number}. Complete or remove the row."
                )
            if any(cells) and cells[:column_count] != table.headings[:column_count]:
                rows.append(_InputTableRow(table, row_number, cells))
    except csv.Error as error:
        raise source.build_error(f"is not a readable table ({error}). Check it for a stray quote.") from error
    if not rows:
        raise source.build_error("has headings but no rows. Add a row for each utterance.")
    return rows


def _parse_seconds(row: _InputTableRow, heading: str) -> float:
    match = _TIME_PATTERN.fullmatch(row.get_cell(heading))
    if match is None:
        raise row.table.source.build_error(
            f"has '{row.get_cell(heading)[:40]}' for a time in row {row.number}. "
            "Write seconds from the start of the recording (83.5), or 1:23.5, or 0:01:23.5."
        )
    hours, minutes, seconds = (float(part.replace(",", ".")) for part in match.groups("0"))
    return 3600 * hours + 60 * minutes + seconds
