"""Clock skew of a rig is reported in the push response and on the Live page."""

import time

import pytest
from playwright.sync_api import expect

from app.core.wav import to_wav
from tests.support.browser import open_authenticated_page
from tests.support.rigs import RigClient, build_stream
from tests.support.server import wait_until

YEAR_S = 365 * 86_400


def post_sample(rig, skew_s):
    return rig.post(
        "/samples", json=rig.create_batch_id() | {"streams": [build_stream("hr", time.time() + skew_s, 70)]}
    )


@pytest.mark.parametrize(("skew_s", "expected_text"), [(YEAR_S, "365 days"), (8 * 3600, "8 hours")])
def test_data_far_in_the_future_is_rejected(server, skew_s, expected_text):
    rig, future_utc_s = RigClient(server), time.time() + skew_s
    for response in (
        post_sample(rig, skew_s),
        rig.post(
            "/events", json=rig.create_batch_id() | {"events": [{"t": future_utc_s, "name": "GEAR_DOWN"}]}
        ),
        rig.post("/audio", params=rig.create_batch_id() | {"t": future_utc_s}, content=to_wav(bytes(3200))),
    ):
        assert response.status_code == 422
        assert f"clock is {expected_text} ahead" in response.json()["message"]
    assert rig.load_stored_signal("hr") is None


def test_data_minutes_ahead_is_stored_with_a_warning(server):
    rig = RigClient(server)
    assert "clock" not in post_sample(rig, -YEAR_S).json()["note"]
    assert "minutes ahead" in post_sample(rig, 600).json()["note"]
    assert len(rig.load_stored_signal("hr").t_s) == 2


def test_live_page_shows_the_clock_warning(server, browser):
    instructor, unassigned_rig, assigned_rig = (
        server.create_account("instructor"),
        RigClient(server),
        RigClient(server),
    )
    session = instructor.create_session()
    assigned_rig.assign_to_session(instructor, session, session["crew"][0])
    with open_authenticated_page(browser, server, instructor) as page:
        page.goto("/live")
        warnings = page.get_by_text("clock is 730 days ahead")

        def push_and_check():
            for rig in (unassigned_rig, assigned_rig):
                post_sample(rig, 2 * YEAR_S)
            return warnings.count() == 2

        wait_until(push_and_check, "a warning for each rig", interval_s=1)
        expect(page.get_by_role("row").filter(has_text=unassigned_rig.name)).to_contain_text(
            "its data is refused"
        )
