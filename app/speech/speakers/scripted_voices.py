"""Distinguish the simulator's scripted voices, such as a pilot or the tower, from the crew's."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz, process, utils

from app.core.utterance import Utterance
from app.phraseology.normalisation.normaliser import to_written_form
from app.scenarios import Scenario
from app.speech.transcript import Transcript

_MIN_LINE_SIMILARITY = 85  # from 0 to 100
_LOGGED_END_TOLERANCE_S = (-0.3, 0.9)  # an audio file's end is logged after its trailing silence
_MIN_INDICATOR_COUNT = 2
_MIN_INDICATOR_FRACTIONS = {"lines": 0.2, "ends": 0.5}


@dataclass(frozen=True)
class ScriptedVoiceIndicators:
    """The number of one voice's utterances, and the numbers that appear to be scripted."""

    utterances: int
    scripted_lines: int  # utterances that match a line that only the simulator speaks
    logged_ends: int  # utterances that end when the log records the end of simulator speech

    @property
    def scripted(self) -> bool:
        counts = {"lines": self.scripted_lines, "ends": self.logged_ends}
        return any(
            count >= max(_MIN_INDICATOR_COUNT, _MIN_INDICATOR_FRACTIONS[indicator] * self.utterances)
            for indicator, count in counts.items()
        )


def count_scripted_indicators(
    transcript: Transcript, scenario: Scenario, logged_ends_s: Sequence[float] = ()
) -> dict[str, ScriptedVoiceIndicators]:
    """Return the indicators of each voice. `logged_ends_s` must be sorted and on the utterances' clock."""
    crew_phrases = [_normalise_text(phrase) for phrase in scenario.list_phrases()]
    scripted_lines = [_normalise_text(to_written_form(line)) for line in scenario.scripted_lines]
    utterances_by_voice = defaultdict(list)
    for utterance in transcript.utterances:
        utterances_by_voice[utterance.voice].append(utterance)
    return {
        voice.label: ScriptedVoiceIndicators(
            len(voice_utterances),
            sum(
                _is_exclusively_scripted(_normalise_text(utterance.text), scripted_lines, crew_phrases)
                for utterance in voice_utterances
            ),
            sum(_matches_logged_end(utterance, logged_ends_s) for utterance in voice_utterances),
        )
        for voice in transcript.voices
        if (voice_utterances := utterances_by_voice[voice.label])
    }


def select_scripted_voices(indicators_by_voice: dict[str, ScriptedVoiceIndicators]) -> set[str]:
    """Return the labels of the scripted voices, or none if all appear scripted, since one must be crew."""
    scripted_labels = {voice for voice, indicators in indicators_by_voice.items() if indicators.scripted}
    return scripted_labels if len(scripted_labels) < len(indicators_by_voice) else set()


def _normalise_text(text: str) -> str:
    return " ".join(utils.default_process(text).split())


def _is_exclusively_scripted(text: str, scripted_lines: list[str], crew_phrases: list[str]) -> bool:
    """Return whether `text` matches one of `scripted_lines` and none of `crew_phrases`.

    A readback repeats its instruction, so a phrase that the crew also uses is not an indicator.
    """
    best_match = process.extractOne(
        text, scripted_lines, scorer=fuzz.ratio, score_cutoff=_MIN_LINE_SIMILARITY
    )
    return bool(best_match) and not process.extractOne(
        text, crew_phrases, scorer=fuzz.token_set_ratio, score_cutoff=95
    )


def _matches_logged_end(utterance: Utterance, ends_s: Sequence[float]) -> bool:
    index = bisect_left(ends_s, utterance.end_s + _LOGGED_END_TOLERANCE_S[0])
    return index < len(ends_s) and ends_s[index] <= utterance.end_s + _LOGGED_END_TOLERANCE_S[1]
