"""Align logs that have both an elapsed-time column and a lower-resolution wall-clock column."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from app.core.event import Event
from app.core.recording import RecordingClock
from app.core.signal import FloatArray
from app.readers import limits
from app.readers.source import SourceFile
from app.readers.text import format_count
from app.readers.timestamps import DAY_S, TimestampParser
from app.readers.timing import HOUR_S, MAX_JITTER_S, build_clock, split_runs

LogSegment = tuple[tuple[Event, ...], RecordingClock]


def split_log(
    source: SourceFile, events: list[Event], wall_s: FloatArray | None, timestamp_parser: TimestampParser
) -> list[LogSegment]:
    """Split `events` into segments with a constant offset between elapsed time and `wall_s`.

    An event without an elapsed time has `t_s` NaN.
    """
    limits.check_count(source.name, "events", len(events), limits.MAX_EVENTS)
    if wall_s is not None and timestamp_parser.has_seconds:
        events = _fill_times_from_wall_clock(source, events, wall_s)
    # A row without an event name, such as a spreadsheet's totals row, is treated as having no time.
    elapsed_s = np.array(
        [event.t_s if event.kind and (event.name or event.kind == "speech") else np.nan for event in events]
    )
    if np.isnan(elapsed_s).all():
        raise source.build_error("has no row with both a time and an event. Export the log again.")
    if wall_s is None or not timestamp_parser.has_time or np.isnan(wall_s - elapsed_s).all():
        if wall_s is not None:
            source.notes.append("Skipped its clock times: they are unreadable.")
        row_indices = np.arange(len(events))
        continuous_runs = split_runs(source, elapsed_s, None, has_samples=False)
        return [
            (tuple(events[row_index] for row_index in row_indices[run.rows]), RecordingClock())
            for run in continuous_runs
        ]
    valid_indices = np.flatnonzero(~np.isnan(elapsed_s))
    if len(valid_indices) < len(events):
        source.notes.append(
            f"Skipped {format_count(len(events) - len(valid_indices), 'row')} with no readable time or event."
        )
    if (
        elapsed_s[valid_indices[0]] > elapsed_s[valid_indices[-1]]
        and (np.diff(elapsed_s[valid_indices]) <= 0).all()
    ):
        valid_indices = valid_indices[::-1]
    resolution_s = _detect_resolution_s(wall_s, timestamp_parser)
    origins_s = _remove_calendar_steps(
        (wall_s - elapsed_s)[valid_indices], resolution_s, has_date=timestamp_parser.has_date
    )
    segments = []
    for start, end in pairwise(
        [0, *_find_break_indices(source, origins_s, resolution_s), len(valid_indices)]
    ):
        sorted_events = sorted(
            (events[row_index] for row_index in valid_indices[start:end]), key=lambda event: event.t_s
        )
        segments.append(
            (
                tuple(sorted_events),
                _estimate_clock(source, origins_s[start:end], resolution_s, timestamp_parser),
            )
        )
    return segments


def _fill_times_from_wall_clock(source: SourceFile, events: list[Event], wall_s: FloatArray) -> list[Event]:
    """Recover unreadable elapsed times from `wall_s` where possible: any event can decide a verdict."""
    elapsed_s = np.array([event.t_s for event in events])
    missing_indices, valid_indices = (
        np.flatnonzero(np.isnan(elapsed_s) & ~np.isnan(wall_s)),
        np.flatnonzero(~np.isnan(elapsed_s + wall_s)),
    )
    if not len(missing_indices) or not len(valid_indices):
        return events
    source.notes.append(
        f"Repaired {format_count(len(missing_indices), 'row')} with no seconds of its own, "
        "from its clock time."
    )
    reference_indices = valid_indices[
        np.searchsorted(valid_indices, missing_indices).clip(max=len(valid_indices) - 1)
    ]
    elapsed_s[missing_indices] = (
        elapsed_s[reference_indices] + wall_s[missing_indices] - wall_s[reference_indices]
    )
    return [replace(event, t_s=t_s) for event, t_s in zip(events, elapsed_s.tolist(), strict=True)]


def _detect_resolution_s(wall_s: FloatArray, timestamp_parser: TimestampParser) -> float:
    if not timestamp_parser.has_seconds:
        return 60.0
    return 0.0 if np.nanmax(wall_s % 1) > 0 else 1.0


def _remove_calendar_steps(origins_s: FloatArray, resolution_s: float, *, has_date: bool) -> FloatArray:
    """Remove from `origins_s` the wall-clock steps at midnight and at daylight saving transitions."""
    drift_s = origins_s - origins_s[~np.isnan(origins_s)][0]
    if not has_date:
        drift_s -= np.round(drift_s / DAY_S) * DAY_S
    is_hour_step = abs(abs(drift_s) - HOUR_S) < resolution_s + MAX_JITTER_S
    return origins_s[~np.isnan(origins_s)][0] + np.where(
        is_hour_step, drift_s - np.sign(drift_s) * HOUR_S, drift_s
    )


def _find_break_indices(source: SourceFile, origins_s: FloatArray, resolution_s: float) -> list[int]:
    """Return the row indices at which `origins_s` changes. A median filter ignores single-row outliers."""
    valid_indices = np.flatnonzero(~np.isnan(origins_s))
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(origins_s[valid_indices], 1, "reflect"), 3)
    break_indices = valid_indices[1:][abs(np.diff(np.median(windows, axis=1))) > resolution_s + MAX_JITTER_S]
    if len(break_indices) > limits.MAX_RESTARTS:
        raise source.build_error(
            "has clock times that do not follow its own seconds. Use the log as it was written."
        )
    if len(break_indices):
        source.notes.append(
            f"Repaired {format_count(len(break_indices), 'pause')} or restart of its own clock: "
            f"the file is read as {len(break_indices) + 1} recordings, each placed by its clock times."
        )
    return break_indices.tolist()


def _estimate_clock(
    source: SourceFile, origins_s: FloatArray, resolution_s: float, timestamp_parser: TimestampParser
) -> RecordingClock:
    """Estimate the wall-clock time at which elapsed time was zero.

    Timestamps are rounded down, so each row bounds it to [origin, origin + `resolution_s`).
    """
    median_s = float(np.nanquantile(origins_s, 0.5, method="lower"))
    inliers_s = origins_s[abs(origins_s - median_s) <= resolution_s]
    if len(inliers_s) < 0.9 * np.count_nonzero(~np.isnan(origins_s)) and resolution_s:
        source.notes.append(
            "Its own seconds drift against its clock times. Check its alignment with the other files."
        )
    earliest_s, latest_s = float(inliers_s.max()), float(inliers_s.min()) + resolution_s
    if latest_s - earliest_s > MAX_JITTER_S:
        source.notes.append("Skipped its clock times: without seconds they are too coarse to place it.")
        return RecordingClock()
    return build_clock((earliest_s + latest_s) / 2, timestamp_parser)
