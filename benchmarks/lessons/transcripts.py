"""Provide a lesson's transcript: from its truth table, or from its audio through a cache."""

import hashlib
import re
from itertools import accumulate, pairwise
from pathlib import Path

from pydantic import TypeAdapter

from app.core.span import Span
from app.core.utterance import Utterance, Word
from app.phraseology.normalisation.normaliser import to_written_form
from app.scenarios.model import Scenario
from app.speech.transcribe import transcribe_recording
from app.speech.transcript import WHOLE_RECORDING, AudioSource, Transcript, Voice
from benchmarks.lessons.truth import Turn

TRANSCRIPT_ADAPTER = TypeAdapter(Transcript)
WORD_CONFIDENCE = 0.95
# shared/data/lesson spells these for the synthesiser.
WRITTEN_FORMS = {"ee cam": "ECAM", "loke": "LOC", "for deck": "FORDEC", "vee one": "V1"}


def build_true_transcript(turns: list[Turn], duration_s: float, *, with_voices: bool) -> Transcript:
    """Return `turns` in written form. Each word's duration is proportional to its length."""
    speakers = dict.fromkeys(turn.speaker for turn in turns) if with_voices else {}
    voices = {speaker: f"voice {number}" for number, speaker in enumerate(speakers, 1)}
    utterances = []
    for turn in turns:
        text = re.sub(
            "|".join(WRITTEN_FORMS), lambda match: WRITTEN_FORMS[match[0].lower()], turn.text, flags=re.I
        )
        tokens = to_written_form(text).split()
        offsets = [0, *accumulate(len(token) + 1 + 4 * sum(map(str.isdigit, token)) for token in tokens)]
        times_s = [turn.span.start_s + turn.span.duration_s * offset / offsets[-1] for offset in offsets]
        words = [
            Word(token, *span_s, WORD_CONFIDENCE)
            for token, span_s in zip(tokens, pairwise(times_s), strict=True)
        ]
        utterances.append(
            Utterance(times_s[0], times_s[-1], " ".join(tokens), tuple(words), voice=voices.get(turn.speaker))
        )
    coverage = (Span(0.0, duration_s),)
    return Transcript(
        tuple(utterances),
        coverage,
        "truth",
        (AudioSource(WHOLE_RECORDING, 0, 0, coverage),),
        tuple(Voice(label, WHOLE_RECORDING) for label in voices.values()),
    )


def load_audio_transcript(audio_path: Path, scenario: Scenario, cache_directory: Path | None) -> Transcript:
    """The cache key is the audio and the scenario's name: clear the cache after a change to `app.speech`."""
    if cache_directory is None:
        return transcribe_recording(audio_path, scenario=scenario)
    digest = hashlib.sha256(audio_path.read_bytes()).hexdigest()[:12]
    path = cache_directory / f"{audio_path.parent.name}-{scenario.name}-{digest}.json"
    if not path.exists():
        transcript = transcribe_recording(audio_path, scenario=scenario)
        cache_directory.mkdir(parents=True, exist_ok=True)
        path.write_bytes(TRANSCRIPT_ADAPTER.dump_json(transcript))
    return TRANSCRIPT_ADAPTER.validate_json(path.read_bytes())
