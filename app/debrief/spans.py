"""Binary-search queries on sets of spans: overlap with a window, and elapsed time excluding freezes."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from app.core.span import Span, merge_spans


class SpanSet:
    """Sorted, disjoint spans."""

    def __init__(self, spans: Iterable[Span], *, max_gap_s: float = 0.0) -> None:
        self.spans = merge_spans(spans, max_gap_s=max_gap_s)
        self._starts_s = [span.start_s for span in self.spans]
        self._ends_s = [span.end_s for span in self.spans]

    def contains(self, t_s: float) -> bool:
        index = bisect_right(self._starts_s, t_s) - 1
        return index >= 0 and t_s <= self._ends_s[index]

    def clip_to(self, window: Span) -> list[Span]:
        """Return the spans that overlap `window`, clipped to it."""
        overlapping_spans = self.spans[
            bisect_right(self._ends_s, window.start_s) : bisect_left(self._starts_s, window.end_s)
        ]
        return [
            Span(max(span.start_s, window.start_s), min(span.end_s, window.end_s))
            for span in overlapping_spans
        ]

    def compute_overlap_s(self, window: Span) -> float:
        return sum(span.duration_s for span in self.clip_to(window))


class FreezeSpans(SpanSet):
    """The spans in which the simulator was paused. They count towards no deadline."""

    def compute_elapsed_s(self, from_s: float, to_s: float) -> float:
        if to_s < from_s:
            return -self.compute_elapsed_s(to_s, from_s)
        return to_s - from_s - self.compute_overlap_s(Span(from_s, to_s))

    def add_unfrozen_time(self, t_s: float, duration_s: float) -> float:
        for index in range(bisect_right(self._ends_s, t_s), len(self.spans)):
            span = self.spans[index]
            if span.start_s >= t_s + duration_s:
                break
            duration_s -= max(0.0, span.start_s - t_s)
            t_s = span.end_s
        return t_s + duration_s
