"""Mount the Dash pages and the static files on the web application."""

import mimetypes
from importlib.resources import files
from pathlib import Path
from typing import Any

from dash import Dash
from fastapi import FastAPI
from fastapi.responses import Response
from fastapi.staticfiles import StaticFiles

import app.dashboard.pages  # declares the pages and their callbacks
import app.static
from app.dashboard.callbacks import register_callbacks
from app.dashboard.shell import build_root_layout
from app.web.json_bodies import JsonBodyMiddleware

STATIC_DIRECTORY = Path(app.static.__file__).parent
# Dash requests plotly.js (5 MB) here for the first graph. Its own route does not let browsers cache it.
PLOTLY_URL_PATH = "/_dash-component-suites/plotly/package_data"

INDEX_TEMPLATE = """<!DOCTYPE html>
<html lang="en">
<head>
{%metas%}
<title>{%title%}</title>
<link rel="icon" href="/static/logo.svg">
<script src="/static/theme.js"></script>
{%css%}
<script type="module" src="/static/shell.js"></script>
</head>
<body>
{%app_entry%}
{%config%}{%scripts%}{%renderer%}
</body>
</html>"""


class _RevalidatedFiles(StaticFiles):
    """Static files that browsers cache but revalidate, so that no stale script runs after an upgrade."""

    def file_response(self, *arguments: Any, **options: Any) -> Response:
        response = super().file_response(*arguments, **options)
        response.headers["Cache-Control"] = "no-cache"
        response.headers["Service-Worker-Allowed"] = "/sessions/"  # the scope of offline/service-worker.js
        return response


def mount_dashboard(api: FastAPI) -> None:
    """Mount the dashboard on `api`. Call it last, because it handles every unmatched GET request.

    The script hashes for the Content Security Policy are stored in `api.state.script_hashes`.
    """
    mimetypes.add_type("text/javascript", ".js")  # the Windows registry may map it to text/plain
    api.mount("/static", _RevalidatedFiles(directory=STATIC_DIRECTORY))
    api.mount(PLOTLY_URL_PATH, _RevalidatedFiles(directory=str(files("plotly") / "package_data")))
    dash = Dash(
        __name__,
        server=api,
        use_async=True,
        suppress_callback_exceptions=True,
        title="Crosscheck",
        update_title=None,
        index_string=INDEX_TEMPLATE,
        include_assets_files=False,
        include_pages_meta=False,
        external_stylesheets=[
            f"/static/{stylesheet.name}"
            for stylesheet in sorted(STATIC_DIRECTORY.glob("*.css"), key=_get_stylesheet_sort_key)
        ],
        external_scripts=["/static/controls.js"],
        shared_storage=None,
        enable_mcp=False,
        add_log_handler=False,
    )
    dash.layout = build_root_layout()
    register_callbacks(dash)
    api.add_middleware(JsonBodyMiddleware, callback_map=dash.callback_map)  # added last, so it runs first
    api.state.script_hashes = dash.csp_hashes()


def _get_stylesheet_sort_key(stylesheet: Path) -> tuple[bool, str]:
    return stylesheet.name != "crosscheck.css", stylesheet.name
