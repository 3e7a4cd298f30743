"""Time the debrief and its replay in Chromium, with sound and four hours of 40 parameters at 20 Hz.

Run `python -m benchmarks.flight_replay FLIGHT_LOG [DIRECTORY]`. The log is repeated, and added to the long
session of `benchmarks.debrief_page`. DIRECTORY caches that session for the next run.
"""

import json
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, Page
from sqlalchemy import delete

from app.cli.common import set_data_directory
from app.clock.offset_and_drift import SyncPoint
from app.flight.recordings import join_flight_signals
from app.readers.read import read_file
from benchmarks.debrief_page import FRAME_RATE_SCRIPT, RENDER_TIME_SCRIPT, measure_page_load_ms, print_median
from benchmarks.flight_speed import repeat_flight
from tests.support.browser import launch_chromium, open_monitored_page
from tests.support.server import PASSWORD, Server, wait_until
from tests.support.synthetic.flight_csv import write_flight_csv

HOURS = 4
PARAMETER_COUNT = 40
FRAME_RATE_DURATION_S = 3  # of FRAME_RATE_SCRIPT
REPLAY_SELECTOR = ".flight-display [aria-busy=false]"


def write_long_flight(flight_log: Path, path: Path) -> Path:
    """Parameters that the log lacks are omitted, and replaced by columns of noise."""
    signals = repeat_flight(join_flight_signals(read_file(flight_log)), HOURS)
    t_s, rng = signals[0].t_s, np.random.default_rng(0)
    columns = {signal.kind: signal.values for signal in signals if signal.values.any()}
    columns |= {
        f"sensor_{index}": rng.normal(size=len(t_s)) for index in range(PARAMETER_COUNT - len(columns))
    }
    return write_flight_csv(path, {"time_s": t_s} | columns)


def prepare_session(flight_log: Path, directory: Path) -> dict[str, str]:
    from app.services.common.current_user import Viewer
    from app.services.recordings import files, placement
    from app.services.registry import load_registry
    from app.store.database import write_transaction
    from app.store.tables.jobs import Job
    from benchmarks import debrief_page_data

    load_registry()
    if not (index_path := directory / "index.json").exists():
        with Server(directory / "data") as server:
            account = server.create_account("instructor")
        viewer = Viewer(account.id, "Test instructor", "instructor")
        session_id = debrief_page_data.create_two_pilot_session(viewer, directory / "long", HOURS)
        event_log = files.list_files(viewer, session_id)[0].recordings[0]
        flight_path = write_long_flight(flight_log, directory / "flight.csv")
        flight = debrief_page_data.import_recording(viewer, session_id, flight_path)
        placement.pair_recordings(viewer, session_id, flight.id, event_log.id, [SyncPoint(0.0, 0.0)])
        with write_transaction() as db:  # the new file has queued a transcription of the audio
            db.execute(delete(Job))
        index_path.write_text(json.dumps({"session": session_id, "email": account.email}), encoding="utf-8")
    return json.loads(index_path.read_text(encoding="utf-8"))


def measure_frames(browser: Browser, page: Page, label: str) -> None:
    """Print the frame rate, and the CPU time for each frame, which a busy machine changes much less."""
    page_session, browser_session = page.context.new_cdp_session(page), browser.new_browser_cdp_session()
    page_session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def read_cpu_s() -> np.ndarray:
        metrics = {
            item["name"]: item["value"] for item in page_session.send("Performance.getMetrics")["metrics"]
        }
        processes = browser_session.send("SystemInfo.getProcessInfo")["processInfo"]
        return np.array([metrics["TaskDuration"], sum(process["cpuTime"] for process in processes)])

    start_cpu_s = read_cpu_s()
    fps = page.evaluate(FRAME_RATE_SCRIPT, False)
    main_ms, total_ms = (read_cpu_s() - start_cpu_s) * 1000 / (fps * FRAME_RATE_DURATION_S)
    assert page.evaluate("!document.querySelector('audio').paused"), "The audio is not playing."
    page_session.detach()
    print(f"{label}: {fps:.0f} fps; CPU for a frame: {main_ms:.1f} ms main thread, {total_ms:.1f} ms in all")


def measure_replay(browser: Browser, page: Page, session_id: str) -> None:
    path = f"/sessions/{session_id}"
    print_median("First opening, to the agenda", "ms", lambda _: measure_page_load_ms(page, path), 1)
    print_median("Opening again, to the agenda", "ms", lambda _: measure_page_load_ms(page, path))
    page.add_init_script(
        RENDER_TIME_SCRIPT.replace("whenShown", "whenReplayShown") % json.dumps(REPLAY_SELECTOR)
    )
    print_median(
        "Opening again, to the replay",
        "ms",
        lambda _: measure_page_load_ms(page, path) and page.evaluate("whenReplayShown"),
    )
    for route in ("replay", "replay/samples?start_s=3600"):
        print(f"GET /{route}: {len(page.request.get(f'/api/v1{path}/{route}').body()) / 1000:.0f} kB")
    page.locator(".flight-replay").evaluate("panel => panel.scrollIntoView({ block: 'end' })")
    framing = page.get_by_label("What the track view shows")
    framing.select_option("0")  # seeks to the first approach
    page.get_by_role("button", name="Play", exact=True).click()
    for value, label in (("0", "an approach"), ("follow", "following"), ("all", "the whole flight")):
        framing.select_option(value)
        for mode in ("Plan", "3D"):
            page.get_by_role("button", name=mode, exact=True).click()
            measure_frames(browser, page, f"{mode}, {label}")
    page.locator(".flight-replay").evaluate("panel => { panel.style.display = 'none' }")
    measure_frames(browser, page, "With the replay hidden")


def main(flight_log: Path, directory: Path) -> None:
    set_data_directory(directory / "data")
    index = prepare_session(flight_log, directory)
    with (
        Server(directory / "data") as server,
        launch_chromium() as browser,
        open_monitored_page(browser, server.url) as page,
    ):
        credentials = {"email": index["email"], "password": PASSWORD}
        page.request.post("/sign-in", form=credentials, headers={"Origin": server.url})
        page.add_init_script(RENDER_TIME_SCRIPT % json.dumps(".agenda-head, .row-link"))
        jobs_url = f"/api/v1/sessions/{index['session']}/jobs"
        time.sleep(10)  # the workers start
        wait_until(
            lambda: all(job["state"] in ("done", "failed") for job in page.request.get(jobs_url).json()),
            "the session's jobs",
            interval_s=2,
        )
        time.sleep(20)  # the server judges its latest long session
        measure_page_load_ms(page, "/")  # warms the browser's script cache
        measure_replay(browser, page, index["session"])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary_directory:
        main(Path(sys.argv[1]), Path(sys.argv[2] if len(sys.argv) > 2 else temporary_directory).resolve())
