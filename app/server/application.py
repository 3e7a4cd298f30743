"""Assemble the web application: security middleware, HTTP API, sign-in pages and dashboard."""

import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.types import ASGIApp

from app.api.routers import ROUTERS
from app.core.errors import CrosscheckError, InvalidInputError, NotFoundError
from app.dashboard.mount import mount_dashboard
from app.services.operations import startup
from app.web import sign_in
from app.web.errors import (
    ErrorLoggingMiddleware,
    ErrorResponse,
    build_error_response,
    build_http_error_response,
)
from app.web.middleware import SecurityMiddleware

API_PREFIX = "/api/v1"
MAX_REPORTED_VALIDATION_ERRORS = 5


@asynccontextmanager
async def _run_periodic_task_thread(_: FastAPI) -> AsyncIterator[None]:
    stop_event = threading.Event()
    threading.Thread(target=startup.run_periodic_tasks, args=[stop_event], daemon=True).start()
    yield
    stop_event.set()


async def _handle_exception(_: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        messages = (
            f"{'.'.join(map(str, detail['loc']))}: {detail['msg']}"
            for detail in error.errors()[:MAX_REPORTED_VALIDATION_ERRORS]
        )
        return build_error_response(InvalidInputError("; ".join(messages)))
    if isinstance(error, OSError):
        return build_error_response(startup.translate_os_error(error))
    if isinstance(error, HTTPException):
        return build_http_error_response(error)
    return build_error_response(
        error if isinstance(error, CrosscheckError) else startup.translate_database_error(error)
    )


async def _reject_unknown_route() -> None:
    raise NotFoundError(f"The API has no such route. Its description is at {API_PREFIX}/openapi.json.")


def build_api() -> FastAPI:
    api = FastAPI(
        title="Crosscheck",
        version=version("crosscheck"),
        openapi_url=f"{API_PREFIX}/openapi.json",
        docs_url=None,  # Swagger UI and ReDoc load their scripts from a CDN
        redoc_url=None,
        lifespan=_run_periodic_task_thread,
        responses={status: {"model": ErrorResponse, "description": "Refused"} for status in (422, "4XX")},
    )
    for error_type in (
        CrosscheckError,
        RequestValidationError,
        HTTPException,
        OSError,
        *startup.DATABASE_ERRORS,
    ):
        api.add_exception_handler(error_type, _handle_exception)
    for router in ROUTERS:
        api.include_router(router, prefix=API_PREFIX)
    api.add_api_route("/api/{path:path}", _reject_unknown_route, include_in_schema=False)
    api.include_router(sign_in.router)
    api.add_middleware(ErrorLoggingMiddleware)
    mount_dashboard(api)
    return api


def create_app() -> ASGIApp:
    api = build_api()
    return SecurityMiddleware(api, api.state.script_hashes)
