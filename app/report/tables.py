"""Build tables of grades, evidence and signals, and encode them as CSV or JSON."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from itertools import chain
from typing import Literal

import numpy as np
from pydantic_core import to_json

from app.clock.placement import Placement
from app.core.signal import PRIMARY_FLIGHT_PARAMETERS, FloatArray
from app.core.span import Span
from app.debrief.flight import Flight
from app.debrief.result import BASIS_LABELS, Debrief
from app.physio.result import LoadLane, Physiology
from app.physio.time_grid import ROUNDING_TOLERANCE_S, TimeGrid, to_trace
from app.report.record import SignedRecord

Cell = str | float | int | date | None
ExportFormat = Literal["csv", "json"]

GRADE_COLUMNS = (
    *("record_id", "session_id", "day", "session", "trainee", "instructor", "kind", "version", "signed_utc"),
    *("competency", "competency_name", "grade", "reason"),
)
EVIDENCE_COLUMNS = (
    *("time_s", "utc", "pilot", "kind", "title", "outcome", "bearing", "observable_behaviors"),
    *("sentence", "rests_on", "status", "ruled_by", "ruling_note", "key", "unconfirmed"),
)
PHYSIOLOGY_COLUMNS = ("hr_bpm", "gsr", "gsr_unit", "stress_tier", "load_score", "load")
MAX_PADDED_GAP_S = 3600
MAX_PADDING_ROWS = 86_400


@dataclass(frozen=True)
class ExportTable:
    columns: Sequence[str]
    rows: Iterable[Sequence[Cell]]

    def serialise(self, format: ExportFormat) -> bytes:
        if format == "json":
            return to_json([dict(zip(self.columns, row, strict=True)) for row in self.rows])
        buffer = io.StringIO()
        writer = csv.writer(buffer)
        writer.writerow(map(_escape_formula, self.columns))
        writer.writerows(
            [_escape_formula(cell) if isinstance(cell, str) else cell for cell in row] for row in self.rows
        )
        return buffer.getvalue().encode("utf-8-sig")  # without the BOM, Excel misdecodes names


def _escape_formula(text: str) -> str:
    """Prefix `text` with an apostrophe if a spreadsheet would evaluate it as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@", "＝", "＋", "－", "＠")) else text


def format_iso_utc(utc_s: float) -> str:
    return datetime.fromtimestamp(round(utc_s), UTC).isoformat().replace("+00:00", "Z")


def build_grade_table(records: Iterable[SignedRecord]) -> ExportTable:
    rows: list[Sequence[Cell]] = []
    for record in records:
        heading = record.heading
        session_cells = (record.id, heading.session_id, heading.day, heading.title, heading.trainee)
        signature_cells = (
            record.instructor,
            record.kind,
            record.version,
            format_iso_utc(record.signed_utc_s),
        )
        rows += [
            (*session_cells, *signature_cells, grade.code, grade.name, grade.grade, grade.reason)
            for grade in record.grades
        ]
    return ExportTable(GRADE_COLUMNS, rows)


def build_evidence_table(flight: Flight, debrief: Debrief, wall_clock: Placement | None) -> ExportTable:
    """Build one row per evidence item. `wall_clock` maps flight time to Unix time, and is None if unknown."""
    names = {member.id: member.name for member in flight.crew}
    rows = [
        (
            round(item.t_s - debrief.start_s, 2),
            format_iso_utc(wall_clock.to_timeline(item.t_s)) if wall_clock else None,
            names.get(item.participant_id or ""),
            *(item.kind, item.title, item.outcome, item.bearing),
            # Without the prefix, a spreadsheet converts 2.10 to 2.1.
            ", ".join(f"OB {ob}" for ob in item.obs),
            *(
                item.sentence,
                BASIS_LABELS[item.basis],
                item.status,
                item.ruled_by,
                item.ruling_note,
                item.key,
                int(item.needs_confirmation),
            ),
        )
        for item in debrief.evidence
    ]
    return ExportTable(EVIDENCE_COLUMNS, rows)


def build_signal_table(flight: Flight, start_s: float, wall_clock: Placement | None) -> ExportTable:
    """Build one row per second of each pilot's physiology, with the mean of each flight parameter."""
    signals = [
        parameter.signal
        for parameter in flight.parameters
        if parameter.signal.kind in PRIMARY_FLIGHT_PARAMETERS and len(parameter.signal.t_s)
    ]
    columns = ["time_s", "utc", "pilot", *PHYSIOLOGY_COLUMNS]
    for signal in signals:
        name = f"{signal.kind}_{signal.unit}".replace("/", "_per_")
        columns.append(f"{name}_{len(columns)}" if name in columns else name)

    def iter_rows(name: str | None, physiology: Physiology | None) -> Iterator[Sequence[Cell]]:
        # Align the rows with the physiology's start, so that its stored values need no resampling.
        origin_s = physiology.start_s if physiology else start_s
        sample_seconds = [np.floor(signal.t_s - origin_s + ROUNDING_TOLERANCE_S) for signal in signals]
        physiology_seconds = np.arange(round(physiology.span.duration_s) if physiology else 0, dtype=float)
        seconds = _select_row_seconds([physiology_seconds, *sample_seconds])
        # One cell per row. The physiology's seconds are consecutive rows, and its first has time 0.
        grid = TimeGrid(-int(np.searchsorted(seconds, 0)), len(seconds))
        times_s = (origin_s + seconds).tolist()
        return zip(
            [round(t_s - start_s, 2) for t_s in times_s],
            [format_iso_utc(wall_clock.to_timeline(t_s)) if wall_clock else None for t_s in times_s],
            [name] * grid.count,
            *_build_physiology_columns(physiology, grid),
            *(
                _compute_means(
                    grid, np.searchsorted(seconds, t_s) + float(grid.start_s), signal.values, signal.kind
                )
                for signal, t_s in zip(signals, sample_seconds, strict=True)
            ),
            strict=True,
        )

    crew_physiology = [
        (member.name, flight.physiology[member.id])
        for member in flight.crew
        if member.id in flight.physiology
    ]
    row_iterators = [iter_rows(name, physiology) for name, physiology in crew_physiology] or (
        [iter_rows(None, None)] if signals else []
    )
    return ExportTable(columns, chain.from_iterable(row_iterators))


def _select_row_seconds(data_seconds: Sequence[FloatArray]) -> FloatArray:
    """Returns the sorted seconds that get a row: those in `data_seconds`, and short gaps between them.

    The row count follows the amount of data, so a recording with a wrong date adds no rows.
    """
    seconds = np.unique(np.concatenate(data_seconds))
    gaps_s = np.diff(seconds) - 1
    gap_indices = np.flatnonzero((gaps_s > 0) & (gaps_s <= MAX_PADDED_GAP_S))
    if gaps_s[gap_indices].sum() > MAX_PADDING_ROWS:
        return seconds
    padding = [np.arange(seconds[index] + 1, seconds[index + 1]) for index in gap_indices]
    return np.sort(np.concatenate([seconds, *padding]))


def _compute_means(grid: TimeGrid, t_s: FloatArray, values: FloatArray, kind: str) -> Sequence[Cell]:
    if kind != "heading":
        return to_trace(grid.average_per_second(t_s, values))
    east, north = (
        grid.average_per_second(t_s, trig_function(np.radians(values))) for trig_function in (np.sin, np.cos)
    )
    return to_trace(np.degrees(np.arctan2(east, north)).round(4) % 360)  # 359 and 1 average to 0


def _build_physiology_columns(physiology: Physiology | None, grid: TimeGrid) -> list[list[Cell]]:
    columns: dict[str, list[Cell]] = {name: [None] * grid.count for name in PHYSIOLOGY_COLUMNS}
    if physiology is None:
        return list(columns.values())

    def fill_span(name: str, span: Span, value: Cell) -> None:
        row_slice = grid.to_slice(Span(span.start_s - physiology.start_s, span.end_s - physiology.start_s))
        columns[name][row_slice] = [value] * len(columns[name][row_slice])

    first_row = -grid.start_s
    columns["hr_bpm"][first_row : first_row + len(physiology.hr_bpm)] = physiology.hr_bpm
    columns["gsr"][first_row : first_row + len(physiology.gsr)] = physiology.gsr
    columns["gsr_unit"] = [None if value is None else physiology.gsr_unit for value in columns["gsr"]]
    for episode in physiology.episodes:
        fill_span("stress_tier", episode.span, episode.tier)
    if physiology.load:
        half_step_s = physiology.load.step_s / 2
        for window in physiology.load.windows:
            middle_s = (window.span.start_s + window.span.end_s) / 2
            fill_span("load_score", Span(middle_s - half_step_s, middle_s + half_step_s), window.score)
            fill_span("load", Span(middle_s - half_step_s, middle_s + half_step_s), window.label)
    return list(columns.values())


def build_features_csv(lane: LoadLane) -> str:
    """Return CSV text with one row per window of `lane`: its span, score, label and features."""
    names = list(dict.fromkeys(name for window in lane.windows for name in window.features))
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["start_utc_s", "end_utc_s", "score", "load", *names])
    writer.writerows(
        [window.span.start_s, window.span.end_s, window.score, window.label, *map(window.features.get, names)]
        for window in lane.windows
    )
    return text.getvalue()
