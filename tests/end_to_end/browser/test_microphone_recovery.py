"""A browser's microphone resumes after an interruption, or reports on that device that it has stopped."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from app.core.wav import HEADER_BYTES, RATE_HZ
from tests.support.browser import assert_accessible, assert_no_horizontal_overflow
from tests.support.server import assert_success, wait_until

# Exposes the track and the capturing AudioContext, which an operating system would interrupt.
SYNTHETIC_MICROPHONE = """window.openCount = 0;
if (navigator.mediaDevices) navigator.mediaDevices.getUserMedia = async () => {
  if (sessionStorage.isDenied) throw new DOMException("Denied", "NotAllowedError");
  const context = new AudioContext(), tone = new OscillatorNode(context);
  const destination = context.createMediaStreamDestination();
  tone.connect(destination);
  tone.start();
  openCount++;
  window.track = destination.stream.getTracks()[0];
  Object.defineProperty(track, "label", { value: sessionStorage.deviceLabel ?? "Headset" });
  return destination.stream;
};
const createSource = AudioContext.prototype.createMediaStreamSource;
AudioContext.prototype.createMediaStreamSource = function (stream) {
  window.sourceNode = createSource.call(this, stream);
  return sourceNode;
};"""

INTERRUPTIONS = {
    "suspended": "sourceNode.context.resume = () => new Promise(() => {}); sourceNode.context.suspend()",
    "delivering no audio": "sourceNode.disconnect()",
    "disconnected": "track.stop()",
    "muted": "Object.defineProperty(track, 'muted', { value: true }); null",
}


@pytest.fixture
def session_path(instructor):
    session = instructor.create_session(scenario="none")
    yield f"/sessions/{session['id']}"
    assert_success(instructor.post(f"/sessions/{session['id']}/live/end"))


@pytest.fixture
def page(instructor, open_page):
    with open_page(instructor, "/api/v1/health", expected_errors=["ERR_FAILED"]) as opened_page:
        opened_page.context.add_init_script(SYNTHETIC_MICROPHONE)
        opened_page.on("dialog", lambda dialog: dialog.accept())
        yield opened_page


def start_recording(page, session_path, *, is_headset=False):
    page.goto(f"{session_path}/live")
    page.get_by_role("button", name="Record microphone").click()
    page.get_by_label("Who can it hear?").select_option(index=int(is_headset))
    with page.expect_response(re.compile("/audio")):
        page.get_by_role("button", name="Start recording").click()


def get_microphone(instructor, session_path):
    (microphone,) = assert_success(instructor.get(f"{session_path}/live"))["microphones"]
    return microphone


def test_each_interruption_is_reported_and_resumes_into_the_same_recording(page, instructor, session_path):
    start_recording(page, session_path)
    alert, badge = page.locator(".live-interrupted"), page.locator(".live-recording")
    for reason, script in INTERRUPTIONS.items():
        page.evaluate(script)
        expect(alert).to_contain_text(re.compile(f"Not recording.*{reason}"))
        expect(badge).to_have_count(0)
        expect(page.get_by_text("Running", exact=True)).to_have_count(0)
        page.get_by_role("button", name="Resume recording").click()
        expect(badge).to_contain_text("Recording")
    page.evaluate("sourceNode.context.suspend()")
    page.wait_for_function("() => sourceNode.context.state === 'running'")

    page.evaluate(INTERRUPTIONS["suspended"])
    expect(alert).to_be_visible()
    assert_accessible(page)
    assert_no_horizontal_overflow(page)
    page.get_by_role("button", name="End recording").click()
    expect(page.get_by_role("button", name="Record microphone")).to_be_enabled()
    assert get_microphone(instructor, session_path)["stopped"]


def test_audio_before_a_stall_keeps_its_timestamps(page, instructor, session_path):
    start_recording(page, session_path)
    page.evaluate("""async () => {
      const { context } = sourceNode, sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
      await sleep(700);
      context.resume = async () => {};
      await context.suspend();
      await sleep(3000);
      delete context.resume;
      await context.resume();
      await sleep(500);
    }""")
    page.get_by_role("button", name="Stop recording").click()
    expect(page.get_by_role("button", name="Record microphone")).to_be_enabled()
    (speech,) = assert_success(instructor.get(f"{session_path}/speech"))
    wav = instructor.get(f"{session_path}/media/{speech['stream_id']}").content
    audible_s = np.flatnonzero(np.frombuffer(wav[HEADER_BYTES:], "<i2")) / RATE_HZ
    gap_index = np.diff(audible_s).argmax()
    assert audible_s[gap_index + 1] - audible_s[gap_index] > 2
    assert audible_s[gap_index] - audible_s[0] > 2.3  # more than the first chunk's 2 s precedes the gap


def test_a_reload_resumes_the_recording_or_reports_why_it_cannot(page, instructor, session_path):
    start_recording(page, session_path, is_headset=True)
    alert = page.locator(".live-interrupted")
    page.goto("/")
    with page.expect_response(re.compile("/audio")):
        expect(page.locator(".live-recording")).to_contain_text("Recording")

    page.evaluate("sessionStorage.isDenied = true")
    page.reload()
    expect(alert).to_contain_text("not allowed to use a microphone")
    page.evaluate("sessionStorage.removeItem('isDenied'); sessionStorage.deviceLabel = 'Built-in'")
    page.get_by_role("button", name="Resume recording").click()
    expect(alert).to_contain_text("Connect “Headset” again")
    page.evaluate("sessionStorage.removeItem('deviceLabel')")
    with page.expect_response(re.compile("/audio")):
        page.get_by_role("button", name="Resume recording").click()
    assert not get_microphone(instructor, session_path)["stopped"]

    page.get_by_role("button", name="Sign out").click()
    page.get_by_role("button", name="End recording and sign out").click()
    page.wait_for_url("**/sign-in")
    assert get_microphone(instructor, session_path)["stopped"]


def test_after_a_closed_tab_any_page_uploads_buffered_audio_and_does_not_auto_resume(
    page, instructor, session_path
):
    start_recording(page, session_path)
    page.route(re.compile("/audio"), lambda route: route.abort())
    expect(page.locator(".live-recording")).to_contain_text("kept on this device")
    sent_s = get_microphone(instructor, session_path)["duration_s"]
    new_page = page.context.new_page()
    page.close()
    new_page.goto("/")
    expect(new_page.locator(".live-interrupted")).to_contain_text("The page was closed")
    wait_until(
        lambda: get_microphone(instructor, session_path)["duration_s"] > sent_s, "the stored audio", 60
    )
    assert new_page.evaluate("openCount") == 0


def test_recording_works_when_indexeddb_is_blocked(page, instructor, session_path):
    page.add_init_script("indexedDB.open = () => { throw new DOMException('Blocked', 'SecurityError'); }")
    start_recording(page, session_path)
    page.route(re.compile("/audio"), lambda route: route.abort())
    expect(page.locator(".live-recording")).to_contain_text("keep this tab open")
    sent_s = get_microphone(instructor, session_path)["duration_s"]
    page.unroute(re.compile("/audio"))
    page.get_by_role("button", name="Stop recording").click()
    expect(page.get_by_role("button", name="Record microphone")).to_be_enabled()
    assert get_microphone(instructor, session_path)["duration_s"] > sent_s + 1.9
