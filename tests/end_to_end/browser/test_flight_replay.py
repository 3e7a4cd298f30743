"""The flight replay in the debrief, the Flight page, and the profiles in the trainee's report."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support.browser import TABLET, assert_accessible, assert_accessible_layout
from tests.support.flights import create_session_with_log
from tests.support.records import extract_pdf_text, get_participant_url
from tests.support.server import assert_success
from tests.support.synthetic.flight_csv import write_flight_csv
from tests.support.synthetic_flights import FlightPlan

PLAN = FlightPlan().add_takeoff().add_approach("go_around", 300).add_approach("landing")
GO_AROUND_S, LANDING_S = (t_s for _, t_s in PLAN.events[1:])
GAP_START_S, GAP_END_S = 200, 230


@pytest.fixture(scope="module")
def session(instructor, tmp_path_factory):
    """A go-around, then a landing that is 30 kt fast. Pitch is recorded, and heading is not."""
    columns = PLAN.record(rate_hz=2)
    t_s = columns["time_s"]
    columns["pitch"] = np.full(len(t_s), 3.0)
    columns["selected_speed"] -= 30 * (t_s > GO_AROUND_S + 60)
    is_recorded = (t_s < GAP_START_S) | (t_s > GAP_END_S)
    path = tmp_path_factory.mktemp("replay") / "flight.csv"
    session = instructor.create_session(scenario="none")
    instructor.upload_file(
        session, write_flight_csv(path, {kind: values[is_recorded] for kind, values in columns.items()})
    )
    instructor.wait_for_jobs(session)
    return session


def get_playhead_s(page):
    return int(page.get_by_role("slider", name="Timeline").get_attribute("aria-valuenow"))


def get_track_image(page):
    page.evaluate("() => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return page.locator(".track-canvas canvas").evaluate("canvas => canvas.toDataURL()")


def test_the_display_and_the_track_follow_the_playhead(instructor, session, open_page):
    with open_page(
        instructor, f"/sessions/{session['id']}?t={GAP_START_S + 15}", viewport=TABLET, has_touch=True
    ) as page:
        display = page.get_by_role("img", name="Flight display")
        expect(display).to_have_accessible_name(re.compile("Airspeed no data, Altitude no data"))
        expect(page.get_by_text("No position at this moment")).to_be_visible()

        page.get_by_label("What the track view shows").select_option(label="2. Landing, KDTW 21L")
        final = r"Airspeed 13\d kt, Altitude 18\d\d ft, Radio height 11\d\d ft, [^,]+, Pitch 3°.*GEAR DOWN"
        expect(display).to_have_accessible_name(re.compile(final))
        expect(display).to_be_in_viewport(ratio=0.95)
        expect(page.get_by_role("heading", name="Transcript")).to_be_in_viewport()

        # The arrow keys and a finger turn the view, and do not move the playhead.
        track, selected_s = page.get_by_role("application"), get_playhead_s(page)
        initial_image = get_track_image(page)
        track.press("ArrowLeft")
        assert get_track_image(page) != initial_image
        track.press("0")
        assert get_track_image(page) == initial_image
        box, device = track.bounding_box(), page.context.new_cdp_session(page)
        for event_type, offsets_px in (("touchStart", [100]), ("touchMove", [160]), ("touchEnd", [])):
            points = [{"x": box["x"] + offset_px, "y": box["y"] + 100} for offset_px in offsets_px]
            device.send("Input.dispatchTouchEvent", {"type": event_type, "touchPoints": points})
        assert get_track_image(page) != initial_image
        assert get_playhead_s(page) == selected_s

        # In plan the approach is a straight line through the center.
        page.get_by_role("button", name="Plan").click()
        get_track_image(page)
        track.click()
        assert LANDING_S - 160 < get_playhead_s(page) < LANDING_S - 20
        assert get_playhead_s(page) != selected_s

        lanes = page.locator(".parameter-lane")
        expect(lanes).to_contain_text(["Altitude", "Speed"])
        expect(page.locator(".findings-lane")).to_be_visible()
        page.get_by_role("button", name="Choose the flight parameters").click()
        page.get_by_label("Speed", exact=True).last.uncheck()
        page.get_by_label("N1, engine 2").check()
        page.get_by_role("button", name="Show", exact=True).click()
        expect(lanes).to_contain_text(["Altitude", "N1, engine 2"])
        expect(lanes).to_have_count(2)
        assert_accessible_layout(page)


def test_the_flight_page_gives_gates_and_profiles_and_links_to_the_debrief(instructor, session, open_page):
    with open_page(instructor, f"/sessions/{session['id']}/flight", color_scheme="dark") as page:
        expect(page.get_by_role("row", name="1. Go-around, KDTW 21L")).to_contain_text("Stable")
        expect(page.get_by_role("row", name="2. Landing")).to_contain_text("Continued unstable")
        speed = page.get_by_role("group", name="At 500 ft").get_by_role("row", name="Speed")
        expect(speed).to_contain_text(re.compile(r"\+(29|30|31) kt−7 to \+20 kt.*Not met"))

        page.get_by_title("Lay over it: 1. Go-around").click()
        expect(page.locator(".height-profile .scatterlayer .trace")).to_have_count(3)
        assert_accessible(page)

        page.get_by_role("row", name="1. Go-around").get_by_role("link", name="in the debrief").click()
        expect(page.get_by_role("img", name="Flight display: Airspeed")).to_be_visible()
        assert get_playhead_s(page) == pytest.approx(GO_AROUND_S - 5, abs=3)


def test_the_flight_page_shows_a_rejected_finding_as_rejected(instructor, session, open_page):
    session_url = f"/sessions/{session['id']}"
    evidence = assert_success(instructor.get(f"{session_url}/debrief"))["debrief"]["evidence"]
    (key,) = (item["key"] for item in evidence if item["key"].startswith("flight:unstable_continued@"))
    assert instructor.post(f"{session_url}/rulings", json=[{"key": key, "action": "reject"}]).is_success
    with open_page(instructor, f"{session_url}/flight") as page:
        expect(page.get_by_role("row", name="2. Landing")).to_contain_text("Finding rejected")
        expect(page.get_by_role("group", name="Rulings")).to_contain_text("Rejected")


def test_the_report_and_its_pdf_show_each_profile(instructor, session, open_page):
    text = extract_pdf_text(instructor.get(f"{get_participant_url(session)}/report.pdf"))
    assert "1. Go-around, KDTW 21L" in text
    assert text.count("Track distance to the threshold") == 2
    with open_page(instructor, f"/sessions/{session['id']}/report") as page:
        expect(page.locator(".height-profile .scatterlayer")).to_have_count(2)
        profiles, evidence = (
            page.get_by_role("heading", name=name) for name in ("Approaches", "by competency")
        )
        expect(evidence).to_be_visible()
        assert profiles.bounding_box()["y"] < evidence.bounding_box()["y"]


def test_there_is_no_replay_without_flight_data(instructor, open_page):
    session = create_session_with_log(instructor)
    assert assert_success(instructor.get(f"/sessions/{session['id']}/replay"))["track"]["t_s"] == []
    with open_page(instructor, f"/sessions/{session['id']}") as page:
        expect(page.get_by_role("slider", name="Timeline")).to_be_visible()
        expect(page.locator(".flight-replay")).to_be_hidden()
        expect(page.get_by_role("button", name="Choose the flight parameters")).to_be_hidden()
        page.get_by_role("link", name="Flight", exact=True).click()
        expect(page.get_by_role("heading", name="No flight data")).to_be_visible()
