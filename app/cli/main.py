"""Assemble the CLI. Commands import their dependencies lazily, so that `--help` is fast."""

import sys

import typer

from app.cli import (
    analyse,
    calibrate,
    demo,
    drill,
    flight,
    hrv,
    inspect,
    maintenance,
    mapping,
    rig,
    scenario,
    serve,
    speech,
    transcribe,
    workload,
)
from app.core.errors import CrosscheckError
from app.core.gc_tuning import raise_gc_threshold

# `--help` lists the commands in this order.
COMMAND_GROUPS = (
    analyse.commands,
    calibrate.commands,
    demo.commands,
    drill.commands,
    flight.commands,
    hrv.commands,
    inspect.commands,
    maintenance.commands,
    mapping.commands,
    rig.commands,
    scenario.commands,
    serve.commands,
    speech.commands,
    transcribe.commands,
    workload.commands,
)


def build_cli() -> typer.Typer:
    cli = typer.Typer(
        help="Simulator debriefs with speech, physiology and events on one timeline.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for commands in COMMAND_GROUPS:
        cli.add_typer(commands)
    return cli


def main() -> None:
    raise_gc_threshold()
    try:
        build_cli()(prog_name="crosscheck")
    except CrosscheckError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        print(f"{error.filename}: {error.strerror}." if error.filename else error, file=sys.stderr)
        sys.exit(2)
