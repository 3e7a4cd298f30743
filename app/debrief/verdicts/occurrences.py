"""Compute the spans in which a threat was present."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from app.core.span import Span, merge_spans
from app.debrief.timing.runs import EndReason, RunSegment
from app.debrief.timing.triggers import Firing
from app.debrief.verdicts.context import JudgeContext
from app.scenarios.model import ThreatRule

# If the recording ends while the threat is present, a miss requires this much time after the deadline.
MIN_RECORDED_AFTER_DEADLINE_S = 60.0


@dataclass(frozen=True)
class ThreatOccurrence:
    """One occurrence of a threat. A call counts during `search_span`.

    If `onset_s` is None, the threat could be anticipated but never began.
    """

    rule: ThreatRule
    key: str
    run: int
    onset_s: float | None
    due_s: float
    search_span: Span
    end_reason: EndReason
    corrected_by: str | None = None

    @property
    def active_span(self) -> Span:
        return Span(
            self.search_span.start_s if self.onset_s is None else self.onset_s, self.search_span.end_s
        )

    @property
    def required_span(self) -> Span:
        """The span that must have speech coverage for the absence of a call to be a miss."""
        if self.end_reason == "cut_off":
            return Span(self.active_span.start_s, self.due_s + MIN_RECORDED_AFTER_DEADLINE_S)
        return self.active_span


def iter_occurrences(
    rule: ThreatRule, segment: RunSegment, context: JudgeContext
) -> Iterator[ThreatOccurrence]:
    """Yield the occurrences of `rule` in `segment`. An onset during an active occurrence is ignored."""
    inactive_from_s, last_end_s = segment.span.start_s, -math.inf
    for onset in _list_onsets(rule, segment, context):
        if onset.t_s <= last_end_s or not segment.is_in_phases(rule.phases, onset):
            continue
        precursors = context.triggers.list_firings(
            rule.anticipate_from, Span(inactive_from_s, onset.t_s), context.freezes
        )
        from_s = min(
            [
                max(inactive_from_s, onset.t_s - rule.anticipate_s),
                *(precursor.t_s for precursor in precursors[:1]),
            ]
        )
        end_s, end_reason, corrected_by = _find_occurrence_end(rule, onset.t_s, segment, context)
        if end_reason == "ended" and context.freezes.compute_elapsed_s(onset.t_s, end_s) < rule.at_least_s:
            continue
        due_s = context.freezes.add_unfrozen_time(onset.t_s, rule.deadline_s)
        key = f"threat:{rule.id}@{onset.anchor}"
        yield ThreatOccurrence(
            rule, key, segment.run.number, onset.t_s, due_s, Span(from_s, end_s), end_reason, corrected_by
        )
        if not rule.repeats:
            return
        inactive_from_s = last_end_s = end_s
    if last_end_s == -math.inf:
        for first_precursor in context.triggers.list_firings(
            rule.anticipate_from, segment.span, context.freezes
        )[:1]:
            search_span = Span(first_precursor.t_s, segment.span.end_s)
            key = f"threat:{rule.id}@{first_precursor.anchor}"
            yield ThreatOccurrence(
                rule, key, segment.run.number, None, search_span.end_s, search_span, segment.end_reason
            )


def _list_onsets(rule: ThreatRule, segment: RunSegment, context: JudgeContext) -> list[Firing]:
    """A condition that is already true when one of `rule.phases` begins has its onset then."""
    onsets = context.triggers.list_firings(rule.onset, segment.span, context.freezes)
    for phase_span in merge_spans(phase.span for phase in segment.phases if phase.id in rule.phases):
        onsets += context.triggers.list_standing_firings(rule.onset, phase_span, context.freezes)
    return sorted(onsets, key=lambda onset: onset.t_s)


def _find_occurrence_end(
    rule: ThreatRule, onset_s: float, segment: RunSegment, context: JudgeContext
) -> tuple[float, EndReason, str | None]:
    end_s, end_reason, corrected_by = segment.span.end_s, segment.end_reason, None
    if (
        rule.lasts_s is not None
        and (expiry_s := context.freezes.add_unfrozen_time(onset_s, rule.lasts_s)) <= end_s
    ):
        end_s, end_reason = expiry_s, "ended"
    for ending in reversed(rule.end):
        firings = context.triggers.iter_firings(ending, Span(onset_s, end_s), context.freezes)
        if first_firing := next((firing for firing in firings if firing.t_s > onset_s), None):
            end_s, end_reason, corrected_by = first_firing.t_s, "ended", ending.corrected_by
    return end_s, end_reason, corrected_by
