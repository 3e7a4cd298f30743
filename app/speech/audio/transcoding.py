"""Transcode a recording to a seekable browser format, on the same clock as its transcript."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from fractions import Fraction
from heapq import merge
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer, OutputContainer

from app.speech.audio.decoding import (
    RATE_HZ,
    AudioChannel,
    decode_channels,
    get_start_time_s,
    iter_packets,
    open_media,
)

_BROWSER_VIDEO_CODECS = ("h264", "vp9", "av1")
_BROWSER_PIXEL_FORMATS = ("yuv420p", "yuvj420p")
_AUDIO_BITS_PER_S = 48_000
_MAX_HEIGHT_PX = 1080
_VIDEO_TIME_BASE = Fraction(1, 90_000)


def transcode_for_playback(source: Path, target_stem: Path) -> Path:
    """Write `target_stem` plus .mp4 (with video) or .m4a. All audio tracks and channels are mixed."""
    with ExitStack() as stack:
        container = stack.enter_context(open_media(source))
        video = _find_video_stream(container)
        is_video_only = video is not None and not container.streams.audio
        channels = [] if is_video_only else stack.enter_context(decode_channels(source))
        target = Path(f"{target_stem}{'.mp4' if video else '.m4a'}")
        partial_path = Path(f"{target}.partial")
        stack.callback(partial_path.unlink, missing_ok=True)
        with av.open(str(partial_path), "w", format="mp4", options={"movflags": "+faststart"}) as output:
            tracks = [_add_audio_track(output, channels)] if channels else []
            if video:
                tracks.append(_add_video_track(output, container, video))
            for packet in merge(
                *tracks,
                key=lambda track_packet: (
                    (track_packet.dts or track_packet.pts or 0) * (track_packet.time_base or 0)
                ),
            ):
                output.mux(packet)
        partial_path.replace(target)
    return target


def _find_video_stream(container: InputContainer) -> av.VideoStream | None:
    cover_art = av.stream.Disposition.attached_pic
    return next((stream for stream in container.streams.video if not stream.disposition & cover_art), None)


def _add_audio_track(output: OutputContainer, channels: Sequence[AudioChannel]) -> Iterator[av.Packet]:
    stream = output.add_stream("aac", rate=RATE_HZ, layout="mono", options={"aac_coder": "fast"})
    stream.codec_context.bit_rate = _AUDIO_BITS_PER_S

    def encode_packets() -> Iterator[av.Packet]:
        sample_count = max(channel.sample_count for channel in channels)
        for start_index in range(0, sample_count, 10 * RATE_HZ):
            mixed_samples = np.zeros((1, min(10 * RATE_HZ, sample_count - start_index)), np.float32)
            for channel in channels:
                samples = channel.read_samples(start_index, mixed_samples.shape[1])
                mixed_samples[0, : len(samples)] += samples / len(channels) ** 0.5
            frame = av.AudioFrame.from_ndarray(np.clip(mixed_samples, -1, 1), format="fltp", layout="mono")
            frame.sample_rate, frame.pts, frame.time_base = RATE_HZ, start_index, Fraction(1, RATE_HZ)
            yield from stream.encode(frame)
        yield from stream.encode(None)

    return encode_packets()


def _add_video_track(
    output: OutputContainer, container: InputContainer, video: av.VideoStream
) -> Iterator[av.Packet]:
    codec = video.codec_context
    # AVI has no presentation timestamps for reordered frames
    has_timestamps = "avi" not in container.format.name
    if (
        has_timestamps
        and codec.codec.canonical_name in _BROWSER_VIDEO_CODECS
        and codec.pix_fmt in _BROWSER_PIXEL_FORMATS
    ):
        return _remux_video(container, video, output.add_stream_from_template(video, opaque=True))
    stream = output.add_stream("libx264", rate=30, options={"preset": "veryfast", "crf": "26"})
    scale, encoder = min(1, _MAX_HEIGHT_PX / codec.height), stream.codec_context
    encoder.width, encoder.height = (int(side * scale) // 2 * 2 for side in (codec.width, codec.height))
    encoder.pix_fmt, encoder.time_base = "yuv420p", _VIDEO_TIME_BASE
    return _encode_video(container, video, stream)


def _remux_video(
    container: InputContainer, video: av.VideoStream, stream: av.VideoStream
) -> Iterator[av.Packet]:
    zero_pts = round(get_start_time_s(container) / (video.time_base or 1))
    for packet in iter_packets(container, [video]):
        if packet.pts is not None and packet.size:
            packet.pts -= zero_pts
            packet.dts = None if packet.dts is None else packet.dts - zero_pts
            packet.stream = stream
            yield packet


def _copy_display_matrix(frame: av.VideoFrame, stream: av.VideoStream) -> None:
    """Preserves rotation and mirroring. Must run before `stream` encodes its first frame."""
    if (matrix := frame.side_data.get("DISPLAYMATRIX")) is not None:
        stream.set_display_matrix(np.frombuffer(bytes(matrix), np.int32).tolist())


def _encode_video(
    container: InputContainer, video: av.VideoStream, stream: av.VideoStream
) -> Iterator[av.Packet]:
    video.codec_context.thread_type = "AUTO"
    last_pts = -1
    for packet in iter_packets(container, [video]):
        try:
            frames = packet.decode()
        except av.FFmpegError:
            continue
        for frame in frames:
            assert isinstance(frame, av.VideoFrame)
            pts = round(((frame.time or 0) - get_start_time_s(container)) / _VIDEO_TIME_BASE)
            if pts > last_pts:
                if last_pts < 0:
                    _copy_display_matrix(frame, stream)
                frame.pts = last_pts = pts
                frame.time_base, frame.pict_type = _VIDEO_TIME_BASE, av.video.frame.PictureType.NONE
                yield from stream.encode(frame)
    yield from stream.encode(None)
