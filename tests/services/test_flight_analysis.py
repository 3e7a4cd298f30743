"""The flight analysis by HTTP: live from a rig, and through to a signed record and the trends."""

import time

import numpy as np
import pytest

from app.core.signal import FLIGHT_PARAMETER_UNITS
from app.readers.formats.flight.flight_csv import HEADINGS
from tests.support.device_files import write_csv, write_silent_wav
from tests.support.records import extract_pdf_text, get_participant_url, get_report, sign_record
from tests.support.rigs import RigClient
from tests.support.server import assert_success, wait_until
from tests.support.synthetic.flight_csv import write_flight_csv
from tests.support.synthetic.flight_lessons import build_circuit, record_unstable_circuit


def get_flight(viewer, session):
    return assert_success(viewer.get(f"/sessions/{session['id']}/flight"))


def test_a_live_approach_is_pending_until_its_touchdown(server, instructor):
    columns, session = record_unstable_circuit(rate_hz=1), instructor.create_session()
    assert get_flight(instructor, session)["approaches"] == []
    origin_utc_s = int(time.time()) - len(columns["time_s"])
    t_s, landing_s = columns.pop("time_s"), int(build_circuit().events[-1][1])

    def push_rows(rows):
        rig.push_samples(
            *(
                {
                    "kind": kind,
                    "unit": FLIGHT_PARAMETER_UNITS[kind],
                    "t": (origin_utc_s + t_s[rows]).tolist(),
                    "values": values[rows].tolist(),
                }
                for kind, values in columns.items()
            )
        )

    with RigClient(server) as rig:
        rig.assign_to_session(instructor, session, start_utc_s=origin_utc_s)
        push_rows(slice(landing_s - 30))
        wait_until(lambda: get_flight(instructor, session)["incomplete_approaches"], "the approach")
        flight = get_flight(instructor, session)
        (approach,) = flight["incomplete_approaches"]
        assert (approach["outcome"], approach["runway"], flight["approaches"]) == ("pending", "21L", [])
        assert [gate["stable"] for gate in approach["gates"]] == [True, False]
        push_rows(slice(landing_s - 30, None))
        wait_until(lambda: get_flight(instructor, session)["approaches"], "the landing")
    flight = get_flight(instructor, session)
    (approach,) = flight["approaches"]
    assert (approach["outcome"], approach["continued_unstable"], flight["incomplete_approaches"]) == (
        "landing",
        True,
        [],
    )
    assert flight["zero_utc_s"] + approach["t_s"] - origin_utc_s == pytest.approx(landing_s, abs=2)


def test_a_flight_finding_reaches_the_report_the_record_and_the_trends(server, instructor, head, tmp_path):
    columns = record_unstable_circuit(rate_hz=1)
    headings = {kind: heading for heading, (kind, _) in HEADINGS.items()}
    rows = [[headings.get(kind, kind) for kind in columns], *np.column_stack(list(columns.values())).tolist()]
    trainees = [server.create_account("trainee") for _ in range(2)]
    session = instructor.create_session(*trainees, scenario="none")
    instructor.upload_file(session, write_csv(tmp_path / "flight.csv", rows))
    instructor.wait_for_jobs(session)
    record_id = sign_record(instructor, get_participant_url(session))
    sign_record(instructor, get_participant_url(session, 1))

    report = get_report(trainees[0], get_participant_url(session))
    titles = {item["key"]: item["title"] for item in report["findings"]["items"]}
    (section,) = [section for section in report["sections"] if section["title"] == "What to work on"]
    assert {titles[point["key"]] for point in section["points"]} == {
        "Not stable at the gate",
        "Unstable approach continued",
    }
    assert "1,150 ft/min" in " ".join(
        extract_pdf_text(instructor.get(f"/records/{record_id}/record.pdf")).split()
    )
    for parameters in ({"trainee_id": trainees[0].id}, {"scenario": "none"}):
        trends = assert_success(head.get("/trends/findings", params=parameters))["findings"]
        (trend,) = [trend for trend in trends if trend["title"] == "Unstable approach continued"]
        assert (trend["bearing"], trend["occurrences"], trend["sessions"]) == ("against", 1, 1)


def test_audio_that_cannot_be_placed_does_not_displace_a_flight_log_with_no_clock(instructor, tmp_path):
    session = instructor.create_session(scenario="none")
    instructor.upload_file(session, write_silent_wav(tmp_path / "room.wav"))
    instructor.upload_file(
        session, write_flight_csv(tmp_path / "flight.csv", build_circuit().record(rate_hz=1))
    )
    instructor.wait_for_jobs(session)
    assert [entry["outcome"] for entry in get_flight(instructor, session)["approaches"]] == ["landing"]
