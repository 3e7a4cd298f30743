"""Marking a rest over a span in which the sensors had poor contact."""

from tests.support.physiology import write_rig_file
from tests.support.records import get_participant_url
from tests.support.sensor_sessions import get_physiology
from tests.support.server import assert_success


def test_a_span_with_poor_contact_is_refused_and_the_previous_baseline_stays(instructor, tmp_path):
    session = instructor.create_session()
    path = write_rig_file(tmp_path / "sensor.csv", [70] * 155 + [0] * 150, [500] * 155 + [0] * 150)
    instructor.upload_file(session, path, owner=session["crew"][0])
    instructor.wait_for_jobs(session)
    start_s = get_physiology(instructor, session)["start_s"]

    def mark_rest(offset_s):
        span = {"start_utc_s": start_s + offset_s, "end_utc_s": start_s + offset_s + 120}
        return instructor.put(f"{get_participant_url(session)}/quiet", json=span)

    assert_success(mark_rest(0))
    for offset_s, expected_reason in ((120, "was usable for"), (170, "usable signal")):
        response = mark_rest(offset_s)
        assert response.status_code == 422
        assert expected_reason in response.json()["message"]
    instructor.wait_for_jobs(session)
    baseline = get_physiology(instructor, session)["baseline"]
    assert (baseline["hr_bpm"], baseline["span"]["start_s"]) == (70, start_s)
