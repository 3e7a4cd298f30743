"""Lay out a flight and its debrief as lanes on one time axis."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import get_args

from app.charts.downsampling import Viewport
from app.charts.model import AdviceSpan, Lane, Mark, Timeline, Tone
from app.charts.parameter_lanes import build_parameter_lanes
from app.charts.physiology_lanes import build_physiology_lanes
from app.charts.styles import POLARITY_STYLES, get_evidence_style, get_outcome_style
from app.core.span import Span, merge_spans, subtract_spans
from app.core.utterance import OTHER_SPEAKER, Utterance
from app.debrief.flight import Flight, FlightEvent, Marker
from app.debrief.result import Debrief, Dwell, Evidence, Gaze
from app.scenarios.findings import FindingKind

LEAD_IN_S = 2.0
MAX_MARKER_DISTANCE_S = 3600.0
MAX_RECORDING_DISTANCE_S = 12 * 3600.0
MIN_TIMELINE_DURATION_S = 10.0
FINDING_KINDS = get_args(FindingKind.__value__)
AREA_TONES: tuple[Tone, ...] = ("series-1", "series-2", "series-4", "series-3")


def build_timeline(
    flight: Flight,
    debrief: Debrief,
    *,
    window: Span | None = None,
    cells: int = 700,
    advice: Sequence[AdviceSpan] = (),
    parameter_kinds: Collection[str] | None = None,
) -> Timeline:
    """Build the lanes for `window`. A lane with no data in the whole session is omitted.

    `parameter_kinds` are the flight parameters that get a lane; None selects the default ones.
    """
    span = compute_timeline_span(flight, debrief)
    viewport = Viewport(window or span, cells)
    evidence_by_key = {item.key: item for item in debrief.evidence}
    participant_ids = dict.fromkeys([*(member.id for member in flight.crew), *flight.physiology])
    lanes = [
        *_build_sparse_lanes(viewport, "phases", "Phase", _build_phase_marks(debrief)),
        *_build_sparse_lanes(viewport, "threats", "Threats", _build_threat_marks(debrief, evidence_by_key)),
        *_build_sparse_lanes(viewport, "calls", "Calls", _build_call_marks(debrief, evidence_by_key)),
        *_build_sparse_lanes(viewport, "findings", "Findings", _build_finding_marks(debrief)),
        *_build_sparse_lanes(viewport, "markers", "Marks", _build_annotation_marks(flight)),
        *_build_speech_lanes(viewport, flight, span),
        *_build_event_lanes(viewport, flight),
        *(_build_gaze_lane(viewport, gaze) for gaze in debrief.gaze if gaze.dwells),
        *build_parameter_lanes(viewport, flight, parameter_kinds),
        *(
            lane
            for participant_id in participant_ids
            for lane in _build_participant_lanes(viewport, flight, participant_id, advice)
        ),
    ]
    return Timeline(debrief.start_s, span, viewport.window, viewport.is_downsampled, tuple(lanes))


def compute_timeline_span(flight: Flight, debrief: Debrief) -> Span:
    """Return the span of the recordings, extended to the markers within MAX_MARKER_DISTANCE_S of them.

    A more distant marker was set on another clock, and would compress the recordings to a few pixels.
    """
    spans = [physiology.span for physiology in flight.physiology.values()] + (
        [flight.span] if flight.span else []
    )
    times_s = _clamp_distant_times([t_s for span in spans for t_s in (span.start_s, span.end_s)], debrief)
    allowed_span = (
        Span(min(times_s) - MAX_MARKER_DISTANCE_S, max(times_s) + MAX_MARKER_DISTANCE_S) if times_s else None
    )
    extra_times_s = [debrief.start_s, debrief.end_s, *(marker.t_s for marker in flight.markers)]
    extra_times_s += [observation.t_s for observation in flight.observations]
    times_s += [t_s for t_s in extra_times_s if allowed_span is None or allowed_span.contains(t_s)]
    return Span(min(times_s), max(*times_s, min(times_s) + MIN_TIMELINE_DURATION_S))


def _clamp_distant_times(times_s: list[float], debrief: Debrief) -> list[float]:
    """Move each time beyond MAX_RECORDING_DISTANCE_S of the scenario to the scenario's start or end.

    It belongs to a recording with a wrong date. If the scenario is outside `times_s`, nothing is moved.
    """
    if not times_s or debrief.end_s < min(times_s) or debrief.start_s > max(times_s):
        return times_s
    nearest_times_s = [min(max(t_s, debrief.start_s), debrief.end_s) for t_s in times_s]
    return [
        nearest_s if abs(t_s - nearest_s) > MAX_RECORDING_DISTANCE_S else t_s
        for t_s, nearest_s in zip(times_s, nearest_times_s, strict=True)
    ]


def _build_participant_lanes(
    viewport: Viewport, flight: Flight, participant_id: str, advice: Sequence[AdviceSpan]
) -> list[Lane]:
    physiology = flight.physiology.get(participant_id)
    lanes = build_physiology_lanes(viewport, participant_id, physiology) if physiology else []
    marks = [
        Mark(
            entry.span.start_s,
            entry.span.end_s,
            entry.action.replace("_", " "),
            "series-2",
            detail=entry.reason,
        )
        for entry in advice
        if entry.participant_id == participant_id
    ]
    return lanes + [
        replace(lane, participant_id=participant_id)
        for lane in _build_sparse_lanes(viewport, "advice", "Advice", marks)
    ]


def _build_sparse_lanes(viewport: Viewport, kind: str, title: str, marks: list[Mark]) -> list[Lane]:
    return (
        [Lane(kind, title, viewport.filter_marks(sorted(marks, key=lambda mark: mark.start_s)))]
        if marks
        else []
    )


def _build_phase_marks(debrief: Debrief) -> list[Mark]:
    marks = [Mark(phase.span.start_s, phase.span.end_s, phase.title) for phase in debrief.phases]
    if len(marks) < 2:  # with no end event, a single phase would span the whole session
        marks = [
            Mark(run.span.start_s, run.span.end_s, run.title) for run in debrief.runs if len(debrief.runs) > 1
        ]
    frozen_spans = [span for run in debrief.runs for span in run.frozen]
    return marks + [
        Mark(span.start_s, span.end_s, "Frozen", "info", detail="This time does not count.")
        for span in frozen_spans
    ]


def _build_threat_marks(debrief: Debrief, evidence_by_key: dict[str, Evidence]) -> list[Mark]:
    marks = []
    for threat in debrief.threats:
        if threat.span:
            item = evidence_by_key.get(threat.key)
            style = get_evidence_style(item) if item else get_outcome_style(threat.outcome)
            marks.append(
                Mark(
                    threat.span.start_s,
                    threat.span.end_s,
                    f"{threat.title}: {style.label.lower()}",
                    style.tone,
                    style.sign,
                    threat.sentence,
                    threat.key,
                    item.replay.start_s if item else threat.span.start_s - LEAD_IN_S,
                    ticks_s=tuple(step.t_s for step in threat.chain if step.kind in ("call", "escalation")),
                )
            )
    return marks


def _build_call_marks(debrief: Debrief, evidence_by_key: dict[str, Evidence]) -> list[Mark]:
    marks = []
    for call in debrief.calls:
        item = evidence_by_key.get(call.key)
        style = get_evidence_style(item) if item else get_outcome_style(call.outcome)
        t_s = call.heard.t_s if call.heard else call.trigger_s
        play_s = item.replay.start_s if item else t_s - LEAD_IN_S
        detail = f"{style.label}. {call.sentence}"
        marks.append(Mark(t_s, t_s, call.title, style.tone, style.sign, detail, call.key, play_s))
    return marks


def _build_finding_marks(debrief: Debrief) -> list[Mark]:
    """Mark the evidence that needs no scenario, except routine successes."""
    marks = []
    for item in debrief.evidence:
        if item.kind in FINDING_KINDS and not item.is_routine:
            style = get_evidence_style(item)
            detail = f"{style.label}. {item.sentence}"
            marks.append(
                Mark(
                    item.t_s,
                    item.t_s,
                    item.title,
                    style.tone,
                    style.sign,
                    detail,
                    item.key,
                    item.replay.start_s,
                )
            )
    return marks


def get_marker_title(marker: Marker) -> str:
    default_titles = {
        "good": "Good",
        "discuss": "To discuss",
        "exercise": "Exercise",
        "role_swap": "Roles swapped",
    }
    return marker.name or default_titles[marker.kind]


def _build_annotation_marks(flight: Flight) -> list[Mark]:
    names = {member.id: member.name for member in flight.crew}
    marks = []
    for marker in flight.markers:
        style = POLARITY_STYLES[{"good": "for", "discuss": "doubt"}.get(marker.kind, "neutral")]
        sign = {"exercise": "▸", "role_swap": "⇄"}.get(marker.kind, style.sign)
        detail = ": ".join(filter(None, [names.get(marker.participant_id or ""), marker.note]))
        marks.append(Mark(marker.t_s, marker.t_s, get_marker_title(marker), style.tone, sign, detail))
    for observation in flight.observations:
        style = POLARITY_STYLES[observation.bearing]
        marks.append(
            Mark(
                observation.t_s,
                observation.t_s,
                observation.text,
                style.tone,
                style.sign,
                f"Observed by {observation.author}",
            )
        )
    return marks


def _build_utterance_mark(utterance: Utterance) -> Mark:
    tone: Tone = "neutral" if utterance.speaker == OTHER_SPEAKER else "info"
    detail = (
        "As the simulator's recogniser heard it, when the words ended." if utterance.source == "log" else ""
    )
    if utterance.doubtful:
        return Mark(
            utterance.start_s,
            utterance.end_s,
            utterance.display_text,
            "warn",
            "?",
            "Doubtful: listen before relying on it.",
        )
    return Mark(utterance.start_s, utterance.end_s, utterance.display_text, tone, detail=detail)


def _build_speech_lanes(viewport: Viewport, flight: Flight, span: Span) -> list[Lane]:
    names: dict[str | None, str] = {member.id: member.name for member in flight.crew}
    names |= {None: "crew", OTHER_SPEAKER: "others"}
    lanes = []
    for speaker, name in names.items():
        if utterances := [
            utterance
            for utterance in flight.utterances
            if utterance.speaker == speaker and utterance.display_text
        ]:
            marks = viewport.downsample_marks(
                utterances,
                [utterance.start_s for utterance in utterances],
                [utterance.end_s for utterance in utterances],
                _build_utterance_mark,
            )
            lanes.append(Lane("speech", "Speech", marks, subtitle=name))
    return lanes + _build_sparse_lanes(viewport, "unheard", "Sound", _build_coverage_gap_marks(flight, span))


def _build_coverage_gap_marks(flight: Flight, span: Span) -> list[Mark]:
    """Mark pending transcription and long gaps in the audio, so that they are not mistaken for silence."""
    pending_spans = merge_spans(coverage.span for coverage in flight.transcribing)
    marks = [
        Mark(pending_span.start_s, pending_span.end_s, "Being transcribed", "info")
        for pending_span in pending_spans
    ]
    if flight.audio_coverage:
        gaps = subtract_spans(
            [span], [*pending_spans, *(coverage.span for coverage in flight.audio_coverage)]
        )
        long_gaps = [gap for gap in gaps if gap.duration_s > max(30.0, span.duration_s / 10)]
        marks += [Mark(gap.start_s, gap.end_s, "No sound recorded") for gap in long_gaps]
    return marks


def _build_event_lanes(viewport: Viewport, flight: Flight) -> list[Lane]:
    log_events = [event for event in flight.events if event.kind not in ("gaze", "speech")]
    name_counts = Counter(event.name for event in log_events)

    def build_mark(event: FlightEvent) -> Mark:
        """Draw buttons and frequent codes as short ticks, which leaves space for the other labels."""
        is_routine = event.kind == "button" or name_counts[event.name] > max(10, len(log_events) / 20)
        tone: Tone = "series-1" if event.kind == "waypoint" else "neutral"
        level = 0.2 if is_routine and event.kind != "waypoint" else 1.0
        return Mark(event.t_s, event.t_s, event.name, tone, play_s=event.t_s - LEAD_IN_S, level=level)

    lanes = []
    for title, is_waypoint in (("Waypoints", True), ("Events", False)):
        if events := [event for event in log_events if (event.kind == "waypoint") == is_waypoint]:
            times_s = [event.t_s for event in events]
            lanes.append(
                Lane(title.lower(), title, viewport.downsample_marks(events, times_s, times_s, build_mark))
            )
    return lanes


def _build_gaze_lane(viewport: Viewport, gaze: Gaze) -> Lane:
    totals_s: dict[str, float] = {}
    for dwell in gaze.dwells:
        totals_s[dwell.area] = totals_s.get(dwell.area, 0.0) + dwell.span.duration_s
    tones = dict(zip(sorted(totals_s, key=lambda area: -totals_s[area]), AREA_TONES, strict=False))

    def build_mark(dwell: Dwell) -> Mark:
        return Mark(dwell.span.start_s, dwell.span.end_s, dwell.area, tones.get(dwell.area, "neutral"))

    starts_s, ends_s = (
        [dwell.span.start_s for dwell in gaze.dwells],
        [dwell.span.end_s for dwell in gaze.dwells],
    )
    return Lane(
        "gaze",
        "Gaze",
        viewport.downsample_marks(gaze.dwells, starts_s, ends_s, build_mark),
        participant_id=gaze.participant_id,
    )
