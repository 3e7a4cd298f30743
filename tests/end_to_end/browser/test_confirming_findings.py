"""Confirming interpretations on the debrief and the grade sheet, and what then reaches the trends."""

from playwright.sync_api import expect

from tests.support.browser import assert_accessible
from tests.support.records import get_participant_url, sign_record
from tests.support.server import assert_success
from tests.support.speakers.stored_transcripts import TranscribedSession, build_line

LINES = (
    build_line(1, "Gear down.", "voice 1"),
    build_line(3, "Gear down.", "voice 2"),
    build_line(10, "I am not happy with this.", "voice 1"),
    build_line(14, "It's fine, keep going.", "voice 2"),
    build_line(50, "Hurry up, I want to be on the ground.", "voice 2"),
)


def test_only_confirmed_interpretations_reach_the_trends(
    server, instructor, head, trainee, open_page, tmp_path
):
    session = TranscribedSession(server, instructor, tmp_path, trainee, server.create_account("trainee"))
    session.store_transcript(*LINES)
    with open_page(instructor, session.path) as page:
        findings = page.get_by_role("group", name="Evidence in order of time")
        expect(findings).to_contain_text("1 routine success")
        expect(findings).not_to_contain_text("Command answered")
        page.get_by_role("button", name="Show routine successes").click()
        expect(findings).to_contain_text("Command answered")

        step = page.locator(".story-step", has_text="Concern brushed aside")
        expect(step).to_contain_text("please confirm")
        step.click()
        assert_accessible(page)
        page.locator(".story").get_by_role("button", name="Confirm Concern brushed aside").click()
        expect(step).not_to_contain_text("please confirm")

        page.goto(f"{session.path}/grade")
        buttons = page.get_by_role("button", name="Confirm Concern raised")
        buttons.first.click()
        expect(buttons).to_have_count(0)

        record_id = sign_record(instructor, get_participant_url(session.session))
        page.goto(f"/records/{record_id}")
        page.get_by_role("heading", name="Workload Management").click()
        expect(page.locator(".cited", has_text="Time pressure").first).to_contain_text("unconfirmed")

    trends = assert_success(head.get("/trends/findings", params={"trainee_id": trainee.id}))["findings"]
    titles = {trend["title"] for trend in trends}
    assert titles == {"Command answered", "Concern raised", "Concern brushed aside"}
