"""Personal thresholds from the arithmetic stress test (MIST), after Liu, Wang, Zhang and Gao (2026)."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from app.core.errors import InvalidInputError
from app.core.event import Event
from app.core.profile import LoadAnchors, PhysiologyLevel, Profile
from app.core.signal import Signal
from app.core.span import Span
from app.physio.baseline import MIN_REST_S, check_baseline_duration, measure_baseline
from app.physio.calibration_result import Calibration, LevelResult
from app.physio.features import (
    WINDOW_S,
    clip_to_recording,
    compute_geometric_means,
    measure_features,
    measure_mean_features,
    split_into_windows,
)
from app.physio.rest_coverage import find_sparse_signals, format_coverage
from app.physio.result import Baseline, PhysiologyNotice
from app.physio.stress import get_arousal_sign
from app.physio.time_grid import compute_finite_mean, to_trace
from app.physio.traces import Traces, build_traces

THRESHOLD_LEVEL = 2
EASY_LEVELS = (1, 2)
HARD_LEVELS = (4, 5)
MIN_PEARSON_R = 0.7
MIN_LEVEL_COUNT = 3
MIN_LEVEL_S = 20


def calibrate_mist(
    rest: Sequence[Signal], task: Sequence[Signal], log: Sequence[Event], rest_span: Span | None = None
) -> Calibration:
    """Compute a calibration from the `rest` signals, the `task` signals and the MIST `log`.

    `task` and `log` share a clock that is aligned to whole wall-clock seconds. `rest_span` selects part of
    `rest`; the default is all of it.
    """
    spans = extract_level_spans(log)
    if not spans:
        raise InvalidInputError(
            "The test's log has no LEVEL_START row. Choose the log that the arithmetic test wrote."
        )
    test_traces = build_traces(
        task, Span(min(spans.values()).start_s, max(span.end_s for span in spans.values()))
    )
    if not (test_traces.has_hr and test_traces.has_gsr and test_traces.gsr_unit):
        raise InvalidInputError(
            "The task recording has no usable heart rate and skin response during the times in the test's "
            "log. Check that both files are of the same test, and that the sensors were on."
        )
    rest_traces = build_traces(rest, rest_span)
    baseline = require_rest_baseline(rest_traces)
    if baseline.hr_bpm is None or baseline.gsr is None or baseline.gsr_unit != test_traces.gsr_unit:
        raise InvalidInputError(
            "The rest recording lacks usable heart rate or skin response. "
            "Record two minutes or more of rest, with the sensors used in the test."
        )
    rest_level = PhysiologyLevel(baseline.hr_bpm, baseline.gsr)
    levels = tuple(
        compute_level_result(level_number, span, test_traces, baseline, log)
        for level_number, span in sorted(spans.items())
    )
    hr_r = _compute_pearson_r({level.level: level.hr_bpm for level in levels})
    gsr_r = _compute_pearson_r({level.level: level.gsr for level in levels})
    high_level = _find_threshold_level(levels)
    faults = _list_faults(rest_level, high_level, hr_r, gsr_r, get_arousal_sign(test_traces.gsr_unit))
    easy_spans, hard_spans = (
        [spans[level_number] for level_number in level_numbers if level_number in spans]
        for level_numbers in (EASY_LEVELS, HARD_LEVELS)
    )
    anchors = compute_load_anchors(baseline, test_traces, easy_spans, hard_spans)
    calibration = Calibration(
        profile=Profile(rest_level, high_level, test_traces.gsr_unit, weak=bool(faults), load=anchors),
        baseline=baseline,
        load=anchors,
        weak=bool(faults),
        levels=levels,
        hr_r=hr_r,
        gsr_r=gsr_r,
        accuracy_pct=_compute_accuracy_pct(_list_answer_results(log)),
        verdict=_format_verdict(faults),
        start_s=test_traces.grid.start_s,
        hr_bpm=to_trace(test_traces.hr_bpm),
        gsr=to_trace(test_traces.gsr),
        notices=(
            *build_phase_notices("Rest", rest_traces),
            *build_phase_notices("Test", test_traces),
            *check_baseline_duration(rest_traces),
        ),
    )
    return apply_rest_coverage(calibration, rest, rest_traces, rest_span)


def apply_rest_coverage(
    calibration: Calibration, signals: Sequence[Signal], rest_traces: Traces, rest_span: Span | None
) -> Calibration:
    """Return `calibration`, marked weak and unusable if one of `signals` is sparse in `rest_traces`."""
    sparse_signals = find_sparse_signals(signals, rest_traces, (rest_span or rest_traces.span).duration_s)
    if not sparse_signals:
        return calibration
    return replace(
        calibration,
        profile=calibration.profile and replace(calibration.profile, weak=True),
        weak=True,
        rest_usable=False,
        verdict=(
            f"Weak: {format_coverage(sparse_signals)}, so no session uses this calibration. "
            "Check the sensors and repeat it."
        ),
    )


def extract_level_spans(log: Sequence[Event]) -> dict[int, Span]:
    """Map each level in `log` to its span.

    A level without LEVEL_END (an aborted test) ends at its last row.
    """
    spans: dict[int, Span] = {}
    current_level = None
    for event in log:
        level_number = _parse_level(event)
        if event.name == "LEVEL_START" and level_number is not None:
            spans[level_number], current_level = Span(event.t_s, event.t_s), level_number
        elif current_level is not None and level_number == current_level:
            spans[current_level] = Span(
                spans[current_level].start_s, max(event.t_s, spans[current_level].end_s)
            )
            if event.name == "LEVEL_END":
                current_level = None
    return spans


def _parse_level(event: Event) -> int | None:
    text = (event.detail or {}).get("level", "").strip().removesuffix(".0")
    return int(text) if text.isdecimal() else None


def require_rest_baseline(rest_traces: Traces) -> Baseline:
    if (baseline := measure_baseline(rest_traces, "rest")) is None:
        raise InvalidInputError(
            f"The rest recording has under {MIN_REST_S} s of usable signal. "
            "Check the sensors, and record two minutes or more of rest."
        )
    return baseline


def compute_load_anchors(
    baseline: Baseline, test_traces: Traces, easy_spans: Sequence[Span], hard_spans: Sequence[Span]
) -> LoadAnchors | None:
    easy_features, hard_features = (
        compute_geometric_means([measure_mean_features(test_traces, span) for span in spans])
        for spans in (easy_spans, hard_spans)
    )
    return (
        LoadAnchors(baseline.features, easy_features, hard_features)
        if easy_features and hard_features
        else None
    )


def compute_level_result(
    level_number: int, span: Span, test_traces: Traces, baseline: Baseline, log: Sequence[Event]
) -> LevelResult:
    grid_slice = test_traces.grid.to_slice(span)
    hr_bpm = compute_finite_mean(test_traces.hr_bpm[grid_slice], min_count=MIN_LEVEL_S)
    gsr = compute_finite_mean(test_traces.gsr[grid_slice], min_count=MIN_LEVEL_S)
    answers = _list_answer_results(
        [event for event in log if span.contains(event.t_s) and _parse_level(event) == level_number]
    )
    return LevelResult(
        level=level_number,
        span=span,
        hr_bpm=hr_bpm,
        gsr=gsr,
        hr_change_pct=100 * (hr_bpm / baseline.hr_bpm - 1) if hr_bpm and baseline.hr_bpm else None,
        gsr_change_pct=100 * (gsr / baseline.gsr - 1) if gsr and baseline.gsr else None,
        questions=len(answers),
        accuracy_pct=_compute_accuracy_pct(answers),
        windows=tuple(
            measure_features(test_traces, window)
            for window in split_into_windows(clip_to_recording(span, test_traces, WINDOW_S), WINDOW_S)
        ),
    )


def is_correct_answer(answer: Event) -> bool:
    return (answer.detail or {}).get("is_correct", "").strip().lower() in ("1", "1.0", "true")


def _list_answer_results(log: Sequence[Event]) -> list[bool]:
    """Return whether each answer in `log` was correct. A timeout counts as incorrect."""
    return [is_correct_answer(event) for event in log if event.name in ("RESPONSE", "TIMEOUT")]


def _compute_accuracy_pct(answers: Sequence[bool]) -> float | None:
    return 100 * sum(answers) / len(answers) if answers else None


def _compute_pearson_r(means_by_level: dict[int, float | None]) -> float | None:
    valid_means = {level: mean for level, mean in means_by_level.items() if mean is not None}
    if len(valid_means) < MIN_LEVEL_COUNT or np.ptp(list(valid_means.values())) < 1e-9:
        return None
    return float(np.corrcoef(list(valid_means), list(valid_means.values()))[0, 1])


def _find_threshold_level(levels: Sequence[LevelResult]) -> PhysiologyLevel | None:
    for level in levels:
        if level.level == THRESHOLD_LEVEL and level.hr_bpm is not None and level.gsr is not None:
            return PhysiologyLevel(level.hr_bpm, level.gsr)
    return None


def _list_faults(
    baseline: PhysiologyLevel,
    high: PhysiologyLevel | None,
    hr_r: float | None,
    gsr_r: float | None,
    sign: int,
) -> list[str]:
    faults = []
    if high is None:
        faults.append(f"level {THRESHOLD_LEVEL} has too little usable signal")
    else:
        if high.hr_bpm <= baseline.hr_bpm:
            faults.append(f"heart rate at level {THRESHOLD_LEVEL} is not above rest")
        if sign * (high.gsr - baseline.gsr) <= 0:
            faults.append(f"skin response at level {THRESHOLD_LEVEL} is not past rest")
    for name, r, direction in (("heart rate", hr_r, 1), ("skin response", gsr_r, sign)):
        if r is None:
            faults.append(f"{name} is flat, or usable in fewer than {MIN_LEVEL_COUNT} levels")
        elif direction * r < MIN_PEARSON_R:
            faults.append(f"{name} does not follow the level (r = {r:.2f})")
    return faults


def _format_verdict(faults: Sequence[str]) -> str:
    if not faults:
        return "Good: both signals follow the level, so this person's own three tiers apply."
    return f"Weak: {'; '.join(faults)}. The binary rule applies until the test is repeated."


def build_phase_notices(phase: str, traces: Traces) -> list[PhysiologyNotice]:
    return [replace(notice, text=f"{phase}: {notice.text}") for notice in traces.notices]
