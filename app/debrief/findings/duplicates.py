"""Remove each finding that repeats a fault which a scenario's call or threat already reports."""

from collections.abc import Sequence

from app.core.span import Span
from app.debrief.result import Call, Evidence, Threat
from app.debrief.spans import SpanSet
from app.debrief.verdicts.evidence import OUTCOME_POLARITIES
from app.scenarios.findings import find_finding_type, load_finding_types


def remove_duplicate_faults(
    evidence: Sequence[Evidence], calls: Sequence[Call], threats: Sequence[Threat]
) -> list[Evidence]:
    """The scenario's verdict is kept, because it states the operator's own expectation."""
    faults = [
        (f"{call.kind} {call.title} {call.expected}".casefold(), call.window)
        for call in calls
        if OUTCOME_POLARITIES.get(call.outcome) == "against" and call.outcome not in ("late", "non_standard")
    ] + [
        (f"threat {threat.title}".casefold(), threat.span)
        for threat in threats
        if threat.span and OUTCOME_POLARITIES.get(threat.outcome) == "against"
    ]
    spans_by_subject: dict[str, SpanSet] = {
        subject: SpanSet(span for text, span in faults if all(word in text for word in subject.split()))
        for finding_type in load_finding_types().values()
        for subject in finding_type.same_as
    }

    def is_duplicate(item: Evidence) -> bool:
        finding_type = find_finding_type(item.key)
        subjects = finding_type.same_as if finding_type else ()
        span = Span(item.t_s, item.replay.end_s)
        return any(spans_by_subject[subject].clip_to(span) for subject in subjects)

    return [item for item in evidence if not is_duplicate(item)]
