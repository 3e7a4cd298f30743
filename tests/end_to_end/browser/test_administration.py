from playwright.sync_api import expect

from tests.support.browser import assert_accessible, assert_no_horizontal_overflow, open_monitored_page
from tests.support.flights import create_analysed_session
from tests.support.server import PASSWORD


def assert_heading_and_layout(page, heading):
    expect(page.get_by_role("heading", name=heading).first).to_be_visible()
    assert_accessible(page)
    assert_no_horizontal_overflow(page)


def test_an_invited_person_signs_in_manages_their_account_and_is_erased(server, browser, open_page):
    with open_page(server.admin, "/people") as page:
        assert_heading_and_layout(page, "People")
        page.get_by_label("Name", exact=True).fill("Trainee <i>Z</i>")
        page.get_by_role("button", name="Add").click()
        assert_heading_and_layout(page, "Trainee <i>Z</i>")
        page.get_by_role("button", name="Make an invitation link").click()
        link = page.get_by_label("One-time link").input_value()

        with open_monitored_page(browser, server.url, expected_errors=["401"]) as invitee_page:
            invitee_page.goto(link)
            assert_heading_and_layout(invitee_page, "Welcome, Trainee <i>Z</i>")
            invitee_page.get_by_label("Email address").fill("z@example.org")
            invitee_page.get_by_label("New password").fill(PASSWORD)
            invitee_page.get_by_role("button", name="Save and sign in").click()
            invitee_page.get_by_role("link", name="Trainee <i>Z</i>").click()
            assert_heading_and_layout(invitee_page, "Your account")
            invitee_page.get_by_label("Name of a new token").fill("A script")
            invitee_page.get_by_role("button", name="Make a token").click()
            assert len(invitee_page.get_by_label("Your new token").input_value()) > 40
            invitee_page.get_by_label("Current password").fill(PASSWORD)
            invitee_page.get_by_label("New password").fill(f"another {PASSWORD}")
            invitee_page.get_by_role("button", name="Change the password").click()
            expect(invitee_page.get_by_text("Your password has been changed.")).to_be_visible()
            invitee_page.get_by_role("button", name="Sign out").click()
            invitee_page.get_by_label("Email address").fill("z@example.org")
            invitee_page.get_by_label("Password").fill(PASSWORD)
            invitee_page.get_by_role("button", name="Sign in").click()
            expect(invitee_page.get_by_role("alert")).to_contain_text("do not match")
            assert_heading_and_layout(invitee_page, "Sign in")

        page.get_by_role("button", name="Erase this person").click()
        page.get_by_role("dialog").locator("[type=submit]").click()
        expect(page.get_by_role("heading", name="Everyone")).to_be_visible()
        expect(page.get_by_text("Trainee <i>Z</i>")).to_have_count(0)


def test_the_system_pages_list_jobs_and_audit_entries_and_confirm_a_retention_change(
    server, instructor, open_page
):
    create_analysed_session(instructor)
    with open_page(server.admin, "/system") as page:
        expect(page.get_by_role("link", name="Reading the file").first).to_be_visible()
        assert_heading_and_layout(page, "System")
        page.get_by_role("link", name="Audit log").click()
        expect(page.get_by_role("cell", name="uploaded a file").first).to_be_visible()
        assert_heading_and_layout(page, "System")
        page.get_by_role("link", name="Lifetimes").click()
        page.get_by_label("Recordings: days").fill("90")
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_text("0 recordings and 0 signed records")).to_be_visible()
        assert_heading_and_layout(page, "How long things are kept")
    assert server.admin.get("/lifetimes").json() == {"recordings_days": None, "records_days": None}


def test_a_trainee_sets_the_session_date_from_its_files_and_invites_an_instructor(
    server, instructor, open_page
):
    trainee = server.create_account("trainee")
    practice_session = create_analysed_session(trainee, trainee, day="2026-01-05")
    with open_page(trainee, f"/sessions/{practice_session['id']}/files") as page:
        page.get_by_role("button", name="Use the files' date").click()
        expect(page.get_by_text("5 Jan 2026")).to_have_count(0)
        page.get_by_role("link", name="Details").click()
        page.get_by_label("Invite an instructor").select_option(label=instructor.get("/me").json()["name"])
        page.get_by_role("button", name="Invite").click()
        expect(page.get_by_role("button", name="Remove")).to_be_visible()
    assert instructor.get(f"/sessions/{practice_session['id']}").json()["day"] == "2026-06-12"
