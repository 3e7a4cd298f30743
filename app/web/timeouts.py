"""End requests and connections that transfer nothing for `idle_timeout_s`. Uvicorn has no such timeout."""

import asyncio
from typing import Any, override

from starlette.exceptions import HTTPException
from starlette.types import Message, Receive
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from app.settings import get_settings


def add_body_timeout(receive: Receive) -> Receive:
    """Wrap `receive` to raise HTTP 408 when the request body stalls. Total duration is not limited."""
    body_complete = False

    async def receive_with_timeout() -> Message:
        nonlocal body_complete
        # After the body, `receive` only waits for a disconnect, for as long as the response takes.
        timeout_s = None if body_complete else get_settings().idle_timeout_s
        try:
            async with asyncio.timeout(timeout_s):
                message = await receive()
        except TimeoutError:
            detail = f"No data arrived for {timeout_s:g} s. Check the connection, then send it again."
            raise HTTPException(408, detail, {"Connection": "close"}) from None
        body_complete = not message.get("more_body", False)
        return message

    return receive_with_timeout


class IdleTimeoutProtocol(HttpToolsProtocol):
    """Closes a connection whose request headers stall, or whose client stops reading the response."""

    _read_timer: asyncio.TimerHandle | None = None
    _write_timer: asyncio.TimerHandle | None = None

    @override
    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self._restart_read_timer()

    @override
    def data_received(self, data: bytes | memoryview) -> None:
        super().data_received(data)
        self._restart_read_timer()

    @override
    def pause_writing(self) -> None:
        super().pause_writing()
        self._start_write_timer()

    @override
    def resume_writing(self) -> None:
        _cancel_timer(self._write_timer)
        super().resume_writing()

    @override
    def connection_lost(self, exc: Exception | None) -> None:
        _cancel_timer(self._read_timer)
        _cancel_timer(self._write_timer)
        super().connection_lost(exc)

    def _restart_read_timer(self) -> None:
        _cancel_timer(self._read_timer)
        if self.cycle is None or self.cycle.response_complete:  # otherwise `add_body_timeout` applies
            self._read_timer = self.loop.call_later(get_settings().idle_timeout_s, self.transport.close)

    def _start_write_timer(self) -> None:
        buffered_bytes = self.transport.get_write_buffer_size()
        self._write_timer = self.loop.call_later(
            get_settings().idle_timeout_s, self._check_write_progress, buffered_bytes
        )

    def _check_write_progress(self, previous_buffered_bytes: int) -> None:
        if self.transport.get_write_buffer_size() == previous_buffered_bytes:
            self.transport.abort()  # `close` would wait for the buffer to drain
        else:
            self._start_write_timer()


def _cancel_timer(timer: asyncio.TimerHandle | None) -> None:
    if timer:
        timer.cancel()
