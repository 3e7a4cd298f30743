"""Map exceptions to HTTP statuses and error responses."""

import logging

from dash.exceptions import PreventUpdate
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from app.core import errors

STATUS_BY_ERROR_TYPE: dict[type[Exception], int] = {
    errors.LimitExceededError: 413,
    errors.InvalidInputError: 422,
    errors.AuthenticationError: 401,
    errors.PermissionDeniedError: 403,
    errors.NotFoundError: 404,
    errors.ConflictError: 409,
    errors.RateLimitError: 429,
    errors.UnavailableError: 503,
}


class ErrorResponse(BaseModel):
    code: str
    message: str


def get_http_status(error: errors.CrosscheckError) -> int:
    return next(
        (status for error_type, status in STATUS_BY_ERROR_TYPE.items() if isinstance(error, error_type)), 400
    )


def build_error_response(error: errors.CrosscheckError) -> JSONResponse:
    headers = {"WWW-Authenticate": "Bearer"} if isinstance(error, errors.AuthenticationError) else None
    # it may contain an unpaired surrogate
    message = str(error).encode(errors="replace").decode()
    return JSONResponse({"code": error.code, "message": message}, get_http_status(error), headers)


def build_http_error_response(error: HTTPException) -> JSONResponse:
    code = "timeout" if error.status_code == 408 else "bad_request"
    return JSONResponse({"code": code, "message": error.detail}, error.status_code, error.headers)


class ErrorLoggingMiddleware:
    """Log uncaught exceptions.

    It must run inside Dash's middleware, which converts them to HTTP 500 without logging.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await self._app(scope, receive, send)
        except PreventUpdate:
            raise
        except Exception:
            logging.getLogger(__name__).exception(
                "A request to %s failed.", getattr(scope.get("route"), "path", "?")
            )
            raise
