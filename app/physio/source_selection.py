"""Selects one source where several files or rigs supply the same measurement of one person."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

from app.core.signal import Signal
from app.core.span import Span, subtract_spans
from app.physio.beats import BEAT_KINDS

HEART_KINDS = (*BEAT_KINDS, "hr")  # in descending order of precision
MEASUREMENT_NAMES = dict.fromkeys(HEART_KINDS, "heart rate") | {
    "gsr": "skin response",
    "eeg": "EEG",
    "profile": "a profile",
}
MIN_OVERLAP_S = 5.0  # consecutive files of one device can share a few samples


@dataclass(frozen=True)
class SensorInput:
    """One stream of a source. `span` is None for a profile or a rest recording, which apply as a whole."""

    source_id: str
    source_name: str
    kind: str
    span: Span | None
    selected_utc_s: float = 0.0  # when a user last selected this source; 0 if never


@dataclass(frozen=True)
class InputOverlap:
    """Two inputs that supply the same measurement over `span`, or as a whole if `span` is None."""

    preferred: SensorInput
    overridden: SensorInput
    span: Span | None

    @property
    def is_exclusive(self) -> bool:
        """False if `overridden` may fill gaps in `preferred`: by default, for different heart signals."""
        return self.preferred.kind == self.overridden.kind or self.preferred.selected_utc_s > 0


def find_overlaps(inputs: Sequence[SensorInput]) -> list[InputOverlap]:
    """Compare `inputs`, which are of one person and one purpose, in the order in which they were added.

    The most recently selected source is preferred, then the more precise heart signal. Ties go to the
    first input on the timeline, so that adding a file changes no existing trace, and to the last profile
    or rest recording.
    """

    def compute_rank(index: int) -> tuple[float, int, int]:
        item = inputs[index]
        precision = HEART_KINDS.index(item.kind) if item.kind in HEART_KINDS else 0
        return -item.selected_utc_s, precision, index if item.span else -index

    ranked = [inputs[index] for index in sorted(range(len(inputs)), key=compute_rank)]
    overlaps = []
    for first, second in combinations((item for item in ranked if item.kind in MEASUREMENT_NAMES), 2):
        if (
            first.source_id == second.source_id
            or MEASUREMENT_NAMES[first.kind] != MEASUREMENT_NAMES[second.kind]
        ):
            continue
        if first.span is None or second.span is None:
            overlaps.append(InputOverlap(first, second, None))
        elif first.span.measure_overlap_s(second.span) >= MIN_OVERLAP_S:
            start_s, end_s = (
                max(first.span.start_s, second.span.start_s),
                min(first.span.end_s, second.span.end_s),
            )
            overlaps.append(InputOverlap(first, second, Span(start_s, end_s)))
    return overlaps


def exclude_overridden(signal: Signal, item: SensorInput, overlaps: Iterable[InputOverlap]) -> list[Signal]:
    """Return the segments of `signal`, which `item` describes, that no preferred source covers."""
    excluded = [overlap.span for overlap in overlaps if overlap.overridden == item and overlap.is_exclusive]
    if not excluded:
        return [signal]
    if item.span is None:
        return []
    remaining = subtract_spans([item.span], filter(None, excluded))
    segments = (signal.crop(span) for span in remaining if span.duration_s >= MIN_OVERLAP_S)
    return [segment for segment in segments if len(segment.t_s)]
