"""Flight logs stored by release 0.1.0 gain the parameters that it discarded.

`flight_logs.zip` is a data directory written by that release. Its one session has three synthetic logs of one
approach (Garmin, X-Plane and a mapped table), paired with each other, a marker and a ruling.
"""

import shutil
from pathlib import Path

import pytest

from tests.support.server import Account, Server, assert_success

SNAPSHOT_PATH = Path(__file__).with_name("0.1.0") / "flight_logs.zip"
INSTRUCTOR_EMAIL = "instructor-354d22@example.org"
SESSION = {"id": "c574ea7feb191f30"}
SESSION_URL = f"/sessions/{SESSION['id']}"


def list_stream_kinds(instructor):
    return {
        file["name"]: sorted(stream["kind"] for stream in file["recordings"][0]["streams"])
        for file in assert_success(instructor.get(f"{SESSION_URL}/files"))
    }


def test_stored_logs_gain_parameters_and_keep_their_edits(tmp_path):
    server = Server(tmp_path / "data")
    shutil.unpack_archive(SNAPSHOT_PATH, server.data_dir)
    with server:
        instructor = Account(server.url, INSTRUCTOR_EMAIL)
        assert {job["state"] for job in instructor.wait_for_jobs(SESSION)} == {"done"}
        position = ["latitude", "longitude"]
        assert list_stream_kinds(instructor) == {
            "garmin.csv": ["altitude", *position, "pitch", "speed", "vertical_mode"],
            "Data.txt": ["altitude", "auxiliary", "height", *position, "roll", "speed", "vertical_speed"],
            "rig.csv": ["altitude", *position, "roll"],
        }
        query = {"parameters": "longitude,vertical_mode,auxiliary:Mach (ratio)"}
        lanes = assert_success(instructor.get(f"{SESSION_URL}/timeline", params=query))["lanes"]
        start_times_s = [lane["trace"]["t_s"][0] for lane in lanes if lane["title"] == "Longitude"]
        assert start_times_s == pytest.approx([0, 0, 0], abs=0.01)  # the pairings apply to the new streams
        assert {"Vertical mode", "Mach (ratio)"} <= {lane["title"] for lane in lanes}
        evidence = assert_success(instructor.get(f"{SESSION_URL}/debrief"))["debrief"]["evidence"]
        assert [(item["title"], item["status"]) for item in evidence if item["ruling_note"]] == [
            ("High sink rate on final", "rejected")
        ]
        (marks,) = (lane["marks"] for lane in lanes if lane["kind"] == "markers")
        assert [(mark["detail"], mark["start_s"]) for mark in marks] == [("A mark", pytest.approx(90))]
