"""`crosscheck demo`: process two synthetic sessions with the production pipeline."""

import threading
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from app.cli.common import DataDir, NoBrowser, Port, set_data_directory
from app.core.errors import CrosscheckError

if TYPE_CHECKING:
    from app.services.common.current_user import Viewer
    from app.services.operations.demo import DemoName
    from app.services.sessions.sessions import SessionDetail

commands = typer.Typer()


@commands.command("demo")
def run_demo(
    port: Port = 8050,
    data_dir: DataDir = None,
    no_browser: NoBrowser = False,
    session: Annotated[
        Literal["lesson", "busan"], typer.Option(help="The session to open, which is processed first.")
    ] = "lesson",
) -> None:
    """Open the debrief of a synthetic flight. It has a data folder of its own."""
    import os

    import platformdirs

    for setting_name in ("DATABASE_URL", "BROKER_URL", "PUBLIC_URL", "TLS_CERTIFICATE", "TLS_KEY"):
        os.environ.pop(f"CROSSCHECK_{setting_name}", None)
    set_data_directory(data_dir or platformdirs.user_data_path("crosscheck", appauthor=False) / "demo")
    from app.server.runner import build_base_url, create_listener, open_in_browser, run_server
    from app.services.operations import demo, startup
    from app.store.queue import QUEUE_NAMES

    listener = create_listener("127.0.0.1", port)
    startup.open_installation()
    viewer = demo.ensure_demo_instructor()
    sessions = demo.ensure_demo_sessions(viewer)
    url = build_base_url(listener) + demo.create_demo_link(viewer, sessions[session].id)
    print(
        f"Open the debrief of a synthetic flight with this one-time link. Ctrl+C stops it.\n{url}", flush=True
    )
    if not no_browser:
        open_in_browser(url)
    ordered_sessions = {session: sessions[session]} | sessions
    threading.Thread(target=_load_sessions, args=[viewer, ordered_sessions], daemon=True).start()
    run_server(listener, QUEUE_NAMES)


def _load_sessions(viewer: Viewer, sessions: dict[DemoName, SessionDetail]) -> None:
    """Queue the jobs of `sessions` in order, and print the result of each session."""
    from rich.console import Console
    from rich.text import Text

    from app.services.operations import demo

    console = Console(stderr=True)
    try:
        with console.status("Reading the flights' files"):
            for name, session in sessions.items():
                demo.upload_demo_files(viewer, name, session)
    except CrosscheckError as error:
        print(error, flush=True)
        return
    for session in sessions.values():
        try:
            with console.status(Text(session.title)) as status:
                demo.wait_for_jobs(viewer, session.id, lambda stage: status.update(Text(stage)))
        except CrosscheckError as error:
            print(f"{session.title}: {error}", flush=True)
        else:
            print(f"{session.title}: The debrief is ready.", flush=True)
