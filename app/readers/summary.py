"""Summarise the content of a recording as statistics and as text."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from app.core.recording import ParsedRecording
from app.core.signal import AUTOFLIGHT_MODE_KINDS, AUXILIARY, Signal
from app.readers.text import format_count

KIND_NAMES = {
    "hr": "heart rate",
    "rr": "RR intervals",
    "gsr": "skin response",
    "ecg": "ECG",
    "ppg": "PPG",
    "eeg": "EEG",
    "gps_altitude": "GPS altitude",
}


@dataclass(frozen=True)
class StreamSummary:
    kind: str
    unit: str
    count: int  # number of non-NaN samples, or of events
    mean: float | None = None
    rate_hz: float | None = None
    channels: tuple[str, ...] = ()


def summarise_streams(recording: ParsedRecording) -> list[StreamSummary]:
    streams = [_summarise_signal(signal) for signal in recording.signals]
    if recording.events:
        streams.append(StreamSummary("events", "", len(recording.events)))
    if recording.media:
        streams += [StreamSummary("audio", "channels", count) for count in recording.media.channels_per_track]
    return streams


def _summarise_signal(signal: Signal) -> StreamSummary:
    has_value = ~np.isnan(signal.values)
    mean = float(np.mean(signal.values, where=has_value, dtype=np.float64))
    sample_count = int(has_value.reshape(len(signal.t_s), -1).any(axis=1).sum())
    return StreamSummary(
        signal.kind, signal.unit, sample_count, mean, _compute_rate_hz(signal), signal.channels
    )


def _compute_rate_hz(signal: Signal) -> float | None:
    duration_s = signal.span.duration_s
    return (len(signal.t_s) - 1) / duration_s if duration_s and signal.kind != "rr" else None


def describe_recording(recording: ParsedRecording) -> list[str]:
    lines = [_describe_signal(signal) for signal in recording.signals]
    if kind_counts := Counter(event.kind for event in recording.events):
        counts_text = ", ".join(f"{count:,} {kind}" for kind, count in kind_counts.most_common(8))
        detail = f": {counts_text}" if len(kind_counts) > 1 else f" ({next(iter(kind_counts))})"
        lines.append(f"Read {format_count(len(recording.events), 'event')}{detail}.")
    if media := recording.media:
        media_type = "video with sound" if media.has_video else "audio"
        channels_text = format_count(sum(media.channels_per_track), "channel")
        lines.append(f"Read {media.duration_s:,.1f} s of {media_type}, in {channels_text}.")
    if recording.profile:
        lines.append(f"Read a baseline{' and high-stress thresholds' if recording.profile.high else ''}.")
    return lines


def _describe_signal(signal: Signal) -> str:
    if signal.kind == AUXILIARY:
        names = ", ".join(signal.channels[:8]) + " and others" * (len(signal.channels) > 8)
        return f"Read {format_count(len(signal.channels), 'other column')}, for the timeline only: {names}."
    if signal.kind in AUTOFLIGHT_MODE_KINDS:
        return f"Read the autoflight's {signal.kind.replace('_', ' ')}: {', '.join(signal.channels)}."
    name, unit = KIND_NAMES.get(signal.kind, signal.kind.replace("_", " ")), signal.unit.replace("_", " ")
    channels_text = f" in {format_count(len(signal.channels), 'channel')}" if signal.channels else ""
    rate_text = f" at {rate_hz:.4g} Hz" if (rate_hz := _compute_rate_hz(signal)) else ""
    missing_text = (
        f"; {missing_count:,} of its values missing"
        if (missing_count := np.count_nonzero(np.isnan(signal.values)))
        else ""
    )
    return (
        f"Read {name} ({unit}): "
        f"{format_count(len(signal.t_s), 'sample')}{channels_text}{rate_text}{missing_text}."
    )
