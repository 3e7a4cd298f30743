"""The `backup`, `restore`, `check`, `ready` and `doctor` commands."""

import time
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from app.cli.common import DataDir, JsonFlag, print_json, set_data_directory

commands = typer.Typer()


@commands.command("backup")
def create_backup(
    target: Annotated[Path, typer.Argument(help="A folder, or the name of a .zip file.")],
    data_dir: DataDir = None,
    as_json: JsonFlag = False,
) -> None:
    """Back up everything, while the server runs or not."""
    set_data_directory(data_dir)
    from app.services.operations import backups, startup

    startup.open_existing_installation()
    result = backups.create_backup(target)
    if as_json:
        print_json(
            {"path": str(result.path), "size_bytes": result.size_bytes, "missing": result.missing_paths}
        )
    else:
        print(f"Wrote {result.path} ({result.size_bytes / 1e6:,.1f} MB).")
        for path in result.missing_paths:
            print(f"Not in it, because it is missing from the data folder: {path}")
    raise typer.Exit(1 if result.missing_paths else 0)


@commands.command("restore")
def restore_backup(
    source: Annotated[Path, typer.Argument(help="A backup's .zip file.")],
    erasures: Annotated[
        Path | None, typer.Option(help="The list of erasures, if not beside the backup.")
    ] = None,
    data_dir: DataDir = None,
) -> None:
    """Restore a backup into a new data folder and an empty database."""
    set_data_directory(data_dir)
    from app.services.operations import backups

    result = backups.restore_backup(source, erasures)
    print(f"Restored the backup of {time.strftime('%Y-%m-%d %H:%M', time.localtime(result.taken_utc_s))}.")
    print(f"Later erasures and withdrawals of consent, done again: {result.replayed_erasure_count}.")
    print(f"Later changes to tokens, passwords, rights and lifetimes: {result.replayed_revocation_count}.")
    print("Every seat has ended. Seat a rig again before recording with it.")
    for email in result.password_reset_emails:
        print(f"{email} changed their password after this backup. Reset it: crosscheck link {email}")
    for directory in result.unwritable_directories:
        print(
            f"Cannot write to {directory}, so its list of erasures will go out of date. Make a new backup, "
            "and delete the old one or restore it only with --erasures and the newest list."
        )


@commands.command("check")
def check_integrity(
    remove_leftovers: Annotated[
        bool, typer.Option("--remove-leftovers", help="Delete files that nothing names.")
    ] = False,
    data_dir: DataDir = None,
    as_json: JsonFlag = False,
) -> None:
    """Check the database, and every stored file against it. Exits 1 on damage."""
    set_data_directory(data_dir)
    from app.services.operations import integrity, startup

    startup.open_existing_installation()
    report = integrity.check_integrity(remove_orphans=remove_leftovers)
    if as_json:
        print_json(asdict(report))
    else:
        for problem in report.problems:
            print(problem)
        for path in report.leftovers:
            print(f"{'Removed' if remove_leftovers else 'Left over (--remove-leftovers deletes it)'}: {path}")
        print(f"Originals checked: {report.originals_checked}. Problems: {len(report.problems)}.")
    raise typer.Exit(1 if report.problems else 0)


@commands.command("ready")
def check_readiness(data_dir: DataDir = None) -> None:
    """Exit 0 if the database and the job queue answer: a health check for workers."""
    set_data_directory(data_dir)
    from app.services.operations import startup

    startup.check_readiness()


@commands.command("doctor")
def run_diagnostics(data_dir: DataDir = None, as_json: JsonFlag = False) -> None:
    """Say whether this installation can work, and what to do if not. Exits 1 on a fault."""
    set_data_directory(data_dir)
    from app.services.operations.diagnostics import run_diagnostics

    findings = run_diagnostics()
    if as_json:
        print_json({"findings": [asdict(finding) for finding in findings]})
    else:
        for finding in findings:
            print(f"{finding.state:<6}{finding.subject:<14}{finding.text}")
    raise typer.Exit(1 if any(finding.state == "fault" for finding in findings) else 0)
