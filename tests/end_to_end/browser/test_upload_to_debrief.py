"""The instructor's workflow from uploading a flight's files to opening its debrief."""

import re

import pytest
from playwright.sync_api import expect

from tests.support import prerequisites
from tests.support.browser import assert_accessible, assert_no_horizontal_overflow
from tests.support.server import assert_success
from tests.support.synthetic.audio import write_audio
from tests.support.synthetic.clips import concatenate_clips, load_pilot_clips

TRANSCRIPTION_TIMEOUT_MS = 400_000


def locate_finding(page, title):
    return page.locator(".finding-text > :first-child", has_text=title).first


def record_consent(page, file_name):
    dialog = page.get_by_role("dialog").filter(has_text=file_name)
    dialog.get_by_label("I have asked them").check()
    dialog.get_by_role("button", name="Save").click()
    expect(dialog).to_be_hidden()


def test_uploading_the_busan_flight_in_a_browser_shows_its_threats_and_episodes(
    server, open_page, busan_paths
):
    with open_page(server.create_account("instructor")) as page:
        expect(page.get_by_text("No sessions yet")).to_be_visible()
        page.get_by_label("Drop a lesson's files").set_input_files(busan_paths["log"])
        expect(page.get_by_label("Files to upload")).to_contain_text(busan_paths["log"].name)
        page.get_by_role("link", name="Cancel").click()
        page.get_by_role("link", name="New session").click()
        expect(page.get_by_label("Drop its files now")).to_be_attached()
        expect(page.get_by_label("Files to upload")).to_be_empty()
        page.get_by_label("Scenario", exact=True).select_option("busan")
        page.get_by_role("button", name="Create session").click()
        expect(page.get_by_role("alert")).to_contain_text("type a new trainee's name")
        page.locator("#new-first-name").fill("Trainee <b>C</b>")
        assert_accessible(page)
        page.get_by_role("button", name="Create session").click()

        page.get_by_label("Drop files here").set_input_files(list(busan_paths.values()))
        record_consent(page, "profile.json")
        record_consent(page, "subject_C_VR.csv")
        expect(page.get_by_text("Trainee <b>C</b>. Consent is on record.")).to_have_count(2)
        assert_accessible(page)
        assert_no_horizontal_overflow(page)

        page.get_by_role("link", name="Open the debrief").click()
        page.get_by_label("Which evidence to show").select_option("threat")
        expect(locate_finding(page, "LNAV not re-engaged")).to_contain_text("Missed")
        expect(locate_finding(page, "Wrong runway")).to_contain_text("Unclear")
        expect(locate_finding(page, "High on profile")).to_contain_text("Not presented")
        expect(page.locator(".stress-lane")).to_contain_text("three tiers")
        page.get_by_role("tab", name="Body").click()
        page.get_by_text("Stress episodes").click()
        for episode in (
            "none for 121 s 31 Mar, 15:27:26",
            "high for 6 s 31 Mar, 15:29:56",
            "high for 14 s 31 Mar, 15:30:15",
        ):
            expect(page.get_by_role("listitem").filter(has_text=episode)).to_have_count(1)
        assert_accessible(page)
        assert_no_horizontal_overflow(page)

        page.get_by_role("link", name="Sessions").click()
        page.get_by_label("Search sessions").fill("nobody")
        expect(page.get_by_text("Nothing found")).to_be_visible()
        page.get_by_label("Search sessions").fill("trainee")
        expect(page.get_by_role("link", name="Busan circling approach")).to_be_visible()
        assert_accessible(page)


def test_a_sensor_file_alone_shows_its_traces_and_offers_a_baseline(instructor, open_page, busan_paths):
    session = instructor.create_session()
    with open_page(instructor, f"/sessions/{session['id']}", color_scheme="dark") as page:
        expect(page.get_by_text("Nothing to debrief yet")).to_be_visible()
        instructor.upload_file(session, busan_paths["sensor"], owner=session["crew"][0])
        expect(page.locator(".hr-lane")).to_be_visible()
        expect(page.locator(".gsr-lane")).to_be_visible()
        assert_accessible(page)
        page.get_by_role("button", name="Use the steadiest stretch").click()
        expect(page.locator(".stress-lane")).to_contain_text("binary rule")
        initial_lane_text = page.locator(".gsr-lane").text_content()

        page.get_by_role("tab", name="Body").click()
        page.get_by_role("tabpanel").get_by_role("button", name="Mark a quiet stretch").click()
        plot_box = page.get_by_role("slider").bounding_box()
        page.mouse.move(plot_box["x"] + plot_box["width"] * 0.3, plot_box["y"] + 60)
        page.mouse.down()
        page.mouse.move(plot_box["x"] + plot_box["width"] * 0.6, plot_box["y"] + 60, steps=3)
        page.mouse.up()
        page.get_by_role("button", name="Use as the baseline").click()
        expect(page.locator(".gsr-lane")).not_to_have_text(initial_lane_text)


def test_invalid_files_show_errors_and_a_log_alone_produces_a_debrief(
    instructor, open_page, busan_paths, tmp_path
):
    session = instructor.create_session()
    (empty_path := tmp_path / "empty.csv").touch()
    (corrupt_path := tmp_path / "holiday.wav").write_bytes(bytes(range(256)) * 8)
    with open_page(instructor, f"/sessions/{session['id']}/files", expected_errors=["status of 4"]) as page:
        page.get_by_label("Drop files here").set_input_files([empty_path, corrupt_path, busan_paths["log"]])
        expect(page.get_by_role("alert").filter(has_text="empty.csv")).to_contain_text(
            "Export or copy it again"
        )
        expect(page.get_by_role("alert").filter(has_text="holiday.wav")).to_contain_text("Retry")
        expect(page.locator(".card", has_text=busan_paths["log"].name).locator(".badge")).to_have_text("Read")
        page.get_by_role("link", name="Open the debrief").click()
        expect(page.locator(".agenda-head").first).to_contain_text(re.compile("LNAV not re-engaged.*Missed"))
        expect(page.get_by_text("A run. Runway run.").first).to_be_attached()
        expect(page.get_by_role("alert")).to_contain_text("holiday.wav")


def test_real_speech_plays_in_sync_with_its_transcript_and_can_be_corrected(instructor, open_page, tmp_path):
    prerequisites.require_shared_data("pilot-speech")
    samples, clip_spans = concatenate_clips(
        [clip for clip in load_pilot_clips("p1") if len(clip.text.split()) > 2][:3]
    )
    write_audio(recording_path := tmp_path / "cockpit.wav", samples)
    session = instructor.create_session()
    instructor.upload_file(session, recording_path)
    current_time_script = "() => document.querySelector('audio').currentTime"
    with open_page(instructor, f"/sessions/{session['id']}") as page:
        lines = page.locator(".said")
        expect(lines.nth(2)).to_be_visible(timeout=TRANSCRIPTION_TIMEOUT_MS)
        page.wait_for_function("() => document.querySelector('audio')?.readyState >= 2")
        last_word = clip_spans[-1].text.split()[-1].strip(".,?")
        expect(lines.last).to_contain_text(last_word, ignore_case=True)

        # While a word is highlighted, `currentTime` must be within the clip that contains its line.
        page.evaluate("""() => {
            window.highlights = [];
            new MutationObserver(() => {
                const line = document.querySelector('.spoken')?.closest('.said');
                const { currentTime } = document.querySelector('audio');
                if (line) highlights.push([line === line.parentElement.lastChild, currentTime]);
            }).observe(document.querySelector('.speech'), {subtree: true, attributeFilter: ['class']});
        }""")
        lines.nth(-2).get_by_role("button", name="Play from").click()
        page.wait_for_function("() => highlights.some(([isLast]) => isLast)")
        page.keyboard.press("Space")
        for is_last, t_s in page.evaluate("highlights"):
            clip = clip_spans[-1] if is_last else clip_spans[-2]
            assert clip.start_s - 0.3 <= t_s <= clip.end_s + 0.3
        paused_s = page.evaluate(current_time_script)

        lines.last.get_by_role("button", name="Correct what was said").click()
        page.get_by_role("dialog").get_by_label("What was said").fill("Go around <now>")
        page.get_by_label("Who said it").select_option(label="Trainee A")
        assert_accessible(page)
        page.get_by_role("button", name="Save").click()
        expect(lines.last).to_contain_text(re.compile("Trainee A.*Go around.*now.*Corrected"))
        assert page.evaluate(current_time_script) == pytest.approx(paused_s)

        page.get_by_role("button", name="Name the voices").click()
        page.get_by_role("dialog").get_by_role("combobox").first.select_option("other")
        page.get_by_role("button", name="Save").click()
        expect(lines.first.locator(".speaker")).to_have_text("Other")
    (speech,) = assert_success(instructor.get(f"/sessions/{session['id']}/speech"))
    assert speech["utterances"][-1]["speaker"] == session["crew"][0]["id"]
