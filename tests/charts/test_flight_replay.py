"""The data behind the replay and the approach profiles."""

from dataclasses import replace

import numpy as np
import pytest

from app.charts import flight_track
from app.charts.approach_profiles import build_approach_charts
from app.charts.replay import build_replay_chunk, build_replay_overview, compute_replay_version
from app.charts.timeline import build_timeline
from app.core.signal import Signal
from app.core.span import Span
from app.debrief.flight import Flight, FlightParameter
from app.debrief.result import Debrief, Evidence
from app.flight.analysis import analyse_flight
from app.flight.runways import project_position
from app.report.profile_layout import build_profile_layout
from tests.support.synthetic_flights import FlightPlan, build_signals

PLAN = FlightPlan().add_takeoff().add_approach("go_around", 300).add_approach("landing")
LANDING_S = PLAN.events[-1][1]


def analyse_columns(columns):
    signals = build_signals(columns)
    end_s = float(columns["time_s"][-1])
    flight = Flight(Span(0, end_s), parameters=tuple(FlightParameter(signal, "log") for signal in signals))
    return flight, Debrief("none", "No scenario", 0, end_s, flight_analyses={"log": analyse_flight(signals)})


def remove_rows(columns, start_s, end_s):
    is_kept = (columns["time_s"] < start_s) | (columns["time_s"] > end_s)
    return {kind: values[is_kept] for kind, values in columns.items()}


def test_the_track_follows_the_log_and_meets_the_runway_despite_altimeter_error():
    columns = PLAN.record(("KDEN", "35L"), rate_hz=20, altimeter_error_ft=250)
    overview = build_replay_overview(*analyse_columns(columns))
    track, t_s = overview.track, columns["time_s"]
    latitude, longitude, height_ft = (
        np.interp(t_s, track.t_s, values)
        for values in (track.latitude_deg, track.longitude_deg, track.height_ft)
    )
    errors_ft = np.hypot(*project_position(latitude, longitude, columns["latitude"], columns["longitude"]))
    assert len(track.t_s) < 500
    assert np.percentile(errors_ft, 99) < 15
    assert np.abs(height_ft - columns["height"]).max() < 25
    assert {"35L", "17R", "08"} <= {runway.name for runway in overview.runways}
    assert [approach.title for approach in overview.approaches] == [
        "1. Go-around, KDEN 35L",
        "2. Landing, KDEN 35L",
    ]


def test_a_path_of_noise_is_limited_to_the_point_budget():
    positions_ft = np.random.default_rng(0).normal(0, 500, (3, 30_000))
    kept = flight_track.simplify_path(np.arange(30_000.0), positions_ft, np.array([0, 29_999]))
    assert len(kept) == flight_track.MAX_TRACK_POINTS


def test_a_gap_in_the_log_is_a_gap_in_the_track_the_samples_and_the_profile():
    start_s, end_s = LANDING_S - 70, LANDING_S - 55
    flight, debrief = analyse_columns(remove_rows(PLAN.record(), start_s, end_s))
    track = build_replay_overview(flight, debrief).track
    gaps_s = [(track.t_s[index - 1], track.t_s[index]) for index in track.gap_indices]
    assert gaps_s == [pytest.approx((start_s, end_s), abs=1)]

    chunk = build_replay_chunk(flight, start_s - 10)
    missing_s = chunk.start_s + np.flatnonzero([value is None for value in chunk.columns["speed"]]) / 5
    assert (missing_s[0], missing_s[-1]) == pytest.approx((start_s, end_s), abs=0.5)

    chart = build_approach_charts(flight, debrief)[-1]
    assert chart.height_ft.count(None) == 1
    assert len(build_profile_layout(chart, 0)["lines"]) == 2


def test_samples_wrap_through_north_and_hold_a_selection():
    columns = {
        "time_s": np.array([0.0, 1.0]),
        "heading": np.array([358.0, 3.0]),
        "selected_altitude": np.array([3000.0, 5000.0]),
    }
    samples = build_replay_chunk(analyse_columns(columns)[0], 0).columns
    assert samples["heading"][:7] == [358, 359, 0, 1, 2, 3, None]
    assert samples["selected_altitude"][:7] == [3000] * 5 + [5000, None]


@pytest.mark.parametrize("recorded_sign", [1, -1])
def test_the_glideslope_needle_is_down_when_high_whatever_the_recorders_sign(recorded_sign):
    columns = PLAN.record()
    excess_ft = 60 * np.sin(columns["time_s"] / 12) * np.clip(columns["height"] / 1000, 0, 1)
    for kind in ("altitude", "height"):
        columns[kind] += excess_ft
    columns["glideslope"] = recorded_sign * excess_ft / np.maximum(columns["height"], 100) * 8.6
    assert build_replay_overview(*analyse_columns(columns)).parameters["glideslope"].sign == -recorded_sign


@pytest.mark.parametrize(
    ("location", "origin", "gates_nm"),
    [(("KDTW", "21L"), "threshold", [3.0, 1.43]), ((None, None), "touchdown", [3.22, 1.65])],
)
def test_a_three_degree_approach_lies_on_the_ideal_path(location, origin, gates_nm):
    chart = build_approach_charts(*analyse_columns(PLAN.record(location)))[-1]
    distances_nm, heights_ft = np.array(chart.ideal_path)[::-1].T
    final = slice(-130, -10)
    assert chart.origin == origin
    assert chart.height_ft[final] == pytest.approx(
        np.interp(chart.distance_nm[final], distances_nm, heights_ft), abs=35
    )
    assert np.median(chart.sink_rate_fpm[final]) == pytest.approx(
        np.median(chart.ideal_sink_rate_fpm[final]), abs=30
    )
    assert [gate.distance_nm for gate in chart.gates] == pytest.approx(gates_nm, abs=0.05)


def test_a_gps_log_gets_ground_speed_and_a_derived_sink_rate():
    flight, debrief = analyse_columns(
        PLAN.record(kinds=("altitude", "latitude", "longitude", "ground_speed"))
    )
    chart = build_approach_charts(flight, debrief)[-1]
    assert chart.is_ground_speed
    assert np.median(chart.sink_rate_fpm[-130:-10]) == pytest.approx(715, abs=40)
    assert set(build_replay_overview(flight, debrief).parameters) == {"altitude", "ground_speed"}
    assert [lane.title for lane in build_timeline(flight, debrief).lanes] == ["Altitude", "Ground speed"]


def test_the_version_changes_with_the_data_and_is_none_without_any():
    columns = PLAN.record()
    version = compute_replay_version(*analyse_columns(columns))
    assert version == compute_replay_version(*analyse_columns(columns))
    assert version != compute_replay_version(*analyse_columns(columns | {"time_s": columns["time_s"] + 1}))
    assert compute_replay_version(Flight(), Debrief("none", "No scenario", 0, 1)) is None


def test_a_finding_has_a_mark_on_the_timeline_unless_it_is_routine():
    finding = Evidence(
        "flight:bank@5", "flight", "Steep bank", "", "against", (), 5, Span(0, 9), "flight_data"
    )
    evidence = (finding, replace(finding, key="flight:touchdown@8", is_routine=True))
    (lane,) = build_timeline(
        Flight(Span(0, 10)), Debrief("none", "No scenario", 0, 10, evidence=evidence)
    ).lanes
    assert [(mark.key, mark.tone, mark.play_s) for mark in lane.marks] == [("flight:bank@5", "bad", 0)]


def test_autoflight_modes_are_sent_as_changes():
    values = np.array([[1.0, 0], [1, 0], [0, 1], [0, 0], [0, 0]])
    modes = Signal("vertical_mode", "", np.arange(5.0), values, ("ALT", "G/S"))
    chunk = build_replay_chunk(Flight(parameters=(FlightParameter(modes, "log"),)), 0)
    assert chunk.modes == {"vertical_mode": [(0, "ALT"), (10, "G/S"), (15, ""), (21, None)]}


def test_a_go_around_with_no_runway_is_compared_with_three_degrees_to_its_lowest_point():
    chart = build_approach_charts(*analyse_columns(PLAN.record((None, None))))[0]
    (start_nm, start_ft), end = chart.ideal_path
    assert chart.origin == "lowest point"
    assert end == pytest.approx((0, 300), abs=15)
    assert (start_ft - end[1]) / start_nm == pytest.approx(318, abs=1)


def test_data_that_starts_between_grid_points_has_a_sample_before_its_start():
    pitch = Signal("pitch", "deg", np.array([0.3, 1.3]), np.array([4.0, 4.0]))
    chunk = build_replay_chunk(Flight(parameters=(FlightParameter(pitch, "log"),)), 0)
    assert chunk.columns["pitch"][:3] == [None, 4, 4]
