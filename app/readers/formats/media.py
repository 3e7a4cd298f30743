"""Read the headers and packet times of audio and video files. The speech worker decodes the audio."""

import contextlib
import re
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from app.core.demuxing import ContinuousDemuxer
from app.core.recording import Media, ParsedRecording, RecordingClock
from app.core.span import Span
from app.readers.assemble import FileFormat
from app.readers.source import SourceFile

if TYPE_CHECKING:
    from av.container import InputContainer

FORMAT = FileFormat("media", "Audio or video")
# Self-contained formats only: a playlist would make FFmpeg open other files or URLs.
ALLOWED_CONTAINERS = "wav,w64,mp3,aac,flac,ogg,mov,matroska,avi,asf,aiff,caf,amr,flv,mpeg,mpegts"
FILE_SIGNATURES = (
    *(b"RIFF", b"RF64", b"riff", b"ID3", b"fLaC", b"OggS", b"\x1aE\xdf\xa3", b"0&\xb2u", b"FORM", b"caff"),
    *(b"#!AMR", b"FLV\x01", b"\x00\x00\x01\xba", b"\xff\xfb", b"\xff\xfa", b"\xff\xf3", b"\xff\xf2"),
    *(b"\xff\xe3", b"\xff\xf1", b"\xff\xf9"),
)
TRUNCATION_TOLERANCE_S = 2.0
# These store no duration: FFmpeg estimates it from the last timestamps, which is wrong after a restart.
_ESTIMATED_DURATION_FORMATS = ("ogg", "mpeg", "mpegts")


def recognises(source: SourceFile) -> bool:
    head = source.head
    is_transport_stream = any(
        head[start : 9 * size : size] == b"G" * 9 for start, size in ((0, 188), (4, 192))
    )
    is_mp4 = head[4:8] in (b"ftyp", b"moov", b"mdat", b"wide")
    return head.startswith(FILE_SIGNATURES) or is_mp4 or is_transport_stream


def read(source: SourceFile) -> list[ParsedRecording]:
    import av

    try:
        with av.open(
            str(source.path.resolve()), options={"format_whitelist": ALLOWED_CONTAINERS}
        ) as container:
            media, clock = _probe_media(source, container), _read_clock(source, container)
    except av.FFmpegError as error:
        raise source.build_error(
            "looks like audio or video but cannot be opened: it is damaged or cut off. "
            "Copy it again once the recorder has stopped, or save it as WAV or MP4."
        ) from error
    return [ParsedRecording(FORMAT.id, FORMAT.label, Span(0.0, media.duration_s), clock, media=media)]


def _probe_media(source: SourceFile, container: InputContainer) -> Media:
    from av.stream import Disposition

    tracks = [stream for stream in container.streams.audio if stream.codec_context]
    if not tracks:
        raise source.build_error(
            "has no sound track. Record with the microphone on, or add the audio as its own file."
        )
    has_video = any(not stream.disposition & Disposition.attached_pic for stream in container.streams.video)
    declared_duration_s = (container.duration or 0) / 1e6
    measured_duration_s = _measure_audio_duration_s(source, container, declared_duration_s)
    if measured_duration_s <= 0:
        raise source.build_error("holds no sound: it is cut off after its header. Copy or export it again.")
    if measured_duration_s < declared_duration_s - TRUNCATION_TOLERANCE_S or _is_truncated_wav(source):
        source.notes.append(
            f"The sound ends after {measured_duration_s:,.1f} s, sooner than the file's header says: it is "
            f"probably cut off. "
            "If the recording went on, copy it again."
        )
    duration_s = (
        declared_duration_s
        if abs(measured_duration_s - declared_duration_s) <= TRUNCATION_TOLERANCE_S and declared_duration_s
        else measured_duration_s
    )
    return Media(duration_s, has_video, tuple(track.codec_context.channels for track in tracks))


def _measure_audio_duration_s(
    source: SourceFile, container: InputContainer, declared_duration_s: float
) -> float:
    """Measure the audio duration from packet times.

    Seeks to 10 s before `declared_duration_s`, and scans the entire file only if no packet is found there.
    """
    import av

    start_s = (container.start_time or 0) / 1e6
    can_seek = declared_duration_s > 10 and container.format.name not in _ESTIMATED_DURATION_FORMATS
    for seek_s in (declared_duration_s - 10, 0.0) if can_seek else (None,):
        end_s, demuxer = start_s, ContinuousDemuxer(container)
        with contextlib.suppress(av.FFmpegError):
            if seek_s is not None:
                container.seek(int((start_s + seek_s) * 1e6))
            for packet in demuxer.demux(list(container.streams.audio)):
                if packet.pts is not None and packet.size:
                    end_s = max(end_s, float((packet.pts + (packet.duration or 0)) * packet.time_base))
        if end_s > start_s:
            if demuxer.restart_count:
                source.notes.append(
                    "Its timestamps restart, so its parts are read one after another. If the recorder "
                    "was stopped between them, add each part as its own file."
                )
            return end_s - start_s
    return 0.0


def _is_truncated_wav(source: SourceFile) -> bool:
    declared_bytes = int.from_bytes(source.head[4:8], "little")
    return source.head.startswith(b"RIFF") and source.size + 1024 < declared_bytes < 0x7FFF_0000


def _read_clock(source: SourceFile, container: InputContainer) -> RecordingClock:
    """Read the start time from the Broadcast WAV `time_reference`, a sample count since midnight.

    It is used only if it is within 2 s of the `creation_time` tag.
    """
    tags = container.metadata
    with contextlib.suppress(KeyError, ValueError, ZeroDivisionError, OverflowError):
        # EBU Tech 3285 allows any separator in the date and the time.
        fields = re.findall(r"\d+", f"{tags['date']} {tags['creation_time']}")
        creation_time = datetime.strptime(" ".join(fields), "%Y %m %d %H %M %S")
        since_midnight_s = int(tags["time_reference"]) / container.streams.audio[0].codec_context.sample_rate
        first_sample_time = creation_time.replace(hour=0, minute=0, second=0) + timedelta(
            seconds=since_midnight_s
        )
        if since_midnight_s and abs((first_sample_time - creation_time).total_seconds()) <= 2:
            return RecordingClock(first_sample_time)
    if "creation_time" in tags:
        source.notes.append(
            f"Skipped its creation time ({tags['creation_time'][:19]}): that can be the start, the "
            f"end or the "
            "moment of saving, so it does not place the file."
        )
    return RecordingClock()
