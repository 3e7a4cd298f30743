"""Each role's grading and reporting workflow, in a browser."""

from playwright.sync_api import expect

from tests.support.browser import PHONE, assert_accessible_layout, open_signed_in_page
from tests.support.flights import create_analysed_session
from tests.support.page_actions import click_by_name
from tests.support.records import get_participant_url, get_report, sign_record, submit_self_assessment
from tests.support.server import assert_success

MARKUP = "<img src=x onerror=alert(1)>"


def select_grade(page, competency, grade_label):
    page.get_by_role("group", name=competency).get_by_role("radio", name=grade_label).check()


def test_an_instructor_grades_by_keyboard_signs_amends_and_asks_for_a_second_grading(
    server, browser, instructor, trainee
):
    colleague = server.create_account("instructor", f"Colleague {MARKUP}")
    session = create_analysed_session(instructor, trainee)
    with open_signed_in_page(browser, server, instructor) as page:
        page.goto(f"/sessions/{session['id']}/grade")
        communication_card = page.locator(".competency", has_text="Communication COM")
        expect(communication_card).to_contain_text("LNAV not re-engaged")
        expect(page.get_by_role("radio", checked=True)).to_have_count(0)
        page.keyboard.type("n32")
        expect(page.get_by_label("Reason for the 2 in COM (required)")).to_be_focused()
        assert_accessible_layout(page)
        click_by_name(page, "Sign")
        expect(page.get_by_role("dialog")).to_have_count(0)
        page.keyboard.type(MARKUP)
        page.get_by_role("button", name="FPA").click()
        page.keyboard.type("334433")
        expect(page.get_by_text("9 of 9 done")).to_be_visible()
        click_by_name(page, "Sign")
        click_by_name(page, "Sign and lock")

        click_by_name(page, "Amend")
        expect(page.get_by_label("Reason for the 2 in COM")).to_have_value(MARKUP)
        page.get_by_label("Why is the record being amended?").fill("Replayed it with the crew")
        select_grade(page, "Workload Management", "4 Effective")
        click_by_name(page, "Sign the amendment")
        click_by_name(page, "Sign and lock")
        expect(page.get_by_text("version 2, signed by")).to_be_visible()

        page.get_by_label("Instructor", exact=True).select_option(label=f"Colleague {MARKUP}")
        click_by_name(page, "Ask for a second grading")
        expect(page.get_by_text("Signed 0 of 1")).to_be_visible()
        sign_record(colleague, get_participant_url(session))
        click_by_name(page, "Grade", "link")
        expect(page.get_by_role("columnheader", name="Weighted kappa")).to_be_visible()
        assert_accessible_layout(page)

        click_by_name(page, "Export", "link")
        with page.expect_download() as download:
            click_by_name(page, "Signed record: Trainee A as PDF", "link")
        assert download.value.suggested_filename.endswith(" Trainee A record v2.pdf")
        assert_accessible_layout(page)
        click_by_name(page, "Grade", "link")
        click_by_name(page, "Record", "link")
        expect(page.get_by_text("Amended because: Replayed it with the crew")).to_be_visible()
        expect(page.get_by_text(MARKUP)).to_be_visible()
        assert_accessible_layout(page)
    grades = [row["given"] for row in get_report(instructor, get_participant_url(session))["ratings"]]
    assert grades == ["not_observed", 3, 2, 3, 3, 4, 4, 3, 4]


def test_a_draft_is_saved_after_reconnecting_and_conflicts_between_tabs_are_reported(
    server, browser, instructor, trainee
):
    session = instructor.create_session(trainee, server.create_account("trainee", "Trainee B"))
    sign_record(instructor, get_participant_url(session, 1))

    def get_stored_grades():
        return assert_success(instructor.get(f"{get_participant_url(session)}/grading"))["sheet"]["grades"]

    with open_signed_in_page(
        browser, server, instructor, expected_errors=("409", "ERR_INTERNET_DISCONNECTED")
    ) as first_tab:
        second_tab = first_tab.context.new_page()
        for tab in (first_tab, second_tab):
            tab.goto(f"/sessions/{session['id']}/grade")
            click_by_name(tab, "Grade Trainee A", "link")
            expect(tab.get_by_text("0 of 9 done")).to_be_visible()
        first_tab.context.set_offline(True)
        select_grade(first_tab, "Communication", "4 Effective")
        expect(first_tab.get_by_text("Not saved.")).to_be_visible()
        first_tab.context.set_offline(False)
        expect(first_tab.get_by_text("Draft saved")).to_be_visible()

        select_grade(second_tab, "Workload Management", "3 Adequate")
        expect(second_tab.get_by_role("alert")).to_contain_text("Grade for COM: “4” there, nothing here")
        assert get_stored_grades() == {"COM": 4}
        click_by_name(second_tab, "Keep my changes too")
        expect(second_tab.get_by_text("Draft saved")).to_be_visible()
        assert get_stored_grades() == {"COM": 4, "WLM": 3}

        select_grade(first_tab, "Communication", "3 Adequate")
        click_by_name(first_tab, "Use the other version")
        expect(first_tab.get_by_text("2 of 9 done")).to_be_visible()
        assert get_stored_grades() == {"COM": 4, "WLM": 3}


def test_a_trainee_rates_themselves_reads_their_report_and_withdraws_consent(server, browser, instructor):
    trainee = server.create_account("trainee")
    with open_signed_in_page(browser, server, trainee, viewport=PHONE, color_scheme="dark") as page:
        page.goto("/progress")
        expect(page.get_by_text("No sessions yet")).to_be_visible()
        session = create_analysed_session(instructor, trainee)
        sign_record(instructor, get_participant_url(session), 2)
        click_by_name(page, "My progress", "link")
        click_by_name(page, "Rate myself", "link")
        click_by_name(page, "Finish")
        expect(page.get_by_text("15 ratings are still missing.")).to_be_visible()
        expect(page.get_by_text("Reason for")).to_have_count(0)
        for radio_group in page.get_by_role("radiogroup").all():
            radio_group.get_by_role("radio", name="4").check()
        for slider in page.get_by_role("slider").all():
            slider.click()
        assert_accessible_layout(page)
        click_by_name(page, "Finish")
        click_by_name(page, "Finish and see my report")

        expect(page.get_by_role("row", name="Communication")).to_contain_text("2 higher")
        expect(page.get_by_text("Workload as felt: 50 of 100")).to_be_visible()
        expect(page.get_by_text("Heart rate averaged")).to_be_visible()
        page.get_by_label("Your comment").fill(MARKUP)
        click_by_name(page, "Add the comment")
        expect(page.locator(".remark")).to_contain_text(MARKUP)
        page.locator("summary", has_text="Leadership and Teamwork").click()
        expect(page.get_by_role("heading", name="OB 5.10")).to_be_visible()
        assert_accessible_layout(page)
        page.get_by_role("link", name="Open 1:55 in the debrief").first.click()
        expect(page.get_by_role("slider", name="Timeline")).to_have_attribute("aria-valuetext", "1:50")

        click_by_name(page, "My progress", "link")
        expect(page.get_by_role("img", name="Grade: 2 Marginal")).to_have_count(9)
        assert_accessible_layout(page)
        click_by_name(page, "My data", "link")
        click_by_name(page, "Show it there")
        expect(page.get_by_text("everyone in the room can see it")).to_be_visible()
        assert_accessible_layout(page)
        click_by_name(page, "Withdraw and delete")
        click_by_name(page, "Withdraw and delete")
        expect(page.get_by_text("Withdrawn")).to_be_visible()
    assert get_report(trainee, get_participant_url(session))["body"] is None


def test_the_head_of_training_navigates_from_trends_to_a_record(server, browser, instructor, colleague, head):
    trainee = server.create_account("trainee", "Trainee C", cohort=MARKUP)
    session = create_analysed_session(instructor, trainee, day="2026-06-12")
    assert_success(instructor.put(f"/sessions/{session['id']}/second-graders/{colleague.id}"))
    sign_record(instructor, get_participant_url(session), [2, 3, 4] * 3)
    sign_record(colleague, get_participant_url(session), [2, 3, 3] * 3)
    submit_self_assessment(trainee, session)
    with open_signed_in_page(browser, server, head) as page:
        page.goto("/trends?since=2200-01-01")
        expect(page.get_by_text("No records match")).to_be_visible()
        page.get_by_label("To", exact=True).fill("2026-01-01")
        click_by_name(page, "Show")
        expect(page.get_by_role("alert")).to_contain_text("before it starts")
        for date_label in ("From", "To"):
            page.get_by_label(date_label, exact=True).fill("")
        page.get_by_label("Cohort", exact=True).select_option(label=MARKUP)
        click_by_name(page, "Show")
        for view, row_name, expected_text in [
            (None, "Communication", "4.0"),
            ("Threats", "LNAV not re-engaged", "0%"),
            ("Cohorts", MARKUP, "33%"),
            ("Instructor agreement", "Second instructor", "-0.33"),
        ]:
            if view:
                click_by_name(page, view, "link")
            expect(page.get_by_role("row", name=row_name).first).to_contain_text(expected_text)
            assert_accessible_layout(page)
        click_by_name(page, "Signed records", "link")
        click_by_name(page, "Trainee C", "link")
        expect(page.get_by_role("heading", name="Signed record: Trainee C")).to_be_visible()
        page.goto(f"/sessions/{session['id']}/grade")
        expect(page.get_by_role("columnheader", name="Second instructor")).to_be_visible()
        page.goto("/records/none")
        expect(page.get_by_text("There is no such record")).to_be_visible()
