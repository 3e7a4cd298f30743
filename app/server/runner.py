"""Run the web process and its workers until interrupted."""

import gc
import os
import socket
import threading
import webbrowser
from collections.abc import Sequence

import uvicorn

from app.core.errors import InvalidInputError
from app.core.logs import configure_logging
from app.server.application import create_app
from app.server.supervisor import Supervisor, install_exit_handlers
from app.settings import get_settings
from app.web.timeouts import IdleTimeoutProtocol

SHUTDOWN_TIMEOUT_S = 5


def create_listener(host: str, port: int) -> socket.socket:
    """Return a socket that listens on `host` and `port`.

    Call it before anything else starts, so that a port in use fails immediately and a browser can already
    connect.
    """
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else error
        raise InvalidInputError(
            f"Cannot listen on {host}:{port} ({reason}). Choose another --port."
        ) from error


def build_base_url(listener: socket.socket) -> str:
    if public_url := get_settings().public_url:
        return public_url.rstrip("/")
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    scheme = "https" if get_settings().tls_certificate else "http"
    return f"{scheme}://{f'[{host}]' if ':' in host else host}:{port}"


def open_in_browser(url: str) -> None:
    threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()


def run_server(listener: socket.socket, queues: Sequence[str]) -> None:
    configure_logging("web")
    install_exit_handlers()
    config = uvicorn.Config(
        create_app(),
        log_config=None,
        access_log=False,  # URLs contain one-time tokens and names in search queries
        server_header=False,
        http=IdleTimeoutProtocol,
        ws="none",
        forwarded_allow_ips=get_settings().trusted_proxies,
        ssl_certfile=get_settings().tls_certificate,
        ssl_keyfile=get_settings().tls_key,
        timeout_graceful_shutdown=SHUTDOWN_TIMEOUT_S,
    )
    gc.freeze()  # startup objects are never freed, so garbage collection can skip them
    with Supervisor(queues):
        uvicorn.Server(config).run([listener])
