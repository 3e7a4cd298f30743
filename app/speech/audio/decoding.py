"""Decode each channel of a recording to 16 kHz PCM on disk, so that memory use is constant."""

import io
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from app.core.demuxing import ContinuousDemuxer
from app.core.errors import InvalidInputError, LimitExceededError
from app.core.progress import Progress
from app.core.span import Span
from app.speech.transcript import ignore_progress

RATE_HZ = 16_000
MAX_DURATION_S = 12 * 3600
MAX_CHANNELS = 16
Samples = NDArray[np.float32]

# The allowlist excludes playlists, which could open other files and URLs.
_ALLOWED_FORMATS = "wav,w64,flac,mp3,aac,ogg,mov,matroska,avi,asf,mpegts,mpeg,flv,aiff,caf,amr,ac3,au"
_MAX_JITTER_S = 0.05  # containers round timestamps; a larger difference is a gap or an overlap
_BLOCK_S = 10


@dataclass(frozen=True)
class AudioChannel:
    track: int  # 1-based, among the audio tracks
    number: int  # 1-based, within the track
    pcm: IO[bytes]  # 16-bit samples from the file's time zero; gaps are zero-filled
    gaps: list[Span] = field(default_factory=list)  # spans with missing audio

    @property
    def sample_count(self) -> int:
        return self.pcm.seek(0, 2) // 2

    def read_samples(self, start_index: int, sample_count: int) -> Samples:
        self.pcm.seek(2 * start_index)
        return decode_pcm(self.pcm.read(2 * sample_count))

    def read_span(self, span: Span) -> Samples:
        start_index = max(round(span.start_s * RATE_HZ), 0)
        return self.read_samples(start_index, round(span.end_s * RATE_HZ) - start_index)


def decode_pcm(pcm: bytes) -> Samples:
    return np.divide(np.frombuffer(pcm, np.int16), 32768, dtype=np.float32)


def create_channel(samples: Samples) -> AudioChannel:
    pcm = np.clip(np.round(samples * 32768), -32768, 32767).astype(np.int16)
    return AudioChannel(1, 1, io.BytesIO(pcm.tobytes()))


@contextmanager
def open_media(path: Path) -> Iterator[InputContainer]:
    with path.open("rb"):  # raises FileNotFoundError for a missing file
        pass
    try:
        options = {"format_whitelist": _ALLOWED_FORMATS, "protocol_whitelist": "file"}
        container = av.open(str(path.resolve()), container_options=options)
    except av.FFmpegError as error:
        raise InvalidInputError(
            f"{path.name} cannot be read as audio or video: it is empty, cut off or another kind of file. "
            "Export it again as WAV, FLAC, MP3, M4A, Opus, MP4 or MKV."
        ) from error
    with container:
        yield container


def get_start_time_s(container: InputContainer) -> float:
    """Return the zero of the file's clock: the start of its first track, as in a media player."""
    return (container.start_time or 0) / av.time_base


def iter_packets(container: InputContainer, streams: list) -> Iterator[av.Packet]:
    """Yield the packets of `streams`. A truncated file is read up to the point of truncation."""
    try:
        yield from ContinuousDemuxer(container).demux(streams)
    except av.InvalidDataError, av.EOFError:
        return


@contextmanager
def decode_channels(path: Path, progress: Progress = ignore_progress) -> Iterator[list[AudioChannel]]:
    with ExitStack() as stack:
        with open_media(path) as container:
            streams = [stream for stream in container.streams.audio if stream.codec_context is not None]
            _check_media_limits(path, container, sum(stream.codec_context.channels for stream in streams))
            writers = {}
            for track_number, stream in enumerate(streams, start=1):
                channel_count = stream.codec_context.channels
                pcm_files = [stack.enter_context(tempfile.TemporaryFile()) for _ in range(channel_count)]
                channels = [
                    AudioChannel(track_number, number, pcm) for number, pcm in enumerate(pcm_files, start=1)
                ]
                writers[stream.index] = _TrackWriter(path, channels, get_start_time_s(container))
            if streams:
                _decode_tracks(container, streams, writers, progress)
        decoded_channels = [
            channel for writer in writers.values() for channel in writer.channels if channel.sample_count
        ]
        if not decoded_channels:
            raise InvalidInputError(
                f"{path.name} holds no sound. Choose a recording that has an audio track."
            )
        yield decoded_channels


def _check_media_limits(path: Path, container: InputContainer, channel_count: int) -> None:
    if channel_count > MAX_CHANNELS:
        raise LimitExceededError(
            f"{path.name} has {channel_count} audio channels; the limit is {MAX_CHANNELS}. "
            "Export the headsets only."
        )
    _check_duration(path, (container.duration or 0) / av.time_base)


def _check_duration(path: Path, duration_s: float) -> None:
    if duration_s > MAX_DURATION_S:
        raise LimitExceededError(
            f"{path.name} is longer than {MAX_DURATION_S // 3600} hours. Split it into parts."
        )


def _decode_tracks(
    container: InputContainer, streams: list, writers: dict[int, _TrackWriter], progress: Progress
) -> None:
    duration_s, reported_s = (container.duration or 0) / av.time_base, 0.0
    for packet in iter_packets(container, streams):
        writer = writers[packet.stream_index]
        try:
            frames = packet.decode()
        except av.FFmpegError:
            continue  # the next frame's timestamp turns the corrupt packet into a gap
        for frame in frames:
            assert isinstance(frame, av.AudioFrame)
            writer.add_frame(frame)
        if duration_s and writer.end_s > reported_s + 60:
            reported_s = writer.end_s
            progress(min(reported_s / duration_s, 1.0), "Reading the recording")
    for writer in writers.values():
        writer.flush()


class _TrackWriter:
    """Writes a track's frames at the offsets of their timestamps, so that lost frames cause no shift."""

    def __init__(self, path: Path, channels: list[AudioChannel], zero_s: float) -> None:
        self.path, self.channels, self.zero_s = path, channels, zero_s
        self.end_s = 0.0
        self._frame_format: tuple[str, str, int] | None = None
        self._resampler: av.AudioResampler | None = None

    def add_frame(self, frame: av.AudioFrame) -> None:
        start_s = self.end_s if frame.time is None else frame.time - self.zero_s
        frame_format = (frame.format.name, frame.layout.name, frame.sample_rate)
        if start_s < self.end_s - _MAX_JITTER_S:
            return
        if start_s > self.end_s + _MAX_JITTER_S or frame_format != self._frame_format:
            _check_duration(self.path, start_s)
            self._restart(max(start_s, self.end_s))
            self._frame_format = frame_format
        if self._resampler is None:
            layout = frame.layout if frame.layout.nb_channels == len(self.channels) else None
            layout = layout or av.AudioLayout(f"{len(self.channels)}c")
            self._resampler = av.AudioResampler("s16", layout, RATE_HZ, _BLOCK_S * RATE_HZ)
        self.end_s += frame.samples / frame.sample_rate
        _check_duration(self.path, self.end_s)
        frame.pts = None
        self._write_blocks(self._resampler.resample(frame))

    def _restart(self, start_s: float) -> None:
        self.flush()
        for channel in self.channels:
            channel.pcm.seek(2 * round(start_s * RATE_HZ))
            if start_s > self.end_s + _MAX_JITTER_S:
                channel.gaps.append(Span(self.end_s, start_s))
        self.end_s = start_s

    def flush(self) -> None:
        if self._resampler is not None:
            self._write_blocks(self._resampler.resample(None))
            self._resampler = None

    def _write_blocks(self, blocks: list[av.AudioFrame]) -> None:
        for block in blocks:
            columns = block.to_ndarray().reshape(-1, len(self.channels)).T
            for index, channel in enumerate(self.channels):
                channel.pcm.write(columns[index].tobytes())
