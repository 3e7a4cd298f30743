"""Memory use scales with the amount of data, not with the time between recordings."""

import numpy as np
import pytest

from app.core.errors import LimitExceededError
from app.core.signal import Signal
from app.core.span import Span
from app.debrief.flight import Flight, FlightCrewMember, FlightParameter
from app.physio.features import measure_mean_features
from app.physio.result import Physiology, StressEpisode
from app.physio.traces import build_traces
from app.report.tables import build_signal_table
from app.workload.hrv_report import build_hrv_report
from tests.support.exports import parse_csv_rows

WEEK_S = 7 * 86_400
CREW = (FlightCrewMember("a", "Trainee A", "right", "monitoring"),)


def build_altitude_parameter(t_s):
    return FlightParameter(
        Signal("altitude", "ft", np.asarray(t_s, dtype=float), np.arange(len(t_s)) + 100.0), "log"
    )


@pytest.mark.parametrize("offset_s", [-WEEK_S, WEEK_S])
def test_signal_table_omits_the_gap_between_distant_recordings(offset_s):
    physiology = Physiology(
        10.0, (70.0, 71.0), (), None, None, None, None, "", (StressEpisode("high", Span(11, 12)),)
    )
    altitude = build_altitude_parameter([10.5 + offset_s, 12.5 + offset_s])
    flight = Flight(crew=CREW, physiology={"a": physiology}, parameters=(altitude,))
    rows = parse_csv_rows(build_signal_table(flight, 10.0, None).serialise("csv"))
    expected_rows = [
        (0, "70.0", "", ""),
        (1, "71.0", "high", ""),
        (offset_s, "", "", "100.0"),
        (offset_s + 1, "", "", ""),
        (offset_s + 2, "", "", "101.0"),
    ]
    actual_rows = [
        (float(row["time_s"]), row["hr_bpm"], row["stress_tier"], row["altitude_ft"]) for row in rows
    ]
    assert actual_rows == sorted(expected_rows)


def test_signal_table_of_a_sparse_log_has_one_row_per_sample():
    flight = Flight(crew=CREW, parameters=(build_altitude_parameter(np.arange(2000) * 100),))
    assert len(list(build_signal_table(flight, 0.0, None).rows)) == 2000


def test_feature_windows_are_limited_to_the_recording():
    t_s = np.arange(600.0)
    traces = build_traces([Signal("hr", "bpm", t_s, 70 + np.sin(t_s / 9))])
    expected_features = measure_mean_features(traces, traces.span)
    assert expected_features
    assert measure_mean_features(traces, Span(-WEEK_S, WEEK_S)) == pytest.approx(expected_features)


def test_hrv_windows_are_rejected_for_a_recording_that_spans_a_week():
    t_s = np.concatenate([np.arange(200.0), WEEK_S + np.arange(200.0)])
    with pytest.raises(LimitExceededError, match="168 hours"):
        build_hrv_report([Signal("rr", "ms", t_s, 1000 + 20 * np.sin(t_s))], window_s=60)
