"""Playback of a screen recording, and tablet sign-in by QR code."""

import base64
import socket
import subprocess

import segno
from playwright.sync_api import expect

from tests.support import prerequisites
from tests.support.browser import TABLET, open_monitored_page
from tests.support.server import Server, assert_success

DROP_FILE_SCRIPT = """(encoded) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([Uint8Array.from(atob(encoded), (c) => c.charCodeAt(0))], "screen.mkv"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def test_video_playback_is_not_interrupted_by_a_debrief_update(instructor, open_page, tmp_path):
    input_arguments = [
        "-f",
        "lavfi",
        "-i",
        "testsrc=s=160x90:r=2",
        "-f",
        "lavfi",
        "-i",
        "anullsrc=r=16000:cl=mono",
    ]
    video_path = tmp_path / "screen.mkv"
    subprocess.run(
        [
            prerequisites.require_program("ffmpeg"),
            "-v",
            "error",
            *input_arguments,
            "-t",
            "90",
            "-pix_fmt",
            "yuv420p",
            video_path,
        ],
        check=True,
    )
    session_path = f"/sessions/{instructor.create_session()['id']}"
    with open_page(instructor, f"{session_path}/files") as page:
        page.wait_for_selector(".drop-zone")
        page.evaluate(DROP_FILE_SCRIPT, base64.b64encode(video_path.read_bytes()).decode())
        expect(page.get_by_role("heading", name="screen.mkv")).to_be_visible()
        page.get_by_role("link", name="Open the debrief").click()
        page.wait_for_function("() => document.querySelector('video')?.videoWidth > 0", timeout=300_000)
        page.get_by_label("On 10 seconds").click()
        page.get_by_role("button", name="Play", exact=True).click()
        page.wait_for_function("() => document.querySelector('video').currentTime > 10.2")
        page.evaluate("""() => {
            window.interruptions = [];
            for (const type of ['pause', 'seeking', 'emptied'])
                document.querySelector('video').addEventListener(type, () => interruptions.push(type));
        }""")
        assert_success(instructor.put(f"{session_path}/markers/a", json={"kind": "good", "t_s": 3}))
        expect(page.locator(".markers-lane")).to_be_visible()
        assert page.evaluate("() => [interruptions, document.querySelector('video').paused]") == [[], False]


def test_the_qr_code_signs_a_tablet_in_once_at_the_simulator_page(browser, tmp_path):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    server = Server(tmp_path / "data", public_url=f"http://127.0.0.1:{port}")
    server.port = port
    with server, open_monitored_page(browser, server.url, viewport=TABLET) as tablet_page:
        session = server.admin.create_session()
        link = assert_success(server.admin.post(f"/sessions/{session['id']}/tablet-link"))
        assert link["image"] == segno.make(link["url"]).svg_data_uri(light="white", scale=6)
        tablet_page.goto(link["url"])
        tablet_page.get_by_role("button", name="Use a tablet").click()
        expect(tablet_page.get_by_alt_text("A QR code")).to_be_visible()
        assert tablet_page.request.get(link["url"]).status == 404
