import json
import time
from contextlib import closing
from types import SimpleNamespace

import httpx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.core.errors import ConflictError, CrosscheckError, InvalidInputError
from app.rig import serial_source
from app.rig.clocks import DeviceClock, ServerClock
from app.rig.lines import SerialLine, parse_line
from app.rig.spool import Spool
from app.rig.uplink import Uplink
from app.store import chunks
from tests.support.rigs import build_firmware_line, build_stream


def test_both_line_formats_are_parsed():
    assert parse_line(b"BPM:72,GSR:309\r\n") == SerialLine({"hr": 72, "gsr": 309})
    assert parse_line(build_firmware_line(61200, "BPM:wait,GSR:309")) == SerialLine(
        {"hr": None, "gsr": 309}, 61.2
    )
    assert parse_line(build_firmware_line(61034, "IBI:828")) == SerialLine({"rr": 828}, 61.034)
    for malformed_line in (
        b"",
        b"M:72,GSR:309",
        b"BPM:72,GS",
        b"BPM:7BPM:72,GSR:309",
        b"BPM:72,GSR:3\xff9",
        b"IBI:828",
    ):
        assert parse_line(malformed_line) is None


@given(st.integers(0, 28), st.integers(0, 255), st.sampled_from(["changed", "lost", "added"]))
def test_one_corrupt_byte_never_gives_a_wrong_value(index, byte, mutation):
    line = build_firmware_line(61200, "BPM:72.4,GSR:309")
    corrupt_line = (
        line[:index] + (b"" if mutation == "lost" else bytes([byte])) + line[index + (mutation != "added") :]
    )
    assert parse_line(corrupt_line) in (None, parse_line(line))


@pytest.mark.parametrize("rate", [0.995, 1.005])
def test_the_device_clock_tracks_drift_despite_latency_and_a_restart(rate):
    clock, delays_s = DeviceClock(), np.random.default_rng(0).exponential(0.03, 3000)
    for line_index, delay_s in enumerate(delays_s):
        true_s, device_s = 1.8e9 + 0.2 * line_index, 0.2 * (line_index % 2000) * rate
        clock.observe(device_s, true_s + delay_s)
        assert line_index % 2000 < 10 or clock.to_local_s(device_s) == pytest.approx(true_s, abs=0.04)


def test_the_server_clock_offset_is_remeasured_after_the_local_clock_jumps():
    error_s = [-3600.0]
    clock = ServerClock(lambda: time.time() + error_s[0])
    assert clock.measure_offset(time.time) == pytest.approx(3600, abs=0.05)
    error_s[0] = 0.0
    assert (clock.offset_s, clock.needs_measurement) == (None, True)
    assert clock.measure_offset(time.time) == pytest.approx(0, abs=0.05)


class FakeServer:
    """A mock transport. Each of `faults` is the response or exception for one push, in order."""

    def __init__(self, clock_offset_s, *faults):
        self.clock_offset_s, self.faults, self.received_batches = clock_offset_s, list(faults), []
        self.client = httpx.Client(
            base_url="http://127.0.0.1/rig", transport=httpx.MockTransport(self.handle_request)
        )

    def handle_request(self, request):
        if request.url.path.endswith("clock"):
            return httpx.Response(200, json={"time": time.time() + self.clock_offset_s})
        self.received_batches.append(json.loads(request.content))
        fault = self.faults.pop(0) if self.faults else httpx.Response(200, json={"duplicate": False})
        if isinstance(fault, Exception):
            raise fault
        return fault


def test_an_hours_backlog_persists_across_a_restart_and_is_converted_to_server_time(tmp_path):
    with closing(Spool(tmp_path / "spool.db")) as spool:
        spool._execute("PRAGMA synchronous = OFF")
        for second in range(3600):
            spool.add("samples", {"streams": [build_stream("hr", 1.8e9 + second, 70)]}, None)
    server = FakeServer(clock_offset_s=100)
    with closing(Spool(tmp_path / "spool.db")) as spool:
        spool._execute("PRAGMA synchronous = OFF")
        uplink = Uplink(server.client, spool, ServerClock())
        while uplink.send_next_batch():
            pass
        assert spool.count_pending() == 0
    times_s = np.array([batch["streams"][0]["t"][0] for batch in server.received_batches])
    assert times_s == pytest.approx(1.8e9 + 100 + np.arange(3600), abs=0.2, rel=0)


@pytest.mark.parametrize(
    "fault",
    [
        httpx.ReadTimeout("slow"),
        httpx.Response(503),
        httpx.Response(401),
        httpx.Response(200, text="Wi-Fi sign-in"),
    ],
)
def test_an_unacknowledged_batch_is_resent_unchanged_after_a_restart_and_a_clock_change(tmp_path, fault):
    server = FakeServer(100, fault)
    with closing(Spool(tmp_path / "spool.db")) as spool:
        spool.add("samples", {"streams": [build_stream("hr", 1.8e9, 70)]}, None)
        with pytest.raises(CrosscheckError):
            Uplink(server.client, spool, ServerClock()).send_next_batch()
    server.clock_offset_s = 200
    with closing(Spool(tmp_path / "spool.db")) as spool:
        assert Uplink(server.client, spool, ServerClock()).send_next_batch()
    assert server.received_batches[0] == server.received_batches[1]


def test_a_rejected_batch_is_retained_and_does_not_block_later_batches(tmp_path):
    server = FakeServer(0, httpx.Response(422, json={"message": "no"}))
    with closing(Spool(tmp_path / "spool.db")) as spool:
        for value in (1, 2):
            spool.add("samples", {"streams": [build_stream("hr", 1.8e9, value)]}, 0.0)
        uplink = Uplink(server.client, spool, ServerClock())
        assert [uplink.send_next_batch() for _ in range(3)] == [True, True, False]
        assert spool._execute("SELECT seq FROM batch") == [(1,)]
        with pytest.raises(ConflictError, match="already running"):
            Spool(tmp_path / "spool.db")


def build_port_info(device, serial_number, location, vid=0x2341):
    return SimpleNamespace(
        device=device, vid=vid, pid=0x43, serial_number=serial_number, location=location, description="Uno"
    )


@pytest.mark.parametrize(
    ("ports_before", "ports_after", "expected_device"),
    [
        ([build_port_info("COM3", "A", "1-1")], [build_port_info("COM7", "A", "1-4")], "COM7"),
        ([build_port_info("COM3", None, "1-1")], [build_port_info("COM7", None, "1-4")], "COM7"),
        ([build_port_info("COM3", "A", "1-1")], [build_port_info("COM3", "B", "1-2")], None),
        (
            [build_port_info("COM3", "A", "1-1"), build_port_info("COM4", "B", "1-2")],
            [build_port_info("COM3", "B", "1-2")],
            None,
        ),
        (
            [build_port_info("COM3", None, "1-1"), build_port_info("COM4", None, "1-2")],
            [build_port_info("COM3", None, "1-2")],
            None,
        ),
        (
            [build_port_info("COM3", "0001", "1-1"), build_port_info("COM4", "0001", "1-2")],
            [build_port_info("COM3", "0001", "1-2"), build_port_info("COM4", "0001", "1-1")],
            "COM4",
        ),
    ],
)
def test_a_board_is_found_on_its_new_port_and_never_confused_with_another(
    monkeypatch, ports_before, ports_after, expected_device
):
    monkeypatch.setattr(serial_source, "comports", lambda: ports_before)
    finder = serial_source.PortFinder("COM3")
    finder.confirm_port(finder.find_port())
    monkeypatch.setattr(serial_source, "comports", lambda: ports_after)
    assert finder.find_port() == expected_device


def test_a_single_board_is_detected_and_two_require_the_port_option(monkeypatch):
    ports = [build_port_info("COM1", None, None, vid=None), build_port_info("COM3", "A", "1-1")]
    monkeypatch.setattr(serial_source, "comports", lambda: ports)
    assert serial_source.PortFinder(None).find_port() == "COM3"
    ports.append(build_port_info("COM4", "B", "1-2"))
    with pytest.raises(InvalidInputError, match=r"COM3.*COM4.*--port"):
        serial_source.PortFinder(None).find_port()


@given(st.lists(st.floats(0, 3000), min_size=1, max_size=40), st.floats(0, 3000), st.floats(0, 3000))
def test_slicing_a_chunk_neither_loses_nor_duplicates_samples(offsets_s, first_cut_s, second_cut_s):
    chunk = chunks.pack_samples(
        "hr", "bpm", (), [1.8e9 + offset_s for offset_s in offsets_s], range(len(offsets_s))
    )
    bounds_utc_s = sorted((1.8e9 + first_cut_s, 1.8e9 + second_cut_s))
    slices = filter(
        None, [chunks.slice_chunk(chunk, *bounds_utc_s), *chunks.exclude_interval(chunk, *bounds_utc_s)]
    )
    runs = [run for chunk_slice in slices for run in chunks.split_long_chunk(chunk_slice)]
    assert sorted(chunks.unpack_signals(runs)[0].values) == list(range(len(offsets_s)))
    assert all(run.end_utc_s - run.start_utc_s <= chunks.MAX_CHUNK_DURATION_S for run in runs)
