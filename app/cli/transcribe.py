"""`crosscheck transcribe`."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.common import JsonFlag, override_settings, print_json

if TYPE_CHECKING:
    from app.core.utterance import Utterance

commands = typer.Typer()


@commands.command("transcribe")
def transcribe_recording(
    audio: Annotated[Path, typer.Argument(help="An audio or video file.")],
    scenario: Annotated[
        str | None, typer.Option(help="A scenario's name or file, whose phraseology guides recognition.")
    ] = None,
    model: Annotated[str | None, typer.Option(help="A Whisper model: a hub name or a folder.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Transcribe a recording. Doubtful words are shown in [brackets?]."""
    from rich.console import Console
    from rich.progress import Progress

    from app.scenarios import load_scenario
    from app.speech.transcribe import transcribe_recording as transcribe_file

    override_settings(speech_model=model)
    loaded_scenario = load_scenario(scenario) if scenario else None
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Reading the recording", total=1)
        transcript = transcribe_file(
            audio,
            scenario=loaded_scenario,
            progress=lambda fraction, stage: bar.update(task, completed=fraction, description=stage),
        )
    if transcript.speaker_model_error:
        typer.echo(
            f"Voices that share a microphone were not told apart. {transcript.speaker_model_error}", err=True
        )
    if as_json:
        print_json(asdict(transcript))
        return
    for utterance in transcript.utterances:
        print(_format_utterance(utterance))
    if not transcript.utterances:
        print(f"No speech was found in {audio.name}." if transcript.listened else f"{audio.name} is silent.")


def _format_utterance(utterance: Utterance) -> str:
    minutes, seconds = divmod(round(utterance.start_s, 1), 60)
    text = " ".join(f"[{word.text}?]" if word.doubtful else word.text for word in utterance.words)
    text = replace(utterance, text=text).display_text
    voice = (utterance.voice or "crew") + ("?" if utterance.voice_uncertain else "")
    return f"{minutes:3.0f}:{seconds:04.1f}  {voice:<10} {text}{' (overlap)' if utterance.overlapped else ''}"
