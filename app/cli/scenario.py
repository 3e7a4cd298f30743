"""`crosscheck scenario`: list and print the built-in scenarios, and validate scenario files."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from app.cli.common import JsonFlag, print_json
from app.core.errors import InvalidInputError

if TYPE_CHECKING:
    from app.scenarios import Scenario

commands = typer.Typer()
group = typer.Typer(help="List, copy and check scenario files.", no_args_is_help=True)
commands.add_typer(group, name="scenario")


@group.command("list")
def list_built_in_scenarios(as_json: JsonFlag = False) -> None:
    """List the built-in scenarios."""
    from app.scenarios import load_builtin_scenarios

    summaries = [_summarise_scenario(scenario) for scenario in load_builtin_scenarios().values()]
    if as_json:
        print_json({"scenarios": summaries})
    else:
        typer.echo("\n".join(map(_format_summary, summaries)))


@group.command("show")
def show_scenario(name: str) -> None:
    """Print a built-in scenario's YAML, to copy."""
    from app.scenarios import load_builtin_texts

    if name not in load_builtin_texts():
        raise InvalidInputError(
            f"There is no built-in scenario '{name}'. Choose one of: {', '.join(load_builtin_texts())}."
        )
    typer.echo(load_builtin_texts()[name], nl=False)


@group.command("check")
def check_scenario(
    file: Path,
    framework: Annotated[Path | None, typer.Option(help="A competency framework, as CSV.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Check a scenario file, and give each fault's line."""
    from app.scenarios.library import load_framework, load_scenario

    summary = _summarise_scenario(load_scenario(file, framework=load_framework(framework)))
    if as_json:
        print_json(summary)
    else:
        typer.echo(f"No faults. {_format_summary(summary)}")


@group.command("schema")
def print_scenario_schema() -> None:
    """Print the JSON Schema of a scenario file, for an editor."""
    from app.scenarios import Scenario

    print_json(Scenario.model_json_schema())


def _summarise_scenario(scenario: Scenario) -> dict[str, Any]:
    call_count = sum(bool(call.trigger) for call in scenario.calls)
    return {
        "name": scenario.name,
        "title": scenario.title,
        "threats": len(scenario.threats),
        "calls": call_count,
    }


def _format_summary(summary: dict[str, Any]) -> str:
    return (
        f"{summary['name']}: {summary['title']} (threats: {summary['threats']}, expected calls: "
        f"{summary['calls']})"
    )
