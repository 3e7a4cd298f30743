"""Group sentences into messages. An utterance may hold part of a turn, or two turns with no pause between."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from app.conversation.radio.call_signs import (
    CallSign,
    CallSignMention,
    compare_call_signs,
    iter_call_sign_candidates,
)
from app.conversation.radio.commands import STATIONS, Command, ParsedPhrase, parse_phrase
from app.conversation.radio.tokens import Phrase, compile_phrase_pattern
from app.core.utterance import Utterance

MAX_TURN_PAUSE_S = 1.5
MAX_LOOKAHEAD_CLAUSES = 6
MAX_MESSAGE_PHRASES = 16
MAX_KNOWN_CALL_SIGNS = 60  # bounds the comparisons for each candidate

CORRECTION_PATTERN = compile_phrase_pattern(
    "correction|negative|sorry|i mean|make that|i say again|disregard|i repeat"
)
_RADIO_WORD_PATTERN = compile_phrase_pattern(
    rf"{STATIONS}|roger|wilco|mayday|may day|pan ?pan|request\w*|say again|stand ?by"
    "|identified|contact"
    "|report|cleared|affirm|negative|unable|ready|established|downwind|final|go ahead|read ?back"
    "|emergency|expect"
    "|traffic|winds?|vacat\\w+|copied|passing"
)
_REPLY_PATTERN = compile_phrase_pattern(r"wilco|(?<!i\s)say again|unable|(?:roger|copied)(?=;|$)")
_QUOTED_PATTERN = compile_phrase_pattern("was (?:that )?for|said|say again|confirm")
_OPENING_ONLY_PATTERN = compile_phrase_pattern(
    rf"(?:(?:mayday|may day|pan|panpan|(?:\w+ )?(?:{STATIONS}))[;,]?\s?)+"
)


@dataclass(frozen=True, slots=True)
class _Clause:
    parsed: ParsedPhrase
    mentions: Sequence[CallSignMention]


@dataclass(slots=True)
class Message:
    """Consecutive phrases of one speaker. It is a transmission only if its content or context says so."""

    parts: list[ParsedPhrase] = field(default_factory=list)
    call_sign: CallSign | None = None
    is_call_sign_leading: bool = False
    is_call_sign_trailing: bool = False
    follows_station: bool = False
    free_numbers: list[tuple[Phrase, int]] = field(default_factory=list)  # in no command and no call sign

    @property
    def commands(self) -> list[Command]:
        return [command for part in self.parts for command in part.commands]

    @property
    def text(self) -> str:
        return " ".join(part.phrase.text for part in self.parts)


def get_certain_voice(utterance: Utterance) -> str | None:
    return None if utterance.voice_uncertain else utterance.speaker or utterance.voice


def group_messages(sentences: Sequence[Phrase]) -> list[Message]:
    candidates = [_parse_clause(sentence) for sentence in sentences]
    known_call_signs = _list_known_call_signs(candidates)
    unsplit = [_keep_known_mentions(candidate, known_call_signs) for candidate in candidates]
    clauses = [
        clause
        for index in range(len(unsplit))
        for clause in _split_merged_turns(unsplit[index : index + MAX_LOOKAHEAD_CLAUSES], known_call_signs)
    ]
    messages: list[Message] = []
    for index, clause in enumerate(clauses):
        following = clauses[index : index + MAX_LOOKAHEAD_CLAUSES]
        if not messages or not _is_continuation(messages[-1], following):
            messages.append(Message())
        _append_clause(messages[-1], clause)
    return messages


def _parse_clause(phrase: Phrase) -> _Clause:
    parsed = parse_phrase(phrase)
    return _Clause(parsed, list(iter_call_sign_candidates(parsed)))


def _list_known_call_signs(clauses: Sequence[_Clause]) -> list[CallSign]:
    """Return the candidates that open or close radio wording. A lone mention must address an instruction."""
    scores: Counter[CallSign] = Counter()
    named_call_signs: set[CallSign] = set()
    for index, clause in enumerate(clauses):
        for mention in clause.mentions:
            call_sign = mention.call_sign
            if not (mention.is_leading or mention.is_trailing):
                continue
            context = [
                other
                for other in clauses[max(0, index - 2) : index + 3]
                if other.parsed.phrase.utterance is clause.parsed.phrase.utterance
                or (mention.is_leading and mention.is_trailing)
            ]
            kinds = {command.kind for other in context for command in other.parsed.commands}
            if kinds or any(_RADIO_WORD_PATTERN.search(other.parsed.phrase.text) for other in context):
                is_named = bool(call_sign.name) or (
                    len(call_sign.designator) > 2 and not call_sign.designator.isdecimal()
                )
                is_addressed = is_named and mention.is_leading and len(call_sign.designator) > 1
                is_instructed = bool(kinds - {"runway"}) and not mention.is_trailing
                scores[call_sign] += 2 if is_addressed and (is_instructed or mention.follows_station) else 1
                named_call_signs.update([call_sign] if is_named else [])
    frequent = scores.most_common(MAX_KNOWN_CALL_SIGNS)
    return [
        call_sign
        for call_sign, _ in frequent
        if call_sign in named_call_signs
        and sum(score for other, score in frequent if compare_call_signs(call_sign, other) == "same") >= 2
    ]


def _keep_known_mentions(clause: _Clause, known_call_signs: Sequence[CallSign]) -> _Clause:
    if not clause.mentions:
        return clause
    return _Clause(
        clause.parsed, [mention for mention in clause.mentions if _is_known(mention, known_call_signs)]
    )


def _is_known(mention: CallSignMention, known_call_signs: Sequence[CallSign]) -> bool:
    relations = {compare_call_signs(mention.call_sign, known) for known in known_call_signs}
    is_at_edge = mention.is_leading or mention.is_trailing
    if mention.call_sign.name:
        return "same" in relations or ("similar" in relations and is_at_edge)
    return "same" in relations and (is_at_edge or len(mention.call_sign.designator) > 2)


def _split_merged_turns(
    clauses: Sequence[_Clause], known_call_signs: Sequence[CallSign]
) -> Iterator[_Clause]:
    """Yield the first of `clauses`, in one part for each turn that it holds."""
    clause = clauses[0]
    while split_index := _find_turn_start([clause, *clauses[1:]]):
        phrase = clause.parsed.phrase
        first, clause = (
            _keep_known_mentions(_parse_clause(part), known_call_signs)
            for part in (
                phrase.slice_tokens(0, split_index),
                phrase.slice_tokens(split_index, len(phrase.tokens)),
            )
        )
        yield first
    yield clause


def _find_turn_start(clauses: Sequence[_Clause]) -> int | None:
    """Return the token index at which a second turn begins in the first of `clauses`, or None.

    It is at a repeated command, after a call sign that closes a readback, or at one that opens a clearance.
    """
    parsed, mentions = clauses[0].parsed, clauses[0].mentions
    if not mentions:
        return None
    is_opened = mentions[0].is_leading
    inner = next((mention for mention in mentions if not mention.is_leading), None)
    commands = [
        item for item in parsed.commands if not inner or item.token_range.start < inner.token_range.start
    ]
    kinds = [command.kind for command in commands]
    repeat = next((item for index, item in enumerate(commands) if item.kind in kinds[:index]), None)
    if is_opened and repeat and (inner or _is_completed_later(repeat, clauses)):
        return repeat.token_range.start
    if inner is None or inner.is_trailing:
        return None
    if commands and not is_opened:
        return inner.token_range.stop
    has_instruction = len(parsed.commands) > len(commands)
    return (
        inner.token_range.start
        if has_instruction and not _QUOTED_PATTERN.search(parsed.phrase.text)
        else None
    )


def _is_completed_later(repeat: Command, clauses: Sequence[_Clause]) -> bool:
    """Return whether the clauses after the first finish a readback that begins with `repeat`."""
    if CORRECTION_PATTERN.search(clauses[0].parsed.phrase.text):
        return False
    for previous, clause in pairwise(clauses):
        pause_s = clause.parsed.phrase.start_s - previous.parsed.phrase.end_s
        if pause_s > MAX_TURN_PAUSE_S or any(item.kind == repeat.kind for item in clause.parsed.commands):
            return False
        if clause.mentions:
            return clause.mentions[0].is_trailing
    return False


def _is_continuation(message: Message, following: Sequence[_Clause]) -> bool:
    """Return whether the first of the `following` clauses belongs to `message`."""
    clause = following[0]
    previous, phrase = message.parts[-1].phrase, clause.parsed.phrase
    voices = get_certain_voice(previous.utterance), get_certain_voice(phrase.utterance)
    if phrase.start_s - previous.end_s > MAX_TURN_PAUSE_S or (all(voices) and voices[0] != voices[1]):
        return False
    if len(message.parts) == MAX_MESSAGE_PHRASES:
        return False
    mention = clause.mentions[0] if clause.mentions else None
    commands, previous_commands = clause.parsed.commands, message.commands
    is_same_utterance = phrase.utterance_index == previous.utterance_index
    is_unfinished = previous.text.endswith(",") and not is_same_utterance
    marker = CORRECTION_PATTERN.search(phrase.text)
    is_correction = bool(
        (
            marker
            and not (commands and commands[0].token_range.start < phrase.get_token_range(marker.span()).start)
        )
        or CORRECTION_PATTERN.fullmatch(previous.text.strip(";,"))
    )
    is_repeat = bool(commands) and commands[0].kind in {command.kind for command in previous_commands}
    if message.call_sign is None:
        if mention and mention.is_leading and not mention.is_trailing:
            return not previous_commands and bool(_OPENING_ONLY_PATTERN.fullmatch(message.text.strip(";,?")))
        if mention and mention.is_leading and not previous_commands and _opens_clearance(following):
            return False
        if is_repeat and not is_correction and not is_unfinished and not all(voices):
            return False
        if mention and is_same_utterance and all(token.key[0].isdecimal() for token in previous.tokens):
            return True  # values that are read back with no keywords
        is_radio = bool(previous_commands or _RADIO_WORD_PATTERN.search(previous.text))
        is_related = is_correction or phrase.text[0].isdecimal() or _RADIO_WORD_PATTERN.search(phrase.text)
        return is_unfinished or (is_radio and bool(mention or commands or (is_same_utterance and is_related)))
    if message.is_call_sign_trailing and not message.is_call_sign_leading:
        correction = CORRECTION_PATTERN.match(phrase.text)
        is_self_correction = correction is not None and (correction[0] != "negative" or all(voices))
        return is_same_utterance and not mention and is_self_correction
    if mention:
        return is_unfinished and not mention.is_leading and not commands
    if is_correction or is_unfinished or (is_same_utterance and all(voices)):
        return True
    if is_repeat or (previous_commands and (_REPLY_PATTERN.match(phrase.text) or _is_signed(following))):
        return False
    has_content = bool(clause.parsed.consumed_indices or _RADIO_WORD_PATTERN.search(phrase.text))
    return has_content or message.is_call_sign_trailing or (is_same_utterance and not previous_commands)


def _opens_clearance(clauses: Sequence[_Clause]) -> bool:
    """Return whether the first of `clauses`, a call sign on its own, is followed at once by commands."""
    if len(clauses) < 2 or not clauses[1].parsed.commands or clauses[1].mentions:
        return False
    return clauses[1].parsed.phrase.start_s - clauses[0].parsed.phrase.end_s <= MAX_TURN_PAUSE_S


def _is_signed(clauses: Sequence[_Clause]) -> bool:
    """Return whether the first of `clauses` leads to a closing call sign, as a readback does."""
    for clause, next_clause in pairwise(clauses):
        phrase, next_phrase = clause.parsed.phrase, next_clause.parsed.phrase
        is_call_sign_next = any(item.is_leading and item.is_trailing for item in next_clause.mentions)
        if not phrase.text.endswith(",") and not (
            is_call_sign_next and next_phrase.utterance is phrase.utterance
        ):
            return False
        if next_clause.mentions:
            return next_clause.mentions[0].is_trailing and not next_phrase.text.endswith(",")
    return False


def _append_clause(message: Message, clause: _Clause) -> None:
    parsed, mentions = clause.parsed, clause.mentions
    if mentions and message.call_sign is None:
        is_opening = not message.parts or bool(_OPENING_ONLY_PATTERN.fullmatch(message.text.strip(";,?")))
        message.call_sign = mentions[0].call_sign
        message.is_call_sign_leading = mentions[0].is_leading and is_opening
        message.follows_station = mentions[0].follows_station or (is_opening and bool(message.parts))
    is_signed = bool(
        mentions
        and message.call_sign
        and mentions[-1].is_trailing
        and compare_call_signs(mentions[-1].call_sign, message.call_sign) != "different"
    )
    message.is_call_sign_trailing = is_signed or (
        message.is_call_sign_trailing and not message.is_call_sign_leading
    )
    message.parts.append(parsed)
    message.free_numbers += [
        (parsed.phrase, index)
        for index, token in enumerate(parsed.phrase.tokens)
        if token.key[0].isdecimal()
        and index not in parsed.consumed_indices
        and not any(index in mention.token_range for mention in mentions)
    ]
