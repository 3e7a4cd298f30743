"""The Simulator tab with several devices, several accounts, and a server that rejects a marker."""

import time

import pytest
from playwright.sync_api import expect

from tests.support.browser import TABLET, assert_accessible, assert_no_horizontal_overflow, sign_in
from tests.support.server import assert_success

TABLET_OPTIONS = {"viewport": TABLET, "has_touch": True}
OFFLINE_ERROR = "ERR_INTERNET_DISCONNECTED"


@pytest.fixture
def session_path(instructor):
    return f"/sessions/{instructor.create_session()['id']}"


def list_marker_kinds(account, session_path):
    return sorted(
        marker["kind"] for marker in assert_success(account.get(f"{session_path}/markers"))["markers"]
    )


def test_two_devices_synchronise_markers_and_deduplicate_a_role_swap(instructor, open_page, session_path):
    path = f"{session_path}/simulator"
    with (
        open_page(instructor, path, **TABLET_OPTIONS) as first_page,
        open_page(instructor, path, expected_errors=[OFFLINE_ERROR], **TABLET_OPTIONS) as second_page,
    ):
        first_page.get_by_role("button", name="Good: Trainee A").tap()
        expect(second_page.locator(".finding")).to_contain_text("Good")
        second_page.get_by_role("button", name="Delete Good").tap()
        second_page.get_by_role("dialog").get_by_role("button", name="Delete").tap()
        expect(first_page.locator(".finding")).to_have_count(0)

        expect(second_page.locator("[data-offline-ready]")).to_be_visible()
        second_page.context.set_offline(True)
        first_page.get_by_role("button", name="Swap roles").tap()
        expect(first_page.get_by_text("All saved")).to_be_visible()
        second_page.get_by_role("button", name="Swap roles").tap()
        second_page.context.set_offline(False)
        expect(second_page.get_by_text("It counts once")).to_be_visible()
        expect(second_page.get_by_text("All saved")).to_be_visible()
        assert list_marker_kinds(instructor, session_path) == ["role_swap"]
        for page in (first_page, second_page):
            expect(page.locator(".sim-pilot h2")).to_contain_text("Flying")

        second_page.reload()
        second_page.get_by_role("button", name="Swap roles").tap()
        expect(first_page.locator(".sim-pilot h2")).to_contain_text("Monitoring")


def test_a_double_tap_on_delete_deletes_only_one_marker(instructor, open_page, session_path):
    for index in range(3):
        marker = {"kind": "good", "utc_s": time.time() - 60 * index}
        assert_success(instructor.put(f"{session_path}/markers/m{index}", json=marker))
    with open_page(instructor, f"{session_path}/simulator") as page:
        page.get_by_role("button", name="Delete Good").first.dblclick()
        expect(page.locator(".finding")).to_have_count(3)
        page.get_by_role("dialog").get_by_role("button", name="Delete").dblclick()
        expect(page.locator(".finding")).to_have_count(2)
        expect(page.get_by_text("All saved")).to_be_visible()
    assert list_marker_kinds(instructor, session_path) == ["good", "good"]


def test_a_rejected_marker_is_reported_and_not_retried_automatically(instructor, open_page, session_path):
    with open_page(
        instructor, f"{session_path}/simulator", expected_errors=["422"], **TABLET_OPTIONS
    ) as page:
        put_urls = []
        page.on("request", lambda request: request.method == "PUT" and put_urls.append(request.url))
        expect(page.get_by_text("All saved")).to_be_visible()
        page.evaluate("""() => {
            const getTime = Date.now;
            Date.now = () => getTime() + 3_600_000;
            document.querySelector(".sim-actions .icon-swap").click();
            Date.now = getTime;
        }""")
        error_alert = page.locator(".sim-notices").get_by_role("alert")
        expect(error_alert).to_contain_text("lies in the future")
        expect(page.locator(".sim-pilot h2")).to_contain_text("Monitoring")
        page.reload()
        with page.expect_response(lambda response: response.status == 204):
            page.get_by_role("button", name="Good: Trainee A").tap()
        expect(page.get_by_text("1 not saved")).to_be_visible()
        assert len(put_urls) == len(set(put_urls)) == 2
        assert_accessible(page)
        assert_no_horizontal_overflow(page)

        with page.expect_response(lambda response: response.status == 422):
            error_alert.get_by_role("button", name="Try again").tap()
        page.reload()
        error_alert.get_by_role("button", name="Discard").tap()
        expect(page.get_by_text("All saved")).to_be_visible()
    assert list_marker_kinds(instructor, session_path) == ["good"]


def test_a_queued_marker_is_sent_only_under_the_account_that_created_it(
    server, instructor, open_page, session_path
):
    colleague = server.create_account("instructor")
    assert_success(instructor.put(f"{session_path}/instructors/{colleague.id}"))
    with open_page(
        instructor, f"{session_path}/simulator", expected_errors=["401"], **TABLET_OPTIONS
    ) as page:
        expect(page.get_by_text("All saved")).to_be_visible()
        sign_in(page, colleague)
        page.get_by_role("button", name="Good: Trainee A").tap()
        expect(page.get_by_text("You have been signed out")).to_be_visible()
        page.reload()
        expect(page.get_by_text("Unsent marks of another account: 1")).to_be_visible()
        page.get_by_role("button", name="To discuss: Trainee A").tap()
        expect(page.get_by_text("All saved")).to_be_visible()
        assert list_marker_kinds(instructor, session_path) == ["discuss"]

        page.get_by_role("button", name="Sign out").tap()
        page.wait_for_url("**/sign-in")
        assert "Trainee A" not in page.evaluate("JSON.stringify([sessionStorage, localStorage])")
        sign_in(page, instructor)
        with page.expect_response(lambda response: "/markers/" in response.url):
            page.goto("/")
    assert list_marker_kinds(instructor, session_path) == ["discuss", "good"]
