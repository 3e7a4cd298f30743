"""Small flight logs under the built-in `airline` scenario, and under its text as release 0.1.0 stored it."""

from dataclasses import replace
from pathlib import Path

import pytest

from app.debrief.assemble import PlacedRecording, assemble_flight
from app.debrief.flight import Ruling
from app.debrief.judge import judge_flight
from app.readers.read import read_file
from app.scenarios import load_default_framework, load_scenario
from tests.support.judging import ZERO_PLACEMENT, get_by_id, list_outcomes
from tests.support.prerequisites import require_shared_data

CASES = Path(__file__).with_name("cases")
RELEASED = CASES / "airline_0.1.0.yaml"
each_scenario = pytest.mark.parametrize("scenario_name", ["airline", RELEASED], ids=["built_in", "released"])


def judge_files(scenario_name, *names, elevation_ft=None, rulings=()):
    recordings = [
        PlacedRecording(str(index), read_file(CASES / name)[0], ZERO_PLACEMENT)
        for index, name in enumerate(names)
    ]
    scenario = load_scenario(scenario_name).model_copy(update={"field_elevation_ft": elevation_ft})
    flight = replace(assemble_flight(recordings), rulings=rulings)
    return judge_flight(flight, scenario, load_default_framework())


def list_landing_times_s(debrief):
    return [phase.span.start_s - debrief.start_s for phase in debrief.phases if phase.id == "landing"]


@each_scenario
@pytest.mark.parametrize("name", ["xplane_dive_through_gate.txt", "xplane_dive_control.txt"])
def test_a_sink_rate_is_missed_whether_it_began_above_or_below_the_gate(scenario_name, name):
    debrief = judge_files(scenario_name, name, "silent_crew.log")
    assert list_outcomes(debrief.threats, "sink_rate") == ["missed"]


@each_scenario
def test_no_landing_call_is_due_on_a_takeoff(scenario_name):
    assert judge_files(scenario_name, "xplane_takeoff_only.txt", "takeoff_calls.log").calls == ()


@each_scenario
@pytest.mark.parametrize("elevation_ft", [None, 364])
def test_a_lower_departure_field_gives_no_landing(scenario_name, elevation_ft):
    path = require_shared_data("devices/garmin_g1000.csv")
    debrief = judge_files(scenario_name, path, elevation_ft=elevation_ft)
    assert list_landing_times_s(debrief) == [pytest.approx(2671, abs=10)]


@each_scenario
@pytest.mark.parametrize("elevation_ft", [None, 100])
def test_a_wobble_after_liftoff_is_no_landing(scenario_name, elevation_ft):
    debrief = judge_files(scenario_name, "g1000_takeoff_wobble.csv", elevation_ft=elevation_ft)
    assert list_landing_times_s(debrief) == [pytest.approx(256, abs=4)]
    assert len(list_outcomes(debrief.calls, "speedbrakes_up")) == 1


@each_scenario
@pytest.mark.parametrize("elevation_ft", [None, 5434, 5300])
def test_altimeter_error_changes_no_call(scenario_name, elevation_ft):
    exact, offset = (
        judge_files(scenario_name, name, elevation_ft=elevation_ft).calls
        for name in ("g1000_denver_exact.csv", "g1000_denver_plus20.csv")
    )
    assert len(offset) == 6
    assert [call.trigger_s for call in offset] == pytest.approx([call.trigger_s for call in exact], abs=0.5)


def test_a_ruling_keyed_by_the_typed_elevation_still_applies():
    """With 5,334 ft typed, release 0.1.0 put the 1,000 ft call 10 s after the true crossing."""
    (recording,) = read_file(CASES / "g1000_denver_plus20.csv")
    altitude = next(signal for signal in recording.signals if signal.kind == "altitude")
    key = f"call:thousand@0/{altitude.t_s[(altitude.values <= 6334).argmax()]:.2f}"
    rulings = (Ruling(key, "decide", "Ada", outcome="made"),)
    debrief = judge_files(RELEASED, "g1000_denver_plus20.csv", elevation_ft=5334, rulings=rulings)
    call = get_by_id(debrief.calls, "thousand")
    assert (call.outcome, call.trigger_s - debrief.start_s) == ("made", pytest.approx(60, abs=1))


@each_scenario
def test_a_height_above_ground_times_the_sink_rate(scenario_name):
    debrief = judge_files(scenario_name, "g3x_agl_sink_rate.csv")
    span = get_by_id(debrief.threats, "sink_rate").span
    assert [span.start_s - debrief.start_s, span.end_s - debrief.start_s] == pytest.approx(
        [49.6, 61.7], abs=0.1
    )


def test_spoken_values_are_compared_as_numbers():
    calls = judge_files(CASES / "values.yaml", "values.log").calls
    faults = [(call.id, call.outcome) for call in calls if call.outcome != "made"]
    assert (len(calls), faults) == (
        11,
        [("qnh", "non_standard"), ("spd2", "wrong_value"), ("sq", "non_standard")],
    )
