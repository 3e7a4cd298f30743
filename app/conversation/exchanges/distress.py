"""Detect an engine fire or failure in flight for which the crew declares no emergency."""

from collections.abc import Iterator

from app.conversation.conversation import Conversation, build_finding
from app.conversation.wording import has_wording
from app.core.finding import Finding

DECLARATION_WINDOW_S = 600.0
MIN_DECLARATION_WAIT_S = 120.0
STOP_WINDOW_S = 15.0


def iter_undeclared_emergency_findings(conversation: Conversation) -> Iterator[Finding]:
    """Yield a finding at the crew's first transmission after the failure, if none has "mayday" or "pan"."""
    resolved_until_s = float("-inf")
    for failure in conversation.crew_sentences:
        t_s = failure.start_s
        if t_s < resolved_until_s or failure.is_question or not has_wording("engine_emergency", failure.key):
            continue
        if any(has_wording(name, failure.key) for name in ("negation", "checklist_word", "past_event")):
            continue
        resolved_until_s = t_s + DECLARATION_WINDOW_S
        if conversation.is_airborne(t_s + STOP_WINDOW_S) is False or conversation.has_wording_between(
            "on_ground", t_s - STOP_WINDOW_S, t_s + STOP_WINDOW_S
        ):
            continue
        nearby = conversation.list_between(t_s - DECLARATION_WINDOW_S, resolved_until_s)
        transmissions = [
            item for item in nearby if item.start_s > t_s and item.context == "radio" and item.is_from_trainee
        ]
        if not transmissions or any(has_wording("possible_distress", item.key) for item in nearby):
            continue
        end_s = max(t_s + MIN_DECLARATION_WAIT_S, transmissions[0].end_s)
        yield build_finding(
            "emergency_not_declared",
            transmissions[:1],
            "After {failure} the crew transmitted {quote}, and no mayday or pan call was heard.",
            is_about_crew=True,
            is_uncertain=not conversation.is_multi_crew
            or not conversation.is_clearly_heard(t_s, end_s, 2)
            or any(
                item.is_doubtful or has_wording("coaching", item.key)
                for item in conversation.list_between(t_s, end_s)
                if item.context != "crew"
            ),
            failure=[failure],
        )
