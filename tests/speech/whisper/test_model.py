import os
import shutil
from dataclasses import replace

import ctranslate2
import numpy as np
import pytest
from faster_whisper.feature_extractor import FeatureExtractor
from hypothesis import given
from hypothesis import strategies as st

from app.core.errors import InvalidInputError
from app.scenarios import load_builtin_scenarios, load_scenario
from app.speech.audio.decoding import RATE_HZ
from app.speech.recognition import beam_search
from app.speech.recognition.beam_search import search_window
from app.speech.recognition.prompt import build_prompt_context
from app.speech.recognition.recogniser import recognise_clips
from app.speech.recognition.token_tree import TokenTree
from app.speech.recognition.vocabulary import GLOSSARY
from app.speech.recognition.windows import build_window
from app.speech.whisper import conversion
from app.speech.whisper.decoder import DecoderInput
from app.speech.whisper.encoder import WINDOW_FRAME_COUNT, compute_attention_bias, select_frame_indices
from app.speech.whisper.model import MAX_PROMPT_TOKENS, load_whisper_model
from app.speech.whisper.model_cache import download_model, resolve_model_directory
from tests.support.cli import run_cli
from tests.support.synthetic.audio import write_audio
from tests.support.synthetic.voices import synthesise_speech

TINY_MODEL = "openai/whisper-tiny.en"
SPOKEN_TEXT = "Landing checklist incomplete."


def compute_reference_probabilities(samples, model, tokens):
    features = FeatureExtractor()(samples, padding=0)
    reference_model = ctranslate2.models.Whisper(
        str(resolve_model_directory(TINY_MODEL)), compute_type="float32"
    )
    features = ctranslate2.StorageView.from_array(np.ascontiguousarray(features[None]))
    return reference_model.align(features, model.build_prefix_tokens()[:-1], [tokens], 3000)[
        0
    ].text_token_probs


def compute_token_probabilities(samples, model, tokens):
    prefix_tokens, cache = (
        model.build_prefix_tokens(),
        model.decoder.create_cache(model.encode_audio(samples)),
    )
    (output,) = model.decoder.decode_tokens(cache, [DecoderInput(prefix_tokens + tokens)])
    states = output.hidden_states
    probabilities = np.exp(model.compute_log_probabilities(states[len(prefix_tokens) - 1 : -1]))[
        :, : model.end_token
    ]
    return probabilities[range(len(tokens)), tokens] / probabilities.sum(axis=1)


@given(st.integers(0, WINDOW_FRAME_COUNT))
def test_selected_frames_include_all_audio_and_their_weights_sum_to_the_window(audio_frame_count):
    frame_indices = select_frame_indices(audio_frame_count)
    assert list(frame_indices[:audio_frame_count]) == list(range(audio_frame_count))
    assert np.exp(compute_attention_bias(frame_indices)).sum() == pytest.approx(WINDOW_FRAME_COUNT)


def test_token_probabilities_match_ctranslate2():
    model, samples = load_whisper_model(TINY_MODEL), synthesise_speech(SPOKEN_TEXT, "ljspeech")
    samples = np.pad(samples, (0, 30 * RATE_HZ - len(samples)))
    probabilities = compute_token_probabilities(samples, model, model.tokenise(SPOKEN_TEXT))
    assert probabilities.max() > 0.5
    assert probabilities == pytest.approx(
        compute_reference_probabilities(samples, model, model.tokenise(SPOKEN_TEXT)), abs=0.06
    )


def test_a_float16_model_gives_the_same_probabilities(tmp_path):
    spec = conversion._build_spec(download_model(TINY_MODEL), None)
    spec.validate()
    spec.optimize(quantization="float16")
    spec.save(str(tmp_path))
    shutil.copy(resolve_model_directory(TINY_MODEL) / "tokenizer.json", tmp_path)
    samples, tokens = (
        synthesise_speech(SPOKEN_TEXT, "ljspeech"),
        load_whisper_model(TINY_MODEL).tokenise(SPOKEN_TEXT),
    )
    expected = compute_token_probabilities(samples, load_whisper_model(TINY_MODEL), tokens)
    assert compute_token_probabilities(samples, load_whisper_model(str(tmp_path)), tokens) == pytest.approx(
        expected, abs=0.1
    )


def test_a_truncated_model_is_rejected_by_name(tmp_path):
    shutil.copytree(resolve_model_directory(TINY_MODEL), tmp_path / "cut")
    os.truncate(tmp_path / "cut" / "model.bin", 1_000_000)
    with pytest.raises(InvalidInputError, match=r"cut cannot be loaded \(it is cut off"):
        load_whisper_model(str(tmp_path / "cut"))


def test_speculative_phrase_decoding_does_not_change_the_tokens():
    model = load_whisper_model(TINY_MODEL)
    window = build_window(
        [synthesise_speech(SPOKEN_TEXT, "ljspeech"), synthesise_speech("Flaps twenty.", "ljspeech")]
    )
    prompt_context, encoder_output = (
        build_prompt_context(model, load_scenario("busan")),
        model.encode_audio(window.samples),
    )
    speculative_tokens, plain_tokens = (
        search_window(TokenTree(model, encoder_output, window.spans, context)).tokens
        for context in (prompt_context, replace(prompt_context, phrase_tokens=[]))
    )
    assert speculative_tokens == plain_tokens
    assert "checklist" in model.detokenise(speculative_tokens)


def test_no_clip_is_lost_when_the_tokens_exceed_the_context_length(monkeypatch):
    model, lines = (
        load_whisper_model(TINY_MODEL),
        ["Landing gear.", "Wrong runway.", "Go around.", "Landing checklist complete."],
    )
    clips = [synthesise_speech(line, "ljspeech") for line in lines]
    prompt_context = build_prompt_context(model, load_scenario("busan"))
    monkeypatch.setattr(beam_search, "_MAX_CONTEXT_TOKENS", len(prompt_context.prompt_tokens) + 12)
    words_by_clip = recognise_clips(
        model, [len(clip) / RATE_HZ for clip in clips], clips.__getitem__, prompt_context, lambda _: None
    )
    assert [" ".join(word.text for word in words) for words in words_by_clip] == lines


def test_the_runtime_stores_no_telemetry_device_id(tmp_path):
    home_variables = {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    env = {
        name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"
    } | home_variables
    path = write_audio(tmp_path / "call.wav", synthesise_speech(SPOKEN_TEXT, "ljspeech"))
    assert (
        "checklist"
        in run_cli("transcribe", path, "--model", resolve_model_directory(TINY_MODEL), env=env).stdout
    )
    assert not list(tmp_path.rglob("Microsoft"))


@pytest.mark.parametrize("name", load_builtin_scenarios())
def test_every_scenario_s_prompt_fits_and_has_the_glossary(name):
    model = load_whisper_model(TINY_MODEL)
    glossary_tokens = model.tokenise(GLOSSARY)
    prompt_tokens = build_prompt_context(model, load_scenario(name)).prompt_tokens
    assert prompt_tokens[: len(glossary_tokens)] == glossary_tokens
    assert len(prompt_tokens) <= len(glossary_tokens) + MAX_PROMPT_TOKENS


def test_a_directory_without_a_model_is_rejected_by_name(tmp_path):
    with pytest.raises(InvalidInputError, match="is not a Whisper model"):
        resolve_model_directory(str(tmp_path))
    with pytest.raises(InvalidInputError, match="neither a folder nor a hub name"):
        resolve_model_directory(str(tmp_path / "absent"))


def test_offline_the_command_reports_that_the_model_cannot_be_downloaded(tmp_path):
    offline_variables = {
        "HF_HUB_OFFLINE": "1",
        "HF_HUB_CACHE": str(tmp_path),
        "CROSSCHECK_MODEL_DIR": str(tmp_path),
    }
    path = write_audio(tmp_path / "call.wav", synthesise_speech(SPOKEN_TEXT, "ljspeech"))
    result = run_cli("transcribe", path, env=os.environ | offline_variables)
    assert result.returncode == 2
    assert "could not be downloaded" in result.stderr
