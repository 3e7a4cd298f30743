"""Rest-only calibration, and n-back calibration (rest, 1-back, 3-back) for load thresholds, after CLAd-VR."""

import math
from collections.abc import Sequence
from dataclasses import replace

from app.core.errors import InvalidInputError
from app.core.event import Event
from app.core.profile import PhysiologyLevel, Profile
from app.core.signal import Signal
from app.core.span import Span
from app.physio.baseline import check_baseline_duration
from app.physio.calibration import (
    apply_rest_coverage,
    build_phase_notices,
    compute_level_result,
    compute_load_anchors,
    require_rest_baseline,
)
from app.physio.calibration_result import Calibration
from app.physio.time_grid import to_trace
from app.physio.traces import build_traces

LOAD_FEATURES = ("hr", "tonic", "theta_alpha")
GOOD_VERDICT = (
    "Good: the body responded more to the 3-back than to the 1-back, so it can set load thresholds."
)
WEAK_VERDICT = (
    "Weak: the body responded no more to the 3-back than to the 1-back. Repeat the test another time."
)


def calibrate_rest(signals: Sequence[Signal], rest: Span | None = None) -> Calibration:
    rest_traces = build_traces(signals, rest)
    baseline = require_rest_baseline(rest_traces)
    profile = None
    if baseline.hr_bpm and baseline.gsr and baseline.gsr_unit:
        profile = Profile(PhysiologyLevel(baseline.hr_bpm, baseline.gsr), gsr_unit=baseline.gsr_unit)
    calibration = Calibration(
        profile=profile,
        baseline=baseline,
        load=None,
        weak=False,
        levels=(),
        hr_r=None,
        gsr_r=None,
        accuracy_pct=None,
        verdict="This rest is the baseline for the day's sessions.",
        start_s=rest_traces.grid.start_s,
        hr_bpm=to_trace(rest_traces.hr_bpm),
        gsr=to_trace(rest_traces.gsr),
        notices=(*build_phase_notices("Rest", rest_traces), *check_baseline_duration(rest_traces)),
    )
    return apply_rest_coverage(calibration, signals, rest_traces, rest)


def calibrate_nback(
    signals: Sequence[Signal], rest: Span, easy: Span, hard: Span, log: Sequence[Event] = ()
) -> Calibration:
    """Calibrate from the `rest`, `easy` and `hard` spans. `log` has the MIST format, with level 1 or 3."""
    rest_calibration = calibrate_rest(signals, rest)
    test_traces = build_traces(signals, Span(min(easy, hard).start_s, max(easy, hard).end_s))
    anchors = compute_load_anchors(rest_calibration.baseline, test_traces, [easy], [hard])
    if anchors is None:
        raise InvalidInputError(
            "The 1-back or the 3-back has too little usable signal. Check the sensors and repeat it."
        )
    has_response = any(
        anchors.hard.get(name, 0) > 1.01 * anchors.easy.get(name, math.inf) for name in LOAD_FEATURES
    )
    return replace(
        rest_calibration,
        profile=rest_calibration.profile and replace(rest_calibration.profile, load=anchors),
        load=anchors,
        levels=tuple(
            compute_level_result(level_number, span, test_traces, rest_calibration.baseline, log)
            for level_number, span in ((1, easy), (3, hard))
        ),
        weak=rest_calibration.weak or not has_response,
        verdict=rest_calibration.verdict
        if rest_calibration.weak
        else GOOD_VERDICT
        if has_response
        else WEAK_VERDICT,
        start_s=test_traces.grid.start_s,
        hr_bpm=to_trace(test_traces.hr_bpm),
        gsr=to_trace(test_traces.gsr),
        notices=(*rest_calibration.notices, *build_phase_notices("Test", test_traces)),
    )
