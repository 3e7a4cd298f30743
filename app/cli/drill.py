"""`crosscheck drill`: a reference simulator that follows the server's advice."""

from typing import Annotated

import typer

from app.cli.rig import DEFAULT_SERVER_URL, CertificateOption, ServerOption, TokenOption

commands = typer.Typer()


@commands.command("drill")
def run_drill_simulator(
    token: TokenOption,
    server: ServerOption = DEFAULT_SERVER_URL,
    certificate: CertificateOption = None,
    step_s: Annotated[
        float, typer.Option(min=0.5, max=600, help="How long each of the eight steps takes.")
    ] = 45,
    difficulty: Annotated[int, typer.Option(min=1, max=5, help="At the start.")] = 5,
    synthetic_body: Annotated[
        bool, typer.Option("--synthetic-body", help="Also send made-up heart rate and skin response.")
    ] = False,
    seed: Annotated[int, typer.Option(help="For the synthetic trainee's errors.")] = 0,
) -> None:
    """Run the drilling task as a simulator that adapts. Seat the rig in a drilling session first."""
    import random

    from app.rig.drill import Drill, run_drill
    from app.rig.uplink import create_client

    with create_client(server, token, certificate) as client:
        run_drill(
            client,
            Drill(step_s, difficulty, random.Random(seed)),
            synthetic_physiology=synthetic_body,
            write_line=typer.echo,
        )
