"""Upload spooled batches to the server, retrying indefinitely."""

import logging
import ssl
import threading
from pathlib import Path
from typing import Any

import httpx

from app.core.errors import CrosscheckError, InvalidInputError, PermissionDeniedError, UnavailableError
from app.rig.clocks import ServerClock
from app.rig.collector import shift_timestamps
from app.rig.spool import Spool, SpooledBatch

log = logging.getLogger(__name__)

NON_RETRYABLE_STATUS_CODES = (400, 409, 413, 422)
RETRY_INTERVAL_S = 2.0


def _create_ssl_context(certificate: Path | None) -> ssl.SSLContext:
    """Create a context that trusts `certificate` or, if it is None, the system's certificate authorities."""
    try:
        return ssl.create_default_context(cafile=certificate)
    except ssl.SSLError:
        raise InvalidInputError(
            f"{certificate} is not a PEM certificate. Copy the server's lan-certificate.pem."
        ) from None


def create_client(server_url: str, token: str, certificate: Path | None = None) -> httpx.Client:
    try:
        parsed_url = httpx.URL(server_url)
    except httpx.InvalidURL:
        parsed_url = httpx.URL()
    if parsed_url.scheme not in ("http", "https") or not parsed_url.host:
        raise InvalidInputError(
            f"'{server_url}' is not a server's address. Write it like http://127.0.0.1:8000."
        )
    if not (token.isascii() and token.isprintable() and token):
        raise InvalidInputError("That is not a rig's token. Paste the one that `crosscheck rig add` printed.")
    return httpx.Client(
        base_url=f"{server_url.rstrip('/')}/api/v1/rig",
        headers={"Authorization": f"Bearer {token}"},
        timeout=10,
        verify=_create_ssl_context(certificate),
        trust_env=False,  # health data goes to the named server, never through a web proxy
    )


def format_response_error(response: httpx.Response) -> str:
    return f"{response.status_code} {response.text[:300]}"


class Uplink:
    def __init__(self, client: httpx.Client, spool: Spool, clock: ServerClock) -> None:
        self._client, self._spool, self._clock = client, spool, clock
        self._last_error: str | None = None
        self.wake_event = threading.Event()
        self.last_response_body: dict[str, Any] = {}
        self.rejected_count = 0

    @property
    def is_connected(self) -> bool:
        return self._last_error is None

    def run(self, stop: threading.Event) -> None:
        while not stop.is_set():
            self.wake_event.clear()
            try:
                was_sent = self.send_next_batch()
            except CrosscheckError as error:
                self.report_status(str(error))
                stop.wait(RETRY_INTERVAL_S)
                continue
            self.report_status(None)
            if not was_sent:
                self.wake_event.wait(RETRY_INTERVAL_S)

    def send_next_batch(self) -> bool:
        """Send the oldest pending batch. Return False if there is none."""
        offset_s = self._clock.offset_s
        if offset_s is None or self._clock.needs_measurement:
            offset_s = self.measure_clock_offset()
        batch = self._spool.peek_oldest(offset_s)
        if batch is None:
            return False
        response = self._post_batch(batch)
        if response.status_code in NON_RETRYABLE_STATUS_CODES:
            self._spool.mark_rejected(batch, format_response_error(response))
            self.rejected_count += 1
            log.warning(
                "The server refused a batch (%s). It stays in %s.",
                format_response_error(response),
                self._spool.path,
            )
            return True
        response_body = self._parse_response(response, "duplicate")
        self._spool.acknowledge_batch(batch)
        if batch.route == "samples":
            self.last_response_body = response_body
        return True

    def measure_clock_offset(self) -> float:
        return self._clock.measure_offset(
            lambda: self._parse_response(self._send_request("GET", "clock"), "time")["time"]
        )

    def report_status(self, error_message: str | None) -> None:
        if error_message and error_message != self._last_error:
            log.warning("%s Samples wait in %s.", error_message, self._spool.path)
        elif self._last_error and not error_message:
            log.info("The server is back.")
        self._last_error = error_message

    def _post_batch(self, batch: SpooledBatch) -> httpx.Response:
        body = {"boot": batch.boot, "seq": batch.seq, **shift_timestamps(batch.body, batch.offset_s)}
        if batch.wav is None:
            return self._send_request("POST", batch.route, json=body)
        return self._send_request("POST", batch.route, params=body, content=batch.wav)

    def _send_request(self, method: str, route: str, **options: Any) -> httpx.Response:
        try:
            return self._client.request(method, route, **options)
        except httpx.HTTPError as error:
            raise UnavailableError(
                f"Cannot reach {self._client.base_url.netloc.decode()}: {error}."
            ) from None

    def _parse_response(self, response: httpx.Response, required_key: str) -> dict[str, Any]:
        """Return the JSON body of `response`.

        It must contain `required_key`, since a captive portal also returns status 200.
        """
        if response.status_code == 401:
            raise PermissionDeniedError(
                "The server does not know this token. Get a new one on its Rigs page."
            )
        try:
            body = response.raise_for_status().json()
            body[required_key]
        except httpx.HTTPStatusError, ValueError, LookupError, TypeError:
            raise UnavailableError(
                f"{response.url} answered {response.status_code}, not as Crosscheck does."
            ) from None
        return body
