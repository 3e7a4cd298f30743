"""The transcript of a recording."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from app.core.span import Span, merge_spans, subtract_spans
from app.core.utterance import OTHER_SPEAKER, Utterance

WHOLE_RECORDING = "recording"


@dataclass(frozen=True)
class AudioSource:
    """A channel with distinct audio. `label` is, for example, "track 2", "channel 1" or WHOLE_RECORDING."""

    label: str
    track: int
    channel: int
    live: tuple[Span, ...]


@dataclass(frozen=True)
class Voice:
    """A cluster of similar utterances in one source. A `faint` voice is far from its microphone."""

    label: str
    source: str
    faint: bool = False


@dataclass(frozen=True)
class Transcript:
    """Times are on the file's own clock. `listened` is the covered spans, which exclude dropouts."""

    utterances: tuple[Utterance, ...]
    listened: tuple[Span, ...]
    model: str
    sources: tuple[AudioSource, ...] = ()
    voices: tuple[Voice, ...] = ()
    speaker_model_error: str | None = None  # why voices that share a source were not told apart


def compute_crew_coverage(transcript: Transcript, speakers: Mapping[str, str | None]) -> tuple[Span, ...]:
    """Return the spans in which every source that may carry crew speech has a signal.

    During a dropout of any such source, a call may have been missed.
    """
    active_coverages, idle_coverages = [], []
    for source in transcript.sources:
        voice_speakers = {
            speakers.get(voice.label) for voice in transcript.voices if voice.source == source.label
        }
        source_speaker = speakers.get(source.label)
        if source_speaker == OTHER_SPEAKER or (
            len(transcript.sources) > 1 and not source_speaker and voice_speakers == {OTHER_SPEAKER}
        ):
            continue
        if voice_speakers or (source_speaker and source_speaker != speakers.get(WHOLE_RECORDING)):
            active_coverages.append(source.live)
        elif source.live:
            idle_coverages.append(source.live)
    coverages = active_coverages or idle_coverages
    union_spans = merge_spans(span for coverage in coverages for span in coverage)
    return tuple(
        subtract_spans(
            union_spans, [gap for coverage in coverages for gap in subtract_spans(union_spans, coverage)]
        )
    )


def ignore_progress(fraction: float, stage: str) -> None:
    """Discard a progress update."""


def build_source_labels(channels_per_track: Sequence[int]) -> dict[tuple[int, int], str]:
    """Return labels by 1-based `(track, channel)`. Channel 0 represents all channels of a track."""
    labels = {}
    for track, channel_count in enumerate(channels_per_track, start=1):
        has_multiple_tracks = len(channels_per_track) > 1
        labels[track, 0] = f"track {track}" if has_multiple_tracks else WHOLE_RECORDING
        for channel in range(1, channel_count + 1) if channel_count > 1 else ():
            labels[track, channel] = (
                f"track {track} channel {channel}" if has_multiple_tracks else f"channel {channel}"
            )
    return labels
