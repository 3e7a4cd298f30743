"""Second graders, blindness, taking over a record, and progress on a phone, in a browser."""

from playwright.sync_api import expect

from tests.support.browser import PHONE, assert_accessible_layout, open_signed_in_page
from tests.support.page_actions import click_by_name
from tests.support.records import get_participant_url, sign_record, submit_self_assessment
from tests.support.server import assert_success

NOT_BLIND_NOTICE = "left out of the agreement figures"


def test_removing_a_second_grader_cancels_the_request(server, browser, instructor, colleague):
    url = f"/sessions/{instructor.create_session()['id']}"
    assert_success(instructor.put(f"{url}/second-graders/{colleague.id}"))
    with open_signed_in_page(browser, server, instructor) as page:
        page.goto(f"{url}/settings")
        row = page.get_by_role("row", name="Second instructor")
        row.get_by_role("button", name="Remove").click()
        expect(row).to_have_count(0)
        click_by_name(page, "Grade", "link")
        expect(page.get_by_role("heading", name="Blind second grading")).to_be_visible()
        expect(page.get_by_text("Signed 0 of 1")).to_have_count(0)
    assert assert_success(instructor.get(f"{url}/second-graders")) == []


def test_a_manager_stays_blind_until_they_read_grades_and_is_then_notified(server, browser, instructor):
    head = server.create_account("head")
    session = instructor.create_session(server.create_account("trainee"), server.create_account("trainee"))
    url = f"/sessions/{session['id']}"
    record_ids = [sign_record(instructor, get_participant_url(session, index)) for index in (0, 1)]
    with open_signed_in_page(browser, server, head) as page:
        page.goto(f"{url}/export")
        expect(page.get_by_role("heading", name="Signed record")).to_have_count(2)
        assert_success(head.get(f"/records/{record_ids[1]}/record.json"))
        assert_success(instructor.put(f"{url}/second-graders/{head.id}"))
        for member, expected_count in zip(session["crew"], (0, 1), strict=True):
            page.goto(f"{url}/grade?pilot={member['id']}")
            expect(page.locator(".competency").first).to_be_visible()
            expect(page.get_by_text(NOT_BLIND_NOTICE)).to_have_count(expected_count)
    for index in (0, 1):
        sign_record(head, get_participant_url(session, index))
    agreements = {
        pilot["participant_id"]: pilot["agreement"] for pilot in assert_success(head.get(f"{url}/records"))
    }
    assert [agreements[member["id"]] is not None for member in session["crew"]] == [True, False]


def test_a_manager_takes_over_the_record_of_a_deactivated_signer(server, browser, head):
    signer = server.create_account("instructor")
    session = signer.create_session()
    sign_record(signer, get_participant_url(session))
    assert_success(server.admin.patch(f"/people/{signer.id}", json={"active": False}))
    with open_signed_in_page(browser, server, head) as page:
        page.goto(f"/sessions/{session['id']}/grade")
        expect(page.get_by_text("can no longer amend it")).to_be_visible()
        assert_accessible_layout(page)
        click_by_name(page, "Take over and amend")
        page.get_by_role("dialog").get_by_role("button", name="Take over and amend").click()
        expect(page.get_by_role("radio", checked=True)).to_have_count(9)


def test_progress_on_a_phone_shows_the_newest_session(server, browser, instructor):
    trainee = server.create_account("trainee")
    for day in range(1, 7):
        session = instructor.create_session(trainee, day=f"2026-03-0{day}")
        submit_self_assessment(trainee, session)
    sign_record(instructor, get_participant_url(session))
    with open_signed_in_page(browser, server, trainee, viewport=PHONE) as page:
        page.goto("/progress")
        ratings = page.get_by_role("group", name="Ratings")
        ratings.evaluate("element => element.scrollIntoView()")
        expect(ratings.get_by_role("link", name="6 Mar")).to_be_in_viewport(ratio=1)
        expect(ratings.locator(".grade-pair").first).to_be_in_viewport(ratio=1)
