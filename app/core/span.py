"""Time intervals, in seconds on the caller's clock."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True, order=True)
class Span:
    start_s: float
    end_s: float

    def __post_init__(self) -> None:
        if not self.start_s <= self.end_s:
            raise ValueError(f"end_s={self.end_s} must not be before start_s={self.start_s}.")

    @property
    def duration_s(self) -> float:
        return self.end_s - self.start_s

    @property
    def midpoint_s(self) -> float:
        return (self.start_s + self.end_s) / 2

    def contains(self, t_s: float) -> bool:
        return self.start_s <= t_s <= self.end_s

    def measure_overlap_s(self, other: Span) -> float:
        return max(0.0, min(self.end_s, other.end_s) - max(self.start_s, other.start_s))


def merge_spans(spans: Iterable[Span], *, max_gap_s: float = 0.0) -> list[Span]:
    """Return the union of `spans` as sorted, disjoint spans, bridging gaps of up to `max_gap_s`."""
    merged_spans: list[Span] = []
    for span in sorted(spans):
        if merged_spans and span.start_s - merged_spans[-1].end_s <= max_gap_s:
            merged_spans[-1] = Span(merged_spans[-1].start_s, max(merged_spans[-1].end_s, span.end_s))
        else:
            merged_spans.append(span)
    return merged_spans


def subtract_spans(spans: Iterable[Span], excluded_spans: Iterable[Span]) -> list[Span]:
    """Return the parts of `spans` that `excluded_spans` do not cover."""
    exclusions = merge_spans(
        excluded_span for excluded_span in excluded_spans if excluded_span.duration_s > 0
    )
    remaining_spans: list[Span] = []
    first_index = 0
    for span in merge_spans(spans):
        start_s = span.start_s
        while first_index < len(exclusions) and exclusions[first_index].end_s <= start_s:
            first_index += 1
        index = first_index
        while index < len(exclusions) and exclusions[index].start_s < span.end_s:
            if exclusions[index].start_s > start_s:
                remaining_spans.append(Span(start_s, exclusions[index].start_s))
            start_s = exclusions[index].end_s
            index += 1
        if start_s < span.end_s:
            remaining_spans.append(Span(start_s, span.end_s))
    return remaining_spans
