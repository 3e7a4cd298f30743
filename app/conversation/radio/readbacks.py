"""Pair each clearance to the crew with its readback, and decide the outcome."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

from app.conversation.radio.commands import Command
from app.conversation.radio.comparison import (
    Mismatch,
    ReadbackComparison,
    compare_readback,
    list_effective_commands,
)
from app.conversation.radio.segmentation import CORRECTION_PATTERN
from app.conversation.radio.tokens import compile_phrase_pattern
from app.conversation.radio.transmissions import (
    DISTRESS_PATTERN,
    MAX_PROMPT_REPLY_DELAY_S,
    MAX_REPLY_DELAY_S,
    Transmission,
    shares_command,
)

# "corrected": wrong or incomplete, and put right by the controller. "queried": the crew asked for a repeat or
# declined. "misdirected": the crew read back another aircraft's clearance. "unclear": undecided.
type ReadbackOutcome = Literal[
    "right", "wrong", "incomplete", "absent", "corrected", "queried", "misdirected", "unclear"
]

MAX_REPLY_COUNT = 4
# A go-around is flown first, and reported when there is time.
_OPTIONAL_KINDS = frozenset({"runway", "direct", "taxi", "continue_approach", "go_around"})

QUERY_PATTERN = compile_phrase_pattern(
    r"(?<!i\s)say (?:\w+ )?again|(?<!i\s)repeat|confirm|verify|unable|cannot|cant|was that|did you say"
    r"|(?:didnt|did not) (?:catch|copy|get|hear)|blocked|stepped on|broken"
)
_DEFERRAL_PATTERN = compile_phrase_pattern(r"stand ?by|negative|request\w*|going a?round|stopping")
_ACKNOWLEDGEMENT_PATTERN = compile_phrase_pattern(
    "roger|wilco|copied|copy|ok|thanks|thank you|will do|affirm"
)
_QUESTION_PATTERN = compile_phrase_pattern(
    "confirm|verify|(?:are|can|do|would|will) you|i show|showing|you were|you are (?:passing|at|below|above)"
)
_OBJECTION_PATTERN = compile_phrase_pattern("(?:was|is|wasnt|not) for|not you|not your")
_READBACK_REQUEST_PATTERN = compile_phrase_pattern("read ?back(?! (?:is )?correct)")
_OFFER_PATTERN = compile_phrase_pattern("if (?:you (?:need|want|wish|like)|required|needed)|available on")
_WEATHER_PATTERN = compile_phrase_pattern(
    "weather|visibility|cloud|broken|overcast|scattered|temperature|cavok|ceiling|information"
)


@dataclass(frozen=True, slots=True)
class ReadbackExchange:
    """`comparison` covers all of `replies`, and is None if there are none."""

    clearance: Transmission
    commands: tuple[Command, ...]
    required_commands: tuple[Command, ...]
    replies: tuple[Transmission, ...]
    outcome: ReadbackOutcome
    comparison: ReadbackComparison | None
    reply_deadline_s: float
    correction: Transmission | None = None  # the controller's

    @property
    def first_mismatches(self) -> tuple[Mismatch, ...]:
        """The mismatches of the first reply alone, which a later reply may have put right."""
        if len(self.replies) > 1:
            return compare_readback(self.commands, self.replies[:1]).mismatches
        return self.comparison.mismatches if self.comparison else ()

    @property
    def omitted_commands(self) -> list[Command]:
        omitted = self.comparison.omitted if self.comparison else self.commands
        return [command for command in omitted if command in self.required_commands]


def iter_readback_exchanges(transmissions: Sequence[Transmission]) -> Iterator[ReadbackExchange]:
    """Yield an exchange for each clearance that is addressed to the crew, or that the crew answered."""
    index = 0
    while index < len(transmissions):
        previous = transmissions[index - 1] if index else None
        parts = _collect_clearance_parts(transmissions, index)
        index += len(parts) or 1
        commands = list_effective_commands(parts)
        if commands and not _QUESTION_PATTERN.search(parts[0].message.text):
            following = transmissions[index : index + MAX_REPLY_COUNT + 1]
            if exchange := _judge_exchange(parts, commands, previous, following):
                yield exchange


def _collect_clearance_parts(transmissions: Sequence[Transmission], index: int) -> list[Transmission]:
    """Return the controller's transmissions to the crew from `index` that leave no time for a reply."""
    parts: list[Transmission] = []
    for transmission in transmissions[index : index + MAX_REPLY_COUNT]:
        if transmission.sender != "controller":
            break
        if parts and (
            transmission.start_s - parts[-1].end_s > MAX_PROMPT_REPLY_DELAY_S
            or transmission.relation != parts[0].relation
        ):
            break
        parts.append(transmission)
    return parts


def _judge_exchange(
    parts: Sequence[Transmission],
    commands: Sequence[Command],
    previous: Transmission | None,
    following: Sequence[Transmission],
) -> ReadbackExchange | None:
    clearance, deadline_s = parts[0], parts[-1].end_s + MAX_REPLY_DELAY_S
    required = _select_required_commands(clearance, commands, previous)
    replies = _collect_replies(parts[-1], following)
    next_transmission = following[len(replies)] if len(following) > len(replies) else None
    if not replies:
        is_amended = (
            next_transmission
            and next_transmission.start_s <= deadline_s
            and (
                next_transmission.start_s - parts[-1].end_s <= MAX_PROMPT_REPLY_DELAY_S
                or any(word in next_transmission.message.text for word in ("correction", "disregard"))
            )
        )
        if not required or clearance.relation != "same":
            return None
        is_certain_clearance = clearance.message.call_sign and clearance.has_controller_wording
        is_unclear = is_amended or _has_repeated_command(commands) or not is_certain_clearance
        if next_transmission and next_transmission.sender == "controller":
            deadline_s = min(deadline_s, next_transmission.start_s)
        outcome: ReadbackOutcome = "unclear" if is_unclear else "absent"
        return ReadbackExchange(clearance, tuple(commands), required, (), outcome, None, deadline_s)
    if clearance.relation != "same" and not any(
        reply.message.call_sign and shares_command(reply.message, clearance) for reply in replies[:1]
    ):
        return None
    comparison = compare_readback(commands, replies)
    outcome = _decide_outcome(comparison, required, replies)
    if outcome == "incomplete" and not comparison.matched and not clearance.has_controller_wording:
        return None
    if outcome == "incomplete" and _has_repeated_command(comparison.omitted):
        outcome = "unclear"
    correction: Transmission | None = None
    if (
        clearance.relation != "same"
        and outcome != "queried"
        and _is_objection(next_transmission, replies[-1])
    ):
        outcome, correction = "misdirected", next_transmission
    elif clearance.relation == "different" and outcome != "queried":
        outcome = "misdirected"
    elif outcome in ("wrong", "incomplete") and next_transmission:
        if _is_correction(next_transmission, replies[-1], comparison):
            outcome, correction = "corrected", next_transmission
        elif _confirms_said_value(next_transmission, comparison):
            outcome = "unclear"
    if outcome == "unclear" and not required:
        return None
    return ReadbackExchange(
        clearance, tuple(commands), required, tuple(replies), outcome, comparison, deadline_s, correction
    )


def _select_required_commands(
    clearance: Transmission, commands: Sequence[Command], previous: Transmission | None
) -> tuple[Command, ...]:
    """Return the commands that must be read back. A controller's echo of the crew's report is not one."""
    echoed: set[tuple[str, str | None]] = set()
    if previous and previous.sender == "crew" and clearance.start_s - previous.end_s <= MAX_REPLY_DELAY_S:
        echoed = {(command.kind, command.value) for command in previous.commands}
    is_weather_report = bool(_WEATHER_PATTERN.search(clearance.message.text))
    return tuple(
        command
        for command in commands
        if command.kind not in _OPTIONAL_KINDS
        and command.value is not None
        and not (command.kind == "frequency" and _OFFER_PATTERN.search(command.phrase.text))
        and (command.kind, command.value) not in echoed
        and not (
            is_weather_report and command.kind in ("pressure", "level", "speed") and not command.qualifier
        )
    )


def _collect_replies(clearance: Transmission, following: Sequence[Transmission]) -> list[Transmission]:
    replies: list[Transmission] = []
    for transmission in takewhile(lambda item: item.sender == "crew", following[:MAX_REPLY_COUNT]):
        if transmission.start_s - (replies[-1] if replies else clearance).end_s > MAX_REPLY_DELAY_S:
            break
        replies.append(transmission)
    # Speech with no call sign that follows a complete readback is between the pilots, unless it corrects it.
    return [
        reply
        for index, reply in enumerate(replies)
        if index == 0 or reply.message.call_sign or CORRECTION_PATTERN.search(reply.message.text)
    ]


def _has_repeated_command(commands: Sequence[Command]) -> bool:
    """Return whether the transmission may contain its own readback."""
    return len({command.kind for command in commands}) < len(commands)


def _decide_outcome(
    comparison: ReadbackComparison, required: Sequence[Command], replies: Sequence[Transmission]
) -> ReadbackOutcome:
    text = " ".join(reply.message.text for reply in replies)
    is_incomplete = any(command in required for command in comparison.omitted)
    has_unread_value = any(command.value is None for command in comparison.omitted)
    if not comparison.mismatches and not is_incomplete and not has_unread_value and comparison.matched:
        return "right"
    if QUERY_PATTERN.search(text):
        return "queried"
    if comparison.mismatches:
        return "wrong"
    if not is_incomplete or comparison.has_unexplained_speech:
        return "unclear"
    if _DEFERRAL_PATTERN.search(text) or DISTRESS_PATTERN.search(text):
        return "unclear"
    is_call_sign_only = replies[0].message.is_call_sign_leading and replies[0].message.is_call_sign_trailing
    is_reply = (
        comparison.matched
        or is_call_sign_only
        or _ACKNOWLEDGEMENT_PATTERN.search(text)
        or (has_unread_value and replies[0].message.call_sign and replies[0].commands)
    )
    return "incomplete" if is_reply else "unclear"


def _is_objection(transmission: Transmission | None, reply: Transmission) -> bool:
    return bool(
        transmission
        and transmission.sender == "controller"
        and transmission.start_s - reply.end_s <= MAX_REPLY_DELAY_S
        and _OBJECTION_PATTERN.search(transmission.message.text)
    )


def _is_correction(transmission: Transmission, reply: Transmission, comparison: ReadbackComparison) -> bool:
    if (
        transmission.sender != "controller"
        or transmission.relation == "different"
        or transmission.start_s - reply.end_s > MAX_REPLY_DELAY_S
    ):
        return False
    faulty = [*(mismatch.cleared for mismatch in comparison.mismatches), *comparison.omitted]
    text = transmission.message.text
    return (
        "negative" in text
        or (bool(comparison.omitted) and bool(_READBACK_REQUEST_PATTERN.search(text)))
        or bool(compare_readback(faulty, [transmission]).matched)
    )


def _confirms_said_value(transmission: Transmission, comparison: ReadbackComparison) -> bool:
    """Return whether the controller next uses the crew's value, so the clearance was misrecognised."""
    return transmission.sender == "controller" and any(
        (command.kind, command.value) == (mismatch.said.kind, mismatch.said.value)
        and command.kind in ("runway", "pressure", "squawk")
        and (command.value != mismatch.cleared.value or command.qualifier == mismatch.said.qualifier)
        for command in transmission.commands
        for mismatch in comparison.mismatches
    )
