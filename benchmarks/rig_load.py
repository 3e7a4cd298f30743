"""Measure push latency and throughput of concurrent rigs on SQLite, while a debrief page is in use.

python -m benchmarks.rig_load [--seconds 600]
"""

import argparse
import asyncio
import itertools
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path

import numpy as np
import psutil

from tests.support.browser import launch_chromium, open_authenticated_page
from tests.support.rigs import RigClient
from tests.support.server import Account, Server, wait_until
from tests.support.stack import find_free_port

LOW_RATE_RIG_COUNT, EEG_RIG_COUNT = 50, 5
EEG_HZ = 128
ELECTRODES = ["AF3", "F7", "F3", "FC5", "T7", "P7", "O1", "O2", "P8", "T8", "FC6", "F4", "F8", "AF4"]
REST_S = 130
CONNECTION_COUNT = 8
CLICK_INTERVAL_S = 5
CLICKS_PER_RELOAD = 12


class RigSimulator:
    """Generates one rig's signals and sends them over a raw socket, to minimise the client's CPU use."""

    def __init__(self, rig: RigClient, rig_index: int) -> None:
        self.rig, self.has_eeg, self.seq = rig, rig_index >= LOW_RATE_RIG_COUNT, itertools.count()
        self.rng, self.sent_until_s = np.random.default_rng(rig_index), time.time() - REST_S
        self.eeg = [
            json.dumps(self._generate_eeg_second().round(2).tolist()) for _ in range(7 * self.has_eeg)
        ]

    def _generate_eeg_second(self) -> np.ndarray:
        return self.rng.normal(0, 3, (EEG_HZ + 7, len(ELECTRODES))).cumsum(axis=0)[7:] * 0.3

    def build_body(self, end_s: float) -> bytes:
        """Return the JSON batch for the second that ends at `end_s`."""
        seq, t = next(self.seq), [round(end_s - 0.2 * n, 3) for n in range(4, -1, -1)]
        streams = [
            json.dumps(
                {
                    "kind": kind,
                    "unit": unit,
                    "t": t,
                    "values": (mean + self.rng.integers(3, size=5)).tolist(),
                }
            )
            for kind, unit, mean in (("hr", "bpm", 72), ("gsr", "grove_counts", 310))
        ]
        if self.has_eeg:
            t = (end_s - np.arange(EEG_HZ)[::-1] / EEG_HZ).round(5).tolist()
            stream_json = json.dumps({"kind": "eeg", "unit": "uV", "channels": ELECTRODES, "t": t})
            streams.append(f'{stream_json[:-1]}, "values": {self.eeg[seq % len(self.eeg)]}}}')
        return f'{{"boot": "bench", "seq": {seq}, "streams": [{", ".join(streams)}]}}'.encode()

    async def send_body(
        self, connection: tuple[asyncio.StreamReader, asyncio.StreamWriter], body: bytes
    ) -> dict:
        reader, writer = connection
        request_head = (
            "POST /api/v1/rig/samples HTTP/1.1\r\nHost: 127.0.0.1\r\n"
            f"Authorization: Bearer {self.rig.token}\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
        )
        writer.write(request_head.encode() + body)
        response_head = await reader.readuntil(b"\r\n\r\n")
        content = await reader.readexactly(int(response_head.partition(b"content-length: ")[2].split()[0]))
        assert response_head.startswith(b"HTTP/1.1 200"), content
        return json.loads(content)

    def push_backlog(self) -> None:
        """Push the samples from `sent_until_s` to now, up to 20 s per request."""
        ends_s = np.arange(self.sent_until_s + 1, time.time(), 1.0).tolist()
        for start_index in range(0, len(ends_s), 20):
            batches = [json.loads(self.build_body(end_s)) for end_s in ends_s[start_index : start_index + 20]]
            self.rig.push_samples(*(stream for batch in batches for stream in batch["streams"]))
        self.sent_until_s = max(ends_s, default=self.sent_until_s)


def create_assigned_rigs(server: Server, instructor: Account) -> list[RigSimulator]:
    """Assign each rig to its own session with a baseline, so that every response has a tier and a load."""
    simulators, baseline_spans = [], []
    for rig_index in range(LOW_RATE_RIG_COUNT + EEG_RIG_COUNT):
        simulator, session = RigSimulator(RigClient(server), rig_index), instructor.create_session()
        baseline_span = {
            "start_utc_s": simulator.sent_until_s,
            "end_utc_s": simulator.sent_until_s + REST_S - 5,
        }
        simulator.rig.assign_to_session(
            instructor, session, session["crew"][0], start_utc_s=simulator.sent_until_s
        )
        simulator.push_backlog()
        simulators.append(simulator)
        baseline_spans.append((f"/sessions/{session['id']}/crew/{session['crew'][0]['id']}", baseline_span))
    for participant_url, baseline_span in baseline_spans:
        wait_until(
            lambda: instructor.put(f"{participant_url}/quiet", json=baseline_span).is_success,  # noqa: B023
            "the rest",
        )
    for participant_url, _ in baseline_spans:
        wait_until(
            lambda: instructor.get(f"{participant_url}/physiology").json().get("baseline"),  # noqa: B023
            "a baseline",
        )
    for simulator in simulators * 2:
        simulator.push_backlog()
    return simulators


async def push_periodically(port: int, simulator: RigSimulator, seconds: int) -> list[tuple[float, dict]]:
    """Push once per second and return each `(latency_s, response)`.

    Latency is measured from the scheduled send time, which avoids coordinated omission.
    """
    connection, results = await asyncio.open_connection("127.0.0.1", port), []
    first_s = time.time() + 0.2 + simulator.rng.random()
    for second in range(seconds):
        simulator.sent_until_s += 1
        body = simulator.build_body(simulator.sent_until_s)
        await asyncio.sleep(first_s + second - time.time())
        response = await simulator.send_body(connection, body)
        results.append((time.time() - first_s - second, response))
    connection[1].close()
    return results


async def measure_throughput(port: int, simulators: list[RigSimulator], seconds: float) -> float:
    """Return the maximum pushes per second, with the same mix of request bodies."""
    simulator_cycle, deadline_s = itertools.cycle(simulators), time.monotonic() + seconds

    async def push_until_deadline() -> int:
        connection, push_count = await asyncio.open_connection("127.0.0.1", port), 0
        while time.monotonic() < deadline_s:
            simulator = next(simulator_cycle)
            await simulator.send_body(connection, simulator.build_body(time.time()))
            push_count += 1
        connection[1].close()
        return push_count

    return sum(await asyncio.gather(*(push_until_deadline() for _ in range(CONNECTION_COUNT)))) / seconds


@contextmanager
def run_baseline_server(directory: Path) -> Iterator[int]:
    port = find_free_port()
    command = [sys.executable, "-m", "uvicorn", "benchmarks.rig_bare_route:api", "--log-level", "error"]
    process = subprocess.Popen(
        [*command, "--port", str(port)], env=os.environ | {"BARE_DATABASE": str(directory / "bare.db")}
    )
    try:
        wait_until(psutil.Process(process.pid).net_connections, "the bare route")
        yield port
    finally:
        process.terminate()


def simulate_debrief_user(
    server: Server,
    instructor: Account,
    ready: threading.Event,
    stop: threading.Event,
    reload_times_s: list[float],
    click_times_s: list[float],
) -> None:
    session, demo = instructor.create_session(), Path(str(files("app.demo")))
    instructor.upload_file(session, demo / "event-log.csv")
    for name in ("heart-and-skin.csv", "profile.json"):
        instructor.upload_file(session, demo / name, owner=session["crew"][0])
    instructor.wait_for_jobs(session)
    with (
        launch_chromium() as browser,
        open_authenticated_page(browser, server, instructor) as page,
    ):
        page.goto(f"/sessions/{session['id']}")
        ready.set()
        for click_count in itertools.count(1):
            start_s, should_reload = time.perf_counter(), click_count % CLICKS_PER_RELOAD == 0
            if should_reload:
                page.reload()
            page.locator(".agenda-head").nth(click_count % 2).click()
            (reload_times_s if should_reload else click_times_s).append(time.perf_counter() - start_s)
            if stop.wait(CLICK_INTERVAL_S):
                return


async def push_from_all_rigs(
    port: int, simulators: list[RigSimulator], seconds: int
) -> list[list[tuple[float, dict]]]:
    return await asyncio.gather(*(push_periodically(port, simulator, seconds) for simulator in simulators))


def print_latencies(name: str, results: list[tuple[float, dict]]) -> None:
    delays_ms = np.array([delay_s for delay_s, _ in results]) * 1000
    tier_fraction, load_fraction = (
        np.mean([response[key] is not None for _, response in results]) for key in ("tier", "load")
    )
    p50_ms, p95_ms, p99_ms = np.percentile(delays_ms, [50, 95, 99])
    print(
        f"{name}: {len(results)} pushes, median {p50_ms:.1f} ms, p95 {p95_ms:.1f}, p99 {p99_ms:.0f}; "
        f"{np.mean(delays_ms <= 50):.1%} within 50 ms, "
        f"{tier_fraction:.1%} with a tier, {load_fraction:.1%} with a load"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=600)
    seconds = parser.parse_args().seconds
    with (
        tempfile.TemporaryDirectory() as temporary_directory,
        Server(Path(temporary_directory) / "data") as server,
    ):
        instructor, reload_times_s, click_times_s = (
            server.create_account("instructor"),
            list[float](),
            list[float](),
        )
        ready, stop = threading.Event(), threading.Event()
        browser_thread = threading.Thread(
            target=simulate_debrief_user,
            args=(server, instructor, ready, stop, reload_times_s, click_times_s),
        )
        browser_thread.start()
        assert ready.wait(300)
        simulators = create_assigned_rigs(server, instructor)
        reload_times_s.clear()
        click_times_s.clear()
        results = asyncio.run(push_from_all_rigs(server.port, simulators, seconds))
        stop.set()
        browser_thread.join()
        print_latencies("All rigs", [result for rig_results in results for result in rig_results])
        print_latencies(
            "EEG rigs", [result for rig_results in results[LOW_RATE_RIG_COUNT:] for result in rig_results]
        )
        for name, times_s in (("clicked", click_times_s), ("opened and clicked", reload_times_s)):
            if times_s:
                print(f"Debrief page {name}: median {np.median(times_s):.2f} s, longest {max(times_s):.2f} s")
        stored_count, sent_count = (
            sum(len(simulator.rig.load_stored_signal("hr").t_s) for simulator in simulators),
            sum(5 * next(simulator.seq) for simulator in simulators),
        )
        print(f"Heart rate samples: {sent_count} sent, {stored_count} stored")
        throughput = asyncio.run(measure_throughput(server.port, simulators, min(seconds / 4, 15)))
    with (
        tempfile.TemporaryDirectory() as temporary_directory,
        run_baseline_server(Path(temporary_directory)) as port,
    ):
        baseline_throughput = asyncio.run(measure_throughput(port, simulators, min(seconds / 4, 15)))
    print(
        f"Throughput: {throughput:.0f} pushes a second, "
        f"bare route {baseline_throughput:.0f}: {throughput / baseline_throughput:.0%}"
    )


if __name__ == "__main__":
    main()
