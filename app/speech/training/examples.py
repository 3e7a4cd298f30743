"""Prepare clips for training, packed into windows in the same way as for recognition."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from faster_whisper.vad import VadOptions, get_speech_timestamps

from app.speech.audio.decoding import RATE_HZ, Samples
from app.speech.datasets.parquet import SpeechExample
from app.speech.recognition.windows import build_window, plan_windows

_WINDOW_S = 15.0  # half the recogniser's, since a step costs more than twice as much in a full one
_MIN_CLIP_S = 0.5
_MAX_CLIP_S = 29.5  # Whisper's input length, less the gap that packing adds
_SIGNAL_TO_NOISE_DB = (12.0, 45.0)
_PERMISSIVE_VAD_OPTIONS = VadOptions(threshold=0.3, min_silence_duration_ms=500, speech_pad_ms=200)


@dataclass(frozen=True, eq=False)
class TrainingWindow:
    """A window of audio and its transcript."""

    samples: Samples
    text: str


def trim_silence(example: SpeechExample) -> SpeechExample:
    """Return `example` without long pauses, as the recogniser's voice activity detector would output it."""
    samples = np.pad(example.samples, (0, max(0, round(_MIN_CLIP_S * RATE_HZ) - len(example.samples))))
    speech_segments = [
        samples[segment["start"] : segment["end"]]
        for segment in get_speech_timestamps(samples, _PERMISSIVE_VAD_OPTIONS)
    ]
    return replace(
        example, samples=np.concatenate(speech_segments or [samples])[: round(_MAX_CLIP_S * RATE_HZ)]
    )


def build_ordered_windows(examples: Sequence[SpeechExample]) -> list[TrainingWindow]:
    return list(_iter_windows(examples, range(len(examples)), lambda samples: samples))


def sample_windows(
    examples: Sequence[SpeechExample], window_count: int, rng: np.random.Generator
) -> list[TrainingWindow]:
    """Return up to `window_count` windows with added noise, shuffled so that call order is not learned."""
    order = rng.permutation(len(examples)).tolist()
    return list(
        islice(_iter_windows(examples, order, lambda samples: _add_noise(samples, rng)), window_count)
    )


def _add_noise(samples: Samples, rng: np.random.Generator) -> Samples:
    noise_std = samples.std() / 10 ** (rng.uniform(*_SIGNAL_TO_NOISE_DB) / 20)
    return samples + rng.normal(0, noise_std, len(samples)).astype(np.float32)


def _iter_windows(
    examples: Sequence[SpeechExample], order: Iterable[int], augment: Callable[[Samples], Samples]
) -> Iterator[TrainingWindow]:
    durations_s = {index: len(examples[index].samples) / RATE_HZ for index in order}
    for indices in plan_windows(durations_s, _WINDOW_S):
        window = build_window(augment(examples[index].samples) for index in indices)
        texts = (examples[index].text for index in indices)
        sentences = (f"{text}." if text[-1:].isalnum() else text for text in texts)
        yield TrainingWindow(window.samples, " ".join(filter(None, sentences)))
