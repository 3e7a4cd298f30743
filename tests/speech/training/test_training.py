import json
from dataclasses import replace

import numpy as np
import pytest
from safetensors.numpy import load_file

from app.core.errors import InvalidInputError
from app.speech.datasets.parquet import SpeechExample, write_dataset
from app.speech.training.config import (
    TrainingConfig,
    hash_examples,
    open_training_run,
    select_held_out_speakers,
)
from app.speech.training.trainer import train_adapter
from tests.support import prerequisites
from tests.support.cli import run_cli_json
from tests.support.synthetic.voices import synthesise_speech

BASE_MODEL = "openai/whisper-tiny.en"
ADAPTER_FILE_NAME = "adapter_model.safetensors"


@pytest.fixture(scope="module")
def examples():
    prerequisites.require_module("peft", "train")
    # The base model cannot predict the custom spelling "Zikko".
    lines = [("Zikko.", "Sicko.", "john"), ("Zikko.", "Sicko.", "kristin"), ("Zikko.", "Sicko.", "norman")]
    return [SpeechExample(voice, text, synthesise_speech(spoken, voice)) for text, spoken, voice in lines]


def build_training_config(examples):
    return TrainingConfig(
        BASE_MODEL, hash_examples(examples), ("norman",), learning_rate=1e-3, batch_size=1, seed=0
    )


def train_and_load_weights(examples, output_directory, step_count, *, resume=False):
    record = open_training_run(output_directory, build_training_config(examples), resume=resume)
    train_adapter(examples, output_directory, record, step_count, checkpoint_interval=2)
    return load_file(output_directory / ADAPTER_FILE_NAME)


@pytest.fixture(scope="module")
def uninterrupted_run(examples, tmp_path_factory):
    output_directory = tmp_path_factory.mktemp("unbroken")
    return output_directory, train_and_load_weights(examples, output_directory, 4)


def assert_weights_close(actual, expected):
    assert actual.keys() == expected.keys()
    for name in actual:
        np.testing.assert_allclose(actual[name], expected[name], atol=1e-6)


def test_the_adapted_model_loads_and_has_a_lower_wer_on_a_held_out_speaker(examples, tmp_path, monkeypatch):
    monkeypatch.setenv("CROSSCHECK_MODEL_DIR", str(tmp_path / "models"))
    write_dataset(tmp_path / "set.parquet", examples)
    options = ["--base", BASE_MODEL, "--steps", 16, "--batch-size", 1, "--learning-rate", 3e-3]
    report = run_cli_json("speech", "train", tmp_path / "set.parquet", "--out", tmp_path / "model", *options)
    assert report["recipe"]["held_out"] == ["norman"]
    initial_loss, final_loss = (checkpoint["held_out_loss"] for checkpoint in report["checkpoints"])
    assert final_loss < initial_loss / 2
    base_system, adapted_system = report["evaluation"]["systems"]
    assert list(adapted_system["by_speaker"]) == ["norman"]
    assert adapted_system["wer"] == 0 < base_system["wer"]


def test_a_resumed_run_gives_the_same_weights_as_an_uninterrupted_run(examples, uninterrupted_run, tmp_path):
    train_and_load_weights(examples, tmp_path, 2)
    assert_weights_close(train_and_load_weights(examples, tmp_path, 4, resume=True), uninterrupted_run[1])


def test_a_held_out_speaker_has_no_effect_on_the_model(examples, uninterrupted_run, tmp_path):
    modified_examples = [*examples[:2], replace(examples[2], text="Something else entirely.")]
    assert_weights_close(train_and_load_weights(modified_examples, tmp_path, 4), uninterrupted_run[1])


def test_each_checkpoint_is_an_encoder_only_adapter_that_names_its_base_model(uninterrupted_run):
    output_directory, adapter = uninterrupted_run
    checkpoints = sorted((output_directory / "checkpoints").iterdir())
    assert [path.name for path in checkpoints] == ["step-000002", "step-000004"]
    config = json.loads((checkpoints[0] / "adapter_config.json").read_text(encoding="utf-8"))
    assert config["base_model_name_or_path"] == BASE_MODEL
    assert all(".encoder." in name and weights.any() for name, weights in adapter.items())


def test_a_run_is_neither_overwritten_nor_resumed_with_other_data(examples, uninterrupted_run):
    with pytest.raises(InvalidInputError, match=r"is not empty\. Add --resume"):
        open_training_run(uninterrupted_run[0], build_training_config(examples), resume=False)
    with pytest.raises(InvalidInputError, match="began with other data"):
        open_training_run(uninterrupted_run[0], build_training_config(examples[1:]), resume=True)


def build_examples(*speakers):
    return [SpeechExample(speaker, "Roger", np.zeros(1, np.float32)) for speaker in speakers]


def test_a_fifth_of_the_speakers_are_held_out_unless_there_is_only_one():
    assert select_held_out_speakers(build_examples(*"abcdefghij"), ()) == ("i", "j")
    assert select_held_out_speakers(build_examples("a", "a"), ()) == ()


@pytest.mark.parametrize(
    ("speakers", "requested_speakers", "cause"),
    [
        ("a b", ["a", "b"], "nothing to train on"),
        ("a b", ["c"], "no speaker 'c'"),
        ("a b unknown", [], "no speaker, so"),
    ],
)
def test_an_invalid_held_out_split_is_rejected(speakers, requested_speakers, cause):
    with pytest.raises(InvalidInputError, match=cause):
        select_held_out_speakers(build_examples(*speakers.split()), requested_speakers)
