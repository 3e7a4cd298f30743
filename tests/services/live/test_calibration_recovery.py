"""A calibration survives timer jitter, reloads, network loss and a takeover."""

import re
import time

import numpy as np
import pytest
from playwright.sync_api import expect
from sqlalchemy import select, update

from app.services.live.calibration_logs import BLOCK_NAMES_BY_KIND
from app.store.tables.rigs import Assignment
from tests.support.browser import assert_accessible, assert_no_horizontal_overflow, open_authenticated_page
from tests.support.rigs import build_stream, connect_database, push_in_background
from tests.support.server import assert_success, wait_until

RESTING_VALUES = {"hr": 70, "gsr": 320}


@pytest.fixture
def trainee(server):
    return server.create_account("trainee")


def start_calibration_run(server, trainee, rig, kind, elapsed_s):
    """Start a calibration run that is backdated by `elapsed_s`. Return its URL and its start time."""
    request = {"user_id": trainee.id, "rig_id": rig.id, "kind": kind, "consent": True}
    calibration_run = assert_success(trainee.post("/sittings", json=request))
    start_utc_s = int(time.time() - elapsed_s)
    backdated_times = {"start_utc_s": start_utc_s, "end_utc_s": Assignment.end_utc_s - elapsed_s}
    with connect_database(server) as db:
        db.execute(update(Assignment).filter_by(rig_id=rig.id).values(backdated_times))
    return f"/sittings/{calibration_run['id']}", start_utc_s


def build_log(kind, start_utc_s, durations_s, overlap_s=0.0):
    ends_utc_s = start_utc_s + np.cumsum(durations_s, dtype=float)
    return {
        "blocks": [
            {"name": name, "start_utc_s": end_utc_s - duration_s, "end_utc_s": end_utc_s + overlap_s}
            for name, duration_s, end_utc_s in zip(
                BLOCK_NAMES_BY_KIND[kind], durations_s, ends_utc_s, strict=False
            )
        ]
    }


def push_arithmetic_samples(rig, start_utc_s, from_s, to_s):
    t_s = np.arange(from_s, to_s, 0.5)
    level, t = np.clip((t_s - 180) // 120, 0, 5), start_utc_s + t_s
    rig.push_samples(build_stream("hr", t, 70 + 4 * level), build_stream("gsr", t, 320 - 20 * level))


def list_results(trainee):
    return [entry["result"] for entry in assert_success(trainee.get(f"/people/{trainee.id}/calibrations"))]


@pytest.mark.parametrize("recovery_s", [[180], []])
def test_a_log_is_accepted_with_overlapping_levels_and_without_its_recovery(server, trainee, rig, recovery_s):
    url, start_utc_s = start_calibration_run(server, trainee, rig, "mist", 1090)
    durations_s = [300, *[120] * 5, *recovery_s]
    assert trainee.put(f"{url}/log", json=build_log("mist", start_utc_s, durations_s, 30)).status_code == 422
    push_arithmetic_samples(rig, start_utc_s, 0, 1120)
    assert_success(
        trainee.put(f"{url}/log", json=build_log("mist", start_utc_s, durations_s, overlap_s=0.0003))
    )
    (result,) = wait_until(lambda: list_results(trainee), "the calibration")
    assert (result["weak"], len(result["levels"])) == (False, 5)


def test_a_takeover_keeps_the_calibration_and_excludes_the_next_persons_samples(
    server, instructor, trainee, rig
):
    url, start_utc_s = start_calibration_run(server, trainee, rig, "mist", 840)
    session = instructor.create_session()
    assignment = rig.assign_to_session(instructor, session, session["crew"][0], take_over=True)
    push_arithmetic_samples(rig, start_utc_s, 0, 840)
    rig.push_samples(build_stream("hr", assignment["start_utc_s"] + np.arange(0, 240, 0.5), 120))
    assert_success(trainee.post(f"{url}/renewal"))
    assert "taken over" in assert_success(trainee.get(url))["error"]
    assert_success(trainee.put(f"{url}/log", json=build_log("mist", start_utc_s, [300, *[120] * 5, 180])))
    (result,) = wait_until(lambda: list_results(trainee), "the calibration")
    assert [level["hr_bpm"] for level in result["levels"]] == pytest.approx([74, 78, 82, 86, 90], abs=0.1)
    assert result["notices"][0]["code"] == "rig_lost"


@pytest.mark.parametrize("received_s", [0, 500])
def test_samples_that_arrive_after_the_analysis_complete_the_result(server, trainee, rig, received_s):
    url, start_utc_s = start_calibration_run(server, trainee, rig, "mist", 1200)
    if received_s:
        push_arithmetic_samples(rig, start_utc_s, 0, received_s)
    assert_success(trainee.put(f"{url}/log", json=build_log("mist", start_utc_s, [300, *[120] * 5, 180])))
    wait_until(lambda: assert_success(trainee.get(url))["state"] != "analysing", "the first analysis")
    if received_s:
        assert [result["weak"] for result in list_results(trainee)] == [True]
    else:
        assert "within 24 hours" in assert_success(trainee.get(url))["error"]
    push_arithmetic_samples(rig, start_utc_s, received_s, 1400)
    wait_until(lambda: [result["weak"] for result in list_results(trainee)] == [False], "the second analysis")


def start_in_browser(page, rig, name):
    page.get_by_role("button", name=f"Start: {name}").click()
    page.get_by_role("combobox", name="Rig").first.select_option(rig.id)
    expect(page.get_by_label("Take it over")).to_have_count(0)
    for checkbox in page.get_by_role("dialog").get_by_role("checkbox").all():
        checkbox.check()
    page.get_by_role("button", name="Continue").click()
    with push_in_background(rig, RESTING_VALUES):
        page.get_by_role("button", name="Begin").click()
    expect(page.get_by_role("heading", name="Sit still")).to_be_visible()


def get_reservation_end(server, rig):
    with connect_database(server) as db:
        return db.scalar(select(Assignment.end_utc_s).filter_by(rig_id=rig.id))


def test_after_a_reload_the_trainee_restarts_or_abandons_on_their_own_rig(browser, server, trainee, rig):
    with open_authenticated_page(browser, server, trainee) as page:
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto("/calibration")
        start_in_browser(page, rig, "Arithmetic test")
        page.reload()
        expect(page.get_by_text("Arithmetic test was interrupted")).to_be_visible()
        assert_accessible(page)
        assert_no_horizontal_overflow(page)
        start_in_browser(page, rig, "The day's rest")
        page.get_by_role("button", name="Abandon").last.click()
        page.get_by_role("dialog", name="Abandon this").get_by_role("button", name="Abandon").click()
        expect(page.get_by_role("dialog")).to_have_count(0)
        expect(page.get_by_text("was interrupted")).to_have_count(0)
    assert not next(entry for entry in assert_success(trainee.get("/live")) if entry["id"] == rig.id)[
        "in_use"
    ]


def test_a_reloaded_calibration_resumes_after_its_completed_blocks(browser, server, trainee, rig):
    with open_authenticated_page(browser, server, trainee) as page:
        page.on("dialog", lambda dialog: dialog.accept())
        page.clock.install()
        page.goto("/calibration")
        start_in_browser(page, rig, "1-back and 3-back")
        page.clock.run_for(61_000)
        expect(page.get_by_role("heading", name="1-back", exact=True)).to_be_visible()
        page.reload()
        expect(page.get_by_text("1 of 3 parts done")).to_be_visible()
        reservation_end_utc_s = get_reservation_end(server, rig)
        page.get_by_role("button", name="Resume").click()
        with push_in_background(rig, RESTING_VALUES), page.expect_response(re.compile("/renewal")):
            page.get_by_role("dialog").get_by_role("button", name="Resume").click()
        expect(page.get_by_role("heading", name="1-back", exact=True)).to_be_visible()
        assert get_reservation_end(server, rig) > reservation_end_utc_s


def test_a_calibration_that_ends_offline_is_uploaded_on_the_next_page_load(browser, server, trainee, rig):
    """The skin sensor has contact for 14% of this rest, so the result is also weak."""
    with open_authenticated_page(
        browser, server, trainee, expected_errors=["ERR_INTERNET_DISCONNECTED"]
    ) as page:
        page.clock.install()
        page.goto("/calibration")
        start_in_browser(page, rig, "The day's rest")
        t_s = np.arange(0, 300, 0.5)
        t = time.time() + t_s
        rig.push_samples(build_stream("hr", t, 70), build_stream("gsr", t, np.where(t_s < 25, 320, 3)))
        page.context.set_offline(True)
        page.clock.run_for(181_000)
        expect(page.get_by_text("finished and saved on this device")).to_be_visible()
        new_page = page.context.new_page()
        page.close()
        new_page.context.set_offline(False)
        with new_page.expect_response(re.compile("/log$")):
            new_page.goto("/calibration")
        expect(new_page.get_by_text(re.compile(r"Weak: skin response was usable for 1\d%"))).to_be_visible()
        expect(new_page.locator(".badge", has_text=re.compile("Weak|Good"))).to_have_text("Weak")
        assert new_page.evaluate("Object.keys(localStorage).filter(key => key.includes('calibration'))") == []
    assert [result["rest_usable"] for result in list_results(trainee)] == [False]
