"""Marking a baseline span late in a rig assignment, and recording a consent that was omitted."""

import time
from datetime import datetime
from zoneinfo import ZoneInfo

import numpy as np
import pytest
from playwright.sync_api import expect
from sqlalchemy import update

from app.store.tables.rigs import Chunk
from tests.support.browser import assert_accessible, assert_no_horizontal_overflow, open_authenticated_page
from tests.support.rigs import RigClient, build_stream, connect_database, push_in_background
from tests.support.server import assert_success, wait_until


def push_samples(rig, start_utc_s, end_utc_s, hr_bpm):
    t = np.arange(start_utc_s, end_utc_s, 0.5)
    rig.push_samples(build_stream("hr", t, hr_bpm), build_stream("gsr", t, 300))


def assign_rig_with_ingestion_lag(server, instructor):
    """Assign a rig from two hours ago, with its last 200 s not yet ingested.

    Return the rig, its session and the participant's URL.
    """
    rig, session, now_s = RigClient(server), instructor.create_session(), time.time()
    rig.assign_to_session(instructor, session, session["crew"][0], start_utc_s=now_s - 7200)
    push_samples(rig, now_s - 600, now_s - 400, 90)
    url = f"/sessions/{session['id']}/crew/{session['crew'][0]['id']}"
    wait_until(lambda: instructor.get(f"{url}/physiology").is_success, "the first analysis")
    push_samples(rig, time.time() - 200, time.time(), 64)
    return rig, session, url


def test_mark_rest_uses_samples_that_are_not_yet_ingested(browser, server, instructor):
    rig, session, url = assign_rig_with_ingestion_lag(server, instructor)
    with (
        push_in_background(rig, {"hr": 64, "gsr": 300}),
        open_authenticated_page(browser, server, instructor) as page,
    ):
        page.goto(f"/sessions/{session['id']}/live")
        page.get_by_role("button", name="Mark rest").click()
        page.get_by_role("dialog").get_by_role("button", name="Mark rest").click()
        expect(page.get_by_role("dialog")).to_have_count(0)
        expect(page.locator(".live-gauge", has_text="Stress")).to_contain_text("None")
    baseline = assert_success(instructor.get(f"{url}/physiology"))["baseline"]
    assert (baseline["source"], baseline["hr_bpm"]) == ("quiet", 64)
    assert baseline["span"]["end_s"] - baseline["span"]["start_s"] == pytest.approx(120, abs=2)


def test_a_load_label_covers_samples_that_are_not_yet_ingested(server, instructor):
    _, _, url = assign_rig_with_ingestion_lag(server, instructor)
    label = {"start_utc_s": time.time() - 120, "end_utc_s": time.time(), "label": "high"}
    assert_success(instructor.post(f"{url}/load-labels", json=label))
    assert len(assert_success(instructor.get(f"{url}/load-labels"))) == 1


@pytest.mark.parametrize("ended", [False, True])
def test_an_omitted_consent_is_recorded_on_the_live_tab(browser, server, instructor, ended):
    rig, session, now_s = RigClient(server), instructor.create_session(), int(time.time())
    rig.assign_to_session(instructor, session, session["crew"][0], consent=False, start_utc_s=now_s - 300)
    push_samples(rig, now_s - 300, now_s, 70)
    with connect_database(server) as db:
        db.execute(update(Chunk).filter_by(rig_id=rig.id).values(received_utc_s=now_s - 3600))
    deadline = datetime.fromtimestamp(now_s + 23 * 3600, ZoneInfo("UTC")).strftime("%Y, %H:%M")
    url = f"/sessions/{session['id']}/crew/{session['crew'][0]['id']}"
    span = {"start_utc_s": now_s - 120, "end_utc_s": now_s}
    assert "consent" in instructor.put(f"{url}/quiet", json=span).json()["message"]
    with open_authenticated_page(browser, server, instructor, timezone_id="UTC") as page:
        page.goto(f"/sessions/{session['id']}/live")
        warning = page.get_by_text("deleted after 24 hours")
        expect(warning).to_contain_text(deadline)
        if ended:
            page.get_by_role("button", name="End session").click()
            expect(page.get_by_role("dialog")).to_contain_text("deleted after 24 hours")
            page.get_by_role("button", name="End and debrief").click()
            page.wait_for_url(f"**/sessions/{session['id']}")
            page.goto(f"/sessions/{session['id']}/live")
        else:
            assert_accessible(page)
            assert_no_horizontal_overflow(page)
        page.get_by_role("button", name="Record consent").click()
        page.get_by_label("Trainee A agrees").check()
        page.get_by_role("button", name="Save consent").click()
        expect(warning).to_have_count(0)
    wait_until(lambda: instructor.get(f"{url}/physiology").is_success, "the analysis")
    assert len(rig.load_stored_signal("hr", unassigned=False).t_s) == 600


def test_only_its_owner_restores_a_withdrawn_consent(server, instructor):
    trainee = server.create_account("trainee")
    session = instructor.create_session(trainee)
    assignment = RigClient(server).assign_to_session(instructor, session, session["crew"][0])
    assert_success(trainee.delete("/me/consents/physiology"))
    (missing_consent,) = assert_success(instructor.get(f"/sessions/{session['id']}/live"))["missing_consents"]
    assert (missing_consent["withdrawn"], missing_consent["expires_utc_s"]) == (True, None)
    url = f"/sessions/{session['id']}/seats/{assignment['id']}/consent"
    assert instructor.put(url).status_code == 403
    assert server.create_account("instructor").put(url).status_code == 404
