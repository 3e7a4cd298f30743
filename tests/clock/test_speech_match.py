"""A recording with an unknown offset is aligned to within 0.5 s, or reported as not placed."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.clock.offset_and_drift import fit_pairing
from app.clock.speech_match import propose_alignment
from app.core.event import Event
from app.core.utterance import Utterance

SPOKEN_AND_LOGGED_TEXTS = [
    ("Roger, I have control.", "Roger I have control."),
    ("1000 to go.", "1000 to go."),
    ("Runway in sight.", "Runway inside."),
    ("Activate route 2.", "Activate root to."),
    ("Execute, confirm.", "Execute confirm."),
    ("Direct AB18R.", "Direct Alpha."),
    ("Execute, confirm.", "Execute confirm."),
    ("Flaps 30.", "Laps 30."),
    ("Landing gear.", ""),
    ("Landing checklist complete.", "Lending checklist complete."),
    ("Cycling flight directors.", "Cycling light directors."),
    ("Captain, wrong runway.", "Captain long run away."),
]
SEEDS = st.integers(0, 10_000)


def generate_end_times_s(rng, flight_count=1):
    return np.cumsum(rng.uniform(3, 40, len(SPOKEN_AND_LOGGED_TEXTS) * flight_count))


def build_utterances(end_times_s):
    calls = SPOKEN_AND_LOGGED_TEXTS * (len(end_times_s) // len(SPOKEN_AND_LOGGED_TEXTS))
    return [Utterance(t_s - 1, t_s, text) for t_s, (text, _) in zip(end_times_s, calls, strict=True)]


def build_speech_events(end_times_s):
    calls = SPOKEN_AND_LOGGED_TEXTS * (len(end_times_s) // len(SPOKEN_AND_LOGGED_TEXTS))
    return [Event(t_s, "speech", text) for t_s, (_, text) in zip(end_times_s, calls, strict=True)]


@given(SEEDS, st.floats(-5000, 5000), st.floats(0, 0.6))
def test_any_offset_is_estimated_regardless_of_recogniser_delay(seed, shift_s, delay_s):
    rng = np.random.default_rng(seed)
    end_times_s = generate_end_times_s(rng)
    proposal = propose_alignment(
        build_utterances(end_times_s),
        build_speech_events(end_times_s + shift_s + delay_s + rng.normal(0, 0.1, len(end_times_s))),
    )
    assert fit_pairing("log", proposal.moments).offset_s == pytest.approx(shift_s, abs=0.5)


@given(SEEDS)
def test_the_same_calls_from_another_flight_are_not_placed(seed):
    rng = np.random.default_rng(seed)
    end_times_s = generate_end_times_s(rng)
    assert (
        propose_alignment(
            build_utterances(end_times_s),
            build_speech_events(end_times_s + np.cumsum(rng.normal(0, 2, len(end_times_s)))),
        ).moments
        == ()
    )


def test_a_recording_with_a_cut_in_it_or_too_little_speech_is_not_placed():
    end_times_s = generate_end_times_s(np.random.default_rng(1), flight_count=2)
    assert (
        "has a cut in it"
        in propose_alignment(
            build_utterances(end_times_s - 20 * (np.arange(24) >= 12)), build_speech_events(end_times_s)
        ).reason
    )
    assert (
        propose_alignment(build_utterances(end_times_s)[:4], build_speech_events(end_times_s)).moments == ()
    )


def test_drift_is_estimated_for_a_recording_of_several_hours():
    end_times_s = generate_end_times_s(np.random.default_rng(2), flight_count=40)
    pairing = fit_pairing(
        "log",
        propose_alignment(
            build_utterances(end_times_s), build_speech_events(77.2 + end_times_s * 1.00015)
        ).moments,
    )
    assert (pairing.offset_s, pairing.scale) == (pytest.approx(77, abs=0.3), pytest.approx(1.00015, abs=1e-5))
