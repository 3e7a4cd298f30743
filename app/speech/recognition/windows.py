"""Concatenate speech clips into windows, so that the model's input has no long pauses."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from app.core.span import Span
from app.speech.audio.decoding import RATE_HZ, Samples

# Whisper's input length. Its error rate is lower when a window contains more of a pilot's calls.
WINDOW_S = 30.0
GAP_S = 0.2
_BALANCING_STEP_S = 0.5
_TARGET_PEAK = 0.3
_SAMPLES_PER_FRAME = 320


@dataclass(frozen=True, eq=False)
class AudioWindow:
    samples: Samples
    spans: tuple[Span, ...]  # the span of each clip


def plan_windows(durations_s: Mapping[int, float], window_s: float = WINDOW_S) -> list[list[int]]:
    """Return the clip indices of each window. `durations_s` is keyed by clip index."""
    windows: list[list[int]] = []
    used_s = window_s
    for clip_index, duration_s in durations_s.items():
        required_s = duration_s + GAP_S
        if used_s + required_s > window_s:
            windows.append([])
            used_s = 0.0
        windows[-1].append(clip_index)
        used_s += required_s
    return windows


def plan_balanced_windows(durations_s: Mapping[int, float], window_s: float) -> list[list[int]]:
    """Return as many windows as `plan_windows`, of similar length, so that the last one has context too."""
    window_count = len(plan_windows(durations_s, window_s))
    limits_s = np.arange(_BALANCING_STEP_S, window_s, _BALANCING_STEP_S).tolist()
    index = bisect_left(
        limits_s, True, key=lambda limit_s: len(plan_windows(durations_s, limit_s)) <= window_count
    )
    return plan_windows(durations_s, [*limits_s, window_s][index])


def build_window(clips: Iterable[Samples]) -> AudioWindow:
    padded_clips = [np.pad(_normalise_peak(samples), (0, round(GAP_S * RATE_HZ))) for samples in clips]
    edges_s = (np.cumsum([0, *map(len, padded_clips)]) / RATE_HZ).tolist()
    spans = tuple(Span(start_s, end_s - GAP_S) for start_s, end_s in pairwise(edges_s))
    return AudioWindow(np.concatenate(padded_clips), spans)


def _normalise_peak(samples: Samples) -> Samples:
    aligned_samples = samples[: _round_down_to_frames(len(samples))]
    return aligned_samples * np.float32(
        _TARGET_PEAK / max(float(np.abs(aligned_samples).max(initial=0)), 1e-4)
    )


def _round_down_to_frames(sample_count: int) -> int:
    return sample_count // _SAMPLES_PER_FRAME * _SAMPLES_PER_FRAME
