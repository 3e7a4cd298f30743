"""Flight tables in no known format: heading inference, glitches and auxiliary columns."""

from datetime import UTC, datetime

import numpy as np
import pytest

from app.readers.errors import MappingRequiredError
from app.readers.flight.auxiliary import is_physiology_heading
from app.readers.flight.glitches import find_markers, find_spikes
from app.readers.flight.headings import infer_flight_parameter
from app.readers.mapping import parse_mapping
from app.readers.preview import preview_table
from app.readers.read import read_file
from tests.support.cli import run_cli_json
from tests.support.device_files import write_csv
from tests.support.prerequisites import require_shared_data


def write_table(directory, values_by_heading, time_heading="Time (s)"):
    rows = [[second + 0.5, *values_by_heading.values()] for second in range(10)]
    return write_csv(directory / "table.csv", [[time_heading, *values_by_heading], *rows])


def read_signals(path, **options):
    (recording,) = read_file(path, **options)
    return {signal.kind: signal for signal in recording.signals}


@pytest.mark.parametrize(
    ("heading", "kind", "unit"),
    [
        ("IAS_kt", "speed", "kt"),
        ("KIAS", "speed", "kt"),
        ("Alt (m)", "altitude", "m"),
        ("altitudeFeet", "altitude", "ft"),
        ("vs [m/s]", "vertical_speed", "m/s"),
        ("VS_ft_min", "vertical_speed", "ft/min"),
        ("RadAlt_ft", "height", "ft"),
        ("GS (km/h)", "ground_speed", "km/h"),
        ("GS_dots", "glideslope", "dots"),
        ("Bank°", "roll", "deg"),
        ("pitch_rad", "pitch", "rad"),
        ("Eng2 N1 %", "n1_2", "%"),
        ("Altitude", "altitude", None),
        ("Altitude (km)", "altitude", None),
    ],
)
def test_heading_gives_its_kind_and_unit(heading, kind, unit):
    meaning = infer_flight_parameter(heading)
    assert (meaning.kind, meaning.unit) == (kind, unit)


@pytest.mark.parametrize(
    "heading", ["Pitch (deg/s)", "Roll rate", "Wind Speed (kt)", "Density Altitude (ft)"]
)
def test_other_quantity_is_no_flight_parameter(heading):
    assert infer_flight_parameter(heading) is None


def test_lesson_table_is_read_without_a_mapping():
    (recording,) = read_file(require_shared_data("lesson/lesson.csv"))
    assert recording.clock.zero == datetime(2027, 1, 8, 9, tzinfo=UTC)
    assert {signal.kind for signal in recording.signals} == {
        *("latitude", "longitude", "altitude", "height", "speed", "vertical_speed", "heading"),
        *("pitch", "roll", "gear_down", "flaps", "n1_1", "n1_2"),
    }


def test_stated_units_are_converted(tmp_path):
    path = write_table(tmp_path, {"Alt (m)": 304.8, "IAS [km/h]": 185.2, "vs [m/s]": -5.08, "Gear": "DOWN"})
    values = {kind: signal.values[0] for kind, signal in read_signals(path).items()}
    assert values == pytest.approx({"altitude": 1000, "speed": 100, "vertical_speed": -1000, "gear_down": 1})


@pytest.mark.parametrize(
    ("values_by_heading", "time_heading"),
    [
        ({"Altitude": 900, "IAS_kt": 90}, "Time (s)"),
        ({"Alt_ft": 900, "Speed_kt": 90}, "Time (s)"),
        ({"Height_m": 900, "IAS_kt": 90}, "Time (s)"),
        ({"Alt_ft": 900, "IAS_kt": 90}, "Time"),
        ({"Alt_ft": 900, "Lat": 0.9, "Lon": -2.1}, "Time (s)"),
        ({"Alt_ft": 900, "IAS_kt": 90, "HR": 80}, "Time (s)"),
    ],
)
def test_ambiguous_table_needs_confirmation(tmp_path, values_by_heading, time_heading):
    with pytest.raises(MappingRequiredError):
        read_file(write_table(tmp_path, values_by_heading, time_heading))


def test_secondary_column_with_an_unconfirmed_unit_is_auxiliary(tmp_path):
    path = write_table(tmp_path, {"Alt_ft": 900, "IAS_kt": 90, "Bank": 0.5, "N1_1": 0.6, "Heading": 270})
    signals = read_signals(path)
    assert signals["auxiliary"].channels == ("Bank", "N1_1")
    assert signals.keys() == {"altitude", "speed", "heading", "auxiliary"}


def test_gear_on_an_unknown_scale_is_not_read_as_retracted(tmp_path):
    rows = [[second, 900, 90, 100 * (second > 4)] for second in range(10)]
    assert "gear_down" not in read_signals(
        write_csv(tmp_path / "a.csv", [["t_s", "Alt_ft", "KIAS", "Gear"], *rows])
    )


def test_own_format_reads_other_spellings_beside_its_own(tmp_path):
    signals = read_signals(write_table(tmp_path, {"heading_deg": 90, "Alt (m)": 304.8}, "time_s"))
    assert signals["altitude"].values[0] == pytest.approx(1000)


def test_preview_proposes_the_time_and_leaves_an_ambiguous_unit_open(tmp_path):
    preview = preview_table(write_table(tmp_path, {"Altitude": 900, "vs [m/s]": 1, "Oil Temp": 80}, "t_ms"))
    assert (preview.proposed_time.column, preview.proposed_time.form) == ("t_ms", "milliseconds")
    assert [(column.named_kind, column.proposed_unit) for column in preview.columns[1:]] == [
        *(("altitude", None), ("vertical_speed", "m/s"), (None, None))
    ]


def test_mapped_flight_columns_reject_markers_and_missing_fixes(tmp_path):
    rows = [[0, 900, 52.1, 13.1, -10], [1, -9999, 0, 0, 10], [2, 880, 52.1, 13.1, 10]]
    kinds = {
        "a": ("altitude", "ft"),
        "b": ("latitude", "deg"),
        "c": ("longitude", "deg"),
        "d": ("heading", "deg"),
    }
    columns = [{"column": name, "kind": kind, "unit": unit} for name, (kind, unit) in kinds.items()]
    mapping = parse_mapping({"name": "Rig", "time": {"form": "seconds", "column": "t"}, "columns": columns})
    signals = read_signals(write_csv(tmp_path / "a.csv", [["t", *kinds], *rows]), mapping=mapping)
    assert np.isnan([signals[kind].values[1] for kind in ("altitude", "latitude", "longitude")]).all()
    assert signals["heading"].values[0] == 350


@pytest.mark.parametrize("text", ["(750)", "750-"])
def test_negative_value_in_a_spreadsheet_format_is_read(tmp_path, text):
    signals = read_signals(write_table(tmp_path, {"vertical_speed_fpm": text}, "time_s"))
    assert signals["vertical_speed"].values[0] == -750


def test_marker_is_kept_among_similar_values():
    assert not find_markers(np.array([-990.0, -999, -1010])).any()
    assert find_markers(np.array([100.0, -999, -999, 120])).tolist() == [False, True, True, False]


def test_spike_is_rejected_but_a_reposition_and_a_sparse_trough_are_kept():
    assert np.flatnonzero(find_spikes(np.array([3000.0, 2990, 0, 0, 2960, 2950]), 400)).tolist() == [2, 3]
    assert not find_spikes(np.array([100.0, 90, 3000, 2990, 2980]), 400).any()
    assert not find_spikes(np.array([1300.0, 1000, 500, 1000, 1300]), 400).any()


@pytest.mark.parametrize("heading", ["Pilot Spo2", "HeartRate", "HR_bpm", "pf_gsr1", "Pupil (mm)", "Stress"])
def test_physiology_is_never_an_auxiliary_column(tmp_path, heading):
    path = write_table(tmp_path, {"altitude_ft": 900, heading: 80, "Fuel Flow (gal/hr)": 9}, "time_s")
    assert read_signals(path)["auxiliary"].channels == ("Fuel Flow (gal/hr)",)


@pytest.mark.parametrize("heading", ["Oil Temp (deg F)", "fuel_gal_hr", "Throttle", "Thrust_1", "Corrected"])
def test_aircraft_column_is_not_physiology(heading):
    assert not is_physiology_heading(heading)


def test_garmin_autoflight_modes_and_other_columns_are_read():
    signals = read_signals(require_shared_data("devices/garmin_g1000.csv"))
    modes = signals["vertical_mode"]
    assert modes.values[:, modes.channels.index("GP")].sum() == 73
    assert np.nansum(signals["autopilot"].values) == 1889
    assert "OAT (deg C)" in signals["auxiliary"].channels
    g3x_channels = read_signals(require_shared_data("flights/g3x_circuit.csv"))["auxiliary"].channels
    assert "Oil Temp (deg F)" in g3x_channels
    assert "Pilot Spo2" not in g3x_channels


@pytest.mark.parametrize("name", ["airliner_1", "g1000_circuits", "g3x_circuit", "foreflight"])
def test_roll_is_positive_in_a_right_turn(name):
    signals = read_signals(require_shared_data(f"flights/{name}.csv"))
    turn_deg = (np.diff(signals["heading"].values) + 180) % 360 - 180
    is_banked = np.abs(signals["roll"].values[1:]) > 15
    assert np.mean((turn_deg * signals["roll"].values[1:])[is_banked] > 0) > 0.8


def test_mapping_command_accepts_the_proposals_with_a_correction(tmp_path):
    path = write_table(tmp_path, {"Altitude": 900, "vs [m/s]": 1})
    options = ("--accept", "--column", "Altitude=altitude:m", "--data-dir", tmp_path / "data")
    mapping = run_cli_json("mapping", "save", path, *options)
    assert (mapping["time"]["column"], mapping["time"]["form"]) == ("Time (s)", "seconds")
    units = {column["kind"]: column["unit"] for column in mapping["columns"]}
    assert units == {"altitude": "m", "vertical_speed": "m/s"}
