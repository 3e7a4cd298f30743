"""Synthesise a lesson's turns, and mix them as one room microphone would record them."""

import re
from collections.abc import Sequence

import numpy as np

from tests.support.synthetic.audio import (
    RATE_HZ,
    Samples,
    generate_cockpit_noise,
    generate_silence,
    mix_audio,
)
from tests.support.synthetic.voices import synthesise_speech

SECONDS_PER_CHARACTER = 0.064
SPEECH_RMS = 0.07
NOISE_RMS = 0.005
GAINS = (1.0, 0.85, 0.7)  # by the speaker's distance from the microphone

# Piper reads other abbreviations as pilots do: QNH, SRS, MCT, QRH, TOGA, NITS.
PRONUNCIATIONS = {
    "ECAM": "ee-cam",
    "ILS": "eye ell ess",
    "LOC": "loke",
    "APU": "A.P.U.",
    "PTU": "pee tee you",
    "VOR": "vee oh are",
    "TCAS": "tee-cass",
    "ATIS": "eightiss",
    "V1": "vee one",
    "V2": "vee two",
    "N1": "en one",
    "VREF": "vee ref",
    "FORDEC": "for-deck",
    "DODAR": "doe-dar",
    "decel": "dee-sell",
    "Decel": "Dee-sell",
}


def spell_phonetically(text: str) -> str:
    return re.sub(r"\w+", lambda match: PRONUNCIATIONS.get(match[0], match[0]), text)


def estimate_duration_s(text: str, speed: float) -> float:
    return 0.15 + SECONDS_PER_CHARACTER * len(spell_phonetically(text)) / speed


def synthesise_turn(text: str, voice: str, speed: float) -> Samples:
    samples = synthesise_speech(spell_phonetically(text), voice, speed=speed)
    return samples * (SPEECH_RMS / samples.std())


def mix_room_audio(
    clips_by_speaker: Sequence[Sequence[tuple[float, Samples]]], duration_s: float, seed: int
) -> Samples:
    """Mix each speaker's (start_s, samples) clips with their own reverberation, and add cockpit noise."""
    from scipy.signal import oaconvolve

    rng = np.random.default_rng(seed)
    mixed = generate_cockpit_noise(round(duration_s * RATE_HZ), rms=NOISE_RMS, seed=seed)
    for index, clips in enumerate(clips_by_speaker):
        track = generate_silence(duration_s)
        for start_s, samples in clips:
            mix_audio(track, samples, start_s)
        impulse_response = 0.015 * rng.normal(size=4000) * np.exp(-np.arange(4000) / 550)
        impulse_response[0] = 1
        mixed += GAINS[index % len(GAINS)] * oaconvolve(track, impulse_response)[: len(track)]
    return mixed
