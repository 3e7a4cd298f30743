import numpy as np
import pytest

from app.speech.audio.channel_selection import select_channels
from app.speech.audio.decoding import decode_channels
from tests.support.audio import mix_track, write_screen_recording
from tests.support.speakers.conversations import trim_silence
from tests.support.synthetic.audio import generate_silence, get_duration_s, write_audio
from tests.support.synthetic.voices import synthesise_speech


@pytest.fixture(scope="module")
def left_channel():
    """Return the left channel. Its utterance at 9 s overlaps one on `right_channel`."""
    return mix_track(
        12,
        (1, synthesise_speech("Flaps twenty.", "john")),
        (9, synthesise_speech("Obtained runway one eight left.", "john")),
    )


@pytest.fixture(scope="module")
def right_channel():
    return mix_track(
        12,
        (5, synthesise_speech("Flaps forty.", "ljspeech")),
        (9.2, synthesise_speech("We are not high.", "ljspeech")),
    )


def find_speech_starts_by_source(path):
    with decode_channels(path) as channels:
        return {
            source_channel.source.label: [round(span.start_s) for span in source_channel.speech_spans]
            for source_channel in select_channels(channels)
        }


def test_crosstalk_on_the_other_channel_is_not_counted_as_speech(tmp_path, left_channel, right_channel):
    path = write_audio(
        tmp_path / "headsets.wav",
        [left_channel + 0.1 * np.roll(right_channel, 60), right_channel + 0.1 * np.roll(left_channel, 60)],
    )
    assert find_speech_starts_by_source(path) == {"channel 1": [1, 9], "channel 2": [5, 9]}


def test_two_copies_of_one_microphone_are_one_source(tmp_path, left_channel):
    assert find_speech_starts_by_source(
        write_audio(tmp_path / "stereo.wav", [left_channel, 0.5 * left_channel])
    ) == {"recording": [1, 9]}


def test_a_silent_channel_remains_a_source_with_no_speech(tmp_path, left_channel):
    path = write_audio(tmp_path / "one-dead.wav", [generate_silence(12), left_channel])
    assert find_speech_starts_by_source(path) == {"channel 1": [], "channel 2": [1, 9]}


def test_a_track_that_mixes_the_others_gets_none_of_their_speech(tmp_path, left_channel, right_channel):
    path = write_screen_recording(
        tmp_path / "screen.mkv", left_channel + right_channel, left_channel, right_channel
    )
    assert find_speech_starts_by_source(path) == {"track 1": [], "track 2": [1, 9], "track 3": [5, 9]}


def test_crosstalk_is_removed_from_turns_that_follow_without_a_pause(tmp_path):
    command, reply = (
        trim_silence(synthesise_speech(text, voice))
        for text, voice in (("Flaps twenty.", "john"), ("Speed checked, flaps twenty.", "ljspeech"))
    )
    change_s = 1 + get_duration_s(command) + 0.1
    left, right = mix_track(6, (1, command)), mix_track(6, (change_s + 0.1, reply))
    with decode_channels(
        write_audio(tmp_path / "headsets.wav", [left + 0.1 * right, right + 0.1 * left])
    ) as channels:
        (first,), (second,) = (source_channel.speech_spans for source_channel in select_channels(channels))
    assert (first.end_s, second.start_s) == pytest.approx((change_s, change_s), abs=0.2)
