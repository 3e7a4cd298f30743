"""Two `analyse --pair` options for one file fit its clock drift."""

import pytest

from app.core.errors import InvalidInputError
from app.debrief.offline import FileSyncPoint, FlightReadOptions, read_flight
from app.scenarios.library import load_scenario
from tests.support.prerequisites import REPOSITORY


def read_sample_times(directory, *pairs):
    """Return the log times of the first and last samples of 500 s of flight data aligned by `pairs`."""
    path = directory / "Data.txt"
    rows = "".join(f"{t_s} | 140 | {3000 - t_s} |\n" for t_s in range(501))
    path.write_text(f"_totl,_time | _Vind,_kias | __alt,ftmsl |\n{rows}", encoding="utf-8")
    paths = [REPOSITORY / "app/demo/event-log.csv", path]
    loaded_flight = read_flight(
        paths, load_scenario("none"), FlightReadOptions("UTC", sync_points=pairs), lambda *_: None
    )
    return [
        loaded_flight.log_placement.to_own(t_s)
        for t_s in loaded_flight.flight.parameters[0].signal.t_s[[0, -1]]
    ]


@pytest.mark.parametrize(
    ("pairs", "expected_times_s"),
    [
        ([("", 0, 30)], [30, 530]),
        ([("", 0, 30), ("", 0, 30)], [30, 530]),
        ([("", 0, 30), ("", 400, 434)], [30, 535]),
        ([("Data.txt", 400, 434), ("Data.txt", 0, 30)], [30, 535]),
        ([("Data.txt", 0, 30), ("", 400, 90)], [30, 530]),
    ],
)
def test_pairs_give_offset_and_drift(tmp_path, pairs, expected_times_s):
    times_s = read_sample_times(tmp_path, *(FileSyncPoint(*pair) for pair in pairs))
    assert times_s == pytest.approx(expected_times_s, abs=0.001)


@pytest.mark.parametrize(
    ("sync_points", "expected_message"),
    [
        ([(0, 30), (5, 35)], "too close"),
        ([(0, 30), (400, 500)], "No clock drifts"),
        ([(0, 30), (200, 230), (400, 430)], "or two"),
    ],
)
def test_invalid_pairs_are_rejected(tmp_path, sync_points, expected_message):
    with pytest.raises(InvalidInputError, match=f"--pair for Data.txt: .*{expected_message}"):
        read_sample_times(tmp_path, *(FileSyncPoint("", *sync_point) for sync_point in sync_points))
