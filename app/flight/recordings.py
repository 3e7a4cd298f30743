"""Puts the recordings of one file on one clock, for `analyse_flight`."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from app.core.recording import ParsedRecording
from app.core.signal import FLIGHT_PARAMETER_UNITS, Signal

RESTART_GAP_S = 1.0


def join_flight_signals(recordings: Sequence[ParsedRecording]) -> list[Signal]:
    """One signal for each flight parameter, in seconds from the file's first row with a time.

    A recording whose clock does not place it after the previous one, as after a restart, follows it directly.
    """
    parts_by_kind: dict[str, list[Signal]] = defaultdict(list)
    origin_s, next_start_s = None, 0.0
    for recording in recordings:
        signals = [signal for signal in recording.signals if signal.kind in FLIGHT_PARAMETER_UNITS]
        if not signals or recording.span is None:
            continue
        start_s = next_start_s
        if recording.clock.zero:
            absolute_s = recording.clock.zero.timestamp() + recording.span.start_s
            origin_s = absolute_s - start_s if origin_s is None else origin_s
            start_s = max(start_s, absolute_s - origin_s)
        for signal in signals:
            parts_by_kind[signal.kind].append(
                replace(signal, t_s=signal.t_s + start_s - recording.span.start_s)
            )
        next_start_s = start_s + recording.span.duration_s + RESTART_GAP_S
    return [
        replace(
            parts[0],
            t_s=np.concatenate([part.t_s for part in parts]),
            values=np.concatenate([part.values for part in parts]),
        )
        for parts in parts_by_kind.values()
    ]
