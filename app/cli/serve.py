"""The `serve`, `worker` and `link` commands."""

from typing import Annotated

import typer

from app.cli.common import DataDir, NoBrowser, Port, override_settings, set_data_directory

commands = typer.Typer()


@commands.command("serve")
def start_server(
    port: Port = 8000,
    data_dir: DataDir = None,
    no_browser: NoBrowser = False,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    lan: Annotated[bool, typer.Option("--lan", help="Serve the local network too, over HTTPS.")] = False,
    no_workers: Annotated[bool, typer.Option("--no-workers", help="Workers run elsewhere.")] = False,
) -> None:
    """Start Crosscheck: the pages, the HTTP API and the workers."""
    set_data_directory(data_dir)
    from app.server.runner import build_base_url, create_listener, open_in_browser, run_server
    from app.services.accounts import sign_in_links
    from app.services.operations import startup
    from app.settings import get_settings
    from app.store.queue import QUEUE_NAMES

    listener = create_listener("0.0.0.0" if lan else host, port)
    startup.open_installation()
    if lan:
        _configure_lan_access(listener.getsockname()[1])
    url = build_base_url(listener)
    print(f"Crosscheck is at {url}, with its data in {get_settings().data_dir}. Ctrl+C stops it.", flush=True)
    if setup_link := sign_in_links.create_setup_link():
        url += setup_link
        print(f"Create the administrator's account with this one-time link:\n{url}", flush=True)
    if not no_browser:
        open_in_browser(url)
    run_server(listener, () if no_workers else QUEUE_NAMES)


def _configure_lan_access(port: int) -> None:
    from app.server import certificate
    from app.settings import get_settings

    addresses = certificate.list_lan_addresses()
    override_settings(
        public_url=get_settings().public_url or f"https://{next(iter(addresses), '127.0.0.1')}:{port}"
    )
    if not get_settings().tls_certificate:
        certificate_path, key_path = certificate.ensure_self_signed_certificate(addresses)
        override_settings(tls_certificate=certificate_path, tls_key=key_path)
        fingerprint = certificate.compute_certificate_fingerprint(certificate_path)
        print(f"Browsers warn once about this certificate. SHA-256:\n{fingerprint}")


@commands.command("worker")
def run_workers(
    queues: Annotated[list[str], typer.Argument(help="Any of signals, speech and long.")],
    data_dir: DataDir = None,
) -> None:
    """Run workers alone, beside a server that was started with --no-workers."""
    set_data_directory(data_dir)
    import time

    from app.core.errors import InvalidInputError
    from app.core.logs import configure_logging
    from app.server.supervisor import Supervisor, install_exit_handlers
    from app.services.operations import startup
    from app.store.queue import QUEUE_NAMES

    if unknown_queues := set(queues) - set(QUEUE_NAMES):
        raise InvalidInputError(
            f"There is no queue “{min(unknown_queues)}”. Choose from: {', '.join(QUEUE_NAMES)}."
        )
    configure_logging("supervisor")
    startup.open_installation()
    install_exit_handlers()
    with Supervisor(queues):
        while True:
            time.sleep(60)


@commands.command("link")
def print_password_link(
    email: Annotated[
        str | None, typer.Argument(help="Whose password to set. Without it: a new administrator.")
    ] = None,
    port: Port = 8000,
    data_dir: DataDir = None,
) -> None:
    """Print a one-time link that sets a password."""
    set_data_directory(data_dir)
    from app.services.accounts import sign_in_links
    from app.services.operations import startup
    from app.settings import get_settings

    startup.open_existing_installation()
    base_url = get_settings().public_url or f"http://127.0.0.1:{port}"
    print(base_url.rstrip("/") + sign_in_links.create_operator_link(email))
