"""Judge the kinematic flights of `FlightPlan`."""

import numpy as np

from app.core.recording import ParsedRecording
from tests.support.judging import build_flight, run_judge
from tests.support.synthetic_flights import FlightPlan, build_signals


def build_circuit(outcome="landing", lowest_ft=0, speed_kt=135):
    return FlightPlan(speed_kt).add_takeoff().add_approach(outcome, lowest_ft)


def select_descent(columns, top_ft, bottom_ft):
    """Return the mask of the rows that descend from `top_ft` to `bottom_ft`."""
    height_ft = columns["height"]
    return (columns["vertical_speed"] < -200) & (height_ft < top_ft) & (height_ft > bottom_ft)


def record_unstable_circuit(outcome="landing", lowest_ft=0, *, top_ft=700, bottom_ft=300, **options):
    """Return columns with a sink rate of 1,150 ft/min between `top_ft` and `bottom_ft`."""
    columns = build_circuit(outcome, lowest_ft).record(**options)
    columns["vertical_speed"][select_descent(columns, top_ft, bottom_ft)] = -1150
    return columns


def judge_columns(columns, scenario="none", speech=(), **overrides):
    signals = tuple(build_signals(columns))
    data = ParsedRecording("flight_data", "data", signals[0].span, signals=signals)
    overrides = {"listened": [(0, columns["time_s"][-1])] if speech else []} | overrides
    return run_judge(build_flight(speech=speech, data=data, **overrides), scenario)


def index_findings(debrief):
    """Map the type of each flight finding to its last evidence item."""
    return {
        item.key.partition("@")[0].partition(":")[2]: item
        for item in debrief.evidence
        if item.kind == "flight"
    }


def select_rows(columns, rows):
    """Return `rows` of `columns`, on a clock that keeps its rate."""
    interval_s = columns["time_s"][1] - columns["time_s"][0]
    selected = {kind: values[rows] for kind, values in columns.items()}
    return selected | {"time_s": np.arange(len(selected["time_s"])) * interval_s}
