"""The debrief cache is bounded by the size of its flight parameters, and by its count."""

import numpy as np
import pytest

from app.core.signal import Signal
from app.debrief.flight import Flight, FlightParameter
from app.services.debrief import queries


@pytest.mark.parametrize(("megabytes", "expected_count"), [(1, 12), (112, 4), (2000, 2)])
def test_fewer_large_debriefs_are_cached(megabytes, expected_count):
    samples = np.broadcast_to(0.0, megabytes * 2**20 // 16)
    flight = Flight(parameters=(FlightParameter(Signal("altitude", "ft", samples, samples), "log"),))
    cache = queries._compute_debrief.cache
    for revision in range(20):
        cache["session", revision] = queries.DebriefSnapshot(flight, None, None, (), ())
    cached_count = len(cache)
    cache.clear()
    assert cached_count == expected_count
