"""Tables that require a user-supplied column mapping."""

import pytest

from app.core.errors import InvalidInputError
from app.readers.errors import MappingRequiredError
from app.readers.mapping import parse_mapping
from app.readers.preview import preview_table
from app.readers.read import read_file
from tests.support import device_files as files
from tests.support.cli import run_cli, run_cli_json


def build_mapping(time, *columns, **fields):
    column_mappings = [dict(zip(("column", "kind", "unit"), column, strict=False)) for column in columns]
    return parse_mapping({"name": "Test", "time": time, "columns": column_mappings, **fields})


ELAPSED_TIME_MAPPING = {"form": "seconds", "column": "Elapsed"}


def test_flight_parameters_are_converted_and_a_repeated_state_is_one_event(tmp_path):
    table_mapping = build_mapping(
        ELAPSED_TIME_MAPPING,
        ("Alt", "altitude", "m"),
        ("Velocity", "speed", "m/s"),
        ("Phase", "event", "code"),
    )
    (recording,) = read_file(
        files.write_csv(tmp_path / "a.csv", files.build_flight_rows()), mapping=table_mapping
    )
    assert [(signal.unit, signal.values[0]) for signal in recording.signals] == [
        ("ft", pytest.approx(4921.26)),
        ("kt", pytest.approx(140.9287)),
    ]
    assert [(event.t_s, event.name) for event in recording.events] == [(0.5, "base"), (61.5, "final")]


def test_a_date_column_a_date_order_and_a_zone_determine_the_clock(tmp_path):
    rows = [
        ["Day", "At", "Type", "Text"],
        ["03/04/2026", "10:00:00", "Speech", "Flaps"],
        ["03/04/2026", "10:00:07", "Failure", "FIRE"],
    ]
    time = {"form": "clock", "column": "At", "date_column": "Day", "date_order": "day_first", "zone": "UTC"}
    table_mapping = build_mapping(time, ("Text", "event", "code"), ("Type", "event_type"))
    (recording,) = read_file(files.write_csv(tmp_path / "a.csv", rows), mapping=table_mapping)
    assert recording.clock.zero.isoformat() == "2026-04-03T10:00:00+00:00"
    assert [(event.t_s, event.kind) for event in recording.events] == [(0, "speech"), (7, "code")]


def test_a_table_with_no_headings_and_no_times_is_read_at_a_stated_rate(tmp_path):
    path = files.write_csv(tmp_path / "a.csv", [[index / 10, -index] for index in range(50)])
    assert not preview_table(path).has_headings
    table_mapping = build_mapping(
        {"form": "rate", "rate_hz": 250}, ("Column 1", "eeg", "mV"), ("Column 2", "eeg", "mV")
    )
    (eeg,) = read_file(path, mapping=table_mapping)[0].signals
    assert (eeg.t_s[-1], eeg.values[-1].tolist()) == (49 / 250, pytest.approx([4900, -49_000]))


def test_the_preview_finds_headings_between_a_title_and_units(tmp_path):
    rows = files.build_flight_rows()
    path = files.write_csv(
        tmp_path / "a.csv", [["Run 4"], ["Printed", "2026-04-01"], rows[0], ["s", "m", "m/s", ""], *rows[1:]]
    )
    columns = preview_table(path).columns
    assert [(column.name, column.stated_unit, column.samples[0]) for column in columns[:2]] == [
        ("Elapsed", "s", "0.5"),
        ("Alt", "m", "1500.0"),
    ]
    with pytest.raises(MappingRequiredError, match="gives Alt in m, but the mapping says ft"):
        read_file(path, mapping=build_mapping(ELAPSED_TIME_MAPPING, ("Alt", "altitude", "ft")))


def test_values_outside_the_range_of_the_mapped_kind_are_rejected(tmp_path):
    with pytest.raises(MappingRequiredError, match="outside 25 to 230"):
        read_file(
            files.write_csv(tmp_path / "a.csv", files.build_flight_rows()),
            mapping=build_mapping(ELAPSED_TIME_MAPPING, ("Alt", "hr", "bpm")),
        )


def test_a_table_that_matches_conflicting_saved_mappings_is_rejected(tmp_path):
    saved_mappings = [
        build_mapping(ELAPSED_TIME_MAPPING, ("Alt", "altitude", unit), headings=["Elapsed", "Alt"])
        for unit in ("m", "ft")
    ]
    with pytest.raises(MappingRequiredError, match="fits several saved mappings"):
        read_file(
            files.write_csv(tmp_path / "a.csv", files.build_flight_rows()),
            load_mappings=lambda: saved_mappings,
        )


@pytest.mark.parametrize(
    ("time", "column", "message"),
    [
        (ELAPSED_TIME_MAPPING, ("Alt", "altitude", ""), "Alt needs a unit, one of ft, m"),
        (ELAPSED_TIME_MAPPING, ("Elapsed", "hr", "bpm"), "two meanings"),
        ({"form": "rate"}, ("Alt", "ecg", "mV"), "rate in Hz"),
        ({"form": "clock", "column": "At", "zone": "Mars"}, ("Alt", "ecg", "mV"), "not a time zone"),
    ],
)
def test_an_incomplete_or_ambiguous_mapping_is_rejected(time, column, message):
    with pytest.raises(InvalidInputError, match=message):
        build_mapping(time, column)


def test_a_mapping_saved_by_command_is_recognised_next_time(tmp_path):
    data_dir_option = ("--data-dir", tmp_path / "data")
    first, second = (files.write_csv(tmp_path / f"{n}.csv", files.build_flight_rows(n)) for n in (30, 40))
    result = run_cli(
        "mapping", "save", first, "--time", "Elapsed=seconds", "--column", "Alt=altitude:m", *data_dir_option
    )
    assert result.returncode == 0, result.stderr
    (stream,) = run_cli_json("inspect", second, *data_dir_option)["streams"]
    assert (stream["kind"], stream["unit"], stream["count"]) == ("altitude", "ft", 40)
