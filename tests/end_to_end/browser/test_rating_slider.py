"""The NASA-TLX sliders with touch, mouse and keyboard input."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, assert_accessible
from tests.support.server import assert_success


@pytest.fixture
def trainee(server):
    return server.create_account("trainee")


@pytest.fixture
def session(instructor, trainee):
    return instructor.create_session(trainee)


def get_point(slider, fraction):
    """Scroll `slider` to the viewport's centre and return the position at `fraction` of its track."""
    slider.evaluate("element => element.scrollIntoView({ block: 'center', behavior: 'instant' })")
    box = slider.locator(".rating-track").bounding_box()
    return box["x"] + fraction * box["width"], box["y"] + box["height"] / 2


def swipe_touch(page, start, delta_x, delta_y):
    devtools = page.context.new_cdp_session(page)
    # The last five points repeat the end position, so that no inertial scroll follows.
    for index in range(16):
        fraction = min(index / 10, 1)
        point = {"x": start[0] + delta_x * fraction, "y": start[1] + delta_y * fraction}
        event = {"type": "touchMove" if index else "touchStart", "touchPoints": [point]}
        devtools.send("Input.dispatchTouchEvent", event)
    page.wait_for_timeout(200)
    devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_only_a_tap_or_a_horizontal_drag_on_the_track_sets_a_rating(open_page, trainee, session):
    path = f"/sessions/{session['id']}"
    with open_page(trainee, f"{path}/report", viewport=PHONE, has_touch=True, is_mobile=True) as page:
        sliders, value_labels = page.get_by_role("slider"), page.locator(".tlx .reading")
        expect(value_labels).to_have_text(["Not rated"] * 6)
        page.locator(".tlx .muted").nth(3).tap()
        page.touchscreen.tap(*get_point(sliders.nth(0), 0.5))
        page.touchscreen.tap(*get_point(sliders.nth(1), 0))
        start = get_point(sliders.nth(2), 0.2)
        swipe_touch(page, start, get_point(sliders.nth(2), 0.85)[0] - start[0], 6)
        expected = ["50", "0", "85", "Not rated", "Not rated", "Not rated"]
        expect(value_labels).to_have_text(expected)

        for index, fraction in ((0, 0.9), (2, 0.85), (4, 0.3)):
            start = get_point(sliders.nth(index), fraction)
            scroll_y = page.evaluate("scrollY")
            swipe_touch(page, start, 12, 150)
            page.wait_for_function("y => scrollY < y - 50", arg=scroll_y)
        expect(value_labels).to_have_text(expected)
        expect(page.get_by_text("Draft saved")).to_be_visible()
        assert_accessible(page)
        page.reload()
        expect(value_labels).to_have_text(expected)
    workload = assert_success(trainee.get(f"{path}/self-assessment"))["sheet"]["workload"]
    assert workload == {"mental": 50, "physical": 0, "temporal": 85}


def test_the_mouse_and_the_keyboard_set_a_rating(open_page, trainee, session):
    with open_page(trainee, f"/sessions/{session['id']}/report") as page:
        slider = page.get_by_role("slider", name="Mental demand")
        slider.focus()
        expect(slider).to_have_attribute("aria-valuetext", "Not rated")
        for key, expected in (("ArrowRight", "55"), ("End", "100"), ("ArrowUp", "100"), ("Home", "0")):
            page.keyboard.press(key)
            expect(slider).to_have_attribute("aria-valuetext", expected)
        page.mouse.move(*get_point(slider, 0.1))
        page.mouse.down()
        page.mouse.move(*get_point(slider, 0.7), steps=3)
        page.mouse.up()
        page.mouse.move(*get_point(slider, 0.3))
        expect(slider).to_have_attribute("aria-valuetext", "70")
