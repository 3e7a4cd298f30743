from datetime import datetime

import av
import numpy as np
import pytest

from app.readers.formats import media
from app.readers.source import SourceFile
from app.speech.audio.decoding import RATE_HZ
from app.speech.audio.transcoding import transcode_for_playback
from tests.support.audio import find_beep_times_s, generate_beep, mix_track, run_ffmpeg
from tests.support.synthetic.audio import write_audio

VIDEO_INPUT = ("-f", "lavfi", "-i", "testsrc=size=64x48:rate=10:duration=12")


@pytest.fixture
def wav_path(tmp_path):
    return write_audio(tmp_path / "beep.wav", mix_track(12, (1, generate_beep())))


def read_recording(path):
    return media.read(SourceFile(path, path.name))[0]


@pytest.mark.parametrize(
    ("suffix", "video_codec"), [("opus", None), ("ogg", None), ("ts", "libx264"), ("ts", "mpeg2video")]
)
def test_concatenated_files_are_read_completely(wav_path, suffix, video_codec):
    video_arguments = (*VIDEO_INPUT, "-c:v", video_codec, "-pix_fmt", "yuv420p") if video_codec else ()
    parts = [
        run_ffmpeg("-i", wav_path, *video_arguments, "-ar", 48000, wav_path.with_name(f"{index}.{suffix}"))
        for index in range(3)
    ]
    path = wav_path.with_name(f"joined.{suffix}")
    path.write_bytes(b"".join(part.read_bytes() for part in parts))
    playable_path = transcode_for_playback(path, path.with_name("playable"))
    assert read_recording(path).media.duration_s == pytest.approx(36, abs=0.7)
    assert find_beep_times_s(path) == pytest.approx([1, 13, 25], abs=0.7)
    assert find_beep_times_s(playable_path) == pytest.approx(find_beep_times_s(path), abs=0.05)
    if video_codec:
        with av.open(str(playable_path)) as container:
            frame_times_s = [frame.time for frame in container.decode(video=0)]
        assert len(frame_times_s) == 360
        assert np.diff(frame_times_s[::120]) == pytest.approx(np.diff(find_beep_times_s(path)), abs=0.05)


@pytest.mark.parametrize("rotation", [0, 90, -90, -180])
def test_transcoded_video_keeps_its_rotation(tmp_path, rotation):
    path = tmp_path / "phone.mov"
    with av.open(str(path), "w") as output:
        stream = output.add_stream("mpeg4", rate=10, width=64, height=48)
        stream.set_display_rotation(rotation)
        for _ in range(5):
            output.mux(stream.encode(av.VideoFrame.from_ndarray(np.zeros((48, 64, 3), np.uint8))))
        output.mux(stream.encode(None))
    with av.open(str(transcode_for_playback(path, tmp_path / "playable"))) as container:
        assert next(container.decode(video=0)).rotation == rotation


@pytest.mark.parametrize("separator", "-_:. ")
def test_broadcast_wav_clock_accepts_any_separator(wav_path, separator):
    tags = {
        "origination_date": separator.join(["2026", "03", "31"]),
        "origination_time": separator.join(["15", "25", "30"]),
        "time_reference": 55_530 * RATE_HZ,
    }
    arguments = [part for name, value in tags.items() for part in ("-metadata", f"{name}={value}")]
    path = run_ffmpeg("-i", wav_path, "-write_bext", 1, *arguments, wav_path.with_name("broadcast.wav"))
    assert read_recording(path).clock == media.RecordingClock(datetime(2026, 3, 31, 15, 25, 30))
