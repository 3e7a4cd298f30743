"""Scenario and framework editing on a running server."""

from playwright.sync_api import expect

from app.scenarios import load_builtin_texts
from tests.support.browser import (
    assert_accessible,
    assert_no_horizontal_overflow,
    open_monitored_page,
    sign_in,
)
from tests.support.flights import create_session_with_log
from tests.support.page_actions import paste_text
from tests.support.scenarios import change_altitude, copy_busan_scenario
from tests.support.server import assert_success

FRAMEWORK_CSV = "competency_code,competency_name,ob_id,short_label\nMON,Monitoring,OB 9.1,<b>Watches</b>\n"


def list_changed_outcomes(instructor, session, text):
    trial = assert_success(instructor.post(f"/sessions/{session['id']}/scenario-trials", json={"text": text}))
    return [(item["was"], item["outcome"]) for item in trial["items"] if item["was"] != item["outcome"]]


def test_a_session_is_pinned_to_the_scenario_version_that_judged_it(instructor):
    name, text = copy_busan_scenario()
    assert_success(instructor.post("/scenarios", json={"text": text}))
    session = create_session_with_log(instructor, scenario=name)
    assert (
        assert_success(instructor.post("/scenarios", json={"text": change_altitude(text), "based_on": 1}))[
            "version"
        ]
        == 2
    )
    assert assert_success(instructor.get(f"/scenarios/{name}?version=1"))["text"] == text
    assert list_changed_outcomes(instructor, session, text) == []
    assert list_changed_outcomes(instructor, session, change_altitude(text)) == [("Wrong value", "Made")]
    assert assert_success(instructor.get(f"/sessions/{session['id']}"))["scenario_version"] == 1
    assert instructor.create_session(scenario=name)["scenario_version"] == 2


def test_a_save_never_overwrites_a_built_in_scenario_or_someone_elses_edit(instructor):
    _, text = copy_busan_scenario()
    assert_success(instructor.post("/scenarios", json={"text": text}))
    assert_success(instructor.post("/scenarios", json={"text": change_altitude(text), "based_on": 1}))
    for body in ({"text": text}, {"text": text, "based_on": 1}, {"text": load_builtin_texts()["busan"]}):
        assert instructor.post("/scenarios", json=body).status_code == 409


def test_only_staff_edit_scenarios_and_only_on_sessions_that_they_may_see(server, instructor):
    _, text = copy_busan_scenario()
    assert server.create_account("trainee").post("/scenarios", json={"text": text}).status_code == 403
    assert instructor.put("/framework", json={"text": FRAMEWORK_CSV}).status_code == 403
    other_session = server.admin.create_session()
    assert (
        instructor.post(f"/sessions/{other_session['id']}/scenario-trials", json={"text": text}).status_code
        == 404
    )


def test_an_instructor_copies_a_scenario_fixes_an_error_previews_it_and_saves_it(server, browser):
    instructor = server.create_account("instructor")
    create_session_with_log(instructor)
    name, text = copy_busan_scenario()
    with open_monitored_page(browser, server.url) as page:
        sign_in(page, instructor)
        page.goto("/scenarios")
        page.get_by_role("link", name="Copy Busan circling approach").first.click()
        editor = page.get_by_label("Scenario, in YAML")
        expect(page.get_by_text("No faults: 3 threats")).to_be_visible()
        paste_text(editor, text.replace("deadline_s: 20", "deadlines: 20"))
        expect(page.get_by_text("Did you mean deadline_s?")).to_be_visible()
        page.get_by_role("button", name="Line").click()
        assert "deadlines: 20" in editor.evaluate("e => e.value.slice(e.selectionStart, e.selectionEnd)")
        paste_text(editor, change_altitude(text))
        page.reload()
        expect(editor).to_have_value(change_altitude(text))
        page.get_by_role("button", name="Try it").click()
        expect(page.get_by_text("Was: wrong value")).to_be_visible()
        assert_accessible(page)
        assert_no_horizontal_overflow(page)
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_text("Version 1 of 1")).to_be_visible()
    assert assert_success(instructor.get(f"/scenarios/{name}"))["text"] == change_altitude(text)


def test_the_head_of_training_replaces_the_framework_for_new_sessions(server, browser, tmp_path):
    head = server.create_account("head")
    (tmp_path / "ours.csv").write_text(FRAMEWORK_CSV, encoding="utf-8")
    try:
        with open_monitored_page(browser, server.url) as page:
            sign_in(page, head)
            page.goto("/framework")
            expect(page.get_by_text("COM · Communication")).to_be_visible()
            page.locator("input[type=file]").set_input_files(tmp_path / "ours.csv")
            expect(page.get_by_text("<b>Watches</b>")).to_be_visible()
            expect(page.get_by_text("use OBs that this framework lacks")).to_be_visible()
            assert_accessible(page)
    finally:
        assert assert_success(head.delete("/framework"))["is_default"]
