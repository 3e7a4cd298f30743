"""A few of the JSBSim lessons that `benchmarks.flight_faults` scores."""

import pytest

from tests.support.synthetic.jsbsim_flights import fly_lesson
from tests.support.synthetic.jsbsim_scoring import find_discrepancies


@pytest.mark.parametrize(
    ("aircraft_class", "elevation", "fault"),
    [
        ("transport", "high", None),
        ("transport", "sea_level", "late_flaps"),
        ("transport", "high", "hard_landing"),
        ("light", "sea_level", "long_landing"),
    ],
)
def test_the_flown_fault_is_found_and_a_clean_flight_has_none(aircraft_class, elevation, fault):
    lesson = fly_lesson(aircraft_class, elevation, fault, seed=0)
    assert [find_discrepancies(lesson, fault, rate_hz, seed=0) for rate_hz in (1, 20)] == [[], []]
