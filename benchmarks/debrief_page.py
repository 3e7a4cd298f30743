"""Time the debrief page and the session list in Chromium.

Run `python -m benchmarks.debrief_page [DIRECTORY]`. It requires the test extra, Chromium and ffmpeg.
DIRECTORY caches the generated sessions for the next run.
"""

import json
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Page

from app.cli.common import set_data_directory
from tests.support.browser import launch_chromium, open_monitored_page
from tests.support.server import PASSWORD, Server

REPEAT_COUNT = 5
OTHER_SESSION_COUNT = 10_000

# Resolves with the milliseconds from the start of navigation to the frame after SELECTOR first matches.
RENDER_TIME_SCRIPT = """window.whenShown = new Promise((done) => {
    const finish = () => done(performance.now());
    const poll = () => requestAnimationFrame(document.querySelector(%s) ? finish : poll);
    poll();
});"""
PLAYBACK_LATENCY_SCRIPT = """async (index) => {
    const audio = document.querySelector("audio");
    const startMs = performance.now();
    document.querySelectorAll(".agenda-head")[index].click();
    const from_s = audio.currentTime;
    const isSilent = () => audio.seeking || audio.currentTime <= from_s + 0.001;
    while (isSilent()) await new Promise((on) => setTimeout(on, 2));
    return performance.now() - startMs;
}"""
FRAME_RATE_SCRIPT = """async (zooming) => {
    const [startMs, plot] = [performance.now(), document.querySelector(".plot")];
    let frames = 0;
    for (; performance.now() - startMs < 3000; frames++) {
        const wheel = { ctrlKey: true, deltaY: frames % 80 < 40 ? -12 : 12, clientX: 900 };
        if (zooming) plot.dispatchEvent(new WheelEvent("wheel", wheel));
        await new Promise(requestAnimationFrame);
    }
    return frames / 3;
}"""


def prepare_sessions(directory: Path) -> dict[str, str]:
    from app.services.common.current_user import Viewer
    from app.services.registry import load_registry
    from benchmarks import debrief_page_data

    load_registry()

    if not (index_path := directory / "index.json").exists():
        with Server(directory / "data") as server:
            account = server.create_account("instructor")
        viewer = Viewer(account.id, "Test instructor", "instructor")
        session_ids = {
            name: debrief_page_data.create_two_pilot_session(viewer, directory / name, hours)
            for name, hours in (("short", 0.1), ("long", 4))
        }
        debrief_page_data.copy_session_rows(session_ids["short"], OTHER_SESSION_COUNT)
        index_path.write_text(json.dumps(session_ids | {"email": account.email}), encoding="utf-8")
    return json.loads(index_path.read_text(encoding="utf-8"))


def measure_page_load_ms(page: Page, path: str) -> float:
    page.goto("about:blank")
    page.goto(path, wait_until="commit")
    return page.evaluate("whenShown")


def print_median(
    label: str, unit: str, measure: Callable[[int], float], repeat_count: int = REPEAT_COUNT
) -> None:
    values = [measure(index) for index in range(repeat_count)]
    print(
        f"{label}: {statistics.median(values):.0f} {unit} (from {min(values):.0f} to {max(values):.0f})",
        flush=True,
    )


def measure_session(page: Page, name: str, session_id: str) -> None:
    path = f"/sessions/{session_id}"
    print_median(f"{name}, shared screen", "ms", lambda _: measure_page_load_ms(page, f"{path}?screen=1"), 1)
    print_median(f"{name}, first opening", "ms", lambda _: measure_page_load_ms(page, path), 1)
    print_median(f"{name}, opening again", "ms", lambda _: measure_page_load_ms(page, path))
    page.mouse.click(5, 5)  # the autoplay policy requires a user gesture
    print_median(f"{name}, click to sound", "ms", lambda index: page.evaluate(PLAYBACK_LATENCY_SCRIPT, index))
    page.locator(".said .moment").first.click()
    print_median(f"{name}, playhead", "fps", lambda _: page.evaluate(FRAME_RATE_SCRIPT, False), 1)
    print_median(f"{name}, zooming while playing", "fps", lambda _: page.evaluate(FRAME_RATE_SCRIPT, True), 1)


def measure_ruling_ms(page: Page, session_url: str, origin: str) -> float:
    key = page.request.get(f"{session_url}/room").json()["room"]["debrief"]["evidence"][0]["key"]
    start_s = time.perf_counter()
    page.request.post(
        f"{session_url}/rulings", data=[{"key": key, "action": "accept"}], headers={"Origin": origin}
    )
    page.request.get(f"{session_url}/room")
    return (time.perf_counter() - start_s) * 1000


def main(directory: Path) -> None:
    set_data_directory(directory / "data")
    session_index = prepare_sessions(directory)
    with (
        Server(directory / "data") as server,
        launch_chromium() as browser,
        open_monitored_page(browser, server.url) as page,
    ):
        page.request.post(
            "/sign-in",
            form={"email": session_index["email"], "password": PASSWORD},
            headers={"Origin": server.url},
        )
        page.add_init_script(RENDER_TIME_SCRIPT % json.dumps(".agenda-head, .row-link"))
        time.sleep(12)  # the workers start, and the server judges its latest long session
        for path in ("/", f"/sessions/{session_index['short']}"):
            measure_page_load_ms(page, path)  # warms the browser's script cache
        print_median(
            f"The list of {OTHER_SESSION_COUNT:,} sessions", "ms", lambda _: measure_page_load_ms(page, "/")
        )
        measure_session(page, "6 minutes", session_index["short"])
        measure_session(page, "4 hours", session_index["long"])
        page.goto("about:blank")
        for name, session_id in (("6 minutes", session_index["short"]), ("4 hours", session_index["long"])):
            session_url = f"/api/v1/sessions/{session_id}"
            print_median(
                f"{name}, a ruling and the new debrief",
                "ms",
                lambda _, session_url=session_url: measure_ruling_ms(page, session_url, server.url),
                2,
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary_directory:
        main(Path(sys.argv[1] if len(sys.argv) > 1 else temporary_directory).resolve())
