import av
import numpy as np
import pytest

from app.core.errors import InvalidInputError, LimitExceededError
from app.speech.audio.transcoding import transcode_for_playback
from app.speech.transcribe import transcribe_recording
from tests.support.audio import (
    find_beep_times_s,
    generate_beep,
    mix_track,
    run_ffmpeg,
    write_screen_recording,
)
from tests.support.cli import run_cli
from tests.support.synthetic.audio import generate_silence, write_audio


@pytest.fixture
def wav_path(tmp_path):
    return write_audio(tmp_path / "beeps.wav", mix_track(8, (1, generate_beep()), (6, generate_beep())))


@pytest.mark.parametrize("suffix", ["wav", "flac", "mp3", "m4a", "opus", "mp4", "mkv", "webm"])
def test_every_format_preserves_timestamps_when_decoded_and_transcoded(wav_path, suffix):
    path = run_ffmpeg("-i", wav_path, "-ar", 48000, "-ac", 2, wav_path.with_name(f"copy.{suffix}"))
    assert find_beep_times_s(path) == pytest.approx([1, 6], abs=0.05)
    assert find_beep_times_s(transcode_for_playback(path, wav_path.with_name("playable"))) == pytest.approx(
        [1, 6], abs=0.05
    )


def test_a_title_that_is_not_utf_8_does_not_prevent_decoding(wav_path):
    path = run_ffmpeg("-i", wav_path, "-metadata", "title=cafe", wav_path.with_name("titled.flac"))
    path.write_bytes(path.read_bytes().replace(b"cafe", b"caf\xe9", 1))
    assert find_beep_times_s(path) == pytest.approx([1, 6], abs=0.05)
    assert run_cli("inspect", path).returncode == 0


def test_lost_frames_leave_a_gap_and_shift_nothing(wav_path):
    path = run_ffmpeg(
        "-i", wav_path, "-af", "aselect='not(between(t,2,5))'", "-c:a", "flac", wav_path.with_name("lost.mkv")
    )
    assert find_beep_times_s(path) == pytest.approx([1, 6], abs=0.05)
    span_before_gap, span_after_gap = transcribe_recording(path, scenario=None).listened
    assert (span_before_gap.end_s, span_after_gap.start_s) == pytest.approx((2, 5), abs=0.3)


def test_a_truncated_file_is_decoded_up_to_the_truncation(wav_path):
    path = run_ffmpeg("-i", wav_path, wav_path.with_name("cut.flac"))
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert find_beep_times_s(path) == pytest.approx([1], abs=0.05)


def test_long_digital_silence_is_excluded_from_coverage_but_a_noise_gate_pause_is_not(tmp_path):
    samples = np.concatenate(
        [
            mix_track(2, (1, generate_beep())),
            generate_silence(8),
            mix_track(2),
            generate_silence(30),
            mix_track(2),
        ]
    )
    first, second = transcribe_recording(write_audio(tmp_path / "dead.wav", samples), scenario=None).listened
    assert (first.start_s, first.end_s, second.start_s) == pytest.approx((0, 12, 42), abs=0.1)
    assert (
        transcribe_recording(write_audio(tmp_path / "mute.wav", generate_silence(5)), scenario=None).listened
        == ()
    )


def test_a_playable_copy_mixes_every_track_and_preserves_the_video(tmp_path):
    source = write_screen_recording(
        tmp_path / "screen.mkv", mix_track(8, (1, generate_beep())), mix_track(8, (6, generate_beep()))
    )
    playable_path = transcode_for_playback(source, tmp_path / "playable")
    assert find_beep_times_s(playable_path) == pytest.approx([1, 6], abs=0.08)
    with av.open(str(playable_path)) as container:
        assert [stream.codec_context.name for stream in container.streams] == ["aac", "h264"]
        assert len(list(container.decode(video=0))) == 40


def test_video_that_browsers_cannot_play_is_transcoded_with_its_audio_offset(wav_path):
    video_options = ["-f", "lavfi", "-i", "testsrc=size=66x50:rate=5:duration=10"]
    source = run_ffmpeg(
        *video_options,
        "-itsoffset",
        2,
        "-i",
        wav_path,
        "-c:v",
        "mpeg4",
        "-c:a",
        "flac",
        wav_path.with_name("a.mkv"),
    )
    playable_path = transcode_for_playback(source, wav_path.with_name("playable"))
    assert find_beep_times_s(source) == pytest.approx([3, 8], abs=0.05)
    assert find_beep_times_s(playable_path) == pytest.approx([3, 8], abs=0.05)
    with av.open(str(playable_path)) as container:
        assert container.streams.video[0].codec_context.name == "h264"
        assert [frame.time for frame in container.decode(video=0)] == pytest.approx(np.arange(50) / 5)


@pytest.mark.parametrize("content", [b"", b"Timestamp,HR\n1,2\n", b"ffconcat version 1.0\nfile beeps.wav\n"])
def test_a_file_without_audio_is_rejected_by_name(wav_path, content):
    path = wav_path.with_name("flight.mp3")
    path.write_bytes(content)
    with pytest.raises(InvalidInputError, match=r"flight\.mp3"):
        transcribe_recording(path, scenario=None)


def test_a_recording_over_the_duration_limit_is_rejected_before_it_is_decoded(wav_path):
    video_options = ["-f", "lavfi", "-i", "color=size=16x16:rate=1:duration=1"]
    path = run_ffmpeg(
        *video_options,
        "-itsoffset",
        13 * 3600,
        "-i",
        wav_path,
        "-c:a",
        "flac",
        wav_path.with_name("long.mkv"),
    )
    with pytest.raises(LimitExceededError, match="12 hours"):
        transcribe_recording(path, scenario=None)


def test_the_command_names_a_missing_file(tmp_path):
    result = run_cli("transcribe", tmp_path / "absent.wav")
    assert result.returncode == 2
    assert "absent.wav" in result.stderr
    assert "Traceback" not in result.stderr
