"""Real flights against their reference readings, which are accurate to about 10 s."""

from functools import cache

import pytest

from app.flight.analysis import analyse_flight
from app.flight.recordings import join_flight_signals
from app.readers.read import read_file
from tests.support.prerequisites import require_shared_data

# File: (first take-off, approaches).
EXPECTED = {
    "flights/airliner_1.csv": ((1304, "KHPN", "16"), [("landing", 6650, "KDTW", "21L")]),
    "flights/airliner_2.csv": ((1360, "KHPN", None), [("landing", 11589, "KMSP", "30R")]),
    "flights/g1000_2.csv": ((772, "LFAQ", "08"), [("landing", 4785, "EGTF", "24")]),
    "flights/g1000_circuits.csv": (
        (888, "KCKN", "13"),
        [
            ("landing", 1190, "KCKN", "13"),
            ("landing", 1500, "KCKN", "13"),
            ("go_around", 1811, "KCKN", "13"),
            ("landing", 2088, "KCKN", "13"),
            ("landing", 2438, "KCKN", "13"),
            ("landing", 3572, "KGFK", "35R"),
        ],
    ),
    "flights/g3x_circuit.csv": ((576, "KOAK", "33"), [("landing", 803, "KOAK", "28R")]),
    "devices/garmin_g1000.csv": ((675, "LFQA", "07"), [("landing", 2671, "LFAQ", "08")]),
    "flights/foreflight.csv": (
        (833, "KBED", "29"),
        [
            *(("touch_and_go", t_s, "KORH", "29") for t_s in (2028, 2361, 2683, 3013)),
            ("landing", 4975, "KBED", "29"),
        ],
    ),
}
AIRLINER_GATES_S = {"flights/airliner_1.csv": (6556, 6599), "flights/airliner_2.csv": (11487, 11534)}


@cache
def read_signals(name):
    return join_flight_signals(read_file(require_shared_data(name)))


def analyse_file(name, without=()):
    return analyse_flight(signal for signal in read_signals(name) if signal.kind not in without)


@pytest.mark.parametrize("without", [(), ("height", "gps_altitude")], ids=["as_recorded", "barometric"])
@pytest.mark.parametrize("name", EXPECTED)
def test_takeoffs_and_approaches_match_the_reference(name, without):
    analysis = analyse_file(name, without)
    (takeoff_s, *location), approaches = EXPECTED[name]
    takeoff = analysis.takeoffs[0]
    assert (takeoff.t_s, takeoff.airport, takeoff.runway) == (pytest.approx(takeoff_s, abs=10), *location)
    assert [(entry.outcome, entry.t_s, entry.airport, entry.runway) for entry in analysis.approaches] == [
        (outcome, pytest.approx(t_s, abs=10), airport, runway) for outcome, t_s, airport, runway in approaches
    ]
    assert len(analysis.takeoffs) == sum(outcome == "landing" for outcome, *_ in approaches)
    assert (analysis.rejected_takeoffs, analysis.freezes, analysis.repositions_s) == ((), (), ())
    assert not any(approach.continued_unstable for approach in analysis.approaches)


@pytest.mark.parametrize("name", AIRLINER_GATES_S)
def test_airliner_gates_meet_every_criterion(name):
    (approach,) = analyse_file(name).approaches
    assert [gate.t_s for gate in approach.gates] == pytest.approx(AIRLINER_GATES_S[name], abs=5)
    assert {entry.verdict for gate in approach.gates for entry in gate.criteria} == {"met"}
