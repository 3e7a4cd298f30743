"""Dash callbacks that run in a thread pool, receive the current user and display their errors."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar
from uuid import uuid4

from dash import Dash, html, no_update, set_props
from dash.exceptions import PreventUpdate
from starlette.concurrency import run_in_threadpool

from app.core.errors import CrosscheckError
from app.dashboard.components import build_notice
from app.services.common.current_user import get_current_viewer

log = logging.getLogger(__name__)

UNEXPECTED_ERROR_MESSAGE = (
    "Something went wrong on the server. Try again; if it keeps happening, the server's log says why."
)

Handler = TypeVar("Handler", bound=Callable[..., Any])


@dataclass(frozen=True)
class _CallbackDeclaration:
    handler: Callable[..., Any]
    dependencies: tuple[Any, ...]
    error_id: str | None
    options: dict[str, Any]

    def run(self, *values: Any) -> Any:
        try:
            if self.error_id:
                set_props(self.error_id, {"children": None})
            return self.handler(get_current_viewer(), *values)
        except PreventUpdate:
            raise
        except CrosscheckError as error:
            self.show_error(str(error))
        except Exception:
            log.exception("The callback %s failed", self.handler.__qualname__)
            self.show_error(UNEXPECTED_ERROR_MESSAGE)
        return no_update

    def show_error(self, message: str) -> None:
        if self.error_id:
            set_props(self.error_id, {"children": build_notice(message, tone="bad")})
        else:
            show_toast(message, tone="bad")

    def register(self, dash: Dash) -> None:
        async def run_in_thread(*values: Any) -> Any:
            return await run_in_threadpool(self.run, *values)

        dash.callback(*self.dependencies, **self.options)(run_in_thread)


_DECLARATIONS: list[_CallbackDeclaration] = []


def declare_callback(
    *dependencies: Any, error_id: str | None = None, run_on_load: bool = False, **options: Any
) -> Callable[[Handler], Handler]:
    """Declare `handler(viewer, *values)` like `dash.callback`. It runs on page load only if `run_on_load`.

    An exception leaves the outputs unchanged. Its message is shown in the element `error_id`, or in a toast
    if that is None.
    """

    def add_declaration(handler: Handler) -> Handler:
        _DECLARATIONS.append(
            _CallbackDeclaration(
                handler, dependencies, error_id, {"prevent_initial_call": not run_on_load} | options
            )
        )
        return handler

    return add_declaration


def register_callbacks(dash: Dash) -> None:
    for declaration in _DECLARATIONS:
        declaration.register(dash)


def show_toast(message: str, *, tone: str = "good") -> None:
    """Show `message` as a toast. Call only from a callback."""
    set_props(
        "toasts", {"children": html.Div(build_notice(message, tone=tone), className="toast", key=uuid4().hex)}
    )


def navigate_to_url(href: str) -> None:
    """Navigate to `href`. Call only from a callback."""
    set_props("location", {"href": href})


def reload_page() -> None:
    """Render the current page again with current data. Call only from a callback."""
    set_props("reloads", {"data": uuid4().hex})
