"""Units, signs and special cases of the simulator, avionics and track formats."""

import zipfile
from dataclasses import replace
from datetime import timedelta

import numpy as np
import pytest

from app.core.errors import InvalidInputError, LimitExceededError
from app.flight.analysis import analyse_flight
from app.flight.recordings import join_flight_signals
from app.readers import limits
from app.readers.read import read_file
from tests.support.prerequisites import require_shared_data
from tests.support.synthetic import flight_log_formats
from tests.support.synthetic.flight_log_formats import (
    FLIGHT_LOG_FORMATS,
    START_TIME,
    TrackPoint,
    build_descent,
    write_flight_log,
    write_lines,
)

ACMI_HEADER = ["FileType=text/acmi/tacview", "FileVersion=2.2"]


def read_signals(path):
    (recording,) = read_file(path)
    return {signal.kind: signal for signal in recording.signals}


@pytest.mark.parametrize("format_id", FLIGHT_LOG_FORMATS)
def test_each_format_gives_the_same_flight(tmp_path, format_id):
    points = build_descent()
    signals = read_signals(write_flight_log(format_id, tmp_path, points))
    assert signals["altitude"].t_s == pytest.approx(np.arange(30))
    assert signals["altitude"].values == pytest.approx([point.altitude_ft for point in points], abs=2)
    expected = {"latitude": 10, "longitude": points[-1].longitude}
    if format_id not in ("gpx", "kml", "igc"):
        expected |= {"pitch": -3, "roll": 10, "ground_speed" if format_id == "sky_dolly" else "speed": 90}
    if format_id == "dynon_d180":
        expected = {"speed": 90}
    assert {kind: signals[kind].values[-1] for kind in expected} == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("format_id", ["gpx", "kml", "igc", "tacview", "dynon_skyview"])
def test_dated_formats_have_a_utc_clock(tmp_path, format_id):
    assert read_file(write_flight_log(format_id, tmp_path))[0].clock.zero == START_TIME


@pytest.mark.parametrize(("format_id", "name"), [("kml", "track.kmz"), ("tacview", "track.zip.acmi")])
def test_zipped_track_is_read(tmp_path, format_id, name):
    with zipfile.ZipFile(tmp_path / name, "w") as archive:
        archive.write(write_flight_log(format_id, tmp_path), "doc")
        archive.writestr("model.dae", "<COLLADA/>")
    assert len(read_signals(tmp_path / name)["latitude"].values) == 30


def test_xml_entities_are_refused(tmp_path):
    lines = ['<!DOCTYPE gpx [<!ENTITY a "text">]>', "<gpx><trk><name>&a;</name></trk></gpx>"]
    with pytest.raises(InvalidInputError, match="XML entities"):
        read_file(write_lines(tmp_path / "track.gpx", lines))


@pytest.mark.parametrize("format_id", ["gpx", "kml", "tacview"])
def test_oversized_track_is_refused(tmp_path, monkeypatch, format_id):
    monkeypatch.setattr(limits, "MAX_TRACK_BYTES", 100)
    with pytest.raises(LimitExceededError):
        read_file(write_flight_log(format_id, tmp_path))


def test_truncated_gpx_keeps_its_complete_points(tmp_path):
    lines = list(flight_log_formats.format_gpx(build_descent()))
    (recording,) = read_file(write_lines(tmp_path / "track.gpx", [*lines[:21], lines[21][:50]]))
    assert len(recording.signals[0].values) == 20
    assert any("cut off" in note for note in recording.notes)


def test_simultaneous_gpx_tracks_are_not_joined(tmp_path):
    wingman = [replace(point, altitude_ft=3000) for point in build_descent(20)]
    first_lines, second_lines = (
        list(flight_log_formats.format_gpx(points)) for points in (wingman, build_descent())
    )
    lines = [*first_lines[:-1], "</trkseg></trk><trk><trkseg>", *second_lines[1:]]
    assert read_signals(write_lines(tmp_path / "track.gpx", lines))["altitude"].values.max() == pytest.approx(
        1500
    )


def test_kml_line_without_times_is_refused_with_the_cause(tmp_path):
    lines = ["<kml><LineString><coordinates>20,10,5 21,10,5</coordinates></LineString></kml>"]
    with pytest.raises(InvalidInputError, match="no track with times"):
        read_file(write_lines(tmp_path / "route.kml", lines))


def test_kml_placemarks_relative_to_the_ground_are_heights(tmp_path):
    placemarks = [
        f"<Placemark><TimeStamp><when>{point.iso_time}</when></TimeStamp><Point><coordinates>20,10,30.48"
        "</coordinates><altitudeMode>relativeToGround</altitudeMode></Point></Placemark>"
        for point in build_descent(3)
    ]
    signals = read_signals(write_lines(tmp_path / "points.kml", ["<kml>", *placemarks, "</kml>"]))
    assert signals["height"].values == pytest.approx([100] * 3)
    assert "altitude" not in signals


def test_igc_crosses_midnight_in_the_southern_and_western_hemispheres(tmp_path):
    points = [TrackPoint(14 * 3600 - 2 + index, -33.5, -70.25, 3000) for index in range(5)]
    (recording,) = read_file(write_flight_log("igc", tmp_path, points))
    assert recording.clock.zero == START_TIME + timedelta(hours=14, seconds=-2)
    assert recording.span.duration_s == 4
    values = {signal.kind: signal.values[0] for signal in recording.signals}
    assert (values["latitude"], values["longitude"]) == (-33.5, -70.25)


def test_tacview_selects_the_recording_pilot_across_respawns(tmp_path):
    lines = [
        *ACMI_HEADER,
        "0,DataSource=DCS 2.9,ReferenceTime=2011-06-01T05:00:00Z,RecordingTime=2026-05-20T10:00:00Z",
        "0,Author=Kim\\, J,Briefing=first line\\",
        "c3,T=1|1|1",
    ]
    for second in range(20):
        lines += [
            f"#{100 + second}",
            f"1,T=20|10|{9000 + second},Type=Air+FixedWing,Name=KC-135,Pilot=Tanker",
            "2,T=20|10|0,Type=Sea+Watercraft,Pilot=Kim\\, J",
            f"{'a' if second < 10 else 'b'},T=20|10|304.8,Type=Air+FixedWing,Name=L-39,Pilot=Kim\\, J,"
            "AOA=4,HeartRate=90",
        ]
    (recording,) = read_file(write_lines(tmp_path / "mission.acmi", lines))
    signals = {signal.kind: signal for signal in recording.signals}
    assert signals["altitude"].values == pytest.approx([1000] * 20)
    assert signals["auxiliary"].channels == ("AOA",)
    assert recording.clock.zero == START_TIME
    assert any("L-39 (Kim, J), one of 3 aircraft" in note for note in recording.notes)


def test_skyview_corrects_the_altitude_and_splits_power_cycles(tmp_path):
    lines = [
        "Session Time,GPS Fix Quality,GPS Date & Time,Latitude (deg),Longitude (deg),Pressure Altitude (ft),"
        "Barometer Setting (inHg),CDI Source Type,CDI Deflection (%),AP Roll Mode"
    ]
    lines += [f"{second},0,UNKNOWN_DATE_TIME,+10.0,+20.0,1000,29.92,GPS,50," for second in range(5)]
    lines += [
        f"{second},2,2026-05-20 10:00:0{second},+10.0,+20.0,1000,30.42,LOC,50,NAV" for second in range(5)
    ]
    undated, dated = read_file(write_lines(tmp_path / "log.csv", lines))
    assert (undated.clock.zero, dated.clock.zero) == (None, START_TIME)
    assert {signal.kind for signal in undated.signals}.isdisjoint({"latitude", "localizer"})
    signals = {signal.kind: signal for signal in dated.signals}
    assert signals["altitude"].values[0] == pytest.approx(1458, abs=3)
    assert signals["localizer"].values[0] == 1
    assert signals["lateral_mode"].channels == ("NAV",)


def test_skyview_download_with_many_power_cycles_keeps_the_latest(tmp_path):
    lines = ["Session Time,GPS Fix Quality,Pressure Altitude (ft)"]
    lines += [f"{second},2,{1000 + cycle}" for cycle in range(30) for second in range(5)]
    recordings = read_file(write_lines(tmp_path / "log.csv", lines))
    assert [recording.signals[0].values[0] for recording in recordings] == list(range(1009, 1030))


@pytest.mark.parametrize("speed", [90, 152], ids=["knots", "feet_per_second"])
def test_flightradar_layout_takes_its_speed_unit_from_the_positions(tmp_path, speed):
    lines = ["Timestamp,UTC,Callsign,Position,Altitude,Speed,Direction"] + [
        f'{point.time.timestamp():.0f},{point.iso_time},X1,"{point.latitude},{point.longitude}",1500,{speed},90'
        for point in build_descent()
    ]
    signals = read_signals(write_lines(tmp_path / "track.csv", lines))
    assert signals["ground_speed"].values[0] == pytest.approx(90, abs=0.5)


def test_flightgear_reads_switch_words_and_engine_indices(tmp_path):
    signals = read_signals(write_flight_log("flightgear", tmp_path))
    assert (signals["gear_down"].values[0], signals["n1_2"].values[0]) == (1, 55)


@pytest.mark.parametrize(("format_id", "interval_s"), [("gpx", 1), ("igc", 4)])
def test_position_and_altitude_alone_give_the_approaches_of_a_real_flight(tmp_path, format_id, interval_s):
    signals = read_signals(require_shared_data("flights/g1000_circuits.csv"))
    t_s = np.arange(1, 4030, interval_s)
    columns = [
        np.interp(t_s, signals[kind].t_s, signals[kind].values)
        for kind in ("latitude", "longitude", "gps_altitude")
    ]
    points = [TrackPoint(*map(float, row)) for row in zip(t_s, *columns, strict=True)]
    analysis = analyse_flight(join_flight_signals(read_file(write_flight_log(format_id, tmp_path, points))))
    assert [approach.outcome for approach in analysis.approaches] == [
        *("landing", "landing", "go_around", "landing", "landing", "landing")
    ]
    expected_times_s = [1190, 1500, 1811, 2088, 2438, 3572]
    assert [approach.t_s for approach in analysis.approaches] == pytest.approx(expected_times_s, abs=15)
