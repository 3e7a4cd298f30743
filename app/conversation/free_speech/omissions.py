"""Detect a checklist or a briefing that a pilot sets aside."""

from collections.abc import Iterator

from app.conversation.conversation import Conversation, build_finding
from app.conversation.sentences import Sentence
from app.conversation.wording import has_wording, is_wording
from app.core.finding import Finding

REPLY_TIMEOUT_S = 5.0


def iter_omission_findings(conversation: Conversation) -> Iterator[Finding]:
    for sentence in conversation.flight_deck_sentences:
        for type_id in ("checklist_skipped", "briefing_skipped"):
            if sentence.is_from_trainee and _is_omission(type_id, sentence):
                turn = conversation.list_possible_turn(sentence)
                has_reason = any(has_wording("not_omission", item.key) for item in turn)
                yield build_finding(type_id, [sentence], is_uncertain=has_reason)
        if has_wording("procedure_offer", sentence.key) or is_wording("checklist_request", sentence.key):
            yield from _iter_refusal_findings(conversation, sentence)


def _is_omission(type_id: str, sentence: Sentence) -> bool:
    return has_wording(type_id, sentence.key) and not has_wording("reminder", sentence.key)


def _iter_refusal_findings(conversation: Conversation, offer: Sentence) -> Iterator[Finding]:
    """Yield a finding if the reply to `offer` sets it aside without naming it, as in "Skip it"."""
    replies = conversation.list_replies(offer, REPLY_TIMEOUT_S)
    if not replies or not replies[0].is_from_trainee:
        return
    turn = conversation.list_possible_turn(replies[0])[:2]
    key = " ".join(item.key for item in turn)
    if has_wording("checklist_skipped", key) or has_wording("briefing_skipped", key):
        return
    if any(has_wording("omission", item.key) for item in turn) and not has_wording("not_omission", key):
        yield build_finding(
            "briefing_skipped" if has_wording("briefing_word", offer.key) else "checklist_skipped",
            turn,
            "Answered {offer} with {quote}.",
            offer=[offer],
        )
