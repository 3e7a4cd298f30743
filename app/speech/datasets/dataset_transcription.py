"""Transcribe a data set in the same way as a session: as continuous recordings with pauses."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from app.core.progress import Progress
from app.core.span import Span
from app.scenarios import Scenario
from app.speech.audio.decoding import RATE_HZ
from app.speech.datasets.parquet import SpeechExample, encode_pcm, open_wav_writer
from app.speech.evaluation.word_errors import split_text_by_span
from app.speech.transcribe import transcribe_recording
from app.speech.transcript import ignore_progress

PAUSE_S = 3
_CLIPS_PER_RECORDING = 500


def transcribe_examples(
    examples: Sequence[SpeechExample],
    model: str,
    scenario: Scenario | None,
    progress: Progress = ignore_progress,
) -> list[str]:
    """Return the text that `model` recognises in each of `examples`."""
    hypotheses: list[str] = []
    with tempfile.TemporaryDirectory() as temporary_directory:
        recording_path = Path(temporary_directory) / "clips.wav"
        for start_index in range(0, len(examples), _CLIPS_PER_RECORDING):
            spans = _write_joined_recording(
                examples[start_index : start_index + _CLIPS_PER_RECORDING], recording_path
            )
            transcript = transcribe_recording(
                recording_path, scenario=scenario, progress=progress, model=model
            )
            hypotheses += split_text_by_span(spans, transcript.utterances)
    return hypotheses


def _write_joined_recording(examples: Sequence[SpeechExample], path: Path) -> list[Span]:
    spans, offset_s = [], 0.0
    with open_wav_writer(str(path)) as wav:
        for example in examples:
            wav.writeframes(encode_pcm(np.pad(example.samples, (0, PAUSE_S * RATE_HZ))))
            spans.append(Span(offset_s, offset_s + example.duration_s))
            offset_s += example.duration_s + PAUSE_S
    return spans
