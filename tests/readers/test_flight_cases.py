"""Synthetic flight logs, in the layouts of real formats, that were once refused or misread."""

from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pytest

from app.readers.mapping import TableMapping
from app.readers.preview import preview_table
from app.readers.read import read_file

CASE_DIRECTORY = Path(__file__).with_name("flight_cases")


def read_case(name, **options):
    (recording,) = read_file(CASE_DIRECTORY / name, **options)
    return recording.clock, {signal.kind: signal.values for signal in recording.signals}


@pytest.mark.parametrize("suffix", ["gpx", "kml", "igc", "acmi"])
def test_track_has_its_positions_and_altitudes(suffix):
    _, values = read_case(f"track.{suffix}")
    assert values["longitude"] == pytest.approx(20 + 0.0004 * np.arange(30))
    assert values["latitude"] == pytest.approx([10] * 30)
    assert values["altitude"][[0, -1]] * 0.3048 == pytest.approx([500, 413])


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("garmin_g5.csv", (1500, 90, -600, 90)),
        ("dynon_skyview.csv", (1500, 90, -600, 90)),
        ("fg_log.csv", (1777.5, 164.8, -373.2, 270)),
    ],
)
def test_table_needs_no_mapping(name, expected):
    _, values = read_case(name)
    assert [values[kind][0] for kind in ("altitude", "speed", "vertical_speed", "heading")] == pytest.approx(
        expected
    )


def test_foreflight_has_30_headings_and_10_missing():
    headings = read_case("foreflight_track.csv")[1]["heading"]
    assert (len(headings), np.isnan(headings).sum(), np.nanmean(headings)) == (40, 10, 180)


def test_garmin_altitude_comes_from_altmsl():
    altitudes_ft = read_case("g1000_only_altmsl.csv")[1]["altitude"]
    assert (len(altitudes_ft), altitudes_ft.mean()) == (40, 1305)


def test_garmin_date_comes_from_the_file_name():
    assert read_case("log_260504_100000_ZZZZ.csv")[0].zero == datetime(2026, 5, 4, 10, tzinfo=UTC)


def test_dynon_d180_joins_its_clock_columns():
    clock, values = read_case("dynon_d180.csv")
    assert (clock.zero_time_of_day_s, len(values["altitude"]), values["speed"][0]) == (36_000, 30, 80.5)


def test_dynon_d180_units_can_be_corrected_in_a_mapping():
    preview = preview_table(CASE_DIRECTORY / "dynon_d180.csv")
    assert [column.name for column in preview.columns[1:6]] == [
        *("zulu hour", "zulu min", "zulu sec", "airspeed", "altitude")
    ]
    columns = [{"column": "airspeed", "kind": "speed", "unit": "mph"}]
    mapping = TableMapping(name="D180", time=preview.proposed_time, columns=columns)
    assert read_case("dynon_d180.csv", mapping=mapping)[1]["speed"][0] == pytest.approx(69.95, abs=0.01)
