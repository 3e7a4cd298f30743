"""Validate JSON request bodies before FastAPI or Dash parses them."""

import json
import re
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, Field, ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.core.errors import CrosscheckError, InvalidInputError
from app.core.json_limits import check_json_limits
from app.web.errors import build_error_response, build_http_error_response
from app.web.middleware import UPLOAD_PATH_PATTERN

CALLBACK_PATH = "/_dash-update-component"
MAX_ITEM_COUNT = 50_000

# These routes read the body themselves, whatever its Content-Type, and have their own limits.
_RAW_BODY_PATH = re.compile(rf"{UPLOAD_PATH_PATTERN.pattern}|/api/v1/(rig/.+|workload/versions)")


class _CallbackProperty(BaseModel):
    id: str | dict[str, str | float | bool]
    property: str


type _CallbackProperties = list[_CallbackProperty | list[_CallbackProperty]]


class _CallbackRequest(BaseModel):
    """The fields that Dash reads without validation."""

    output: str
    outputs: _CallbackProperty | _CallbackProperties = []
    inputs: _CallbackProperties = []
    state: _CallbackProperties = []
    changed_property_ids: list[str] = Field([], alias="changedPropIds")


class JsonBodyMiddleware:
    def __init__(self, app: ASGIApp, callback_map: Mapping[str, Mapping[str, Any]]) -> None:
        """`callback_map` is Dash's registry of callbacks, by output id."""
        self._app = app
        self._callback_map = callback_map

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not _has_json_body(request := Request(scope, receive)):
            return await self._app(scope, receive, send)
        try:
            body = await request.body()
            check_json_limits(body, MAX_ITEM_COUNT)
            if scope["path"] == CALLBACK_PATH:
                self._check_callback(request, body)
        except ClientDisconnect:
            return None
        except CrosscheckError as error:
            return await build_error_response(error)(scope, receive, send)
        except HTTPException as error:
            return await build_http_error_response(error)(scope, receive, send)
        pending_messages: list[Message] = [{"type": "http.request", "body": body}]

        async def replay_body() -> Message:
            return pending_messages.pop() if pending_messages else await receive()

        await self._app(scope, replay_body, send)

    def _check_callback(self, request: Request, body: bytes) -> None:
        headers = request.headers
        if (
            not headers.get("content-type", "").startswith("application/json")
            or "content-encoding" in headers
        ):
            raise InvalidInputError("A callback request must be uncompressed application/json.")
        try:
            # Pydantic's own parser rejects unpaired surrogates, which a text field can contain.
            callback = _CallbackRequest.model_validate(json.loads(body.decode()))
        except ValidationError, ValueError:
            raise InvalidInputError("The body is not a valid callback request. Reload the page.") from None
        callback_spec = self._callback_map.get(callback.output)
        argument_counts = len(callback.inputs), len(callback.state)
        if not callback_spec or argument_counts != (
            len(callback_spec["inputs"]),
            len(callback_spec["state"]),
        ):
            raise InvalidInputError("The server has no such callback. Reload the page.")


def _has_json_body(request: Request) -> bool:
    path = request.scope["path"]
    if request.method in ("GET", "HEAD") or _RAW_BODY_PATH.fullmatch(path):
        return False
    return path == CALLBACK_PATH or "json" in request.headers.get("content-type", "").lower()
