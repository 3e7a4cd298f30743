"""Transcribe concatenated clips with Crosscheck and with stock faster-whisper, and format the errors."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from app.core.span import Span
from app.core.utterance import Utterance
from app.phraseology.normalisation.normaliser import to_written_form
from app.scenarios import Scenario
from app.settings import get_settings
from app.speech.evaluation.word_errors import WordErrors, score_transcripts, split_text_by_span
from app.speech.recognition.prompt import build_prompt_context
from app.speech.transcribe import transcribe_recording
from app.speech.transcript import Transcript
from app.speech.whisper.model import load_whisper_model
from app.speech.whisper.model_cache import resolve_model_directory
from benchmarks.speech_stock import transcribe_with_stock
from tests.support.synthetic.audio import Samples, write_audio
from tests.support.synthetic.clips import ClipSpan


def transcribe_with_crosscheck(samples: Samples, scenario: Scenario | None) -> Transcript:
    with tempfile.TemporaryDirectory() as directory:
        return transcribe_recording(write_audio(Path(directory) / "joined.wav", samples), scenario=scenario)


def build_stock_arguments(scenario: Scenario | None) -> tuple[str, str]:
    """Return the model directory and the prompt. The library truncates a prompt to its last 223 tokens."""
    model_name = get_settings().speech_model
    model = load_whisper_model(model_name)
    prompt = model.detokenise(build_prompt_context(model, scenario).prompt_tokens)
    return str(resolve_model_directory(model_name)), prompt


def score_stock(samples: Samples, clips: Sequence[ClipSpan], scenario: Scenario | None) -> WordErrors:
    return score_whole_text(clips, transcribe_with_stock(*build_stock_arguments(scenario), samples))


def score_whole_text(clips: Sequence[ClipSpan], text: str) -> WordErrors:
    """Score `text` against all references joined, so that a word in the wrong clip is not an error."""
    return score_transcripts([" ".join(clip.text for clip in clips)], [to_written_form(text)])


def split_text_by_clip(clips: Sequence[ClipSpan], utterances: Sequence[Utterance]) -> list[str]:
    return split_text_by_span([Span(clip.start_s, clip.end_s) for clip in clips], utterances)


def format_errors(errors: WordErrors) -> str:
    return f"WER {errors.wer:5.1%} (S/D/I {errors.substituted}/{errors.deleted}/{errors.inserted})"
