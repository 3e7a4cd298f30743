"""Editing times, restoring detached edits and reviewing outdated rulings on the debrief page."""

from playwright.sync_api import expect

from tests.support.annotated_flights import AnnotatedFlight, write_flight_files
from tests.support.browser import assert_accessible, assert_no_horizontal_overflow
from tests.support.page_actions import submit_dialog


def test_entries_keep_their_time_and_are_edited_and_restored(instructor, open_page, flight_paths):
    flight = AnnotatedFlight(instructor, flight_paths, "sensor", "log")
    flight.add_entries(240)
    flight.rule_on_runway("accept", note="good call")
    flight.delete_file("sensor")
    with open_page(instructor, flight.url) as page:
        page.get_by_role("tab", name="Marks").click()
        times = page.get_by_role("tabpanel").locator(".moment")
        expect(times).to_have_text(["4:00"] * 4)
        time_input = page.get_by_role("dialog").get_by_label("Time", exact=True)
        for kind, text in (("mark", "1:00"), ("observation", "2:00"), ("note", "3:00")):
            page.get_by_label(f"Edit this {kind}").first.click()
            if kind == "observation":
                time_input.fill("99:00")
                page.get_by_role("button", name="Save").click()
                expect(page.get_by_role("alert")).to_contain_text("Enter the time as minutes:seconds")
            time_input.fill(text)
            submit_dialog(page)
        expect(times).to_have_text(["1:00", "2:00", "3:00", "4:00"])

        flight.delete_file("log")
        page.get_by_text("5 entries are detached").click()
        expect(page.get_by_role("link", name="Upload it again")).to_have_count(5)
        flight.upload_file("export")
        expect(page.get_by_role("button", name="Reattach")).to_have_count(5)
        assert_accessible(page)
        assert_no_horizontal_overflow(page)
        for title in ("Private note", "Ruling: Wrong runway"):
            page.get_by_label(f"Reattach {title}").click()
            submit_dialog(page, "Reattach")
        expect(times).to_have_text(["3:00"])
        assert flight.get_runway_evidence()["ruling_note"] == "good call"
        page.get_by_label("Discard Observation").click()
        submit_dialog(page, "Discard")
        expect(page.get_by_text("2 entries are detached")).to_be_visible()
        flight.delete_file("export")
        flight.upload_file("log")
        page.reload()
        page.get_by_role("tab", name="Marks").click()
        expect(times).to_have_text(["1:00", "4:00"])


def test_a_ruling_asks_for_another_look_when_its_verdict_flips(instructor, open_page, tmp_path):
    flight = AnnotatedFlight(instructor, write_flight_files(tmp_path, logged_call="Gear down."), "log")
    flight.add_runway_call()
    with open_page(instructor, flight.url) as page:
        row = page.locator(".finding", has=page.get_by_label("Review Wrong runway", exact=True))
        row.get_by_label("Review Wrong runway").click()
        page.get_by_label("Why?").fill("good call")
        submit_dialog(page)
        expect(row).to_contain_text("Accepted by")
        flight.correct_text(12, "Flaps thirty")
        expect(row).to_contain_text("Needs another look")
        expect(row).to_contain_text("when the verdict was “Called”: good call")
        expect(page.locator(".agenda-list")).to_contain_text("Needs another look")
        assert_accessible(page)
        row.get_by_label("Accept Wrong runway").click()
        expect(row).not_to_contain_text("good call")
        expect(page.locator(".room")).not_to_contain_text("another look")
