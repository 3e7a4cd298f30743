"""Detect cues: calls that have no trigger. A cue gets no verdict, but it triggers other rules."""

import math

from app.core.span import Span
from app.core.utterance import OTHER_SPEAKER
from app.debrief.matching.crew_roles import CrewRoles
from app.debrief.matching.patterns import format_call_label
from app.debrief.matching.speech_index import PhraseMatch, SpeechIndex
from app.debrief.timing.triggers import Firing, TriggerIndex
from app.scenarios.model import CallRule


def detect_cues(
    rule: CallRule,
    speech_index: SpeechIndex,
    triggers: TriggerIndex,
    crew: CrewRoles,
    flight_span: Span,
    *,
    include_garbled: bool = False,
) -> list[Firing]:
    """Return a firing for each cue of `rule` in `flight_span`.

    A repetition within `rule.within_s` is the cue's readback, unless the same speaker said both. With
    `include_garbled`, a garbled cue gives an uncertain firing, so that its checks are still listed.
    """
    firings: list[Firing] = []
    last_s, last_speaker = -math.inf, None
    for phrase_match in _list_cue_matches(rule, speech_index, flight_span, include_garbled):
        speaker = None if phrase_match.is_voice_uncertain else phrase_match.utterance.speaker
        # A cue credits nobody, so one for any role may be the controller's or the instructor's.
        is_external_cue = speaker == OTHER_SPEAKER and rule.role == "any"
        if phrase_match.is_consumed or not (
            is_external_cue or crew.may_speak_for(speaker, rule.role, phrase_match.start_s)
        ):
            continue
        is_within_window = phrase_match.start_s - last_s <= rule.within_s
        is_garbled = phrase_match.match.quality != "exact"
        if is_within_window and (is_garbled or speaker is None or speaker != last_speaker):
            continue
        if is_within_window:
            firings.pop()  # repeated or corrected before it was answered
        if not is_garbled:
            phrase_match.consume_terms()
        firings.append(_build_cue_firing(phrase_match, triggers))
        last_s, last_speaker = phrase_match.start_s, speaker
    return firings


def _list_cue_matches(
    rule: CallRule, speech_index: SpeechIndex, flight_span: Span, include_garbled: bool
) -> list[PhraseMatch]:
    label = format_call_label(rule)
    phrase_matches = [
        phrase_match
        for phrase_match in speech_index.find_exact_matches(label, flight_span)
        if phrase_match.match.quality == "exact"
    ]
    if include_garbled:
        phrase_matches += speech_index.find_garbled_matches(label, flight_span)
    return sorted(phrase_matches, key=lambda phrase_match: phrase_match.start_s)


def _build_cue_firing(phrase_match: PhraseMatch, triggers: TriggerIndex) -> Firing:
    """Build the firing for `phrase_match`.

    It is uncertain if the speaker is unknown, because an apparent command may be the readback of an
    undetected one.
    """
    anchor = triggers.build_firing(phrase_match.utterance.stream_id or "speech", phrase_match.t_s).anchor
    is_speaker_known = phrase_match.utterance.speaker is not None and not phrase_match.is_voice_uncertain
    is_uncertain = not (phrase_match.is_confident and is_speaker_known)
    return Firing(
        phrase_match.last_word_s,
        anchor,
        dict(phrase_match.match.values),
        is_from_call=True,
        is_uncertain=is_uncertain,
    )
