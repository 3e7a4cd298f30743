import numpy as np

from app.charts.model import AdviceSpan
from app.charts.timeline import build_timeline
from app.core.profile import PhysiologyLevel
from app.core.signal import GROVE_COUNTS, Signal
from app.core.span import Span
from app.core.utterance import Utterance
from app.debrief.flight import CoverageSpan, Flight, FlightCrewMember, FlightEvent, FlightParameter
from app.debrief.result import Debrief
from app.physio.result import Baseline, Physiology

CREW = (FlightCrewMember("a", "Trainee A", "right", "monitoring"),)


def build_timeline_and_lanes(flight, **options):
    chart = build_timeline(flight, Debrief("none", "No scenario", 0, flight.span.end_s), **options)
    return chart, {lane.kind: lane for lane in chart.lanes}


def test_a_long_session_is_downsampled_and_a_narrow_window_has_every_event():
    events = tuple(FlightEvent(n * 0.25, "code", f"CODE_{n}", "log", n * 0.25) for n in range(50_000))
    flight = Flight(Span(0, 12_500), events=events)
    full_chart, full_lanes = build_timeline_and_lanes(flight, cells=500)
    zoomed_chart, zoomed_lanes = build_timeline_and_lanes(flight, window=Span(100, 110), cells=500)
    assert (full_chart.thinned, len(full_lanes["events"].marks)) == (True, 500)
    assert not zoomed_chart.thinned
    assert [mark.label for mark in zoomed_lanes["events"].marks] == [f"CODE_{n}" for n in range(400, 441)]


def test_signal_lanes_preserve_gaps_and_have_baseline_and_threshold_lines():
    baseline = Baseline(70, 300, "rest", "At rest")
    physiology = Physiology(
        10, (70, None, 90), (300, 290, 200), GROVE_COUNTS, baseline, PhysiologyLevel(82, 255), "binary", ""
    )
    advice = [AdviceSpan("a", Span(11, 12), "slow_down", "High load")]
    _, lanes = build_timeline_and_lanes(
        Flight(Span(0, 20), crew=CREW, physiology={"a": physiology}), advice=advice
    )
    assert lanes["hr"].trace.values == [70, None, 90]
    assert [reference_line.label for reference_line in lanes["gsr"].trace.guides] == [
        "baseline 300",
        "threshold 255",
    ]
    assert (lanes["hr"].trace.inverted, lanes["gsr"].trace.inverted) == (False, True)
    assert [mark.label for mark in lanes["advice"].marks] == ["slow down"]


def test_missing_audio_coverage_is_not_drawn_as_crew_silence():
    utterances = (Utterance(5, 6, "Flaps 30", speaker="a"), Utterance(8, 9, "Runway 18R", doubtful=True))
    _, lanes = build_timeline_and_lanes(
        Flight(Span(0, 300), crew=CREW, utterances=utterances, audio_coverage=(CoverageSpan(Span(0, 100)),))
    )
    assert [(mark.start_s, mark.end_s, mark.label) for mark in lanes["unheard"].marks] == [
        (100, 300, "No sound recorded")
    ]
    assert (lanes["speech"].subtitle, lanes["speech"].marks[0].sign) == ("crew", "?")


def test_a_turn_through_north_is_not_drawn_across_the_lane():
    t_s = np.arange(4.0)
    heading = FlightParameter(Signal("heading", "deg", t_s, np.array([350.0, 359, 2, 10])), "fdr")
    trace = build_timeline_and_lanes(Flight(Span(0, 3), parameters=(heading,)))[1]["parameter"].trace
    assert (trace.values, trace.low, trace.high) == ([350, 359, None, 2, 10], 2, 359)
