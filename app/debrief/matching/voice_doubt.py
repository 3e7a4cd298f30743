"""The reasons for which a matched phrase cannot be attributed to the pilot who was expected to say it."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Literal

from app.core.utterance import Utterance

# "uncertain" counts for the crew. The other values never decide a verdict.
type VoiceDoubt = Literal["uncertain", "other_pilot", "outside_crew"]

OUTSIDE_CREW_TEXT = "was heard only in a voice that is not a trainee's"

_VOICE_CLAUSES: dict[VoiceDoubt, str] = {
    "uncertain": "in a voice that could not be identified",
    "other_pilot": "in the other pilot's voice",
    "outside_crew": "in a voice that may not be a trainee's",
}


class SpeakerGuesses:
    """Maps each voice to the most frequent speaker of its certain utterances."""

    def __init__(self, utterances: Iterable[Utterance]) -> None:
        counts: defaultdict[tuple[str | None, str | None], Counter[str | None]] = defaultdict(Counter)
        for utterance in utterances:
            if utterance.voice and not utterance.voice_uncertain:
                counts[utterance.stream_id, utterance.voice][utterance.speaker] += 1
        self._speakers_by_voice = {key: count.most_common(1)[0][0] for key, count in counts.items()}

    def get_speaker(self, utterance: Utterance) -> str | None:
        """Return the speaker of `utterance` or, if its voice is uncertain, the likeliest one."""
        if utterance.speaker or not utterance.voice_uncertain:
            return utterance.speaker
        return self.get_voice_speaker(utterance)

    def get_voice_speaker(self, utterance: Utterance) -> str | None:
        return self._speakers_by_voice.get((utterance.stream_id, utterance.voice))


def format_voice_doubt(speech_text: str, voice_doubt: VoiceDoubt, *, is_credited: bool = False) -> str:
    """Complete `speech_text`, a sentence about matched speech, with the consequence of `voice_doubt`."""
    clause = _VOICE_CLAUSES[voice_doubt]
    if is_credited:
        return f"{speech_text} It was {clause}, so it counts for the crew."
    return f"{speech_text}, but {clause}, so a person must judge."
