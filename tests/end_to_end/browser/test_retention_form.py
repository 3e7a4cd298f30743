import re

from playwright.sync_api import expect

from tests.support.browser import (
    assert_accessible,
    assert_no_horizontal_overflow,
    open_monitored_page,
    sign_in,
)
from tests.support.server import Server, assert_success

CALLBACK_URL = re.compile("_dash-update-component")


def test_the_confirmation_updates_with_the_fields_and_saves_only_the_displayed_values(browser, tmp_path):
    with (
        Server(tmp_path / "data", "--no-workers") as server,
        open_monitored_page(browser, server.url) as page,
    ):
        sign_in(page, server.admin)
        page.goto("/system/lifetimes")
        days_field, confirm_button = (
            page.get_by_label("Recordings: days"),
            page.get_by_role("button", name="Set these"),
        )
        days_field.fill("3")
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_text("Recordings: 3 days from the upload")).to_be_visible()
        days_field.fill("0")
        expect(page.get_by_text("A lifetime is 1 to")).to_be_visible()
        expect(confirm_button).to_be_hidden()
        days_field.fill("365")
        expect(page.get_by_text("Recordings: 365 days from the upload")).to_be_visible()
        expect(page.get_by_text("Signed records: no lifetime")).to_be_visible()
        assert_accessible(page)
        assert_no_horizontal_overflow(page)

        # A click that arrives before the confirmation has been updated saves nothing.
        def drop_confirmation_update(route):
            if "lifetime-warning" in route.request.post_data_json["output"]:
                route.fulfill(status=204)
            else:
                route.continue_()

        page.route(CALLBACK_URL, drop_confirmation_update)
        days_field.fill("36")
        confirm_button.click()
        expect(page.get_by_text("Nothing was saved")).to_be_visible()
        assert assert_success(server.admin.get("/lifetimes"))["recordings_days"] is None
        page.unroute(CALLBACK_URL)

        days_field.fill("366")
        expect(page.get_by_text("Recordings: 366 days from the upload")).to_be_visible()
        confirm_button.click()
        expect(page.get_by_text("Saved.", exact=True)).to_be_visible()
        assert assert_success(server.admin.get("/lifetimes")) == {
            "recordings_days": 366,
            "records_days": None,
        }
