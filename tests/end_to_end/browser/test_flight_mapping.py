"""The mapping page offers every flight parameter."""

from playwright.sync_api import expect

from app.core.signal import FLIGHT_PARAMETER_UNITS
from tests.support.device_files import write_csv


def test_a_secondary_flight_parameter_can_be_mapped(instructor, open_page, tmp_path):
    session = instructor.create_session()
    rows = [["Elapsed", "Wing drop"], *([second, second % 9] for second in range(60))]
    file = instructor.upload_file(session, write_csv(tmp_path / "table.csv", rows))
    instructor.wait_for_jobs(session)

    with open_page(instructor, f"/sessions/{session['id']}/files/{file['id']}/mapping") as page:
        meaning = page.get_by_label("What Wing drop is")
        meaning.select_option(label="Roll")
        offered = meaning.locator("option").evaluate_all("options => options.map(option => option.value)")
        assert set(offered) >= set(FLIGHT_PARAMETER_UNITS)
        page.get_by_label("Unit of Wing drop").select_option("deg")
        page.get_by_label("What Elapsed is").select_option("seconds")
        page.get_by_label("Read tables with these headings").uncheck()
        page.get_by_role("button", name="Read the file").click()
        expect(page.get_by_text("Read roll (deg)")).to_be_visible()


def test_proposals_need_only_the_ambiguous_unit_and_one_confirmation(instructor, open_page, tmp_path):
    session = instructor.create_session()
    headings = ["UTC", "Altitude", "IAS_kt", "vs [m/s]", "Bank_deg", "Fuel (kg)"]
    rows = [[f"2026-05-20 10:00:{second:02}", 900 - second, 90, -3.5, 2, 4000] for second in range(60)]
    file = instructor.upload_file(session, write_csv(tmp_path / "proposed.csv", [headings, *rows]))
    instructor.wait_for_jobs(session)

    with open_page(instructor, f"/sessions/{session['id']}/files/{file['id']}/mapping") as page:
        expect(page.get_by_label("Unit of vs [m/s]")).to_have_value("m/s")
        expect(page.get_by_label("Time zone")).to_have_value("UTC")
        expect(page.get_by_label("Unit of Altitude")).to_have_value("")
        page.get_by_label("Unit of Altitude").select_option("m")
        page.get_by_label("Read tables with these headings").uncheck()
        page.get_by_role("button", name="Read the file").click()
        expect(page.get_by_text("Read vertical speed (ft/min)")).to_be_visible()
        expect(page.get_by_text("Read 1 other column, for the timeline only: Fuel (kg).")).to_be_visible()
