"""Estimate the offsets from a device's clock to the local clock, and from that to the server's."""

import time
from collections import deque
from collections.abc import Callable

OFFSET_WINDOW_S = 5.0  # short, because an Uno's resonator may drift by 0.5%
RESTART_THRESHOLD_S = 3.0  # a beat's timestamp may precede the previous line's by less than this
PROBE_COUNT = 5
MEASURE_INTERVAL_S = 60.0
CLOCK_STEP_THRESHOLD_S = 0.5


class DeviceClock:
    """Estimates the device's offset from the recent line with the lowest latency, which is never negative."""

    def __init__(self) -> None:
        self._recent_offsets: deque[tuple[float, float]] = deque()

    def observe(self, device_s: float, arrived_s: float) -> None:
        if self._recent_offsets and device_s < self._recent_offsets[-1][0] - RESTART_THRESHOLD_S:
            self._recent_offsets.clear()
        self._recent_offsets.append((device_s, arrived_s - device_s))
        while self._recent_offsets[0][0] < device_s - OFFSET_WINDOW_S:
            self._recent_offsets.popleft()

    def to_local_s(self, device_s: float) -> float:
        return device_s + min(offset_s for _, offset_s in self._recent_offsets)


class ServerClock:
    """Estimates server time minus local time from the fastest of `PROBE_COUNT` round trips."""

    def __init__(self, now: Callable[[], float] = time.time) -> None:
        self._now = now
        self._offset_s: float | None = None
        self._measured_at = (0.0, 0.0)

    @property
    def offset_s(self) -> float | None:
        """The offset, or None if it is unmeasured or a clock step or a suspend has invalidated it."""
        wall_s, monotonic_s = self._measured_at
        has_stepped = abs((self._now() - wall_s) - (time.monotonic() - monotonic_s)) > CLOCK_STEP_THRESHOLD_S
        return None if has_stepped else self._offset_s

    @property
    def needs_measurement(self) -> bool:
        return self.offset_s is None or time.monotonic() - self._measured_at[1] > MEASURE_INTERVAL_S

    def measure_offset(self, fetch_server_time: Callable[[], float]) -> float:
        round_trip_s, offset_s = min(self._probe_server(fetch_server_time) for _ in range(PROBE_COUNT))
        previous_offset_s = self.offset_s or 0.0
        # Ignore a change within the measurement error: it would add a discontinuity to high-rate signals.
        if abs(offset_s - previous_offset_s) <= round_trip_s / 2:
            offset_s = previous_offset_s
        self._offset_s, self._measured_at = offset_s, (self._now(), time.monotonic())
        return offset_s

    def _probe_server(self, fetch_server_time: Callable[[], float]) -> tuple[float, float]:
        request_s = self._now()
        server_s = fetch_server_time()
        response_s = self._now()
        return response_s - request_s, server_s - (request_s + response_s) / 2
