"""Decide which speech is a radio transmission, and who sent it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from app.conversation.radio.call_signs import CallSign, CallSignRelation, compare_call_signs
from app.conversation.radio.commands import STATIONS, Command
from app.conversation.radio.segmentation import (
    CORRECTION_PATTERN,
    MAX_KNOWN_CALL_SIGNS,
    Message,
    get_certain_voice,
    group_messages,
)
from app.conversation.radio.tokens import Phrase, compile_phrase_pattern, split_phrases
from app.core.utterance import OTHER_SPEAKER, Utterance

type Sender = Literal["controller", "crew", "other_aircraft"]

MAX_REPLY_DELAY_S = 12.0
MAX_PROMPT_REPLY_DELAY_S = 4.0
MIN_CONTROLLER_VOICE_COUNT = 2

DISTRESS_PATTERN = compile_phrase_pattern(
    r"(?P<mayday>(?:may ?day[;,]?\s?){2,})\w*|(?:[pb][ae][nm][;,]?\s?){2,}\w*"
)
_PILOT_PATTERN = compile_phrase_pattern(
    r"request|requesting|wilco|unable|going a?round|with you|declaring|we|were|wed|our|id like|climbing"
    r"|descending|turning|maintaining|reducing|lining up|holding (?:short|position)|taxiing|stopping"
    r"|rejecting|aborting|continuing|squawking|returning|ready|established|fully|inbound|downwind|final"
    r"|finals|passing|vacated|airborne|missed approach|engine|in sight|looking|(?<!i\s)say again|overhead"
    r"|souls|persons|affirm"
)
_CONTROLLER_PATTERN = compile_phrase_pattern(
    r"turn|climb|descend|maintain|reduce|increase|contact|cleared|report|expect|identified|squawk|qnh"
    r"|fly|winds?"
    r"|line up|hold|taxi|join|continue|go around|read ?back|go ahead|pass your|i say again|negative|you|your"
    r"|youre|number \d|traffic|caution|approved|advise|say (?!again)\w+|when (?:ready|able)|vacate|cross"
    r"|roger(?![;,]?\s(?:\w+ing|wilco|we)\b)"
)
_CONDITION_PATTERN = compile_phrase_pattern(r"(?:after|when|once|if|until|mile|miles) \w+")
_STATION_PATTERN = compile_phrase_pattern(STATIONS)
_ACKNOWLEDGEMENT_PATTERN = compile_phrase_pattern("roger|wilco|copied|copy|say again|unable|stand ?by")
_SELECTION_PATTERN = compile_phrase_pattern(
    "set|blue|checked|selected|magenta|pull|flaps|toga|he|she|they|ask|tell|was|said"
)


@dataclass(frozen=True, slots=True)
class Transmission:
    """`relation` compares its call sign with the crew's, or is inherited from the transmission it answers."""

    sender: Sender
    relation: CallSignRelation
    message: Message

    @property
    def phrases(self) -> list[Phrase]:
        return [part.phrase for part in self.message.parts]

    @property
    def commands(self) -> list[Command]:
        return self.message.commands

    @property
    def utterance(self) -> Utterance:
        return self.message.parts[0].phrase.utterance

    @property
    def start_s(self) -> float:
        return self.message.parts[0].phrase.start_s

    @property
    def end_s(self) -> float:
        return self.message.parts[-1].phrase.end_s

    @property
    def has_controller_wording(self) -> bool:
        """Without it, "Lynx 452, heading 240" may be a pilot's report."""
        return bool(_CONTROLLER_PATTERN.search(self.message.text))

    @property
    def quote(self) -> str:
        return " ".join(phrase.quote for phrase in self.phrases)


def classify_utterances(utterances: Sequence[Utterance]) -> list[Sender | None]:
    """Return the sender of each of `utterances`, which are in time order, or None if it is not on the radio.

    An utterance that holds several turns gets the class of most of its words.
    """
    sentences = split_phrases(utterances)
    counts: list[Counter[Sender | None]] = [Counter() for _ in utterances]
    for sentence in sentences:
        counts[sentence.utterance_index][None] += len(sentence.tokens)
    for transmission in find_transmissions(sentences):
        for phrase in transmission.phrases:
            counts[phrase.utterance_index][transmission.sender] += len(phrase.tokens)
            counts[phrase.utterance_index][None] -= len(phrase.tokens)
    return [count.most_common(1)[0][0] if count else None for count in counts]


def find_transmissions(sentences: Sequence[Phrase]) -> list[Transmission]:
    """Return the transmissions in `sentences`, which come from `split_phrases`."""
    messages = group_messages(sentences)
    transmissions = _assign_senders(messages, frozenset())
    if controller_voices := _find_controller_voices(transmissions):
        transmissions = _assign_senders(messages, controller_voices)
    return _assign_relations(transmissions, controller_voices)


def _assign_senders(messages: Sequence[Message], controller_voices: frozenset[str]) -> list[Transmission]:
    transmissions: list[Transmission] = []
    for message, next_message in zip(messages, [*messages[1:], None], strict=False):
        previous = transmissions[-1] if transmissions else None
        if previous and message.parts[0].phrase.start_s - previous.end_s > MAX_REPLY_DELAY_S:
            previous = None
        sender = (
            _classify_signed_message(message, previous, controller_voices)
            if message.call_sign
            else _classify_unsigned_message(message, previous, controller_voices)
        )
        if not sender and next_message and _is_read_back(message, next_message):
            sender = "controller"
        if sender:
            transmissions.append(Transmission(sender, "same", message))
    return transmissions


def _is_read_back(message: Message, next_message: Message) -> bool:
    """Return whether `message` is a clearance whose call sign was not recognised, judging by the reply."""
    if not next_message.is_call_sign_trailing or next_message.is_call_sign_leading:
        return False
    last, first = message.parts[-1].phrase, next_message.parts[0].phrase
    voices = get_certain_voice(last.utterance), get_certain_voice(first.utterance)
    return (
        first.start_s - last.end_s <= MAX_PROMPT_REPLY_DELAY_S
        and not (all(voices) and voices[0] == voices[1])
        and bool(_CONTROLLER_PATTERN.search(message.text))
        and not _SELECTION_PATTERN.search(message.text)
        and shares_command(next_message, Transmission("controller", "same", message))
    )


def _classify_signed_message(
    message: Message, previous: Transmission | None, controller_voices: frozenset[str]
) -> Sender | None:
    utterance, text = message.parts[0].phrase.utterance, message.text
    voice = get_certain_voice(utterance)
    if message.follows_station or DISTRESS_PATTERN.match(text):
        return "crew"
    if not message.is_call_sign_leading:
        if message.is_call_sign_trailing:
            return "crew"
        if not message.commands and not _PILOT_PATTERN.search(text):
            return None
    if utterance.speaker not in (None, OTHER_SPEAKER) and voice:
        return "crew"
    if voice in controller_voices:
        return "controller"
    if previous and previous.sender == "controller" and _is_prompt_reply(message, previous):
        return "crew"
    controller_match = _CONTROLLER_PATTERN.search(text)
    pilot_match = _PILOT_PATTERN.search(_CONDITION_PATTERN.sub(lambda match: " " * len(match[0]), text))
    if pilot_match and controller_match:
        return "crew" if pilot_match.start() < controller_match.start() else "controller"
    if pilot_match or (message.is_call_sign_trailing and not controller_match):
        return "crew"
    is_controller = controller_match or message.commands or _STATION_PATTERN.search(text)
    return "controller" if is_controller or (previous and previous.sender == "crew") else "crew"


def _is_prompt_reply(message: Message, previous: Transmission) -> bool:
    """Return whether `message`, which opens with a call sign, answers `previous` and does not amend it."""
    addressee = previous.message.call_sign
    if addressee and message.call_sign and compare_call_signs(addressee, message.call_sign) == "different":
        return False
    phrase = message.parts[0].phrase
    voices = get_certain_voice(previous.utterance), get_certain_voice(phrase.utterance)
    if all(voices) and phrase.utterance is not previous.utterance:
        return voices[0] != voices[1]
    if phrase.start_s - previous.end_s > MAX_PROMPT_REPLY_DELAY_S or CORRECTION_PATTERN.search(message.text):
        return False
    return not message.commands or shares_command(message, previous)


def shares_command(message: Message, previous: Transmission) -> bool:
    kinds = {command.kind for command in previous.commands}
    values = {command.value for command in previous.commands}
    return any(command.kind in kinds for command in message.commands) or any(
        phrase.tokens[index].key in values for phrase, index in message.free_numbers
    )


def _classify_unsigned_message(
    message: Message, previous: Transmission | None, controller_voices: frozenset[str]
) -> Sender | None:
    phrase, text = message.parts[0].phrase, message.text
    voice = get_certain_voice(phrase.utterance)
    if DISTRESS_PATTERN.match(text):
        return "crew"
    if previous is None:
        return None
    is_prompt = phrase.start_s - previous.end_s <= MAX_PROMPT_REPLY_DELAY_S
    previous_voice = get_certain_voice(previous.utterance)
    is_same_voice = (
        voice is not None and voice == previous_voice and phrase.utterance is not previous.utterance
    )
    if previous.sender == "controller":
        if is_same_voice or voice in controller_voices:
            return "controller" if is_prompt and message.commands else None
        if _SELECTION_PATTERN.search(text):
            return None
        is_reply = shares_command(message, previous) or (is_prompt and _ACKNOWLEDGEMENT_PATTERN.match(text))
        return "crew" if is_reply else None
    correction = CORRECTION_PATTERN.match(text)
    if not is_prompt or not (message.commands or message.free_numbers):
        return None
    if voice in controller_voices:
        return "controller" if message.commands else None
    if correction and correction[0] in ("negative", "i say again"):
        return None if voice and controller_voices else "controller"
    return (
        "crew"
        if correction and (is_same_voice or not voice) and not _SELECTION_PATTERN.search(text)
        else None
    )


def _find_controller_voices(transmissions: Sequence[Transmission]) -> frozenset[str]:
    """Return the voices that mostly send controller transmissions."""
    counts = Counter((get_certain_voice(item.utterance), item.sender) for item in transmissions)
    return frozenset(
        voice
        for (voice, sender), count in counts.items()
        if voice
        and sender == "controller"
        and count >= max(MIN_CONTROLLER_VOICE_COUNT, 2 * counts[voice, "crew"])
    )


def _assign_relations(
    transmissions: Sequence[Transmission], controller_voices: frozenset[str]
) -> list[Transmission]:
    own_call_signs = _find_own_call_signs(transmissions, controller_voices)
    assigned: list[Transmission] = []
    for transmission in transmissions:
        is_reply = assigned and transmission.start_s - assigned[-1].end_s <= MAX_REPLY_DELAY_S
        relation: CallSignRelation = assigned[-1].relation if is_reply else "same"
        if call_sign := transmission.message.call_sign:
            relations = {compare_call_signs(call_sign, own) for own in own_call_signs}
            relation = "same" if "same" in relations else "similar" if "similar" in relations else "different"
        elif DISTRESS_PATTERN.match(transmission.message.text):
            relation = "same"
        sender = transmission.sender
        if sender == "crew" and _is_other_aircraft(transmission, relation, assigned, controller_voices):
            sender = "other_aircraft"
        assigned.append(replace(transmission, sender=sender, relation=relation))
    return assigned


def _is_other_aircraft(
    transmission: Transmission,
    relation: CallSignRelation,
    earlier: Sequence[Transmission],
    controller_voices: frozenset[str],
) -> bool:
    if relation == "same":
        return False
    voice = get_certain_voice(transmission.utterance)
    if voice in controller_voices:
        return True
    # A reply to the crew's own clearance is theirs, however its call sign was recognised.
    previous = earlier[-1] if earlier else None
    if previous and previous.sender == "controller" and previous.relation == "same":
        is_timely = transmission.start_s - previous.end_s <= MAX_REPLY_DELAY_S
        if is_timely and shares_command(transmission.message, previous):
            return False
    return relation == "different" or (previous is not None and previous.relation != "same")


def _find_own_call_signs(
    transmissions: Sequence[Transmission], controller_voices: frozenset[str]
) -> list[CallSign]:
    """Return the most used call sign, and those that replace it for a separate part of the session."""
    times_s: dict[CallSign, list[float]] = {}
    scores: Counter[CallSign] = Counter()
    for transmission in transmissions:
        if call_sign := transmission.message.call_sign:
            is_crew = (
                transmission.sender == "crew"
                and get_certain_voice(transmission.utterance) not in controller_voices
            )
            scores[call_sign] += 3 if is_crew else 1
            times_s.setdefault(call_sign, []).append(transmission.start_s)
    call_signs = [call_sign for call_sign, _ in scores.most_common(MAX_KNOWN_CALL_SIGNS)]
    variants = {
        call_sign: [other for other in call_signs if compare_call_signs(call_sign, other) == "same"]
        for call_sign in call_signs
    }
    totals = {call_sign: sum(scores[other] for other in variants[call_sign]) for call_sign in call_signs}
    own_call_signs: list[CallSign] = []
    own_times_s: list[float] = []
    for call_sign in sorted(call_signs, key=lambda candidate: -totals[candidate]):
        used_s = [t_s for other in variants[call_sign] for t_s in times_s[other]]
        first_s, last_s = min(used_s), max(used_s)
        if not own_call_signs or (
            totals[call_sign] >= 12 and not any(first_s <= t_s <= last_s for t_s in own_times_s)
        ):
            own_call_signs.append(call_sign)
            own_times_s += used_s
    return own_call_signs
