"""Speech recognition with the default model."""

import numpy as np
import pytest

from app.core.span import Span
from app.scenarios import load_scenario
from app.settings import get_settings
from app.speech.audio.channel_selection import select_channels
from app.speech.audio.decoding import create_channel
from app.speech.evaluation.word_errors import score_transcripts
from app.speech.recognition.prompt import build_prompt_context
from app.speech.recognition.verification import verify_words
from app.speech.recognition.windows import build_window
from app.speech.recognition.words import DecodedWord
from app.speech.transcribe import transcribe_samples
from app.speech.whisper.model import load_whisper_model
from tests.support.audio import load_real_clips
from tests.support.cli import run_cli_json
from tests.support.speech_onsets import compute_start_errors_s
from tests.support.synthetic.audio import apply_intercom_filter, generate_non_speech_audio, write_audio
from tests.support.synthetic.clips import Clip, concatenate_clips
from tests.support.synthetic.voices import synthesise_speech

# Maps each spoken line to the text that the prompt could make the decoder hallucinate.
HALLUCINATIONS = {
    "Obtained runway one eight left.": "Obtained runway 18R.",
    "Obtained runway one eight.": "Obtained runway 18R.",
    "Flaps twenty.": "Flaps 30.",
    "LNAV not available.": "LNAV available.",
    "LNAV engaged.": "LNAV not engaged.",
    "Landing checklist.": "Landing checklist complete.",
    "Captain, long runway.": "Captain, wrong runway.",
}


def test_a_concatenated_recording_is_transcribed_with_accurate_words_and_times(tmp_path):
    samples, clips = concatenate_clips(load_real_clips("p6")[19:38])
    path = write_audio(tmp_path / "joined.flac", samples)
    utterances = run_cli_json("transcribe", path, "--scenario", "busan")["utterances"]
    assert (
        score_transcripts(
            [" ".join(clip.text for clip in clips)], [" ".join(utterance["text"] for utterance in utterances)]
        ).wer
        <= 0.12
    )
    assert sum(utterance["doubtful"] for utterance in utterances) <= 0.15 * len(utterances)
    assert (
        max(
            compute_start_errors_s(
                samples, clips, [Span(utterance["start_s"], utterance["end_s"]) for utterance in utterances]
            )
        )
        <= 0.3
    )


def find_doubtful_clips(spoken_lines, transcribed_lines, voice):
    model = load_whisper_model(get_settings().speech_model)
    window = build_window(synthesise_speech(line, voice) for line in spoken_lines)
    words = [
        DecodedWord(word, 0.0, clip_index, 1.0)
        for clip_index, text in enumerate(transcribed_lines)
        for word in text.split()
    ]
    prompt_context = build_prompt_context(model, load_scenario("busan"))
    verified_words = verify_words(
        model, model.encode_audio(window.samples), window.spans, words, prompt_context
    )
    return {word.clip_index for word in verified_words if word.doubtful}


@pytest.mark.parametrize("voice", ["john", "ljspeech"])
def test_verification_flags_a_call_that_was_not_spoken(voice):
    assert find_doubtful_clips(HALLUCINATIONS, HALLUCINATIONS.values(), voice) == set(
        range(len(HALLUCINATIONS))
    )


def test_a_call_is_not_verified_by_the_audio_of_the_next_clip():
    spoken_lines = ["Landing gear.", "Hm.", "Wrong runway, go around."]
    assert find_doubtful_clips(spoken_lines, [spoken_lines[0], spoken_lines[2], ""], "john") == {1}
    assert find_doubtful_clips(spoken_lines, [spoken_lines[0], "", spoken_lines[2]], "john") == set()


def test_calls_on_a_degraded_intercom_are_detected():
    samples, clips = concatenate_clips(load_real_clips("p2"))
    speech = select_channels([create_channel(apply_intercom_filter(samples))])[0].speech_spans
    assert (
        sum(
            not any(span.measure_overlap_s(Span(clip.start_s, clip.end_s)) for span in speech)
            for clip in clips
        )
        <= 1
    )


def test_a_repeated_near_miss_is_transcribed_verbatim_each_time():
    samples, _ = concatenate_clips(
        [Clip("", "", synthesise_speech("Joining downwind runway one eight left.", "john"))] * 3
    )
    utterances = transcribe_samples(samples, scenario=load_scenario("busan")).utterances
    assert [utterance.words[-1].text.strip(".") for utterance in utterances] == ["18L"] * 3


def test_a_navigation_fix_is_recognised_whether_spelt_or_named():
    lines = [f"Roger, direct to {name} one eight right." for name in ("alpha bravo", "abeam")]
    samples, _ = concatenate_clips(Clip("", "", synthesise_speech(line, "john")) for line in lines)
    utterances = transcribe_samples(samples, scenario=load_scenario("busan")).utterances
    assert " ".join(utterance.text for utterance in utterances).count("AB18R") == 2


def test_earlier_speech_is_not_transcribed_and_shifts_no_timestamps():
    samples, (clip,) = concatenate_clips([Clip("", "", synthesise_speech("Flaps twenty.", "john"))])
    earlier_clips = [synthesise_speech(line, "john") for line in ("Wrong runway.", "Flaps thirty.")]
    (utterance,) = transcribe_samples(
        samples, scenario=load_scenario("busan"), previous_clips=earlier_clips
    ).utterances
    assert (utterance.text, utterance.start_s) == ("Flaps 20.", pytest.approx(clip.start_s, abs=0.3))


def test_silence_noise_and_chimes_give_no_words():
    samples, _ = concatenate_clips(Clip("", "", audio) for audio in generate_non_speech_audio())
    for audio in (samples, np.zeros(16_000, np.float32), np.zeros(0, np.float32)):
        assert transcribe_samples(audio, scenario=load_scenario("busan")).utterances == ()
