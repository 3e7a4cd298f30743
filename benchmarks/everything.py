"""Time each feature through the CLI, HTTP and the page, on 6 minutes, 4 hours and 40 hours of data.

    python -m benchmarks.everything [--hours 0.1 4 40] [--specialised]

The data is synthetic. `--specialised` also runs SPECIALISED_BENCHMARKS, which compare against their own
baselines and take about an hour. It requires the test extra, Chromium and ffmpeg.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from playwright.sync_api import Page

from app.cli.common import set_data_directory
from app.services.common.current_user import Viewer
from app.services.registry import load_registry
from benchmarks import debrief_page_data
from tests.support.browser import launch_chromium, open_monitored_page, sign_in
from tests.support.cli import CLI_COMMAND
from tests.support.flights import PROFILE
from tests.support.records import get_participant_url, sign_record
from tests.support.server import Account, Server, assert_success

SPECIALISED_BENCHMARKS = (
    "import_speed",
    "judge_speed",
    "beats",
    "workload",
    "speech_speed",
    "rig_load",
    "debrief_page",
    "records",
)
READ_ROUTES = {
    "debrief, as JSON": "debrief",
    "timeline": "timeline",
    "search": "search?text=runway",
    "alignment": "alignment",
    "transcript, as WebVTT": "exports/transcript.vtt",
    "evidence, as CSV": "exports/evidence.csv",
    "signals, as CSV": "exports/signals.csv",
}
PAGES = {
    "debrief": ("", ".agenda-head"),
    "files": ("/files", "#file-cards .card"),
    "align": ("/align", "#page .card"),
    "physiology": ("/physiology", "#page .card"),
    "report": ("/report", "#page .card"),
}

Timer = Callable[[str, Callable[[], object]], None]


def measure_duration_s(action: Callable[[], object]) -> float:
    start_s = time.perf_counter()
    action()
    return time.perf_counter() - start_s


def bind_command(*arguments: object, program: list[str] = CLI_COMMAND) -> Callable[[], object]:
    return partial(subprocess.run, [*program, *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)


def time_commands(time_action: Timer, directory: Path, hours: float) -> None:
    log, sensor, beats = directory / "event-log.csv", directory / "heart-and-skin.csv", directory / "rr.txt"
    np.savetxt(beats, np.random.default_rng(0).normal(800, 25, int(hours * 4500)), fmt="%.0f")
    baseline_source = (
        "import pandas, sys; pandas.to_datetime(pandas.read_csv(sys.argv[1]).iloc[:, 0].str[1:])"
    )
    time_action("CLI | inspect a sensor file", bind_command("inspect", sensor))
    time_action(
        "CLI | *baseline: pandas reads it*",
        bind_command("-c", baseline_source, sensor, program=[sys.executable]),
    )
    time_action(
        "CLI | analyse",
        bind_command("analyse", log, sensor, "--scenario", "busan", "--profile", PROFILE, "--json"),
    )
    time_action("CLI | hrv", bind_command("hrv", beats, "--json"))


def time_maintenance_commands(time_action: Timer, directory: Path, data_dir: Path) -> None:
    time_action("CLI | backup", bind_command("backup", directory / "backup.zip", "--data-dir", data_dir))
    time_action("CLI | *baseline: copy the folder*", partial(shutil.copytree, data_dir, directory / "copy"))
    time_action(
        "CLI | restore",
        bind_command("restore", directory / "backup.zip", "--data-dir", directory / "restored"),
    )
    time_action("CLI | check", bind_command("check", "--data-dir", data_dir))


def upload_and_wait_for_debrief(instructor: Account, directory: Path) -> None:
    session = instructor.create_session()
    instructor.upload_file(session, directory / "event-log.csv")
    for path in (PROFILE, directory / "heart-and-skin.csv"):
        instructor.upload_file(session, path, owner=session["crew"][0])
    assert {job["state"] for job in instructor.wait_for_jobs(session)} == {"done"}
    instructor.get(f"/sessions/{session['id']}/room").raise_for_status()


def time_requests(time_action: Timer, instructor: Account, session: dict) -> None:
    def bind_request(path: str) -> Callable[[], object]:
        return lambda: instructor.get(path).raise_for_status()

    session_url, participant_url = f"/sessions/{session['id']}", get_participant_url(session)
    time_action("HTTP | judge, first time", bind_request(f"{session_url}/room"))
    for name, path in READ_ROUTES.items():
        time_action(f"HTTP | {name}", bind_request(f"{session_url}/{path}"))
    time_action("HTTP | grade and sign", lambda: sign_record(instructor, participant_url))
    time_action("HTTP | report, as PDF", bind_request(f"{participant_url}/report.pdf"))


def open_page(page: Page, path: str, selector: str) -> None:
    page.goto(path, wait_until="commit")
    page.wait_for_selector(selector)


def time_pages(time_action: Timer, page: Page, session_id: str) -> None:
    open_page(page, f"/sessions/{session_id}", ".agenda-head")  # warms the browser's script cache
    for name, (path, selector) in PAGES.items():
        page.goto("about:blank")
        time_action(f"Page | {name}", partial(open_page, page, f"/sessions/{session_id}{path}", selector))


def time_all_features(time_action: Timer, directory: Path, hours: float) -> None:
    server = Server(directory / "data")
    set_data_directory(server.data_dir)
    with server:
        instructor = server.create_account("instructor")
    viewer = Viewer(instructor.id, "Test instructor", "instructor")
    session_id = debrief_page_data.create_two_pilot_session(viewer, directory, hours)
    time_action("CLI | --help", bind_command("--help"))
    time_commands(time_action, directory, hours)
    time_maintenance_commands(time_action, directory, server.data_dir)
    time_action("CLI | serve, until it answers", server.start)
    try:
        time_requests(time_action, instructor, assert_success(instructor.get(f"/sessions/{session_id}")))
        with launch_chromium() as browser, open_monitored_page(browser, server.url) as page:
            sign_in(page, instructor)
            time_pages(time_action, page, session_id)
        time_action(
            "HTTP | upload a log and a sensor file, until judged",
            lambda: upload_and_wait_for_debrief(instructor, directory),
        )
    finally:
        server.stop()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--hours", type=float, nargs="+", default=[0.1, 4, 40])
    parser.add_argument("--specialised", action="store_true")
    options = parser.parse_args()
    load_registry()
    times_s: dict[str, list[float]] = defaultdict(list)

    def time_action(name: str, action: Callable[[], object]) -> None:
        times_s[name].append(measure_duration_s(action))
        print(f"{name}: {times_s[name][-1]:.2f} s", file=sys.stderr)

    for hours in options.hours:
        with tempfile.TemporaryDirectory() as temporary_directory:
            time_all_features(time_action, Path(temporary_directory), hours)
    print("| Through | Seconds for |", " | ".join(f"{hours:g} h" for hours in options.hours), "|")
    print("|---|---|" + "---:|" * len(options.hours))
    for name, row in sorted(times_s.items(), key=lambda item: item[0].partition(" ")[0]):
        print(f"| {name} |", " | ".join(f"{duration_s:.2f}" for duration_s in row), "|", flush=True)
    for name in SPECIALISED_BENCHMARKS if options.specialised else ():
        subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)


if __name__ == "__main__":
    main()
