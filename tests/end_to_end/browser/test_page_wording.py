"""The Export tab, an amendment and the audit filter describe the state that they show."""

from playwright.sync_api import expect

from tests.support.page_actions import click_by_name
from tests.support.records import get_participant_url, sign_record
from tests.support.server import assert_success


def test_a_withheld_second_grading_is_not_listed_as_the_record_or_as_absent(open_page, instructor, colleague):
    session = instructor.create_session()
    url = f"/sessions/{session['id']}"
    assert_success(instructor.put(f"{url}/second-graders/{colleague.id}"))
    sign_record(colleague, get_participant_url(session))
    with open_page(instructor, f"{url}/export") as page:
        expect(page.locator(".setting", has_text="Signed grades:")).to_contain_text("Not open yet")
        expect(page.locator(".setting", has_text="Each signed grade")).to_contain_text("Not open yet")
        expect(page.get_by_role("heading", name="Signed record")).to_have_count(0)


def test_a_takeover_does_not_attribute_the_signed_grades_to_the_new_author(open_page, server, head):
    signer = server.create_account("instructor")
    session = signer.create_session()
    sign_record(signer, get_participant_url(session))
    assert_success(server.admin.patch(f"/people/{signer.id}", json={"active": False}))
    assert_success(head.post(f"{get_participant_url(session)}/grading/takeover"))
    with open_page(head, f"/sessions/{session['id']}/grade") as page:
        expect(page.get_by_text("It starts from the last signed version")).to_be_visible()


def test_the_filtered_audit_log_names_its_subject(open_page, server, instructor):
    pilot = server.create_account("trainee", "Audited pilot")
    session = instructor.create_session(pilot, title="Audited session")
    sign_record(instructor, get_participant_url(session))
    with open_page(server.admin, f"/system/audit?about={pilot.id}") as page:
        expect(page.get_by_role("heading", name="Only entries that involve Audited pilot")).to_be_visible()
        click_by_name(page, "Audited session", "link")
        expect(page.get_by_role("heading", name="Only entries that involve Audited session")).to_be_visible()
