"""The instructor's workflows on the debrief page and the Simulator tab."""

import re
import time

from playwright.sync_api import expect

from tests.support.browser import TABLET, assert_accessible, assert_no_horizontal_overflow
from tests.support.page_actions import submit_dialog
from tests.support.prerequisites import REPOSITORY
from tests.support.server import assert_success

DEMO_DIRECTORY = REPOSITORY / "app" / "demo"


def test_an_instructor_reorders_the_agenda_and_rules_on_evidence(instructor, open_page, busan_paths):
    session = instructor.create_session()
    instructor.upload_file(session, busan_paths["log"])
    with open_page(
        instructor, f"/sessions/{session['id']}?t=100", permissions=["clipboard-read", "clipboard-write"]
    ) as page:
        time_label, agenda_titles = page.locator(".now"), page.locator(".agenda-title strong")
        expect(agenda_titles.first).to_have_text("LNAV not re-engaged")
        expect(time_label).to_have_text("1:40")
        page.keyboard.press("Shift+ArrowRight")
        page.keyboard.press("l")
        expect(page.get_by_text("Copied a link to 2:10")).to_be_visible()
        assert page.evaluate("navigator.clipboard.readText()").endswith(f"{session['id']}?t=130.0")
        page.keyboard.press("+")
        expect(page.get_by_label("Show the whole session")).to_be_enabled()

        page.get_by_label("Move LNAV not re-engaged down").click()
        expect(agenda_titles.first).to_have_text("Wrong runway")
        page.keyboard.press("1")
        expect(time_label).to_have_text(re.compile(r"5:[2-5]\d"))
        page.get_by_role("button", name="Pause").click()

        page.get_by_role("button", name="Review", exact=True).click()
        page.get_by_label("Outcome").select_option("late")
        page.get_by_label("Filter the behaviors").fill("8.1")
        page.get_by_role("dialog").get_by_role("checkbox").first.check()
        assert_accessible(page)
        submit_dialog(page)
        expect(page.locator(".agenda-list .open")).to_contain_text(re.compile("Late.*8.1"))

        page.get_by_role("button", name="Show routine successes").click()
        control_finding = page.locator(".finding", has_text="Taking control")
        page.get_by_label("Reject Taking control").click()
        expect(control_finding).to_contain_text("Rejected by")
        page.get_by_label("Undo the ruling on Taking control").click()
        expect(control_finding).to_contain_text("Made")

        page.get_by_role("button", name="Add", exact=True).click()
        page.get_by_label("What did you see?").fill("Pointed at the <img src=x> chart")
        submit_dialog(page)
        expect(agenda_titles.last).to_contain_text("Observed by")

        page.keyboard.press("/")
        page.keyboard.type("zikko")
        expect(page.get_by_role("tabpanel")).to_contain_text("PF_ACTION_ZIKKO_ALT")
        page.get_by_role("tab", name="By competency").click()
        page.get_by_text("Workload").first.click()
        expect(page.locator(".behavior", has_text="8.1")).to_contain_text("Wrong runway")
        assert_accessible(page)


def test_the_shared_screen_has_no_notes_and_only_the_physiology_that_its_owner_shows(
    server, instructor, open_page
):
    trainee = server.create_account("trainee")
    session = instructor.create_session(trainee, server.create_account("trainee"))
    session_path = f"/sessions/{session['id']}"
    instructor.upload_file(session, DEMO_DIRECTORY / "event-log.csv")
    instructor.upload_file(session, DEMO_DIRECTORY / "heart-and-skin.csv", owner=session["crew"][0])
    with (
        open_page(instructor, session_path) as page,
        open_page(trainee, session_path, viewport=TABLET) as trainee_page,
    ):
        expect(page.locator(".hr-lane")).to_be_visible()
        page.get_by_role("button", name="Note").click()
        page.get_by_role("dialog").get_by_role("textbox", name="Note").fill("Ask about fatigue")
        submit_dialog(page)
        page.get_by_role("tab", name="Marks").click()
        expect(page.get_by_text("Ask about fatigue")).to_be_visible()

        page.get_by_role("link", name="Share screen").click()
        expect(page.get_by_role("link", name="Stop sharing")).to_be_visible()
        page.get_by_role("tab", name="Marks").click()
        expect(page.get_by_text("No marks yet")).to_be_visible()
        expect(page.locator(".hr-lane")).to_have_count(0)
        expect(page.get_by_role("navigation")).to_have_count(0)

        trainee_page.get_by_role("tab", name="Body").click()
        expect(trainee_page.get_by_role("button", name="Observe")).to_have_count(0)
        trainee_page.get_by_label("Show my physiology").check()
        expect(page.locator(".hr-lane")).to_be_visible()


def test_a_marker_created_offline_keeps_its_timestamp_and_is_stored_once(instructor, open_page):
    session = instructor.create_session()
    session_path = f"/sessions/{session['id']}"
    with open_page(
        instructor,
        "/api/v1/health",
        expected_errors=["ERR_INTERNET_DISCONNECTED"],
        viewport=TABLET,
        has_touch=True,
    ) as page:
        page.add_init_script("{ const real = Date.now; Date.now = () => real() + 3_600_000; }")
        opened_utc_s = time.time()
        page.goto(f"{session_path}/simulator")
        page.get_by_role("button", name="Swap roles").tap()
        expect(page.locator(".sim-pilot h2")).to_contain_text("Flying")
        expect(page.get_by_text("All saved")).to_be_visible()

        page.context.set_offline(True)
        page.get_by_role("button", name="To discuss: Trainee A").tap()
        tapped_utc_s = time.time()
        page.get_by_role("button", name="Start an exercise").tap()
        expect(page.get_by_text("No connection.")).to_be_visible()
        expect(page.get_by_text("2 to send")).to_be_visible()
        assert_accessible(page)
        assert_no_horizontal_overflow(page)
        assert len(assert_success(instructor.get(f"{session_path}/markers"))["markers"]) == 1

        page.goto("about:blank")
        page.context.set_offline(False)
        page.goto(f"{session_path}/simulator")
        expect(page.get_by_text("All saved")).to_be_visible()
    markers = assert_success(instructor.get(f"{session_path}/markers"))["markers"]
    assert sorted(marker["kind"] for marker in markers) == ["discuss", "exercise", "role_swap"]
    (discuss_marker,) = (marker for marker in markers if marker["kind"] == "discuss")
    assert discuss_marker["participant_id"] == session["crew"][0]["id"]
    assert opened_utc_s - 15 <= discuss_marker["utc_s"] <= tapped_utc_s - 15


def test_a_session_can_be_renamed_shared_and_deleted(server, open_page):
    owner, colleague = (
        server.create_account("instructor"),
        server.create_account("instructor", "Invited instructor"),
    )
    session_path = f"/sessions/{owner.create_session()['id']}"
    with open_page(owner, f"{session_path}/settings") as page:
        page.get_by_label("Title").fill("Second try")
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_role("heading", level=1)).to_have_text("Second try")
        page.get_by_label("Invite an instructor").select_option(colleague.id)
        page.get_by_role("button", name="Invite").click()
        expect(page.get_by_role("button", name="Remove")).to_be_visible()
        assert colleague.get(session_path).is_success
        assert_accessible(page)
        assert_no_horizontal_overflow(page)
        page.get_by_role("button", name="Delete this session").click()
        submit_dialog(page, "Delete this session")
        expect(page.get_by_text("No sessions yet")).to_be_visible()
        page.go_back()
        expect(page.get_by_text("There is no such session")).to_be_visible()
