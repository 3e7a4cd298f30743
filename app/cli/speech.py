"""`crosscheck speech`: data sets, training and evaluation."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli import speech_text
from app.cli.common import DataDir, JsonFlag, print_json, set_data_directory
from app.core.errors import InvalidInputError

if TYPE_CHECKING:
    from app.scenarios import Scenario
    from app.speech.datasets.parquet import SpeechDatasetSummary, SpeechExample
    from app.speech.evaluation.comparison import SpeechEvaluation

commands = typer.Typer()
group = typer.Typer(
    help="Make speech data sets, adapt the model to them, and score it.", no_args_is_help=True
)
commands.add_typer(group, name="speech")

OutputDatasetOption = Annotated[
    Path, typer.Option("--out", help="The Parquet file to write.", dir_okay=False)
]
ScenarioOption = Annotated[
    str | None, typer.Option(help="A scenario's name or file: it guides recognition and adds aviation terms.")
]


@group.command("cut")
def create_dataset_from_recording(
    recording: Annotated[Path, typer.Argument(help="An audio or video file.")],
    times: Annotated[Path, typer.Argument(help="A table with the columns start, end, text and speaker.")],
    out: OutputDatasetOption,
    channel: Annotated[
        int | None, typer.Option(min=1, help="One channel, from 1. Left out: all, mixed.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Cut a recording into a data set by a table of times."""
    from app.speech.datasets.parquet import split_recording, write_dataset

    _require_unused_path(out)
    _print_dataset_result(
        write_dataset(out, split_recording(recording, times, channel=channel)), out, as_json, {}
    )


@group.command("export")
def export_dataset(
    out: OutputDatasetOption,
    session: Annotated[str | None, typer.Option(help="A session's id. Left out: every session.")] = None,
    data_dir: DataDir = None,
    as_json: JsonFlag = False,
) -> None:
    """Make a data set of the corrected utterances of trainees who have agreed to speech training."""
    from app.services.operations.startup import open_installation
    from app.services.speech.datasets import export_corrections

    _require_unused_path(out)
    set_data_directory(data_dir)
    open_installation()
    dataset_summary, exclusion_counts = export_corrections(None, out, session)
    _print_dataset_result(dataset_summary, out, as_json, exclusion_counts)


@group.command("train")
def train_speech_model(
    datasets: Annotated[list[Path], typer.Argument(help="Parquet data sets, or tables that list clips.")],
    out: Annotated[Path, typer.Option(help="The folder for the adapted model.", file_okay=False)],
    base: Annotated[
        str | None, typer.Option(help="The model to adapt. Left out: the configured one.")
    ] = None,
    hold_out: Annotated[
        list[str] | None,
        typer.Option(help="A speaker to test on, never train on. Left out: a fifth of them."),
    ] = None,
    scenario: ScenarioOption = None,
    steps: Annotated[int, typer.Option(min=1)] = 100,
    checkpoint_every: Annotated[int, typer.Option(min=1, help="In steps.")] = 25,
    batch_size: Annotated[int, typer.Option(min=1, max=256, help="Windows of 15 s in a step.")] = 1,
    learning_rate: Annotated[float, typer.Option(min=1e-7, max=0.1)] = 5e-4,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1)] = 0,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on from the folder's last checkpoint.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Adapt the speech model with LoRA, then compare it with its base on the held-out speakers."""
    from app.settings import get_settings
    from app.speech.datasets.evaluation_report import serialise_evaluation as evaluation_json
    from app.speech.datasets.parquet import read_dataset
    from app.speech.training import trainer
    from app.speech.training.config import (
        TrainingConfig,
        hash_examples,
        open_training_run,
        select_held_out_speakers,
    )

    trainer.require_train_extra()
    loaded_scenario = _load_optional_scenario(scenario)
    examples = [example for path in datasets for example in read_dataset(path)]
    held_out_speakers = select_held_out_speakers(examples, hold_out or ())
    base = trainer.resolve_base_model(base or get_settings().speech_model)
    config = TrainingConfig(base, hash_examples(examples), held_out_speakers, learning_rate, batch_size, seed)
    training_run = open_training_run(out, config, resume=resume)
    with speech_text.show_progress_bar() as progress:
        trainer.train_adapter(
            examples,
            out,
            training_run,
            steps,
            checkpoint_every,
            progress,
            on_checkpoint=speech_text.print_checkpoint,
        )
    model = str(out.resolve())
    held_out_examples = [example for example in examples if example.speaker in held_out_speakers]
    evaluation = (
        _compare_models(held_out_examples, {"base": base, "adapted": model}, loaded_scenario)
        if held_out_examples
        else None
    )
    if as_json:
        print_json(
            {"model": model, **asdict(training_run), "evaluation": evaluation and evaluation_json(evaluation)}
        )
    else:
        speech_text.print_training_result(evaluation, model)


@group.command("evaluate")
def evaluate_speech(
    file: Annotated[
        Path, typer.Argument(help="A data set, or a table with a reference column and one for each system.")
    ],
    model: Annotated[
        list[str] | None, typer.Option(help="A model to transcribe a data set with; repeat it to compare.")
    ] = None,
    speaker: Annotated[list[str] | None, typer.Option(help="Score only this speaker; repeatable.")] = None,
    scenario: ScenarioOption = None,
    utterances: Annotated[bool, typer.Option("--utterances", help="List every utterance too.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Give word error rates by speaker, utterance, word and kind of word, and compare systems."""
    from app.settings import get_settings
    from app.speech.datasets.evaluation_report import evaluate_table
    from app.speech.datasets.evaluation_report import serialise_evaluation as evaluation_json
    from app.speech.datasets.input_tables import is_transcript_table

    loaded_scenario = _load_optional_scenario(scenario)
    if not is_transcript_table(file):
        from app.speech.datasets.parquet import read_speaker_examples

        models = {name: name for name in model or [get_settings().speech_model]}
        evaluation = _compare_models(read_speaker_examples(file, speaker or ()), models, loaded_scenario)
    elif model:
        raise InvalidInputError(
            f"{file.name} holds transcripts, not sound. Leave out --model, or give a data set."
        )
    else:
        evaluation = evaluate_table(file, speaker or (), loaded_scenario)
    if as_json:
        print_json(evaluation_json(evaluation))
    else:
        speech_text.print_evaluation(evaluation, utterances=utterances)


def _compare_models(
    examples: Sequence[SpeechExample], models: dict[str, str], scenario: Scenario | None
) -> SpeechEvaluation:
    from app.speech.datasets.dataset_transcription import transcribe_examples
    from app.speech.evaluation import comparison
    from app.speech.evaluation.aviation_terms import build_aviation_terms

    transcripts_by_model = {}
    for name, model in models.items():
        with speech_text.show_progress_bar(f"{name}: ") as progress:
            transcripts_by_model[name] = transcribe_examples(examples, model, scenario, progress)
    references = [comparison.ReferenceTranscript(example.speaker, example.text) for example in examples]
    return comparison.evaluate_systems(references, transcripts_by_model, build_aviation_terms(scenario))


def _load_optional_scenario(name: str | None) -> Scenario | None:
    from app.scenarios import load_scenario

    return load_scenario(name) if name else None


def _require_unused_path(path: Path) -> None:
    if path.exists():
        raise InvalidInputError(f"{path} already exists. Delete it, or choose another name.")


def _print_dataset_result(
    dataset_summary: SpeechDatasetSummary, path: Path, as_json: bool, exclusion_counts: dict[str, int]
) -> None:
    if as_json:
        print_json(
            {
                "path": str(path),
                "clips": dataset_summary.clip_count,
                **asdict(dataset_summary),
                "left_out": exclusion_counts,
            }
        )
    else:
        speech_text.print_dataset_summary(dataset_summary, path, exclusion_counts)
