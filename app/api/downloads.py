"""Build file download responses."""

import re
from typing import Any
from urllib.parse import quote

from fastapi import Response
from fastapi.responses import FileResponse
from starlette.datastructures import Headers
from starlette.types import Message, Receive, Scope, Send

from app.services.grading.exports import ExportFile

MEDIA_TYPES = {"pdf": "application/pdf", "csv": "text/csv", "json": "application/json", "vtt": "text/vtt"}


def build_download_route_options(*extensions: str) -> dict[str, Any]:
    """Return route options that declare the media types of `extensions` in the OpenAPI document."""
    content: dict[str, Any] = {MEDIA_TYPES[extension]: {} for extension in extensions}
    return {"response_class": Response, "responses": {200: {"content": content}}}


def build_download_response(export: ExportFile) -> Response:
    filename = re.sub(r'[\\/:*?"<>|]', "-", export.name)
    disposition = f"attachment; filename*=UTF-8''{quote(filename, safe='')}"
    media_type = MEDIA_TYPES[filename.rpartition(".")[2]]
    return Response(export.content, media_type=media_type, headers={"Content-Disposition": disposition})


class GrowingFileResponse(FileResponse):
    """A file response that ends at its Content-Length, since live audio is appended while it is sent."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        remaining_bytes = 0

        async def send_truncated(message: Message) -> None:
            nonlocal remaining_bytes
            if message["type"] == "http.response.start":
                remaining_bytes = int(Headers(raw=message["headers"])["content-length"])
            elif "body" in message:
                message["body"] = message["body"][:remaining_bytes]
                remaining_bytes -= len(message["body"])
            await send(message)

        await super().__call__(scope, receive, send_truncated)
