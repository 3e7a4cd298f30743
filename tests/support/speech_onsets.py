"""Compare the start times of utterances with the onsets of speech in the audio."""

from collections.abc import Sequence

import numpy as np

from app.core.utterance import Utterance
from tests.support.synthetic.audio import RATE_HZ, Samples
from tests.support.synthetic.clips import ClipSpan

FRAME_LENGTH = RATE_HZ // 100
SPEECH_RANGE_DB = 20


def compute_frame_power(samples: Samples) -> tuple[np.ndarray, np.ndarray]:
    """Return the power of each 10 ms frame, and a mask of the frames within 20 dB of the maximum."""
    power = samples[: len(samples) // FRAME_LENGTH * FRAME_LENGTH].reshape(-1, FRAME_LENGTH).var(axis=1)
    return power, power > power.max() / 10 ** (SPEECH_RANGE_DB / 10)


def compute_start_errors_s(
    clean_samples: Samples, clips: Sequence[ClipSpan], utterances: Sequence[Utterance]
) -> list[float]:
    """Return the time between each clip's speech onset and the nearest utterance start."""
    errors_s = []
    for clip in clips:
        _, speech_mask = compute_frame_power(
            clean_samples[round(clip.start_s * RATE_HZ) : round(clip.end_s * RATE_HZ)]
        )
        sustained_mask = np.convolve(speech_mask, np.ones(8), "valid") >= 6  # ignores transients
        onset_s = clip.start_s + sustained_mask.argmax() * FRAME_LENGTH / RATE_HZ
        errors_s.append(min(abs(utterance.start_s - onset_s) for utterance in utterances))
    return errors_s
