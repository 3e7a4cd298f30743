"""A lesson is built, tried, saved, merged with another user's version and used, without any YAML."""

import numpy as np
from playwright.sync_api import expect

from app.readers.formats.flight.flight_csv import HEADINGS
from tests.support.browser import TABLET, assert_accessible_layout, open_signed_in_page
from tests.support.device_files import write_csv
from tests.support.server import assert_success
from tests.support.synthetic.flight_lessons import record_unstable_circuit

TITLE = "<b>LOFT</b>: day #2"


def create_unstable_session(instructor, directory):
    columns = record_unstable_circuit(rate_hz=1)
    headings = {kind: heading for heading, (kind, _) in HEADINGS.items()}
    rows = [[headings.get(kind, kind) for kind in columns], *np.column_stack(list(columns.values())).tolist()]
    session = instructor.create_session(scenario="boeing")
    instructor.upload_file(session, write_csv(directory / "flight.csv", rows))
    instructor.wait_for_jobs(session)
    return session


def test_a_lesson_is_built_tried_saved_merged_and_used(server, browser, tmp_path):
    instructor = server.create_account("instructor")
    session = create_unstable_session(instructor, tmp_path)
    options = {"viewport": TABLET, "has_touch": True, "expected_errors": ["409"]}
    with open_signed_in_page(browser, server, instructor, **options) as page:
        page.goto("/scenarios")
        page.get_by_role("link", name="New lesson").click()
        page.get_by_label("Boeing", exact=True).check()
        expect(page.get_by_text("No finding would change")).to_be_visible()
        name_input, save_button = page.get_by_role("textbox", name="Name"), page.get_by_text("Save lesson")
        name_input.fill("Airbus")
        expect(name_input).to_have_accessible_description(
            "“Airbus procedures” has this name already. Choose another."
        )
        name_input.fill(TITLE)
        page.get_by_label("Rejected take-off", exact=True).uncheck()
        page.locator("summary", has_text="Take-off").first.click()
        page.locator("summary", has_text="“Rotate”").click()
        wordings = page.get_by_role("group", name="Rotate", include_hidden=True).get_by_label("Wordings")
        wordings.fill("Rotate now\nVR")
        page.locator("summary", has_text="500 ft gate").click()
        sink_rate = page.get_by_role("group", name="500 ft gate: Sink rate").get_by_role("textbox")
        sink_rate.fill("fast")
        expect(sink_rate).to_have_accessible_description(
            "Enter a number from 100 to 10,000 ft/min, not “fast”."
        )
        sink_rate.fill("1,200")
        expect(page.get_by_label("Changed findings")).to_contain_text(
            "Unstable approach continuedNo longer found"
        )
        assert_accessible_layout(page)

        page.reload()
        save_button.dblclick()
        expect(page.get_by_role("heading", name=TITLE)).to_be_visible()
        expect(wordings).to_have_value("Rotate now\nVR")
        expect(page.get_by_label("Rejected take-off", exact=True)).not_to_be_checked()

        name = page.url.split("/")[-2]
        text = assert_success(instructor.get(f"/scenarios/{name}"))["text"]
        page.get_by_label("Communication").check()
        assert_success(server.admin.post("/scenarios", json={"text": f"{text}# By hand\n", "based_on": 1}))
        save_button.click()
        page.get_by_role("button", name="Combine both").click()
        expect(page.get_by_text("combined with version 2")).to_be_visible()
        save_button.click()
        expect(page.get_by_text("Version 3 of 3")).to_be_visible()
        page.get_by_role("button", name="Use for this session").click()
        page.get_by_role("button", name="Use it").click()
        page.wait_for_url(f"**/sessions/{session['id']}")
    lines = assert_success(instructor.get(f"/scenarios/{name}"))["text"].splitlines()
    assert {"procedures: boeing", "focus: [COM]", "# By hand", "      sink_rate: {maximum: 1200}"} <= set(
        lines
    )
    assert assert_success(instructor.get(f"/sessions/{session['id']}"))["scenario"] == name
