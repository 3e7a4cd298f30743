"""Merge noisy per-eye gaze events into dwells, and compute the fraction of time on each area."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from app.core.span import Span, subtract_spans
from app.debrief.flight import Flight, FlightEvent
from app.debrief.result import Dwell, Gaze, GazeDistribution
from app.debrief.spans import FreezeSpans, SpanSet
from app.debrief.timing.runs import RunSegment
from app.debrief.timing.triggers import normalise_name
from app.scenarios.model import GazeRules

MAX_DWELL_GAP_S = 0.3  # dwells on one area with at most this gap are merged
MIN_DWELL_S = 0.1
MAX_DWELL_WITHOUT_EXIT_S = 5.0
TRACKER_TIMEOUT_S = 30.0  # a longer gap between events is untracked time

# (start_s, end_s, area); a tuple for speed, because there are many
_GazeInterval = tuple[float, float, str]


class GazeDwells:
    """The non-overlapping dwells of one participant."""

    def __init__(self, participant_id: str | None, events: Sequence[FlightEvent], rules: GazeRules) -> None:
        self.participant_id = participant_id
        self._unpaired_exits_s: dict[str, list[float]] = defaultdict(list)
        intervals = _drop_short_intervals(
            _resolve_overlaps(_merge_intervals(_iter_eye_intervals(events, rules, self._unpaired_exits_s)))
        )
        self.dwells = [Dwell(area, Span(start_s, end_s)) for start_s, end_s, area in intervals]
        self.tracked_spans = SpanSet(_iter_tracked_spans(events))
        self._starts_s = [interval[0] for interval in intervals]
        self._ends_s = [interval[1] for interval in intervals]

    def list_dwells(self, window: Span) -> list[Dwell]:
        return self.dwells[
            bisect_right(self._ends_s, window.start_s) : bisect_left(self._starts_s, window.end_s)
        ]

    def find_first_dwell(self, areas: Iterable[str], window: Span) -> Dwell | None:
        target_areas = set(map(normalise_name, areas))
        return next(
            (dwell for dwell in self.list_dwells(window) if normalise_name(dwell.area) in target_areas), None
        )

    def compute_seconds_by_area(self, windows: Iterable[Span]) -> dict[str, float]:
        totals_s: dict[str, float] = defaultdict(float)
        for window in windows:
            for dwell in self.list_dwells(window):
                totals_s[dwell.area] += dwell.span.measure_overlap_s(window)
        return totals_s

    def find_longest_away_span(self, areas: Sequence[str], windows: Iterable[Span]) -> Span | None:
        if not areas:
            return None
        target_areas = set(map(normalise_name, areas))
        away_spans = []
        for window in windows:
            dwells = self.list_dwells(window)
            primary_areas = {
                area for area in {dwell.area for dwell in dwells} if normalise_name(area) in target_areas
            }
            dwell_spans = [dwell.span for dwell in dwells if dwell.area in primary_areas]
            for area, times_s in self._unpaired_exits_s.items():
                if normalise_name(area) in target_areas:
                    exit_times_s = times_s[
                        bisect_left(times_s, window.start_s) : bisect_right(times_s, window.end_s)
                    ]
                    dwell_spans += [Span(t_s - MIN_DWELL_S, t_s) for t_s in exit_times_s]
            away_spans += subtract_spans(self.tracked_spans.clip_to(window), dwell_spans)
        return max(away_spans, key=lambda span: span.duration_s, default=None)


def extract_dwells(flight: Flight, rules: GazeRules) -> list[GazeDwells]:
    """Return the dwells of each participant.

    Events with no `participant_id` are attributed to the trainee if the crew has exactly one.
    """
    sole_trainee_id = flight.crew[0].id if len(flight.crew) == 1 else None
    events_by_participant: dict[str | None, list[FlightEvent]] = defaultdict(list)
    for event in flight.events:
        if event.kind == "gaze":
            events_by_participant[event.participant_id or sole_trainee_id].append(event)
    return [
        GazeDwells(participant_id, events, rules) for participant_id, events in events_by_participant.items()
    ]


def summarise_gaze(
    gaze_dwells: GazeDwells, segments: Sequence[RunSegment], rules: GazeRules, freezes: FreezeSpans
) -> Gaze:
    distributions = []
    for segment in segments:
        phase_spans = [(phase.id, phase.title, phase.span) for phase in segment.phases]
        for phase_id, title, span in [(None, segment.run.title, segment.span), *phase_spans]:
            unfrozen_spans = subtract_spans([span], freezes.clip_to(span))
            if total_s := sum(unfrozen_span.duration_s for unfrozen_span in unfrozen_spans):
                area_durations = sorted(
                    gaze_dwells.compute_seconds_by_area(unfrozen_spans).items(), key=lambda item: -item[1]
                )
                fractions_by_area = {area: area_s / total_s for area, area_s in area_durations}
                away_span = gaze_dwells.find_longest_away_span(rules.primary, unfrozen_spans)
                distributions.append(
                    GazeDistribution(segment.run.number, phase_id, title, fractions_by_area, away_span)
                )
    away_spans = [distribution.longest_away for distribution in distributions if distribution.longest_away]
    longest_away_span = max(away_spans, key=lambda span: span.duration_s, default=None)
    return Gaze(
        gaze_dwells.participant_id, tuple(gaze_dwells.dwells), tuple(distributions), longest_away_span
    )


def _iter_eye_intervals(
    events: Sequence[FlightEvent], rules: GazeRules, unpaired_exits_s: dict[str, list[float]]
) -> Iterator[_GazeInterval]:
    """Yield an interval from each entry event to the next event of the same eye.

    If that event is not the exit from the same area, the exit was lost, and the interval is limited to
    MAX_DWELL_WITHOUT_EXIT_S. An exit with no entry indicates a dwell of unknown duration: its time is
    appended to `unpaired_exits_s`.
    """
    areas_by_name = {
        normalise_name(log_name): area for area, names in rules.areas.items() for log_name in names
    }
    parsed_names = {
        name: _parse_gaze_event_name(name, areas_by_name) for name in {event.name for event in events}
    }
    open_intervals: dict[str, tuple[float, str]] = {}
    for event in events:
        eye, action, area = parsed_names[event.name]
        if interval := open_intervals.pop(eye, None):
            start_s, previous_area = interval
            is_matching_exit = action == "exit" and area == previous_area
            yield (
                start_s,
                event.t_s if is_matching_exit else min(event.t_s, start_s + MAX_DWELL_WITHOUT_EXIT_S),
                previous_area,
            )
        if action == "exit" and not (interval and interval[1] == area):
            unpaired_exits_s[area].append(event.t_s)
        if action == "enter":
            open_intervals[eye] = event.t_s, area
    for start_s, area in open_intervals.values():
        yield start_s, min(events[-1].t_s, start_s + MAX_DWELL_WITHOUT_EXIT_S), area


def _parse_gaze_event_name(name: str, areas_by_name: dict[str, str]) -> tuple[str, str, str]:
    eye, _, remainder = name.partition("_")
    action, _, area = remainder.partition("_")
    return eye.lower(), action.lower(), areas_by_name.get(normalise_name(area), area)


def _merge_intervals(intervals: Iterable[_GazeInterval]) -> list[_GazeInterval]:
    """Merge each area's `intervals` across gaps up to MAX_DWELL_GAP_S, then drop those under MIN_DWELL_S."""
    merged_intervals: list[_GazeInterval] = []
    last_indices: dict[str, int] = {}
    for start_s, end_s, area in sorted(intervals):
        index = last_indices.get(area)
        if index is not None and start_s - merged_intervals[index][1] <= MAX_DWELL_GAP_S:
            merged_intervals[index] = (
                merged_intervals[index][0],
                max(end_s, merged_intervals[index][1]),
                area,
            )
        else:
            last_indices[area] = len(merged_intervals)
            merged_intervals.append((start_s, end_s, area))
    return [interval for interval in merged_intervals if interval[1] - interval[0] >= MIN_DWELL_S]


def _resolve_overlaps(intervals: Sequence[_GazeInterval]) -> Iterator[_GazeInterval]:
    """Yield non-overlapping intervals.

    Where `intervals` overlap, the one that started last takes priority.
    """
    open_intervals: list[_GazeInterval] = []
    cursor_s = float("-inf")
    for start_s, end_s, area in [*intervals, (float("inf"), float("inf"), "")]:
        while open_intervals and cursor_s < start_s:
            _, open_end_s, open_area = open_intervals[-1]
            if open_end_s > cursor_s:
                yield cursor_s, min(open_end_s, start_s), open_area
                cursor_s = min(open_end_s, start_s)
            if open_end_s <= cursor_s:
                open_intervals.pop()
        cursor_s = start_s
        open_intervals.append((start_s, end_s, area))


def _drop_short_intervals(intervals: Iterable[_GazeInterval]) -> list[_GazeInterval]:
    retained_intervals: list[_GazeInterval] = []
    for start_s, end_s, area in intervals:
        if (
            retained_intervals
            and retained_intervals[-1][2] == area
            and start_s - retained_intervals[-1][1] <= MAX_DWELL_GAP_S
        ):
            retained_intervals[-1] = (retained_intervals[-1][0], end_s, area)
        elif end_s - start_s >= MIN_DWELL_S:
            retained_intervals.append((start_s, end_s, area))
    return retained_intervals


def _iter_tracked_spans(events: Sequence[FlightEvent]) -> Iterator[Span]:
    start_s = last_s = events[0].t_s
    for event in events:
        if event.t_s - last_s > TRACKER_TIMEOUT_S:
            yield Span(start_s, last_s)
            start_s = event.t_s
        last_s = event.t_s
    yield Span(start_s, last_s)
