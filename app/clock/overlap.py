"""Detect recordings that do not overlap the others, and report the likely cause."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import copysign

from app.core.span import Span, merge_spans

HOUR_S = 3600
DAY_S = 24 * HOUR_S
MAX_ZONE_OFFSET_H = 14


@dataclass(frozen=True)
class NonOverlappingRecording:
    """A recording outside the main overlapping group. `shift_s` would correct a time zone difference."""

    id: str
    notice: str
    shift_s: float | None


def measure_gap_s(first: Span, second: Span) -> float:
    """Return the time between `first` and `second`. A negative value is the duration of their overlap."""
    return max(first.start_s, second.start_s) - min(first.end_s, second.end_s)


def find_non_overlapping(
    spans: Mapping[str, Span], names: Mapping[str, str], log_ids: set[str]
) -> list[NonOverlappingRecording]:
    """Return the recordings outside the main overlapping group.

    The main group is the one that contains a log or, if there is none, the one with the most files.
    """
    groups = [
        [recording_id for recording_id in spans if merged_span.contains(spans[recording_id].start_s)]
        for merged_span in merge_spans(spans.values())
    ]
    if len(groups) < 2:
        return []
    main_group = max(
        groups,
        key=lambda ids: (
            not log_ids.isdisjoint(ids),
            len(ids),
            max(spans[recording_id].duration_s for recording_id in ids),
        ),
    )
    reference_id = max(
        main_group, key=lambda recording_id: (recording_id in log_ids, spans[recording_id].duration_s)
    )
    outliers = []
    for recording_id in (
        recording_id for group in groups if group is not main_group for recording_id in group
    ):
        shift_s = _infer_zone_shift_s(spans[recording_id], spans[reference_id])
        cause = _describe_likely_cause(spans[recording_id], spans[reference_id], shift_s)
        outliers.append(
            NonOverlappingRecording(
                recording_id,
                f"{names[recording_id]} and {names[reference_id]} do not overlap. {cause}",
                shift_s,
            )
        )
    return outliers


def _measure_midpoint_offset_s(span: Span, main_span: Span) -> float:
    return (main_span.start_s + main_span.end_s - span.start_s - span.end_s) / 2


def _infer_zone_shift_s(span: Span, main_span: Span) -> float | None:
    """Return the time zone shift that makes `span` overlap `main_span`, or None.

    Time zones differ by whole hours or, in a few cases, by half hours.
    """
    midpoint_offset_s = _measure_midpoint_offset_s(span, main_span)
    hours, half_hours = round(abs(midpoint_offset_s) / HOUR_S), round(2 * abs(midpoint_offset_s) / HOUR_S) / 2
    for step_h in (hours, half_hours if half_hours > 2 else 0):
        shift_s = copysign(step_h * HOUR_S, midpoint_offset_s)
        if (
            0 < step_h <= MAX_ZONE_OFFSET_H
            and abs(midpoint_offset_s - shift_s) < (span.duration_s + main_span.duration_s) / 2
        ):
            return shift_s
    return None


def _describe_likely_cause(span: Span, main_span: Span, shift_s: float | None) -> str:
    midpoint_distance_s, gap_duration_s = (
        abs(_measure_midpoint_offset_s(span, main_span)),
        measure_gap_s(span, main_span),
    )
    if shift_s:
        hours = abs(shift_s) / HOUR_S
        alternative_cause = {1.0: ", or daylight saving", 12.0: ", or a 12-hour clock"}.get(hours, "")
        return (
            f"They are {hours:g} hour{'' if hours == 1 else 's'} apart: another time zone{alternative_cause}?"
        )
    if midpoint_distance_s > 365 * DAY_S:
        return (
            f"They are {_format_count(midpoint_distance_s / (365 * DAY_S), 'year')} apart: "
            "was a device's clock never set?"
        )
    if midpoint_distance_s > 20 * HOUR_S:
        return (
            f"They are {_format_count(midpoint_distance_s / DAY_S, 'day')} apart: "
            "a file from another session, or a wrong date?"
        )
    return (
        f"There is a gap of {_format_rounded_duration(gap_duration_s)}: "
        "a rest recording, another run, or a clock that is off?"
    )


def _format_rounded_duration(duration_s: float) -> str:
    for unit_s, unit in ((HOUR_S, "hour"), (60, "minute")):
        if duration_s >= 2 * unit_s:
            return _format_count(duration_s / unit_s, unit)
    return _format_count(duration_s, "second")


def _format_count(amount: float, unit: str) -> str:
    count = max(1, round(amount))
    return f"{count} {unit}{'' if count == 1 else 's'}"
