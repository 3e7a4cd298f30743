"""A recording with a wrong date does not compress the timeline of a signed record."""

import pytest

from tests.support.device_files import write_csv
from tests.support.flights import LOG, SENSOR
from tests.support.records import get_participant_url, sign_record
from tests.support.server import assert_success

GARMIN_HEADER_ROWS = [
    ["#airframe_info"],
    ["#yyy-mm-dd", "hh:mm:ss"],
    ["Lcl Date", "Lcl Time", "UTCOfst", "AltB", "IAS", "VSpd", "HDG"],
]


@pytest.mark.parametrize("day", ["2025-06-12", "2027-06-12"])
def test_a_flight_log_dated_a_year_off_does_not_extend_the_signed_timeline(instructor, tmp_path, day):
    session = instructor.create_session(day="2026-06-12")
    rows = [[day, f"10:15:{second:02}", "+08:00", 3000 - second, 140, -60, 180] for second in range(60)]
    instructor.upload_file(session, SENSOR, owner=session["crew"][0])
    for path in (LOG, write_csv(tmp_path / "garmin.csv", [*GARMIN_HEADER_ROWS, *rows])):
        instructor.upload_file(session, path)
    assert {job["state"] for job in instructor.wait_for_jobs(session)} == {"done"}
    record_id = sign_record(instructor, get_participant_url(session))
    window = assert_success(instructor.get(f"/records/{record_id}"))["record"]["timeline"]["window"]
    assert window["end_s"] - window["start_s"] == pytest.approx(310, abs=15)
