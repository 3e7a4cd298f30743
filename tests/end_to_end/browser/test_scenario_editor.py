"""The scenario editor reports removed verdicts and resolves save conflicts."""

import yaml
from playwright.sync_api import expect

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


def test_trial_reports_a_removed_verdict(server, browser):
    instructor = server.create_account("instructor")
    create_session_with_log(instructor)
    scenario = yaml.safe_load(copy_busan_scenario()[1])
    removed_threat = scenario["threats"].pop()
    with open_monitored_page(browser, server.url) as page:
        sign_in(page, instructor)
        page.goto("/scenarios/busan/copy")
        page.get_by_role("button", name="Try it").click()
        expect(page.get_by_text("No verdict differs")).to_be_visible()
        paste_text(page.get_by_label("Scenario, in YAML"), yaml.safe_dump(scenario))
        page.get_by_role("button", name="Try it").click()
        first_verdict = page.get_by_role("list", name="Verdicts").get_by_role("listitem").first
        expect(first_verdict).to_contain_text(f"{removed_threat['title']}No longer judgedWas: ")
        expect(page.get_by_text("verdicts differ")).to_contain_text("1 of ")


def test_save_conflict_is_resolved_by_saving_or_discarding(server, instructor, browser):
    name, text = copy_busan_scenario()
    assert_success(instructor.post("/scenarios", json={"text": text}))
    with open_monitored_page(browser, server.url, expected_errors=["409"]) as page:
        sign_in(page, instructor)
        page.goto(f"/scenarios/{name}")
        editor = page.get_by_label("Scenario, in YAML")
        paste_text(editor, change_altitude(text))
        assert_success(server.admin.post("/scenarios", json={"text": f"{text}# Second\n", "based_on": 1}))
        page.reload()
        page.get_by_role("button", name="Save", exact=True).click()
        expect(page.get_by_role("group", name="Only in version 2")).to_contain_text("# Second")
        expect(page.get_by_role("group", name="Only in your text")).to_contain_text("altitude: 5000")
        assert_accessible(page)
        assert_no_horizontal_overflow(page)
        merged_text = f"{change_altitude(text)}# Second\n"
        paste_text(editor, merged_text)
        page.get_by_role("button", name="Save mine as version 3").click()
        expect(page.get_by_text("Version 3 of 3")).to_be_visible()
        assert assert_success(instructor.get(f"/scenarios/{name}"))["text"] == merged_text

        page.reload()
        paste_text(editor, text)
        assert_success(server.admin.post("/scenarios", json={"text": f"{text}# Fourth\n", "based_on": 3}))
        page.get_by_role("button", name="Save", exact=True).click()
        page.once("dialog", lambda dialog: dialog.accept())
        page.get_by_role("button", name="Discard mine and open version 4").click()
        expect(page.get_by_text("Version 4 of 4")).to_be_visible()
        expect(editor).to_have_value(f"{text}# Fourth\n")
