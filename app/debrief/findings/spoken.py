"""Shared by the detectors that read `OperationalSpeech`."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace

from app.conversation.aircraft_callouts import Callout
from app.conversation.operational_speech import OperationalSpeech
from app.conversation.radio.commands import Command
from app.conversation.radio.segmentation import get_certain_voice
from app.conversation.radio.tokens import Phrase
from app.core.finding import Finding
from app.core.span import Span
from app.debrief.matching.coverage import get_covered_spans
from app.debrief.spans import SpanSet
from app.debrief.verdicts.context import JudgeContext
from app.scenarios.findings import load_finding_types

MIN_CLEARANCE_S = 2.0
MAX_TURN_LEAD_S = 8.0
_ACTION_NAMES = {
    "takeoff": "the take-off clearance",
    "land": "the landing clearance",
    "touch_and_go": "the touch-and-go clearance",
    "approach": "the approach clearance",
    "continue_approach": "“continue approach”",
    "line_up": "“line up”",
    "hold": "the instruction to hold",
    "cross": "the runway crossing",
    "go_around": "the go-around",
}


class SpeechLookup:
    """Time-window queries on the speech of a flight."""

    def __init__(self, speech: OperationalSpeech, judge_context: JudgeContext) -> None:
        self.speech = speech
        self._judge_context = judge_context
        self._phrase_times_s = [phrase.start_s for phrase in speech.flight_deck_phrases]
        self._callouts = sorted(speech.callouts, key=lambda callout: callout.t_s)
        self._callout_times_s = [callout.t_s for callout in self._callouts]
        flight = judge_context.flight
        self._covered_spans = get_covered_spans(
            flight.audio_coverage, None, [member.id for member in flight.crew]
        )
        self._unintelligible_spans = SpanSet(
            Span(utterance.start_s, utterance.end_s)
            for utterance in flight.utterances
            if utterance.unintelligible and utterance.end_s - utterance.start_s >= MIN_CLEARANCE_S
        )
        self._doubtful_spans = SpanSet(
            Span(utterance.start_s, utterance.end_s)
            for utterance in flight.utterances
            if utterance.unintelligible
            or utterance.overlapped
            or (
                utterance.doubtful
                and 3 * sum(word.doubtful for word in utterance.words) >= len(utterance.words)
            )
        )

    def list_phrases(self, window: Span) -> Sequence[Phrase]:
        return self.speech.flight_deck_phrases[_find_slice(self._phrase_times_s, window)]

    def list_callouts(self, window: Span) -> Sequence[Callout]:
        return self._callouts[_find_slice(self._callout_times_s, window)]

    def is_covered(self, window: Span) -> bool:
        """Return whether audio covers `window`, so that any speech in it was detected."""
        return self._judge_context.coverage.get_coverage_source(window, None) == "audio"

    def clip_to_intelligible(self, window: Span) -> Span:
        """Return the start of `window` in which no speech can have gone unrecognised."""
        covered_spans = self._covered_spans.clip_to(window)
        is_covered = covered_spans and covered_spans[0].start_s == window.start_s
        ends_s = [span.start_s for span in self._unintelligible_spans.clip_to(window)]
        return Span(window.start_s, min([covered_spans[0].end_s if is_covered else window.start_s, *ends_s]))

    def has_doubtful_speech(self, window: Span) -> bool:
        return bool(self._doubtful_spans.clip_to(window))


def _find_slice(times_s: Sequence[float], window: Span) -> slice:
    return slice(bisect_left(times_s, window.start_s), bisect_right(times_s, window.end_s))


def build_spoken_finding(
    type_id: str,
    phrase: Phrase,
    sentence: str,
    *,
    end_s: float | None = None,
    is_uncertain: bool = False,
    is_personal: bool = True,
) -> Finding:
    """Build a finding at the start of the turn of `phrase`. It is the crew's unless it `is_personal`.

    An utterance with no certain voice may hold two turns, so `phrase` stands for its turn.
    """
    utterance = phrase.utterance
    is_turn_start = get_certain_voice(utterance) and phrase.start_s - utterance.start_s <= MAX_TURN_LEAD_S
    is_accusation = load_finding_types()[type_id].bearing == "against"
    return Finding(
        type_id,
        utterance.start_s if is_turn_start else phrase.start_s,
        end_s or phrase.end_s,
        sentence,
        utterance if is_personal else replace(utterance, speaker=None),
        is_uncertain=is_uncertain or (is_accusation and (utterance.overlapped or utterance.unintelligible)),
    )


def format_command(command: Command, *, with_direction: bool = False) -> str:
    """Return, for example, "heading 240", or with its direction "left heading 240"."""
    value = command.value or command.digits
    direction = f"{command.qualifier} " if with_direction and command.qualifier else ""
    match command.kind:
        case "heading":
            return f"{direction}heading {value}"
        case "level":
            return direction + (f"FL{command.digits}" if command.is_flight_level else f"{int(value):,} ft")
        case "speed":
            return f"{value} kt"
        case "pressure":
            return f"QNH {value}" if int(value) < 2000 else f"altimeter {value}"
        case "runway":
            return f"runway {value}{command.qualifier[:1].upper()}"
        case "squawk" | "frequency":
            return f"{command.kind} {value}"
    return _ACTION_NAMES.get(command.kind, command.kind)
