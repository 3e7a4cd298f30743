"""Audio is placed on flight data by its calls on a running server, and a person can override it."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import assert_accessible_layout, open_authenticated_page
from tests.support.server import assert_success
from tests.support.synthetic.lessons.builder import AUDIO_FILE, FLIGHT_FILE, build_lesson
from tests.support.synthetic.lessons.scripts import AUDIO_OFFSET_S, TAKEOFF, build_script_lesson

# Counts each click, and each field that gets a value without a click: a text input, a select or a file input.
ACTION_COUNTER_SCRIPT = """
    window.actionCount = 0;
    addEventListener("pointerdown", () => actionCount++, true);
    addEventListener("input", (event) => event.target.matches("[type=radio]") || actionCount++, true);
"""


def get_audio_offset_s(account, session):
    alignment = assert_success(account.get(f"/sessions/{session['id']}/alignment"))
    extents = {extent["name"]: extent for extent in alignment["recordings"]}
    if extents[AUDIO_FILE]["paired_with_id"] is None:
        return None
    return extents[AUDIO_FILE]["placement"]["origin_s"] - extents[FLIGHT_FILE]["placement"]["origin_s"]


def test_two_dropped_files_reach_a_signed_grade_in_20_actions_and_a_person_overrides_the_placement(
    server, browser, tmp_path
):
    script = TAKEOFF.replace("+20", "+6").replace("@speed>100", "@speed>80 CPT: Eighty knots.\n@speed>100")
    build_lesson(build_script_lesson(script), tmp_path)
    instructor = server.create_account("instructor")

    with open_authenticated_page(browser, server, instructor) as page:
        page.add_init_script(ACTION_COUNTER_SCRIPT)
        page.goto("/")
        page.get_by_label("Drop a lesson's files").set_input_files(
            [tmp_path / AUDIO_FILE, tmp_path / FLIGHT_FILE]
        )
        expect(page.get_by_label("Files to upload")).to_contain_text(AUDIO_FILE)
        page.get_by_label("Scenario", exact=True).select_option("airbus")
        page.locator("#new-first-name").fill("Imogen Varga")
        page.locator("#new-second-name").fill("Tobias Okonkwo")
        assert_accessible_layout(page)
        page.get_by_role("button", name="Create session").click()
        page.wait_for_url(re.compile(r"/sessions/(?!new)[^/]+$"))
        session = {"id": page.url.rpartition("/")[2]}
        instructor.wait_for_jobs(session)
        assert get_audio_offset_s(instructor, session) == pytest.approx(AUDIO_OFFSET_S, abs=1.5)

        page.get_by_role("button", name="Name the voices").click()
        page.get_by_role("button", name="Save these names").click()
        expect(page.locator(".said", has_text="Positive")).to_contain_text("Imogen Varga")
        page.get_by_role("link", name="Grade", exact=True).click()
        expect(page.get_by_text("0 of 9 done")).to_be_visible()
        for grade_option in page.get_by_role("radio", name="3 Adequate").all():
            grade_option.check()
        page.get_by_role("button", name="Sign", exact=True).click()
        page.get_by_role("button", name="Sign and lock").click()
        expect(page.get_by_text("version 1, signed by")).to_be_visible()
        assert page.evaluate("actionCount") == 19

        page.goto(f"/sessions/{session['id']}/align")
        expect(page.get_by_text("was placed by what the crew said")).to_be_visible()
        page.get_by_text("Show the matches").click()
        expect(page.get_by_role("listitem").filter(has_text="Accelerating through 100 kt")).to_be_visible()
        assert_accessible_layout(page)

        page.get_by_role("button", name="Undo").click()
        expect(page.get_by_role("button", name="Place it there")).to_be_visible()
        instructor.wait_for_jobs(session)
        assert get_audio_offset_s(instructor, session) is None

        page.get_by_role("button", name=f"Pair a moment of {AUDIO_FILE}").click()
        for label, text in (
            (f"Moment in {AUDIO_FILE}", "100 knots"),
            (f"Word in {AUDIO_FILE}", "start of “100"),
            (f"Moment in {FLIGHT_FILE}", "Accelerating through 100 kt"),
        ):
            picker = page.get_by_label(label)
            picker.select_option(label=picker.locator("option", has_text=text).inner_text())
        page.get_by_role("button", name="Place it", exact=True).click()
        expect(page.get_by_role("dialog")).to_be_hidden()
        expect(page.get_by_text("was placed by what the crew said")).to_be_hidden()
    assert get_audio_offset_s(instructor, session) == pytest.approx(AUDIO_OFFSET_S, abs=1.5)
