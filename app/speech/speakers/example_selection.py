"""Select the earlier speech with which the voices of new live audio are compared."""

from collections import defaultdict
from collections.abc import Sequence

from app.core.span import Span
from app.core.utterance import Utterance

_MAX_EXAMPLE_S = 5.0
_MIN_EXAMPLE_S = 0.2
_EXAMPLES_PER_VOICE_S = 12.0
_RECENT_UTTERANCE_COUNT = 3
_UNCERTAIN_UTTERANCE_COUNT = 6


def select_example_spans(utterances: Sequence[Utterance]) -> dict[Span, str | None]:
    """Return spans of `utterances` in time order, each with its voice, or None if that is uncertain.

    They are the longest of each voice and the latest. The latest uncertain ones are included, so that a new
    speaker's short calls add up to a voice.
    """
    candidates = [
        utterance
        for utterance in utterances
        if utterance.voice and utterance.end_s - utterance.start_s >= _MIN_EXAMPLE_S
    ]
    uncertain_utterances = [utterance for utterance in candidates if utterance.voice_uncertain]
    selected = [*candidates[-_RECENT_UTTERANCE_COUNT:], *uncertain_utterances[-_UNCERTAIN_UTTERANCE_COUNT:]]
    totals_s: dict[str | None, float] = defaultdict(float)
    for utterance in sorted(
        candidates, key=lambda candidate: (candidate.overlapped, candidate.start_s - candidate.end_s)
    ):
        if not utterance.voice_uncertain and totals_s[utterance.voice] < _EXAMPLES_PER_VOICE_S:
            totals_s[utterance.voice] += _clip_to_example(utterance).duration_s
            selected.append(utterance)
    return {
        _clip_to_example(utterance): None if utterance.voice_uncertain else utterance.voice
        for utterance in sorted(selected, key=lambda utterance: utterance.start_s)
    }


def _clip_to_example(utterance: Utterance) -> Span:
    return Span(utterance.start_s, min(utterance.end_s, utterance.start_s + _MAX_EXAMPLE_S))
