"""Detect a question between the pilots that is postponed and never answered."""

from collections.abc import Iterator

from app.conversation.conversation import Conversation, build_finding
from app.conversation.sentences import Sentence, is_same_speaker
from app.conversation.wording import compile_wording, has_wording
from app.core.finding import Finding

REPLY_TIMEOUT_S = 5.0
MIN_CLEAR_WINDOW_S = 20.0
QUANTITY_WINDOW_S = 90.0
ANSWER_WINDOW_S = 300.0


def iter_question_findings(conversation: Conversation) -> Iterator[Finding]:
    if not conversation.is_multi_crew:
        return
    for question in conversation.crew_sentences:
        if not has_wording("open_question", question.key) or not has_wording("flight_subject", question.key):
            continue
        replies = conversation.list_replies(question, REPLY_TIMEOUT_S)[:1]
        if not replies or not replies[0].is_from_trainee or not has_wording("postponement", replies[0].key):
            continue
        if not _may_be_answered(conversation, question, replies[0]):
            yield build_finding(
                "question_unanswered",
                replies,
                "Answered {question} with {quote}, and the subject was not heard again.",
                is_uncertain=not conversation.is_clearly_heard(
                    question.start_s, replies[0].end_s + MIN_CLEAR_WINDOW_S, 2
                ),
                question=[question],
            )


def _may_be_answered(conversation: Conversation, question: Sentence, reply: Sentence) -> bool:
    """Return whether a pilot returns to the subject of `question`, or soon gives a number."""
    subjects = _list_subjects(question)
    return any(
        not subjects.isdisjoint(_list_subjects(item))
        or (
            not is_same_speaker(question, item)
            and has_wording("quantity", item.key)
            and item.start_s - reply.end_s <= QUANTITY_WINDOW_S
        )
        for item in conversation.list_following(reply, ANSWER_WINDOW_S)
        if item.context in ("crew", "briefing")
    )


def _list_subjects(sentence: Sentence) -> set[str]:
    return {match[0] for match in compile_wording("flight_subject").finditer(sentence.key)}
