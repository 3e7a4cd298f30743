"""`crosscheck inspect`: show the recordings and streams that are parsed from a file."""

from dataclasses import asdict
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from app.cli.common import DataDir, JsonFlag, print_json, set_data_directory
from app.cli.mapping import MappingOption, read_file_with_mapping

if TYPE_CHECKING:
    from app.core.recording import ParsedRecording

commands = typer.Typer()


@commands.command("inspect")
def inspect_file(
    file: Annotated[Path, typer.Argument(help="A file, a zip archive or a device's folder.")],
    mapping: MappingOption = None,
    data_dir: DataDir = None,
    as_json: JsonFlag = False,
) -> None:
    """Show what a file holds, and what was skipped, rejected or repaired."""
    set_data_directory(data_dir)
    recordings = [_serialise_recording(recording) for recording in read_file_with_mapping(file, mapping)]
    if as_json:
        streams = [stream for recording in recordings for stream in recording["streams"]]
        print_json({"streams": streams, "recordings": recordings})
        return
    for recording in recordings:
        _print_recording(recording)


def _serialise_recording(recording: ParsedRecording) -> dict[str, Any]:
    from app.readers.summary import summarise_streams

    return {
        "format": recording.format,
        "label": recording.label,
        "part": recording.part,
        "start": _format_start_time(recording),
        "duration_s": recording.span.duration_s if recording.span else None,
        "streams": [asdict(stream) for stream in summarise_streams(recording)],
        "profile": asdict(recording.profile) if recording.profile else None,
        "notes": list(recording.notes),
    }


def _format_start_time(recording: ParsedRecording) -> str | None:
    clock, start_s = recording.clock, recording.span.start_s if recording.span else 0.0
    if clock.zero:
        return (clock.zero + timedelta(seconds=start_s)).isoformat(timespec="milliseconds")
    if clock.zero_time_of_day_s is None:
        return None
    minutes, seconds = divmod((clock.zero_time_of_day_s + start_s) % 86_400, 60)
    return f"{minutes // 60:02.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"


def _print_recording(recording: dict[str, Any]) -> None:
    heading = recording["label"] + (f" ({recording['part']})" if recording["part"] else "")
    if recording["duration_s"] is not None:
        start = f"from {recording['start']}" if recording["start"] else "with no clock times"
        heading += f": {recording['duration_s']:,.1f} s, {start}"
    typer.echo(heading)
    for stream in recording["streams"]:
        mean = "" if stream["mean"] is None else f"  mean {stream['mean']:.5g}"
        typer.echo(f"  {stream['kind']:<15}{stream['count']:>11,}{mean} {stream['unit']}".rstrip())
    for note in recording["notes"]:
        typer.echo(f"  - {note}")
