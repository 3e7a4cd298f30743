"""Adapt a Whisper model to a school's headsets and accents with LoRA (Hu et al., 2021)."""

import importlib.util
import math
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean

import numpy as np

from app.core.errors import InvalidInputError, UnavailableError
from app.core.progress import Progress
from app.speech.datasets.parquet import SpeechExample
from app.speech.training.config import Checkpoint, SpeechTrainingRun, get_checkpoint_directory
from app.speech.training.examples import TrainingWindow, build_ordered_windows, sample_windows, trim_silence
from app.speech.transcript import ignore_progress
from app.speech.whisper.conversion import REQUIRED_FILES, find_adapter_base_model
from app.speech.whisper.model_cache import download_model

_MAX_HELD_OUT_CLIPS = 32  # for the loss at each checkpoint


def require_train_extra() -> None:
    if not all(map(importlib.util.find_spec, ("torch", "transformers", "peft"))):
        raise UnavailableError('Training needs the train extra. In the checkout, run: pip install ".[train]"')


def resolve_base_model(name: str) -> str:
    """Return the name or absolute path of the base model of `name`. Training never starts from an adapter."""
    model_directory = Path(name).expanduser()
    return (
        (find_adapter_base_model(model_directory) or str(model_directory.resolve()))
        if model_directory.is_dir()
        else name
    )


def train_adapter(
    examples: Sequence[SpeechExample],
    output_directory: Path,
    training_run: SpeechTrainingRun,
    total_steps: int,
    checkpoint_interval: int,
    progress: Progress = ignore_progress,
    on_checkpoint: Callable[[Checkpoint], None] = lambda checkpoint: None,
) -> None:
    """Continue `training_run` up to `total_steps`, and copy the final adapter into `output_directory`."""
    from app.speech.training.lora_model import ADAPTER_FILES, LoraModel

    config = training_run.recipe
    if total_steps < training_run.step:
        raise InvalidInputError(
            f"The run in {output_directory} is already at step {training_run.step}. "
            "Ask for that many or more."
        )
    lora_model = LoraModel(_resolve_base_directory(config.base_model, progress), config)
    progress(0.0, "Preparing the clips")
    training_examples = [
        trim_silence(example) for example in examples if example.speaker not in config.held_out
    ]
    held_out_windows = _build_held_out_windows(
        [example for example in examples if example.speaker in config.held_out]
    )

    def save_checkpoint(step: int, losses: list[float]) -> None:
        if step:
            lora_model.save_checkpoint(get_checkpoint_directory(output_directory, step))
        held_out_loss = lora_model.evaluate_loss(held_out_windows) if held_out_windows else None
        training_run.checkpoints.append(Checkpoint(step, fmean(losses) if losses else None, held_out_loss))
        training_run.save(output_directory)
        on_checkpoint(training_run.checkpoints[-1])

    output_directory.mkdir(parents=True, exist_ok=True)
    if training_run.step:
        lora_model.load_checkpoint(get_checkpoint_directory(output_directory, training_run.step))
    elif not training_run.checkpoints:
        save_checkpoint(0, [])
    losses: list[float] = []
    for step in range(training_run.step + 1, total_steps + 1):
        # Seeded by the step, so that a resumed run samples the same batches as an uninterrupted run.
        batch = sample_windows(
            training_examples, config.batch_size, np.random.default_rng([config.seed, step])
        )
        losses.append(lora_model.train_step(batch, step))
        if not math.isfinite(losses[-1]):
            raise InvalidInputError(
                f"Training broke down at step {step}. Start again with a lower learning rate."
            )
        progress(step / total_steps, "Training")
        if step % checkpoint_interval == 0 or step == total_steps:
            save_checkpoint(step, losses)
            losses = []
    for name in ADAPTER_FILES:
        shutil.copyfile(
            get_checkpoint_directory(output_directory, total_steps) / name, output_directory / name
        )


def _build_held_out_windows(examples: Sequence[SpeechExample]) -> list[TrainingWindow]:
    sampled_examples = examples[:: max(1, math.ceil(len(examples) / _MAX_HELD_OUT_CLIPS))]
    return build_ordered_windows([trim_silence(example) for example in sampled_examples])


def _resolve_base_directory(name: str, progress: Progress) -> Path:
    model_directory = Path(name) if Path(name).is_dir() else download_model(name, progress)
    if not all((model_directory / file_name).is_file() for file_name in REQUIRED_FILES) or not any(
        model_directory.glob("model*.safetensors")
    ):
        raise InvalidInputError(
            f"{name} cannot be trained: it is not a Whisper model in the Hugging Face format. "
            "Name one with --base, such as openai/whisper-small.en."
        )
    return model_directory
