"""Detect handovers of control, and whether each was acknowledged."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from app.conversation.conversation import Conversation, build_finding
from app.conversation.exchanges.commands import list_command_exchanges
from app.conversation.sentences import Sentence, is_same_speaker
from app.conversation.wording import compile_wording, has_wording, is_wording
from app.core.finding import Finding

REPLY_TIMEOUT_S = 6.0
THIRD_CALL_TIMEOUT_S = 2.5
FAILURE_WINDOW_S = 45.0


@dataclass(slots=True)
class Handover:
    """`call` gives or takes control. `replies` are the sentences about control that follow it."""

    call: Sentence
    direction: Literal["give", "take"]
    replies: list[Sentence] = field(default_factory=list)
    is_by_pilot_flying: bool | None = None  # inferred from who last gave a command or took control

    @property
    def is_acknowledged(self) -> bool:
        return bool(self.replies)

    @property
    def deadline_s(self) -> float:
        """The latest start of a reply, or of the third call of a three-way handover."""
        return (
            self.replies[-1].end_s + THIRD_CALL_TIMEOUT_S
            if self.replies
            else self.call.end_s + REPLY_TIMEOUT_S
        )

    @property
    def taking_sentence(self) -> Sentence | None:
        return self.call if self.direction == "take" else next(iter(self.replies), None)

    @property
    def giving_sentence(self) -> Sentence | None:
        return self.call if self.direction == "give" else next(iter(self.replies), None)

    @property
    def may_be_restatement(self) -> bool:
        """Whether the pilot flying may be stating that they keep control, as after a failure."""
        if self.direction == "give":
            return self.is_by_pilot_flying is False
        if self.is_by_pilot_flying is not None:
            return self.is_by_pilot_flying
        return has_wording("task_allocation", self.call.key)


def list_handovers(sentences: Sequence[Sentence]) -> list[Handover]:
    exchanges = list_command_exchanges(sentences)
    command_indices = {exchange.command.sentence.index for exchange in exchanges if exchange.reply}
    handovers: list[Handover] = []
    flying_key: str | None = None
    for sentence in sentences:
        if not _is_live_speech(sentence):
            continue
        latest = handovers[-1] if handovers else None
        if latest and sentence.start_s > latest.deadline_s:
            latest = None
        direction = _get_direction(sentence)
        if latest and (direction or has_wording("control_word", sentence.key)):
            if not is_same_speaker(latest.call, sentence) or direction not in (None, latest.direction):
                latest.replies.append(sentence)
        elif direction:
            is_known = flying_key and sentence.speaker_key
            latest = Handover(
                sentence, direction, [], flying_key == sentence.speaker_key if is_known else None
            )
            handovers.append(latest)
            if has_wording("give_control", sentence.key) and has_wording("take_control", sentence.key):
                latest.replies.append(sentence)  # two turns in one sentence
        if sentence.index in command_indices or (latest and latest.taking_sentence is sentence):
            flying_key = sentence.speaker_key
    return handovers


def iter_handover_findings(conversation: Conversation) -> Iterator[Finding]:
    handovers = list_handovers(conversation.sentences)
    # An instructor who takes the controls of a single pilot's aircraft is a second pilot.
    has_second_pilot = conversation.is_multi_crew or any(handover.is_acknowledged for handover in handovers)
    for handover in handovers:
        call = handover.call
        if handover.is_acknowledged:
            reply = handover.replies[0]
            if call.is_from_trainee or reply.is_from_trainee:
                yield build_finding(
                    "handover_acknowledged",
                    [call],
                    "{quote} was answered with {reply}.",
                    end_s=reply.end_s,
                    is_about_crew=True,
                    reply=[reply],
                )
        elif has_second_pilot and _requires_reply(conversation, handover):
            yield _build_unacknowledged_finding(conversation, handover)


def _requires_reply(conversation: Conversation, handover: Handover) -> bool:
    call = handover.call
    if handover.may_be_restatement or conversation.has_wording_between(
        "on_ground", call.start_s - 10, call.end_s + 3
    ):
        return False
    if handover.direction == "take" and not call.is_from_trainee and conversation.is_multi_crew:
        return False  # the instructor at the console
    follows_failure = conversation.has_wording_between(
        "failure_call", call.start_s - FAILURE_WINDOW_S, call.end_s
    )
    return handover.direction == "give" or handover.is_by_pilot_flying is False or not follows_failure


def _build_unacknowledged_finding(conversation: Conversation, handover: Handover) -> Finding:
    call = handover.call
    replies = conversation.list_replies(call, REPLY_TIMEOUT_S / 2)[:1]
    # A short reply of unknown meaning may be a misrecognised acknowledgement.
    is_garbled = any(
        len(reply.words) <= 4
        and not is_wording("acknowledgement", reply.key)
        and not is_wording("standard_call", reply.key)
        for reply in replies
    )
    return build_finding(
        "handover_unacknowledged",
        [call],
        "{quote} was not acknowledged in the standard words" + (": next came {reply}." if replies else "."),
        end_s=call.end_s + REPLY_TIMEOUT_S,
        is_about_crew=True,
        is_uncertain=is_garbled
        or any(
            has_wording("control_word", item.key)
            and not is_same_speaker(item, call)
            and not (_is_live_speech(item) and _get_direction(item))
            for item in conversation.list_between(
                call.start_s - REPLY_TIMEOUT_S, call.end_s + REPLY_TIMEOUT_S
            )
        )
        or call.utterance.overlapped
        or not conversation.is_clearly_heard(
            call.start_s - REPLY_TIMEOUT_S / 2, call.end_s + REPLY_TIMEOUT_S
        ),
        reply=replies,
    )


def _is_live_speech(sentence: Sentence) -> bool:
    """An instructor who sits at the controls also gives and takes them."""
    is_plan = sentence.context == "briefing" and sentence.passage_index is None
    if is_plan and not has_wording("hypothesis", sentence.key):
        return True  # "I will take control while you set up the approach"
    return sentence.context == "crew" or (sentence.context == "coaching" and sentence.is_from_instructor)


def _get_direction(sentence: Sentence) -> Literal["give", "take"] | None:
    if not has_wording("handover_call", sentence.key) or has_wording("not_handover", sentence.key):
        return None
    give_match = compile_wording("give_control").search(sentence.key)
    take_match = compile_wording("take_control").search(sentence.key)
    return "give" if give_match and not (take_match and take_match.start() < give_match.start()) else "take"
