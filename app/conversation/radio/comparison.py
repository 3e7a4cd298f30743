"""Compare a readback with its clearance by command and value, whatever the wording and the order."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from app.conversation.radio.commands import VALUE_PARSERS, Command, CommandKind, extract_digits
from app.conversation.radio.segmentation import CORRECTION_PATTERN
from app.conversation.radio.tokens import Phrase, compile_phrase_pattern
from app.conversation.radio.transmissions import Transmission

MIN_VALUE_CONFIDENCE = 0.3
MAX_SECONDS_PER_WORD = 0.5  # a digit or a spelled letter is a word
MIN_COMMAND_S = 1.0

# A command that takes no value counts as read back if any of these words was recognised.
_ACTION_PATTERNS: dict[CommandKind, re.Pattern[str]] = {
    "takeoff": compile_phrase_pattern(r"take\w*|off|rolling"),
    "land": compile_phrase_pattern(r"\w*land\w*"),
    "touch_and_go": compile_phrase_pattern("touch|option|low approach|go"),
    "approach": compile_phrase_pattern(r"clear\w*|approach|ils|rnav|rnp|vor|ndb|loc\w*|visual"),
    "continue_approach": compile_phrase_pattern(r"continu\w+"),
    "line_up": compile_phrase_pattern(r"lin(?:e|ing|eup)\w*|wait\w*"),
    "hold": compile_phrase_pattern(r"hold\w*|short"),
    "cross": compile_phrase_pattern(r"\w*cross\w*"),
    "go_around": compile_phrase_pattern("a?round"),
    "direct": compile_phrase_pattern("direct"),
    "taxi": compile_phrase_pattern(r"taxi\w*|push\w*|via|holding|backtrack\w*"),
}
# A value may have been lost in recognition if its keyword remains.
_VALUE_KEYWORD_PATTERNS: dict[CommandKind, re.Pattern[str]] = {
    "heading": compile_phrase_pattern("heading|left|right"),
    "level": compile_phrase_pattern("feet|fl|altitude|thousand"),
    "speed": compile_phrase_pattern("knots"),
    "pressure": compile_phrase_pattern("qnh|q|qfe|altimeter"),
    "squawk": compile_phrase_pattern(r"squawk\w*"),
    "frequency": compile_phrase_pattern("decimal|point"),
}
# The actions that must not be read back in place of each cleared one.
_CONFLICTING_ACTIONS: dict[CommandKind, tuple[CommandKind, ...]] = {
    "line_up": ("takeoff",),
    "hold": ("takeoff", "line_up", "cross"),
    "continue_approach": ("land", "touch_and_go"),
    "go_around": ("land",),
    "land": ("touch_and_go",),
}


@dataclass(frozen=True, slots=True)
class Mismatch:
    cleared: Command
    said: Command

    @property
    def is_certain(self) -> bool:
        return min(self.cleared.confidence, self.said.confidence) >= MIN_VALUE_CONFIDENCE


@dataclass(frozen=True, slots=True)
class ReadbackComparison:
    """`has_unexplained_speech` is set if an omitted command may be among words that were not understood."""

    matched: tuple[Command, ...]
    mismatches: tuple[Mismatch, ...]
    omitted: tuple[Command, ...]
    has_unexplained_speech: bool


def list_effective_commands(transmissions: Sequence[Transmission]) -> list[Command]:
    """Return the commands of `transmissions` without those that the speaker corrected."""
    commands: list[Command] = []
    correctable_count = 0
    for part in (part for transmission in transmissions for part in transmission.message.parts):
        phrase = part.phrase
        marker_indices = [
            phrase.get_token_range(match.span()).start for match in CORRECTION_PATTERN.finditer(phrase.text)
        ]
        for command in part.commands:
            while marker_indices and marker_indices[0] < command.token_range.start:
                marker_indices, correctable_count = marker_indices[1:], len(commands)
            retained = [other for other in commands[:correctable_count] if other.kind != command.kind]
            commands, correctable_count = [*retained, *commands[correctable_count:], command], len(retained)
        correctable_count = len(commands) if marker_indices else correctable_count
    return commands


def compare_readback(
    cleared_commands: Sequence[Command], replies: Sequence[Transmission]
) -> ReadbackComparison:
    said_commands = list_effective_commands(replies)
    cleared_kinds = {command.kind for command in cleared_commands}
    text = " ".join(reply.message.text for reply in replies)
    # Values that were read back without a keyword, or with one that suggests another kind of command.
    bare_values = [
        command for command in said_commands if command.digits and command.kind not in cleared_kinds
    ]
    bare_values += [value for reply in replies for value in _list_bare_values(reply.message.free_numbers)]
    matched: list[Command] = []
    unmatched: list[Command] = []
    for cleared in cleared_commands:
        if cleared.kind in _ACTION_PATTERNS:
            is_matched = bool(_ACTION_PATTERNS[cleared.kind].search(text))
        else:
            is_matched = any(
                _is_same_value(cleared, said)
                and (said.kind != cleared.kind or not _has_other_direction(cleared, said))
                for said in [*(said for said in said_commands if said.kind == cleared.kind), *bare_values]
            )
        (matched if is_matched else unmatched).append(cleared)
    unexplained = [
        said
        for said in {id(said): said for said in (*said_commands, *bare_values)}.values()
        if said.digits and not any(_is_same_value(cleared, said) for cleared in matched)
    ]
    has_call_sign = any(reply.message.call_sign for reply in replies)
    mismatches = [
        Mismatch(cleared, said)
        for cleared in unmatched
        if (said := _find_substitute(cleared, unmatched, unexplained, has_call_sign=has_call_sign))
    ]
    mismatches += [
        Mismatch(cleared, said)
        for cleared in cleared_commands
        for said in said_commands
        if said.kind in _CONFLICTING_ACTIONS.get(cleared.kind, ()) and said.kind not in cleared_kinds
    ]
    answered_kinds = {command.kind for command in (*matched, *(mismatch.cleared for mismatch in mismatches))}
    omitted = [command for command in unmatched if command.kind not in answered_kinds]
    # A value that answers an unreadable command does not explain the omission of another command.
    unreadable_kinds = (
        {command.kind for command in omitted if command.value is None}
        if any(command.value and command.kind != "runway" for command in omitted)
        else set()
    )
    has_unexplained_speech = (
        any(said.kind not in ("runway", *unreadable_kinds) for said in unexplained)
        or any(map(_has_unaccounted_time, replies))
        or any(phrase.utterance.unintelligible for reply in replies for phrase in reply.phrases)
        or any(_has_unexplained_doubt(reply, matched) for reply in replies)
        or any(
            pattern.search(text)
            for command in omitted
            if (pattern := _VALUE_KEYWORD_PATTERNS.get(command.kind))
            if command.kind not in unreadable_kinds
            if command.kind != "heading" or "runway" not in cleared_kinds
        )
    )
    return ReadbackComparison(tuple(matched), tuple(mismatches), tuple(omitted), has_unexplained_speech)


def _has_unexplained_doubt(reply: Transmission, matched: Sequence[Command]) -> bool:
    """Return whether `reply` has a doubtful word other than its call sign and the values of `matched`."""
    call_sign = reply.message.call_sign
    known_keys = {command.digits for command in matched}
    known_keys.update((call_sign.name, call_sign.designator) if call_sign else ())
    return any(
        phrase.compute_confidence(range(index, index + 1)) == 0
        and token.key.replace(".", "") not in known_keys
        for phrase in reply.phrases
        for index, token in enumerate(phrase.tokens)
    )


def _has_unaccounted_time(reply: Transmission) -> bool:
    """Return whether `reply` lasts long enough to hold a command that the recogniser dropped."""
    word_count = sum(
        len(token.key.removesuffix("00")) if token.key[0].isdecimal() or token.is_capitals else 1
        for phrase in reply.phrases
        for token in phrase.tokens
    )
    return reply.end_s - reply.start_s > MAX_SECONDS_PER_WORD * word_count + MIN_COMMAND_S


def _list_bare_values(free_numbers: Sequence[tuple[Phrase, int]]) -> list[Command]:
    """Return one value for each of `free_numbers`, or for each pair of two-digit groups, such as "46 21"."""
    values: list[Command] = []
    for phrase, index in free_numbers:
        value = _build_bare_value(phrase, range(index, index + 1))
        if (
            values
            and values[-1].phrase is phrase
            and values[-1].token_range.stop == index
            and len(values[-1].digits) == len(value.digits) == 2
            and not phrase.tokens[index - 1].punctuation
        ):
            values[-1] = _build_bare_value(phrase, range(index - 1, index + 1))
        else:
            values.append(value)
    return values


def _build_bare_value(phrase: Phrase, token_range: range) -> Command:
    digits = "".join(extract_digits(phrase.tokens[index].key) for index in token_range)
    return Command("number", None, digits, "", phrase, token_range, phrase.compute_confidence(token_range))


def _is_same_value(cleared: Command, said: Command) -> bool:
    """Allow for "to" or "for" recognised as a digit, values that ran together, and a shortened frequency."""
    if not cleared.digits or not said.digits:
        return False
    said_value = VALUE_PARSERS[cleared.kind](said.digits)
    if cleared.value is not None and said_value == cleared.value:
        return True
    shorter, longer = sorted((cleared.digits, said.digits), key=len)
    if shorter == longer or (cleared.kind == "level" and longer == f"2{shorter}"):
        return True
    if cleared.kind == "level" and cleared.digits == f"4{said.digits[1:]}" and _is_misheard_four(said):
        return True
    if cleared.kind == "frequency" and cleared.digits == f"1{said.digits}":
        return True
    if cleared.kind == "frequency" and len(longer) == 6 and len(shorter) == 5 and longer.startswith(shorter):
        return True
    return None in (cleared.value, said_value) and len(longer) > len(shorter) + 1 > 2 and shorter in longer


def _is_misheard_four(said: Command) -> bool:
    """Return whether `said` may be "for thousand", whose written form is "for 1000"."""
    return said.digits.startswith("1") and f"for {said.digits}" in said.phrase.text


def _has_other_direction(cleared: Command, said: Command) -> bool:
    has_both = cleared.kind != "speed" and bool(cleared.qualifier and said.qualifier)
    return has_both and cleared.qualifier != said.qualifier


def _find_substitute(
    cleared: Command, unmatched: Sequence[Command], unexplained: Sequence[Command], *, has_call_sign: bool
) -> Command | None:
    """Return the value that was read back in place of `cleared`.

    One without a keyword qualifies if it has the same length and fits no other unmatched command, and if it
    cannot be the call sign.
    """
    if not cleared.value:
        return None
    for said in unexplained:
        if said.kind == cleared.kind and said.value:
            return said
    for said in unexplained if has_call_sign and cleared.kind != "runway" else ():
        if cleared.kind == "frequency" and len(said.digits) == len(cleared.digits) - 1 > 3:
            said = replace(said, digits=f"1{said.digits}")  # the leading 1 is often dropped
        fitting = [
            command
            for command in unmatched
            if len(command.digits) == len(said.digits) and VALUE_PARSERS[command.kind](said.digits)
        ]
        if said.kind == "number" and fitting == [cleared]:
            value = VALUE_PARSERS[cleared.kind](said.digits)
            return Command(
                cleared.kind,
                value,
                said.digits,
                "",
                said.phrase,
                said.token_range,
                said.confidence,
                cleared.is_flight_level,
            )
    return None
