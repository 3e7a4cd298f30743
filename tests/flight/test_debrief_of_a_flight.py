"""The briefed approach speed, the ground phase and the aircraft class, in a debrief."""

import pytest

from app.readers.read import read_file
from tests.support.judging import build_flight, build_utterance, run_judge
from tests.support.prerequisites import require_shared_data
from tests.support.synthetic.flight_lessons import (
    build_circuit,
    index_findings,
    judge_columns,
    select_descent,
)


@pytest.mark.parametrize(
    ("briefing", "doubtful_words", "is_unstable"),
    [
        ("Approach speed one four zero.", (), True),
        ("Approach speed one four zero.", ("140",), False),
        ("Approach speed one zero four.", (), False),
        ("V ref one four zero.", (), False),
    ],
)
def test_a_confident_briefed_speed_is_the_target(briefing, doubtful_words, is_unstable):
    columns = build_circuit().record()
    del columns["selected_speed"]
    columns["speed"][select_descent(columns, 1500, 20)] = 165
    debrief = judge_columns(columns, speech=[build_utterance(150, briefing, doubtful_words=doubtful_words)])
    finding = index_findings(debrief).get("unstable_gate")
    assert bool(finding and "25 kt above the target" in finding.sentence) == is_unstable
    assert bool(finding) == is_unstable


def test_a_parked_aircraft_is_not_on_the_initial_approach():
    recording = read_file(require_shared_data("devices/garmin_g1000.csv"))[0]
    debrief = run_judge(build_flight(data=recording, listened=[(-60, 100)]), "airline")
    assert [phase.id for phase in debrief.phases] == [
        *("ground", "takeoff", "climb", "cruise", "descent", "final", "landing", "ground")
    ]
