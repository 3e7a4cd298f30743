"""Infer the role of each voice from what it says. A result is a proposal, which only a user can accept."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from app.conversation.exchanges.commands import list_command_exchanges
from app.conversation.sentences import Sentence, is_different_speaker, is_same_speaker
from app.conversation.wording import has_wording, is_wording

# "pilot" is the only pilot who is heard, and who may make the calls of both roles.
type VoiceRole = Literal["flying", "monitoring", "pilot", "instructor", "controller"]

MIN_CUE_COUNT = 2
MIN_AGREEMENT_FRACTION = 0.75
SUFFICIENT_CUE_MARGIN = 4
MAX_QUOTE_COUNT = 3
_OPPOSITE_ROLES: dict[VoiceRole, VoiceRole] = {"flying": "monitoring", "monitoring": "flying"}


@dataclass(frozen=True, slots=True)
class RoleCue:
    """`sentence` indicates that its speaker had `role` at that time."""

    sentence: Sentence
    role: VoiceRole


@dataclass(frozen=True, slots=True)
class RoleProposal:
    """A pilot's `role` is the one before any swap. `cues` are examples of the speech that supports it."""

    role: VoiceRole
    cues: tuple[RoleCue, ...]


def propose_roles(
    sentences: Sequence[Sentence], swap_times_s: Sequence[float], *, has_single_trainee: bool
) -> dict[str, RoleProposal]:
    """Return a proposal for each `Sentence.speaker_key` whose words identify its role.

    `sentences` are those of a `Dialogue`. `swap_times_s` are the sorted times at which the pilots swap roles.
    """
    cues_by_key: defaultdict[str, dict[Sentence, RoleCue]] = defaultdict(dict)
    for cue in _iter_cues(sentences):
        sentence = cue.sentence
        if sentence.speaker_key and not sentence.is_doubtful and not sentence.utterance.overlapped:
            cues_by_key[sentence.speaker_key].setdefault(sentence, cue)
    proposals = {}
    for key, cues_by_sentence in cues_by_key.items():
        cues = sorted(cues_by_sentence.values(), key=lambda cue: cue.sentence.start_s)
        if proposal := _propose_outside_role(cues) or _propose_pilot_role(cues, swap_times_s):
            proposals[key] = proposal
    if has_single_trainee:
        proposals |= _propose_single_pilot(sentences, cues_by_key)
    return _drop_contested_roles(proposals)


def _iter_cues(sentences: Sequence[Sentence]) -> Iterator[RoleCue]:
    """Yield the more reliable cues first."""
    for exchange in list_command_exchanges(sentences):
        command, reply = exchange.command.sentence, exchange.reply
        # In a go-around, the first call that has a flap setting is the reply.
        is_go_around_reply = command.index and has_wording("go_around_call", sentences[command.index - 1].key)
        if reply and is_different_speaker(command, reply.sentence) and not is_go_around_reply:
            yield RoleCue(command, "flying")
            yield RoleCue(reply.sentence, "monitoring")
    for sentence in sentences:
        if sentence.context == "radio" and sentence.is_from_controller:
            yield RoleCue(sentence, "controller")
        elif sentence.context == "coaching" and has_wording("coaching", sentence.key):
            yield RoleCue(sentence, "instructor")
        elif sentence.context == "crew" and not sentence.is_question:
            roles = [
                role
                for role in _OPPOSITE_ROLES
                if any(is_wording(f"{role}_call", key) for key in (sentence.key, *sentence.clauses))
            ]
            if len(roles) == 1:
                yield RoleCue(sentence, roles[0])


def _propose_outside_role(cues: Sequence[RoleCue]) -> RoleProposal | None:
    """An instructor also plays the controller, so a controller who coaches is the instructor."""
    outside_cues = [cue for cue in cues if cue.role not in _OPPOSITE_ROLES]
    if len(outside_cues) < max(MIN_CUE_COUNT, MIN_AGREEMENT_FRACTION * len(cues)):
        return None
    outside_cues.sort(key=lambda cue: cue.role != "instructor")
    return _build_proposal(outside_cues[0].role, outside_cues)


def _propose_pilot_role(cues: Sequence[RoleCue], swap_times_s: Sequence[float]) -> RoleProposal | None:
    """The earliest cues decide once they suffice, because a later swap may not have been announced."""
    cues_by_role: defaultdict[VoiceRole, list[RoleCue]] = defaultdict(list)
    pilot_cues = [cue for cue in cues if cue.role in _OPPOSITE_ROLES]
    for cue in pilot_cues:
        is_swapped = bisect_right(swap_times_s, cue.sentence.start_s) % 2 == 1
        cues_by_role[_OPPOSITE_ROLES[cue.role] if is_swapped else cue.role].append(cue)
        if abs(len(cues_by_role["flying"]) - len(cues_by_role["monitoring"])) >= SUFFICIENT_CUE_MARGIN:
            break
    cue_count = sum(map(len, cues_by_role.values()))
    for role, role_cues in cues_by_role.items():
        if len(role_cues) >= max(MIN_CUE_COUNT, MIN_AGREEMENT_FRACTION * cue_count):
            return _build_proposal(role, role_cues)
    return None


def _propose_single_pilot(
    sentences: Sequence[Sentence], cues_by_key: Mapping[str, Mapping[Sentence, RoleCue]]
) -> dict[str, RoleProposal]:
    """Propose the only voice that makes a pilot's calls, if it also speaks for the aircraft on the radio.

    A voice that answers its own commands may be two people whom the clustering merged.
    """
    pilot_keys = [
        key
        for key, cues in cues_by_key.items()
        if sum(cue.role in _OPPOSITE_ROLES for cue in cues.values()) >= MIN_CUE_COUNT
    ]
    radio_cues = [
        RoleCue(sentence, "pilot")
        for sentence in sentences
        if sentence.context == "radio"
        and not sentence.is_from_controller
        and [sentence.speaker_key] == pilot_keys
    ]
    answers_itself = any(
        exchange.reply
        and exchange.reply.value == exchange.command.value
        and is_same_speaker(exchange.command.sentence, exchange.reply.sentence)
        for exchange in list_command_exchanges(sentences)
    )
    if len(radio_cues) < MIN_CUE_COUNT or answers_itself:
        return {}
    return {pilot_keys[0]: _build_proposal("pilot", radio_cues)}


def _build_proposal(role: VoiceRole, cues: Sequence[RoleCue]) -> RoleProposal:
    cues_by_text: dict[str, RoleCue] = {}
    for cue in cues:
        cues_by_text.setdefault(cue.sentence.key, cue)
    return RoleProposal(role, tuple(cues_by_text.values())[:MAX_QUOTE_COUNT])


def _drop_contested_roles(proposals: dict[str, RoleProposal]) -> dict[str, RoleProposal]:
    """Two voices with one pilot role are one person only if a third voice has the opposite role."""
    counts = Counter(proposal.role for proposal in proposals.values())
    return {
        key: proposal
        for key, proposal in proposals.items()
        if proposal.role not in _OPPOSITE_ROLES
        or counts[proposal.role] == 1
        or counts[_OPPOSITE_ROLES[proposal.role]]
    }
