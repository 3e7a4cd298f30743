"""`crosscheck flight`, run as a user runs it."""

import numpy as np
import pytest

from app.readers.formats.flight.flight_csv import HEADINGS
from tests.support.cli import run_cli, run_cli_json
from tests.support.device_files import write_csv
from tests.support.synthetic_flights import FlightPlan

PLAN = FlightPlan().add_takeoff().add_approach("landing")


def write_flight(path, repeat_count=1):
    """An approach with 22 degrees of bank, on a clock that starts at 500 s and restarts for each repeat."""
    columns = PLAN.record(rate_hz=1)
    columns["time_s"] += 500
    columns["roll"][:] = 22
    headings = {kind: heading for heading, (kind, _) in HEADINGS.items()}
    rows = np.column_stack(list(columns.values())).tolist()
    return write_csv(path, [[headings.get(kind, kind) for kind in columns], *rows * repeat_count])


def test_json_counts_from_the_first_row_through_a_restart_and_the_scenario_selects_limits(tmp_path):
    path = write_flight(tmp_path / "flight.csv", repeat_count=2)
    body = run_cli_json("flight", path, "--scenario", "light", "--data-dir", tmp_path / "data")
    takeoff_s, duration_s = PLAN.events[0][1], PLAN.waypoints[-1][0]
    assert [(entry["t_s"], entry["airport"], entry["runway"]) for entry in body["takeoffs"]] == [
        (pytest.approx(t_s, abs=2), "KDTW", "21L") for t_s in (takeoff_s, takeoff_s + duration_s)
    ]
    assert [entry["outcome"] for entry in body["approaches"]] == ["landing", "landing"]
    gates = body["approaches"][0]["gates"]
    assert [(gate["height_ft"], gate["stable"]) for gate in gates] == [(1000, True), (500, True)]


def test_text_names_the_exceeded_criterion(tmp_path):
    output = run_cli("flight", write_flight(tmp_path / "flight.csv"), "--data-dir", tmp_path / "data").stdout
    assert "Landing, KDTW 21L, continued while unstable" in output
    assert "bank 22 deg max 15 exceeded" in " ".join(output.split())


@pytest.mark.parametrize(
    ("options", "message"), [([], "no altitude or height"), (["--scenario", "glider"], "no scenario")]
)
def test_bad_input_exits_with_a_message(tmp_path, options, message):
    path = write_csv(tmp_path / "flight.csv", [["time_s", "flaps"], [0, 1], [1, 1]])
    result = run_cli("flight", path, "--data-dir", tmp_path / "data", *options)
    assert (result.returncode, message in result.stderr) == (2, True)
