"""The configuration of a training run and its persistent state. Does not import torch."""

import hashlib
import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from app.core.errors import InvalidInputError
from app.speech.datasets.input_tables import UNKNOWN_SPEAKER
from app.speech.datasets.parquet import SpeechExample
from app.speech.evaluation.comparison import require_speakers

TRAINING_RUN_FILE = "training.json"
HELD_OUT_FRACTION = 0.2


@dataclass(frozen=True)
class TrainingConfig:
    """The settings that must be identical when a run is resumed."""

    base_model: str
    data_sha256: str
    held_out: tuple[str, ...]
    learning_rate: float
    batch_size: int
    seed: int


@dataclass(frozen=True)
class Checkpoint:
    """Losses are in nats per token. Step 0 is the base model."""

    step: int
    training_loss: float | None
    held_out_loss: float | None


@dataclass
class SpeechTrainingRun:
    recipe: TrainingConfig
    checkpoints: list[Checkpoint] = field(default_factory=list)

    @property
    def step(self) -> int:
        return self.checkpoints[-1].step if self.checkpoints else 0

    def save(self, output_directory: Path) -> None:
        partial_path = output_directory / f"{TRAINING_RUN_FILE}.partial"
        partial_path.write_bytes(TypeAdapter(SpeechTrainingRun).dump_json(self, indent=2))
        partial_path.replace(output_directory / TRAINING_RUN_FILE)


def get_checkpoint_directory(output_directory: Path, step: int) -> Path:
    return output_directory / "checkpoints" / f"step-{step:06}"


def hash_examples(examples: Sequence[SpeechExample]) -> str:
    digest = hashlib.sha256()
    for example in examples:
        digest.update(repr((example.speaker, example.text)).encode())
        digest.update(example.samples.tobytes())
    return digest.hexdigest()


def select_held_out_speakers(
    examples: Sequence[SpeechExample], requested_speakers: Collection[str]
) -> tuple[str, ...]:
    """Return `requested_speakers` or, if it is empty, the last `HELD_OUT_FRACTION` of speakers by name.

    With a single speaker, none is held out.
    """
    speakers = sorted({example.speaker for example in examples})
    require_speakers(requested_speakers, speakers)
    if requested_speakers:
        held_out = sorted(set(requested_speakers))
    else:
        named_speakers = [speaker for speaker in speakers if speaker != UNKNOWN_SPEAKER]
        held_out = (
            named_speakers[-math.ceil(HELD_OUT_FRACTION * len(named_speakers)) :]
            if len(named_speakers) > 1
            else []
        )
    if held_out == speakers:
        raise InvalidInputError("That leaves nothing to train on. Hold out fewer speakers, or add clips.")
    if held_out and UNKNOWN_SPEAKER in speakers and UNKNOWN_SPEAKER not in held_out:
        raise InvalidInputError(
            "Some clips name no speaker, so they could be a held-out speaker's. "
            f"Name their speakers, or leave them out of training with --hold-out {UNKNOWN_SPEAKER}."
        )
    return tuple(held_out)


def open_training_run(output_directory: Path, config: TrainingConfig, *, resume: bool) -> SpeechTrainingRun:
    path = output_directory / TRAINING_RUN_FILE
    if not resume:
        if output_directory.is_dir() and any(output_directory.iterdir()):
            remedy = "Add --resume to continue its run, or choose" if path.exists() else "Choose"
            raise InvalidInputError(f"{output_directory} is not empty. {remedy} a new folder.")
        return SpeechTrainingRun(config)
    try:
        training_run = TypeAdapter(SpeechTrainingRun).validate_json(path.read_bytes())
    except (FileNotFoundError, ValidationError) as error:
        raise InvalidInputError(
            f"{output_directory} holds no run to resume. Start one in a new folder."
        ) from error
    for name in (config_field.name for config_field in fields(TrainingConfig)):
        if (saved_value := getattr(training_run.recipe, name)) != getattr(config, name):
            description = "other data" if name == "data_sha256" else f"{name.replace('_', ' ')} {saved_value}"
            raise InvalidInputError(
                f"The run in {output_directory} began with {description}. "
                "Repeat that, or choose a new folder."
            )
    return training_run
