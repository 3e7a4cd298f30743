"""Time `analyse_flight` on 4 and 40 hours at 20 Hz, made by repeating a flight log.

python -m benchmarks.flight_speed FLIGHT_LOG
"""

import sys
import time
from pathlib import Path

import numpy as np

from app.core.signal import FLIGHT_PARAMETER_UNITS, Signal
from app.flight.analysis import analyse_flight
from app.flight.recordings import join_flight_signals
from app.readers.read import read_file

RATE_HZ = 20
PARAMETER_COUNT = 40


def repeat_flight(signals: list[Signal], hours: int) -> list[Signal]:
    """Every flight parameter, and some plain lanes. Those that the log lacks are constant."""
    t_s = np.arange(hours * 3600 * RATE_HZ) / RATE_HZ
    source_s = t_s % signals[0].t_s[-1]
    values_by_kind = {signal.kind: np.interp(source_s, signal.t_s, signal.values) for signal in signals}
    zeros = np.zeros(len(t_s))
    extra_units = {f"lane_{index}": "a.u." for index in range(PARAMETER_COUNT - len(FLIGHT_PARAMETER_UNITS))}
    return [
        Signal(kind, unit, t_s, values_by_kind.get(kind, zeros))
        for kind, unit in (FLIGHT_PARAMETER_UNITS | extra_units).items()
    ]


if __name__ == "__main__":
    recorded = join_flight_signals(read_file(Path(sys.argv[1])))
    for hours in (4, 40):
        repeated = repeat_flight(recorded, hours)
        start_s = time.process_time()
        approach_count = len(analyse_flight(repeated).approaches)
        cpu_s = time.process_time() - start_s
        print(f"{hours} h, {len(repeated)} parameters: {approach_count} approaches, {cpu_s:.2f} s of CPU")
