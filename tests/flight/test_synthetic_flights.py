"""Seeded properties of the analysis, on flights whose events and faults are known."""

import json
from dataclasses import asdict

import numpy as np
import pytest

from app.flight.analysis import analyse_flight
from tests.support.synthetic_flights import ALL_KINDS, RUNWAYS, FlightPlan, build_signals

SENSOR_SETS = {
    "all": ALL_KINDS,
    "radio": [kind for kind in ALL_KINDS if kind != "on_ground"],
    "barometric": [kind for kind in ALL_KINDS if kind not in ("on_ground", "height")],
    "no_position": ["altitude", "speed", "vertical_speed", "roll"],
}
# Criterion: the faulty value of each affected kind.
FAULTS = {
    "sink_rate": {"vertical_speed": -1300},
    "speed": {"speed": 162},
    "bank": {"roll": -22},
    "localizer": {"localizer": 1.5},
    "glideslope": {"glideslope": -1.5},
    "gear": {"gear_down": 0},
    "flaps": {"flaps": 15},
    "thrust": {"n1_1": 24, "n1_2": 24},
}


def analyse_columns(columns):
    return analyse_flight(build_signals(columns))


def list_events(analysis):
    events = [("takeoff", takeoff.t_s) for takeoff in analysis.takeoffs]
    events += [("rejected", takeoff.t_s) for takeoff in analysis.rejected_takeoffs]
    events += [(approach.outcome, approach.t_s) for approach in analysis.approaches]
    return sorted(events, key=lambda event: event[1])


def assert_events(analysis, expected):
    assert list_events(analysis) == [(name, pytest.approx(t_s, abs=5)) for name, t_s in expected]


def build_circuit():
    return FlightPlan().add_takeoff().add_approach("landing")


@pytest.mark.parametrize("sensors", SENSOR_SETS)
@pytest.mark.parametrize("seed", range(12))
def test_every_event_is_found_and_clean_gates_are_stable(seed, sensors):
    rng = np.random.default_rng(seed)
    plan = FlightPlan(speed_kt=[70, 135][seed % 2]).add_rejected_takeoff().add_takeoff()
    for outcome in rng.permutation(["go_around", "touch_and_go", "landing"]):
        plan.add_approach(outcome, lowest_ft=rng.uniform(40, 350))
        if outcome == "landing":
            plan.add_takeoff()
    plan.add_approach("landing")
    location = list(RUNWAYS)[seed % 3]
    columns = plan.record(
        location,
        rate_hz=rng.choice([1, 20]),
        seed=seed,
        altimeter_error_ft=rng.uniform(-300, 300),
        kinds=SENSOR_SETS[sensors],
    )
    analysis = analyse_columns(columns)
    assert_events(analysis, plan.events)
    assert analysis.aircraft_class == ["light", "transport"][seed % 2]
    assert (analysis.freezes, analysis.repositions_s) == ((), ())
    for approach in analysis.approaches:
        assert (approach.airport, approach.runway) == ((None, None) if sensors == "no_position" else location)
        assert [(gate.height_ft, gate.stable) for gate in approach.gates] == [(1000, True), (500, True)]
        assert approach.continued_unstable is False


@pytest.mark.parametrize("rate_hz", [1, 20])
@pytest.mark.parametrize("criterion_name", FAULTS)
def test_a_sustained_fault_fails_its_criterion_only(criterion_name, rate_hz):
    plan = build_circuit()
    columns = plan.record(rate_hz=rate_hz)
    is_faulty = (columns["time_s"] > 200) & (np.abs(columns["height"] - 500) < 150)
    for kind, value in FAULTS[criterion_name].items():
        columns[kind][is_faulty] = value
    (approach,) = analyse_columns(columns).approaches
    assert [gate.stable for gate in approach.gates] == [True, False]
    exceeded = [entry.name for entry in approach.gates[1].criteria if entry.verdict == "exceeded"]
    assert (exceeded, approach.continued_unstable) == ([criterion_name], True)


def test_a_momentary_fault_and_an_unstable_go_around_are_not_continued_unstable():
    columns = FlightPlan().add_takeoff().add_approach("go_around", 300).add_approach("landing").record()
    columns["vertical_speed"][np.abs(columns["height"] - 500) < 15] = -1500
    columns["gear_down"][columns["time_s"] < 600] = 0
    go_around, landing = analyse_columns(columns).approaches
    assert (go_around.gates[1].stable, go_around.continued_unstable) == (False, False)
    assert (landing.gates[1].stable, landing.continued_unstable) == (True, False)


@pytest.mark.parametrize(
    ("kind", "value", "criterion_name"),
    [("localizer", 2.5, "localizer"), ("selected_speed", 210, "speed"), ("gear_down", 0, "gear")],
)
def test_an_irrelevant_or_dead_channel_is_not_recorded(kind, value, criterion_name):
    columns = build_circuit().record()
    columns[kind][:] = value
    (approach,) = analyse_columns(columns).approaches
    for gate in approach.gates:
        verdicts = {entry.name: entry.verdict for entry in gate.criteria}
        assert (verdicts[criterion_name], gate.stable) == ("not_recorded", True)


@pytest.mark.parametrize("altimeter_error_ft", [-400, 0, 400])
def test_measurements_do_not_depend_on_altimeter_error(altimeter_error_ft):
    plan = build_circuit()
    (approach,) = analyse_columns(plan.record(altimeter_error_ft=altimeter_error_ft)).approaches
    assert approach.threshold_height_ft == pytest.approx(42, abs=6)
    assert approach.touchdown.distance_ft == pytest.approx(1300, abs=150)
    assert approach.touchdown.sink_rate_fpm == pytest.approx(300, abs=100)
    assert approach.gates[1].t_s == pytest.approx(plan.events[-1][1] - 44, abs=1)


@pytest.mark.parametrize("sensors", SENSOR_SETS)
@pytest.mark.parametrize("seed", range(4))
def test_glitches_and_dropouts_change_no_event(seed, sensors):
    plan, rng = build_circuit(), np.random.default_rng(seed)
    columns = plan.record(seed=seed, kinds=SENSOR_SETS[sensors])
    for kind in SENSOR_SETS[sensors]:
        for start in rng.integers(0, len(columns[kind]), 10):
            columns[kind][start : start + 4] = rng.choice([0, np.nan])
    analysis = analyse_columns(columns)
    assert_events(analysis, plan.events)
    assert [gate.stable for gate in analysis.approaches[0].gates] == [True, True]


@pytest.mark.parametrize("sensors", SENSOR_SETS)
@pytest.mark.parametrize("rate_hz", [1, 20])
def test_a_freeze_and_a_reposition_add_no_approach(rate_hz, sensors):
    plan = build_circuit()
    columns = plan.record(rate_hz=rate_hz, kinds=SENSOR_SETS[sensors])
    (_, takeoff_s), (_, landing_s) = plan.events
    frozen, final = int(landing_s - 20) * rate_hz, int(landing_s - 130) * rate_hz
    repeated = np.arange(final, len(columns["time_s"]))
    rows = np.concatenate([np.arange(frozen), np.full(60 * rate_hz, frozen), repeated, repeated])
    columns = {kind: values[rows] for kind, values in columns.items()}
    columns["time_s"] = np.arange(len(rows)) / rate_hz
    analysis = analyse_columns(columns)
    first_s = landing_s + 170
    second_s = first_s + len(repeated) / rate_hz
    assert_events(analysis, [("takeoff", takeoff_s), ("landing", first_s), ("landing", second_s)])
    assert [span.duration_s for span in analysis.freezes] == [pytest.approx(60, abs=2)]
    assert len(analysis.repositions_s) == 2


@pytest.mark.parametrize("sensors", SENSOR_SETS)
def test_a_stall_at_altitude_is_not_an_approach(sensors):
    plan = FlightPlan(speed_kt=70).add_takeoff()
    for waypoint in [(120, 3500, 1.2), (40, 3500, 0.45), (10, 3200, 1), (60, 3500, 1.2), (120, 1800, 1.2)]:
        plan.extend(*waypoint)
    plan.add_approach("landing")
    assert_events(analyse_columns(plan.record(kinds=SENSOR_SETS[sensors])), plan.events)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(60))
def test_any_excerpt_with_any_parameters_gives_valid_json(seed):
    rng = np.random.default_rng(seed)
    plan = FlightPlan().add_takeoff().add_approach("go_around", 100).add_approach("landing")
    columns = plan.record(kinds=[kind for kind in ALL_KINDS if rng.random() < 0.6], rate_hz=1)
    start, stop = sorted(rng.integers(0, len(columns["time_s"]), 2))
    excerpt = slice(start, start + seed if seed < 10 else stop)
    analysis = analyse_columns({kind: values[excerpt] for kind, values in columns.items()})
    approaches = json.loads(json.dumps(asdict(analysis), allow_nan=False))["approaches"]
    assert len(approaches) <= sum(start < t_s < stop + 10 for _, t_s in plan.events[1:])


def test_a_long_dropout_of_both_speeds_in_cruise_is_not_a_landing():
    plan = build_circuit()
    columns = plan.record(kinds=SENSOR_SETS["barometric"])
    for kind in ("speed", "ground_speed"):
        columns[kind][np.abs(columns["time_s"] - 250) < 15] = 0
    assert_events(analyse_columns(columns), plan.events)


def test_a_headwind_does_not_move_the_touchdown_of_a_gps_only_log():
    plan = FlightPlan(speed_kt=60).add_takeoff().add_approach("landing")
    columns = plan.record(rate_hz=1, kinds=["altitude", "ground_speed"])
    columns["ground_speed"] *= 0.55
    assert_events(analyse_columns(columns), plan.events)


@pytest.mark.parametrize("kind", ["gps_altitude", "height", "on_ground", "ground_speed"])
def test_a_column_of_zeros_changes_no_event(kind):
    plan = FlightPlan().add_takeoff().add_approach("touch_and_go").add_approach("landing")
    columns = plan.record(kinds=SENSOR_SETS["barometric"])
    columns[kind] = np.zeros(len(columns["time_s"]))
    assert_events(analyse_columns(columns), plan.events)
