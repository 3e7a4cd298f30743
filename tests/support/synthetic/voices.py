"""Synthesise speech with Piper. Sampling noise is disabled, so the output is deterministic."""

import hashlib
import re
import tempfile
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import platformdirs

from app.speech.whisper.hub import fetch_hub_file
from tests.support.synthetic.audio import RATE_HZ, Samples

if TYPE_CHECKING:
    from piper_tts import PiperVoice

VOICES = {
    "john": "en/en_US/john/medium/en_US-john-medium",
    "norman": "en/en_US/norman/medium/en_US-norman-medium",
    "kristin": "en/en_US/kristin/medium/en_US-kristin-medium",
    "ljspeech": "en/en_US/ljspeech/medium/en_US-ljspeech-medium",
    "cori": "en/en_GB/cori/high/en_GB-cori-high",
}
CACHE_DIRECTORY = platformdirs.user_cache_path("crosscheck", appauthor=False) / "spoken-lines"
PEAK_AMPLITUDE = 0.5
SILENCE_THRESHOLD = 0.01
PADDING_S = 0.03

# How pilots say the abbreviations that Piper would read as words.
PRONUNCIATIONS = {
    "LNAV": "ell nav",
    "VNAV": "vee nav",
    "VS": "vee ess",
    "FDs": "eff dees",
    "Busan": "Boosahn",
}


def synthesise_speech(text: str, voice: str, *, speed: float = 1.0) -> Samples:
    """Return `text` spoken by `voice`, with leading and trailing silence trimmed.

    Spell out numbers in `text` as they are pronounced, for example "one eight right".
    """
    phonetic_text = re.sub(r"\w+", lambda match: PRONUNCIATIONS.get(match[0], match[0]), text)
    path = (
        CACHE_DIRECTORY
        / f"{hashlib.sha256(f'{voice} {speed} {phonetic_text}'.encode()).hexdigest()[:32]}.npy"
    )
    if not path.exists():
        samples = _run_piper(phonetic_text, voice, speed)
        CACHE_DIRECTORY.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=CACHE_DIRECTORY, delete=False) as temporary_file:
            np.save(temporary_file, samples)
        Path(temporary_file.name).replace(path)
    return np.load(path)


def _run_piper(text: str, voice: str, speed: float) -> Samples:
    from piper_tts import SynthesisConfig
    from scipy.signal import resample_poly

    model = _load_voice(voice)
    config = SynthesisConfig(
        length_scale=1 / speed, noise_scale=0.0, noise_w_scale=0.0, volume=PEAK_AMPLITUDE
    )
    sentences = [chunk.audio_float_array for chunk in model.synthesize(text, config)]
    samples = resample_poly(np.concatenate(sentences), RATE_HZ, model.config.sample_rate)
    audible_indices = np.flatnonzero(np.abs(samples) > SILENCE_THRESHOLD)
    padding_length = round(PADDING_S * RATE_HZ)
    return samples[max(0, audible_indices[0] - padding_length) : audible_indices[-1] + padding_length].astype(
        np.float32
    )


@cache
def _load_voice(voice: str) -> PiperVoice:
    from piper_tts import PiperVoice

    paths = [
        fetch_hub_file("rhasspy/piper-voices", VOICES[voice] + suffix) for suffix in (".onnx", ".onnx.json")
    ]
    return PiperVoice.load(paths[0], paths[1])
