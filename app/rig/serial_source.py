"""Read an Arduino on a serial port, reconnecting after a disconnection or a change of port name."""

import logging
import threading
import time
from collections.abc import Callable

import serial
from serial.tools.list_ports import comports
from serial.tools.list_ports_common import ListPortInfo

from app.core.errors import InvalidInputError
from app.core.signal import GROVE_COUNTS
from app.rig.bridge import Bridge
from app.rig.clocks import DeviceClock
from app.rig.collector import Collector
from app.rig.lines import parse_line

log = logging.getLogger(__name__)

# Arduino's two ids, then the USB chips on its clones: WCH, FTDI and Silicon Labs.
BOARD_VENDOR_IDS = {0x2341, 0x2A03, 0x1A86, 0x0403, 0x10C4}
UNITS = {"hr": "bpm", "gsr": GROVE_COUNTS, "rr": "ms"}
MAX_LINE_BYTES = 200
DATA_TIMEOUT_S = 8.0  # an Uno resets when its port is opened, and sends nothing for 2 s
RETRY_INTERVAL_S = 1.0


def list_boards() -> list[ListPortInfo]:
    return [port for port in comports() if port.vid in BOARD_VENDOR_IDS]


def _get_port_identity(port: ListPortInfo) -> tuple[object, ...]:
    """Return an identity that includes the USB location, since clones have no unique serial number."""
    return port.vid, port.pid, port.serial_number, port.location


class PortFinder:
    """Tracks one board, since switching to another would attribute a heart rate to the wrong pilot."""

    def __init__(self, configured_port: str | None) -> None:
        self._configured_port = configured_port
        self._board_identity: tuple[object, ...] | None = None
        self._other_identities: set[tuple[object, ...]] = set()

    def find_port(self) -> str | None:
        if self._board_identity:
            return self._find_by_identity(self._board_identity)
        if self._configured_port:
            return self._configured_port
        board_ports = list_boards()
        if len(board_ports) > 1:
            port_list = ", ".join(f"{port.device} ({port.description})" for port in board_ports)
            raise InvalidInputError(
                f"Several boards are plugged in: {port_list}. Name the rig's with --port."
            )
        return board_ports[0].device if board_ports else None

    def confirm_port(self, device: str) -> None:
        ports = [port for port in comports() if port.vid]
        self._board_identity = next(
            (_get_port_identity(port) for port in ports if port.device == device), None
        )
        self._other_identities |= {_get_port_identity(port) for port in ports if port.device != device}

    def _find_by_identity(self, identity: tuple[object, ...]) -> str | None:
        """Find the port by `identity`, or by its prefix if that distinguishes it from the other boards."""
        for prefix in (identity, identity[:3]):
            if any(other_identity[: len(prefix)] == prefix for other_identity in self._other_identities):
                break
            matching_devices = [
                port.device for port in comports() if _get_port_identity(port)[: len(prefix)] == prefix
            ]
            if len(matching_devices) == 1:
                return matching_devices[0]
        return self._configured_port if identity in self._other_identities else None


class SerialSource:
    def __init__(self, port: str | None, baud: int, now: Callable[[], float] = time.time) -> None:
        self._finder, self._baud, self._now = PortFinder(port), baud, now
        self._last_status = ""

    def __call__(self, bridge: Bridge, stop: threading.Event) -> None:
        while not stop.is_set():
            device = self._finder.find_port()
            try:
                if device is None:
                    self._log_status("Waiting for the rig to be plugged in.")
                else:
                    self._read_port(device, bridge.collector, stop)
            except OSError as error:
                self._log_status(f"Cannot read {device}: {error}. Trying again.")
            stop.wait(RETRY_INTERVAL_S)

    def _read_port(self, device: str, collector: Collector, stop: threading.Event) -> None:
        with serial.Serial(device, self._baud, timeout=0.5, exclusive=True) as port:
            self._log_status(f"Opened {device}.")
            clock, partial_line, last_received_s, is_confirmed = DeviceClock(), b"", time.monotonic(), False
            while not stop.is_set():
                *lines, partial_line = (partial_line + port.read(port.in_waiting or 1)).split(b"\n")
                partial_line = partial_line[-MAX_LINE_BYTES:]
                if self._collect_lines(lines, clock, collector):
                    last_received_s = time.monotonic()
                    if not is_confirmed:
                        self._finder.confirm_port(device)
                        self._log_status(f"Reading the rig on {device}.")
                        is_confirmed = True
                elif time.monotonic() - last_received_s > DATA_TIMEOUT_S:
                    self._log_status(
                        f"{device} sends no lines like BPM:72,GSR:309. Check the sketch and --baud."
                    )
                    return

    def _collect_lines(self, raw_lines: list[bytes], clock: DeviceClock, collector: Collector) -> bool:
        if not raw_lines:
            return False
        arrived_s = self._now()
        lines = [line for line in map(parse_line, raw_lines) if line]
        # Update the clock offset from all buffered lines before timestamping any of them.
        for line in lines:
            if line.device_s is not None:
                clock.observe(line.device_s, arrived_s)
        for line in lines:
            t_s = arrived_s if line.device_s is None else clock.to_local_s(line.device_s)
            for kind, value in line.values.items():
                collector.add_samples(kind, UNITS[kind], [t_s], [value])
        return bool(lines)

    def _log_status(self, status: str) -> None:
        if status != self._last_status:
            log.info(status)
        self._last_status = status
