"""Time-window queries on one recording of flight data."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping

import numpy as np

from app.core.signal import FloatArray, Signal
from app.core.span import Span
from app.debrief.matching.flight_alignment import compute_data_span
from app.debrief.spans import SpanSet
from app.flight.result import Approach, FlightAnalysis

MAX_SAMPLE_GAP_S = 5.0


class AircraftRecord:
    def __init__(
        self, recording_id: str, signals: Mapping[str, Signal], analysis: FlightAnalysis, freezes: SpanSet
    ) -> None:
        self.recording_id = recording_id
        self.signals = signals
        self.analysis = analysis
        self.span = compute_data_span(signals)
        self.airborne = SpanSet(analysis.airborne)
        self.freezes = SpanSet([*freezes.spans, *analysis.freezes])
        self.approaches = analysis.list_all_approaches()
        self._approach_ends_s = [approach.t_s for approach in self.approaches]
        self._breaks_s = sorted(
            [*analysis.repositions_s, *(span.start_s for span in self.freezes.spans), self.span.end_s]
        )

    def is_flying(self, t_s: float) -> bool:
        return self.airborne.contains(t_s) and not self.freezes.contains(t_s)

    def find_next_break_s(self, t_s: float) -> float:
        """Return the time of the first freeze or reposition after `t_s`, or else the end of the data."""
        return self._breaks_s[min(bisect_right(self._breaks_s, t_s), len(self._breaks_s) - 1)]

    def find_next_approach(self, t_s: float) -> Approach | None:
        index = bisect_left(self._approach_ends_s, t_s)
        return self.approaches[index] if index < len(self.approaches) else None

    def sample_parameter(self, kind: str, window: Span) -> FloatArray | None:
        """Return `kind` at each second of `window`, or None if it is not recorded throughout."""
        if kind not in self.signals:
            return None
        signal = self.signals[kind].crop(
            Span(window.start_s - MAX_SAMPLE_GAP_S, window.end_s + MAX_SAMPLE_GAP_S)
        )
        is_finite = np.isfinite(signal.values)
        times_s, values = signal.t_s[is_finite], signal.values[is_finite]
        if (
            len(times_s) < 2
            or times_s[0] > window.start_s + 1
            or times_s[-1] < window.end_s - 1
            or np.diff(times_s).max() > MAX_SAMPLE_GAP_S
        ):
            return None
        indices = np.searchsorted(times_s, np.arange(window.start_s, window.end_s + 1e-6), side="right") - 1
        return values[indices.clip(0)]
