"""Score the flight findings on JSBSim lessons with known faults, at 1 and 20 Hz.

python -m benchmarks.flight_faults FIRST_SEED SEED_COUNT

Each seed flies every fault and `CLEAN_COUNT` clean lessons, in both aircraft and at both elevations.
Seeds below 100 were used in development.
"""

import sys
from collections import Counter
from itertools import product

from tests.support.synthetic.jsbsim_flights import RUNWAY_NAMES, fly_lesson, list_faults
from tests.support.synthetic.jsbsim_scoring import find_discrepancies

CLEAN_COUNT = 5

if __name__ == "__main__":
    first_seed, seed_count = map(int, sys.argv[1:3])
    counts: Counter[tuple[bool, bool]] = Counter()  # by whether it has a fault, and was read correctly
    for base_seed, aircraft_class in product(range(first_seed, first_seed + seed_count), RUNWAY_NAMES):
        faults = [*list_faults(aircraft_class), *[None] * CLEAN_COUNT]
        for index, (elevation, fault) in enumerate(product(RUNWAY_NAMES[aircraft_class], faults)):
            seed = base_seed * 1000 + index
            lesson = fly_lesson(aircraft_class, elevation, fault, seed)
            for rate_hz in (1, 20):
                discrepancies = find_discrepancies(lesson, fault, rate_hz, seed)
                counts[fault is not None, not discrepancies] += 1
                if discrepancies:
                    print(aircraft_class, elevation, fault, f"seed {seed}, {rate_hz} Hz:", *discrepancies)
    clean_count = counts[False, True] + counts[False, False]
    print(f"Faults found: {counts[True, True]} of {counts.total() - clean_count}")
    print(f"Clean flights with a finding: {counts[False, False]} of {clean_count}")
