import numpy as np
import pytest

from app.speech.audio.channel_selection import select_channels
from app.speech.audio.decoding import RATE_HZ, create_channel
from tests.support.audio import mix_track
from tests.support.synthetic.audio import generate_silence
from tests.support.synthetic.voices import synthesise_speech


@pytest.fixture(scope="module")
def utterance():
    return np.trim_zeros(synthesise_speech("Obtained runway one eight left.", "john"))


def get_dead_duration_s(*parts):
    samples = np.concatenate(parts)
    (tapped,) = select_channels([create_channel(samples)])
    return len(samples) / RATE_HZ - sum(span.duration_s for span in tapped.source.live)


def test_silence_between_gated_utterances_is_live(utterance):
    parts = (
        generate_silence(1),
        utterance,
        generate_silence(200),
        utterance,
        generate_silence(40),
        utterance,
        generate_silence(1),
    )
    assert get_dead_duration_s(*parts) == pytest.approx(0, abs=0.1)


def test_silence_without_speech_on_both_sides_is_dead(utterance):
    parts = (generate_silence(20), utterance, generate_silence(40), utterance, generate_silence(60))
    assert get_dead_duration_s(*parts) == pytest.approx(80, abs=1)


def test_silence_beyond_the_maximum_duration_is_dead(utterance):
    assert get_dead_duration_s(utterance, generate_silence(610), utterance) == pytest.approx(610, abs=1)


@pytest.mark.parametrize("noise_index", [0, 1, 2, 3, 4])
def test_dropout_of_a_channel_with_a_noise_floor_is_dead(utterance, noise_index):
    parts = [utterance, generate_silence(30), generate_silence(30), utterance]
    parts.insert(noise_index, mix_track(4))
    assert get_dead_duration_s(*parts) == pytest.approx(60, abs=1)


def test_dropout_during_a_word_is_dead(utterance):
    truncated = utterance[: np.abs(utterance).argmax()]
    parts = (utterance, generate_silence(20), utterance, truncated, generate_silence(60), utterance)
    assert get_dead_duration_s(*parts) == pytest.approx(60, abs=1)
