"""The debrief page in a short viewport."""

from playwright.sync_api import expect

from tests.support.flights import create_analysed_session

SMALL_LAPTOP = {"width": 1280, "height": 800}


def test_the_current_line_is_in_the_viewport_below_the_physiology_lanes(instructor, open_page):
    session = create_analysed_session(instructor)
    with open_page(instructor, f"/sessions/{session['id']}", viewport=SMALL_LAPTOP) as page:
        for t_s, text in ((81, "Roger activate root 2"), (278, "Captain go round")):  # the middle and the end
            page.goto(f"/sessions/{session['id']}?t={t_s}")
            line = page.locator(".said.current")
            expect(line).to_contain_text(text)
            expect(page.locator(".hr-lane")).to_be_in_viewport(ratio=0.99)
            expect(line).to_be_in_viewport(ratio=0.95)  # scrollTop is rounded to a pixel


def test_the_current_line_is_a_caption_while_the_transcript_is_below_the_viewport(instructor, open_page):
    session = create_analysed_session(instructor)
    with open_page(
        instructor, f"/sessions/{session['id']}?t=81", viewport={"width": 1280, "height": 480}
    ) as page:
        caption = page.locator(".spoken-caption")
        page.get_by_role("button", name="Play", exact=True).click()
        expect(caption).to_contain_text("Trainee A")
        expect(caption).to_be_in_viewport(ratio=1)
        page.set_viewport_size(SMALL_LAPTOP)
        page.wait_for_function(
            "() => document.querySelector('.said.current')"
            " && document.querySelector('.spoken-caption').hidden"
        )
