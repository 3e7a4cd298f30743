"""Select the channels that contain distinct audio, and assign each speech span to one of them."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from app.core.arrays import find_true_runs
from app.core.span import Span, merge_spans, subtract_spans
from app.speech.audio import voice_activity
from app.speech.audio.decoding import AudioChannel
from app.speech.audio.noise_gate import find_gated_silences
from app.speech.transcript import AudioSource, build_source_labels

_LOUD_ABOVE_FLOOR_DB = 15.0
_MIN_NOISE_FLOOR_DB = -75.0
_DISTINCT_LEVEL_DB, _MIN_DISTINCT_FRAMES = 12.0, 8
_DOMINANCE_MARGIN_DB = 6.0
_MIN_ENVELOPE_CORRELATION = 0.8
_ENVELOPE_RANGE_DB = 25.0
_SPEECH_RANGE_DB = 15.0
_MARGIN_S = 0.1
_MIN_REMAINDER_S = 0.3


@dataclass(frozen=True, eq=False)
class SourceChannel:
    source: AudioSource
    channel: AudioChannel
    levels_db: np.ndarray
    speech_spans: list[Span]


def select_channels(
    channels: Sequence[AudioChannel], checkpoint: Callable[[], None] = lambda: None
) -> list[SourceChannel]:
    """Return the distinct `channels`. Duplicates are dropped; a silent channel is retained with no spans."""
    levels = [voice_activity.compute_levels_db(channel) for channel in channels]
    frame_count = max(map(len, levels))
    levels = [
        np.pad(
            channel_levels,
            (0, frame_count - len(channel_levels)),
            constant_values=voice_activity.DIGITAL_SILENCE_DB,
        )
        for channel_levels in levels
    ]
    distinct_indices: list[int] = []
    for index in sorted(range(len(channels)), key=lambda index: -round(levels[index].max() / 3)):
        if not any(_is_duplicate(levels[index], levels[louder_index]) for louder_index in distinct_indices):
            distinct_indices.append(index)
    channel_counts = Counter(channel.track for channel in channels)
    labels = build_source_labels([channel_counts[track] for track in range(1, max(channel_counts) + 1)])
    source_channels = []
    for index in sorted(distinct_indices):
        channel = channels[index]
        is_only_channel = (
            sum(channels[other_index].track == channel.track for other_index in distinct_indices) == 1
        )
        channel_number = 0 if is_only_channel else channel.number
        speech = voice_activity.detect_speech_spans(channel, levels[index], checkpoint)
        gated = find_gated_silences(levels[index], speech, channel.gaps)
        signal_spans = tuple(
            merge_spans([*voice_activity.detect_signal_spans(channel, levels[index]), *gated])
        )
        source = AudioSource(
            labels[channel.track, channel_number], channel.track, channel_number, signal_spans
        )
        source_channels.append(SourceChannel(source, channel, levels[index], speech))
    return [
        SourceChannel(
            source_channel.source,
            source_channel.channel,
            source_channel.levels_db,
            _remove_crosstalk(source_channel, source_channels),
        )
        for source_channel in source_channels
    ]


def _is_duplicate(first_levels: np.ndarray, second_levels: np.ndarray) -> bool:
    """Return whether the levels vary together, as in the two channels of a stereo room recording."""
    is_loud = _detect_loud_frames(first_levels) | _detect_loud_frames(second_levels)
    if not is_loud.any():
        return True
    difference = (first_levels - second_levels)[is_loud]
    return int((np.abs(difference - np.median(difference)) > _DISTINCT_LEVEL_DB).sum()) < _MIN_DISTINCT_FRAMES


def _detect_loud_frames(levels: np.ndarray) -> np.ndarray:
    return levels > max(np.percentile(levels, 10), _MIN_NOISE_FLOOR_DB) + _LOUD_ABOVE_FLOOR_DB


def _remove_crosstalk(source_channel: SourceChannel, source_channels: Sequence[SourceChannel]) -> list[Span]:
    """Return the speech spans of `source_channel`, without crosstalk from other headsets or mixed tracks."""
    other_channels = [
        (other, _build_span_bounds(other), _compute_rank(other))
        for other in source_channels
        if other is not source_channel
    ]
    own_spans, rank = [], _compute_rank(source_channel)
    for span in source_channel.speech_spans:
        dominant_overlaps = [
            (other, part)
            for other, bounds, other_rank in other_channels
            for part in _find_overlaps(span, bounds)
            if _compute_peak_difference_db(other, source_channel, part)
            > (-_DOMINANCE_MARGIN_DB if other_rank < rank else _DOMINANCE_MARGIN_DB)
        ]
        crosstalk_spans = [
            Span(part.start_s - _MARGIN_S, part.end_s + _MARGIN_S)
            for part in merge_spans(part for _, part in dominant_overlaps)
            if _has_same_envelope(
                source_channel,
                [other for other, overlap in dominant_overlaps if overlap.measure_overlap_s(part)],
                Span(max(part.start_s - _MARGIN_S, 0), part.end_s + _MARGIN_S),
            )
        ]
        for part in subtract_spans([span], crosstalk_spans):
            if not crosstalk_spans or part.duration_s >= _MIN_REMAINDER_S:
                active_channels = [
                    other for other, bounds, _ in other_channels if _find_overlaps(part, bounds)
                ]
                own_spans += subtract_spans(
                    [part], _find_crosstalk_turns(source_channel, active_channels, part)
                )
    return [span for span in own_spans if span.duration_s > _MARGIN_S]


def _find_crosstalk_turns(
    source_channel: SourceChannel, other_channels: list[SourceChannel], span: Span
) -> list[Span]:
    """Return the crosstalk in `span`, which also has this channel's own speech, as in a quick exchange.

    A frame belongs to the channel that dominates the nearest loud frame, so a boundary lies in a pause.
    """
    if not other_channels:
        return []
    frames = voice_activity.to_frame_slice(span)
    own_levels = source_channel.levels_db[frames]
    other_levels = np.max([other.levels_db[frames] for other in other_channels], axis=0)
    differences_db = other_levels - own_levels
    is_other = (differences_db > _DOMINANCE_MARGIN_DB) & (
        other_levels > other_levels.max() - _ENVELOPE_RANGE_DB
    )
    if not is_other.any():
        return []
    # Speech on a quiet microphone is dominated too during an overlap, but by less than crosstalk is.
    max_own_difference_db = max(
        np.percentile(differences_db[is_other], 75) - _DOMINANCE_MARGIN_DB, _DOMINANCE_MARGIN_DB
    )
    is_own = (differences_db <= max_own_difference_db) & (own_levels > own_levels.max() - _SPEECH_RANGE_DB)
    if not is_own.any():
        return []
    loud_indices = np.flatnonzero(is_own | is_other)
    is_crosstalk = np.interp(np.arange(len(own_levels)), loud_indices, ~is_own[loud_indices]) > 0.5
    turns = [
        Span(
            span.start_s + start_index * voice_activity.FRAME_S,
            span.end_s if end_index == len(own_levels) else span.start_s + end_index * voice_activity.FRAME_S,
        )
        for start_index, end_index in find_true_runs(is_crosstalk)
    ]
    return [
        turn
        for turn in turns
        if turn.duration_s >= _MIN_REMAINDER_S and _has_same_envelope(source_channel, other_channels, turn)
    ]


def _compute_rank(source_channel: SourceChannel) -> tuple[float, str]:
    """Return a sort key. At equal level, the source with less speech is the microphone, the other a mix."""
    return sum(span.duration_s for span in source_channel.speech_spans), source_channel.source.label


def _build_span_bounds(source_channel: SourceChannel) -> np.ndarray:
    return np.array([(span.start_s, span.end_s) for span in source_channel.speech_spans]).reshape(-1, 2)


def _find_overlaps(span: Span, bounds: np.ndarray) -> list[Span]:
    clipped_bounds = bounds.clip(span.start_s, span.end_s)
    return [
        Span(*pair)
        for pair in clipped_bounds[clipped_bounds[:, 1] - clipped_bounds[:, 0] > _MARGIN_S].tolist()
    ]


def _compute_peak_difference_db(first: SourceChannel, second: SourceChannel, span: Span) -> float:
    frames = voice_activity.to_frame_slice(span)
    return float(first.levels_db[frames].max() - second.levels_db[frames].max())


def _has_same_envelope(
    source_channel: SourceChannel, other_channels: list[SourceChannel], span: Span
) -> bool:
    frames = voice_activity.to_frame_slice(span)
    envelopes = [
        source_channel.levels_db[frames],
        np.max([other.levels_db[frames] for other in other_channels], axis=0),
    ]
    first, second = (np.maximum(envelope, envelope.max() - _ENVELOPE_RANGE_DB) for envelope in envelopes)
    return bool(first.std() and second.std() and np.corrcoef(first, second)[0, 1] > _MIN_ENVELOPE_CORRELATION)
