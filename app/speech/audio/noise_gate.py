"""Distinguishes the digital silence of a noise gate from that of a dead channel.

A gate opens for speech and closes after it. An ungated channel has a noise floor next to its dropout, and
a channel that fails during speech ends at speech level. Silence counts as gated only between utterances
that show neither.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from app.core.arrays import find_true_runs
from app.core.span import Span, merge_spans, subtract_spans
from app.speech.audio.voice_activity import DIGITAL_SILENCE_DB, FRAME_S, to_frame_slice

MAX_GATED_SILENCE_S = 600.0
_MAX_HOLD_S = 1.5  # an open gate passes no longer span without speech
_MAX_CHATTER_S = 1.0  # a shorter closure is within one utterance
_MIN_DECAY_DB = 10.0
_DECAY_FRAME_COUNT = 2  # the last frame of a burst is partly silence


def find_gated_silences(levels: np.ndarray, speech: Sequence[Span], gaps: Sequence[Span]) -> list[Span]:
    """Returns the spans between gated utterances. `levels` is in dB per frame; `gaps` are lost frames."""
    runs = find_true_runs(levels > DIGITAL_SILENCE_DB + 1)
    bursts = merge_spans(
        (Span(first * FRAME_S, end * FRAME_S) for first, end in runs), max_gap_s=_MAX_CHATTER_S
    )
    noise_floor = [span for span in subtract_spans(bursts, speech) if span.duration_s > _MAX_HOLD_S]
    is_speech, is_ungated = (_build_mask(spans, len(levels)) for spans in (speech, [*noise_floor, *gaps]))
    speech_bursts = [burst for burst in bursts if is_speech[to_frame_slice(burst)].any()]
    silences = []
    for previous, following in pairwise(speech_bursts):
        silence, extent = Span(previous.end_s, following.start_s), Span(previous.start_s, following.end_s)
        if (
            silence.duration_s <= MAX_GATED_SILENCE_S
            and _has_decayed(levels[to_frame_slice(previous)])
            and not is_ungated[to_frame_slice(extent)].any()
        ):
            silences.append(silence)
    return silences


def _build_mask(spans: Sequence[Span], frame_count: int) -> np.ndarray:
    mask = np.zeros(frame_count, bool)
    for span in spans:
        mask[to_frame_slice(span)] = True
    return mask


def _has_decayed(burst_levels: np.ndarray) -> bool:
    tail_db = burst_levels[-_DECAY_FRAME_COUNT:].max()
    return bool(tail_db <= np.percentile(burst_levels, 90) - _MIN_DECAY_DB)
