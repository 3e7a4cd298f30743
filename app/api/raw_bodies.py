"""Read raw request bodies, and declare them in the OpenAPI document."""

from collections.abc import Callable, Iterator
from typing import Any

from anyio import CapacityLimiter, from_thread, to_thread
from fastapi import Request
from pydantic import BaseModel
from starlette.requests import ClientDisconnect

from app.core.errors import InvalidInputError, LimitExceededError

_BINARY_SCHEMA = {"schema": {"type": "string", "format": "binary"}}
RAW_BODY_SPEC = {"requestBody": {"required": True, "content": {"application/octet-stream": _BINARY_SCHEMA}}}
WAV_BODY_SPEC = {"requestBody": {"required": True, "content": {"audio/wav": _BINARY_SCHEMA}}}

# An upload holds a thread while it waits for its client, so it never uses the pool of the other routes.
MAX_CONCURRENT_UPLOADS = 256
_upload_limiter = CapacityLimiter(MAX_CONCURRENT_UPLOADS)


def build_json_body_spec(model: type[BaseModel]) -> dict[str, Any]:
    schema = model.model_json_schema()
    definitions = schema.pop("$defs")

    def inline_references(node: Any) -> Any:
        if isinstance(node, list):
            return [inline_references(item) for item in node]
        if not isinstance(node, dict):
            return node
        if "$ref" in node:
            return inline_references(definitions[node["$ref"].rpartition("/")[2]])
        return {name: inline_references(item) for name, item in node.items()}

    return {
        "requestBody": {
            "required": True,
            "content": {"application/json": {"schema": inline_references(schema)}},
        }
    }


async def read_request_body(request: Request, limit_bytes: int) -> bytes:
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > limit_bytes:
                raise LimitExceededError(
                    f"The body is over {limit_bytes // 1024**2} MiB. Send less at a time."
                )
    except ClientDisconnect:
        raise InvalidInputError("The request broke off. Send it again.") from None
    return bytes(body)


async def receive_upload[Result](
    request: Request, name: str, store: Callable[[Iterator[bytes]], Result]
) -> Result:
    """Call `store` with the chunks of the request body, in a thread reserved for uploads."""
    return await to_thread.run_sync(store, iter_request_chunks(request, name), limiter=_upload_limiter)


def iter_request_chunks(request: Request, name: str) -> Iterator[bytes]:
    """Yield the chunks of the request body. Iteration blocks its thread: use it through `receive_upload`."""
    body_stream = request.stream()

    async def read_next_chunk() -> bytes | None:
        return await anext(body_stream, None)

    try:
        while (chunk := from_thread.run(read_next_chunk)) is not None:
            yield chunk
    except ClientDisconnect:
        raise InvalidInputError(f"The upload of {name} broke off. Send it again.") from None
