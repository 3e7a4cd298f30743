"""Print the results of the `speech` commands as text."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from statistics import fmean, median
from typing import TYPE_CHECKING

import typer

if TYPE_CHECKING:
    from pathlib import Path

    from app.core.progress import Progress
    from app.speech.datasets.parquet import SpeechDatasetSummary
    from app.speech.evaluation.comparison import (
        SpeechEvaluation,
        SystemComparison,
        SystemReport,
        WordStatistics,
    )
    from app.speech.evaluation.word_errors import WordErrors
    from app.speech.training.config import Checkpoint

MAX_LISTED_WORDS = 8


@contextmanager
def show_progress_bar(prefix: str = "") -> Iterator[Progress]:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("", total=1)
        yield lambda fraction, stage: bar.update(task, completed=fraction, description=escape(prefix + stage))


def print_dataset_summary(
    dataset_summary: SpeechDatasetSummary, path: Path, exclusion_counts: dict[str, int]
) -> None:
    typer.echo(
        f"Wrote {path}. Clips: {dataset_summary.clip_count:,}. Speech: "
        f"{dataset_summary.duration_s / 60:.1f} min."
    )
    for speaker, clip_count in dataset_summary.clips_by_speaker.items():
        typer.echo(f"  {speaker}: {clip_count:,}")
    for reason, count in exclusion_counts.items():
        typer.echo(f"Left out: {count:,} ({reason}).")


def print_checkpoint(checkpoint: Checkpoint) -> None:
    losses = {"training": checkpoint.training_loss, "held-out": checkpoint.held_out_loss}
    loss_texts = [f"{name} loss {loss:.3f}" for name, loss in losses.items() if loss is not None]
    if loss_texts:
        print(f"Step {checkpoint.step}: {', '.join(loss_texts)}", file=sys.stderr)


def print_training_result(evaluation: SpeechEvaluation | None, model: str) -> None:
    if evaluation is None:
        typer.echo(f"The adapter in {model} is untested: with one speaker, nobody could be held out.")
        return
    print_evaluation(evaluation)
    low, high = evaluation.comparisons[0].wer_change_interval
    if high < 0:
        typer.echo(f"\nThe adapted model errs less. To serve it, set CROSSCHECK_SPEECH_MODEL to {model}")
        typer.echo("First test it on wrong and half-spoken calls: it may have learnt to complete them.")
    else:
        verdict = "worse" if low > 0 else "not measurably better"
        typer.echo(f"\nThe adapted model, in {model}, is {verdict}. Keep serving its base.")


def print_evaluation(evaluation: SpeechEvaluation, *, utterances: bool = False) -> None:
    systems = evaluation.systems
    first_system = systems[0]
    typer.echo(
        f"Utterances: {len(first_system.utterances):,}. Words said: {first_system.errors.reference_words:,}."
    )
    columns = [_summarise_system(system) for system in systems]
    _print_table(
        ["", *(system.name for system in systems)],
        ([label, *(column[label] for column in columns)] for label in columns[0]),
    )
    if evaluation.comparisons:
        _print_table(
            ["Utterances", "improved", "unchanged", "worse", "WER change, 95% interval"],
            map(_build_comparison_row, evaluation.comparisons),
        )
    for system in systems:
        if system.words:
            typer.echo(f"\nWords with most errors: {system.name}")
        for word in system.words[:MAX_LISTED_WORDS]:
            typer.echo(f"  {word.word}: {_describe_word_errors(word)}")
    if utterances:
        _print_utterances(systems)


def _summarise_system(system: SystemReport) -> dict[str, str | int]:
    rates = [utterance.errors.wer for utterance in system.utterances]
    return {
        "WER, %": _format_wer(system.errors),
        **{f"  speaker {speaker}": _format_wer(errors) for speaker, errors in system.by_speaker.items()},
        f"  aviation terms ({system.aviation_terms.reference_words:,})": _format_wer(system.aviation_terms),
        f"  other words ({system.other_words.reference_words:,})": _format_wer(system.other_words),
        "  mean per utterance": f"{100 * fmean(rates):.1f}",
        "  median per utterance": f"{100 * median(rates):.1f}",
        "Substitutions": system.errors.substituted,
        "Deletions": system.errors.deleted,
        "Insertions": system.errors.inserted,
        "Utterances with no error": rates.count(0),
    }


def _build_comparison_row(comparison: SystemComparison) -> list[object]:
    interval = " to ".join(f"{100 * change:+.1f}" for change in comparison.wer_change_interval)
    return [
        f"{comparison.system} against {comparison.against}",
        comparison.improved,
        comparison.unchanged,
        comparison.worse,
        interval,
    ]


def _format_wer(errors: WordErrors) -> str:
    return f"{100 * errors.wer:.1f}" if errors.reference_words else "-"


def _describe_word_errors(word: WordStatistics) -> str:
    error_texts = [f"as “{substitute}” {count}" for substitute, count in list(word.heard_as.items())[:3]]
    error_texts += [f"dropped {word.deleted}"] if word.deleted else []
    parts = [f"missed {word.miss_count} of {word.said} ({', '.join(error_texts)})"] if word.miss_count else []
    return "; ".join(parts + ([f"inserted {word.inserted}"] if word.inserted else []))


def _print_utterances(systems: Sequence[SystemReport]) -> None:
    width = max(len(system.name) for system in systems)
    for row in zip(*(system.utterances for system in systems), strict=True):
        typer.echo(f"\n{row[0].speaker}: {row[0].reference}")
        for system, utterance in zip(systems, row, strict=True):
            typer.echo(f"  {system.name:<{width}} {utterance.errors.wer:>5.0%}  {utterance.hypothesis}")


def _print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = [[str(cell) for cell in row] for row in (headings, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    typer.echo()
    for label, *cells in lines:
        typer.echo("  ".join([label.ljust(widths[0]), *map(str.rjust, cells, widths[1:], strict=True)]))
