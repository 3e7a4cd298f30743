"""Convert verdicts, gaze scans, markers and observations to evidence."""

from collections.abc import Iterator

from app.core.span import Span
from app.debrief.flight import Flight, Polarity
from app.debrief.formatting import format_alternatives, format_seconds
from app.debrief.result import Call, Evidence, Gaze, ScenarioRun, Threat
from app.debrief.verdicts.gaze import GazeDwells
from app.scenarios.model import GazeRules

LEAD_IN_S = 5.0
LEAD_OUT_S = 3.0
MAX_REPLAY_S = 90.0
MARKER_REPLAY_S = 15.0
MIN_TRACKED_FRACTION = 0.8

OUTCOME_POLARITIES: dict[str, Polarity] = {
    "called": "for",
    "made": "for",
    "unclear": "doubt",
    "late": "against",
    "missed": "against",
    "wrong_value": "against",
    "incomplete": "against",
    "non_standard": "against",
}


def compute_replay_span(from_s: float, to_s: float) -> Span:
    """Return the playback span from `from_s` to `to_s`, with a lead-in and a lead-out.

    A span over MAX_REPLAY_S is truncated at its start, because the call is at its end.
    """
    end_s = max(from_s, to_s)
    return Span(max(min(from_s, to_s), end_s - MAX_REPLAY_S) - LEAD_IN_S, end_s + LEAD_OUT_S)


def build_threat_evidence(threat: Threat) -> Evidence | None:
    if threat.span is None or (threat.outcome == "not_presented" and not threat.decided_by):
        return None
    start_s = threat.span.start_s
    end_s = threat.heard.end_s if threat.heard else min(threat.span.end_s, start_s + MAX_REPLAY_S)
    return Evidence(
        key=threat.key,
        kind="threat",
        title=threat.title,
        sentence=threat.sentence,
        bearing=OUTCOME_POLARITIES.get(threat.outcome, "neutral"),
        obs=threat.obs,
        t_s=start_s,
        replay=compute_replay_span(start_s, end_s),
        basis=threat.basis,
        participant_id=threat.participant_id,
        outcome=threat.outcome,
    )


def build_call_evidence(call: Call) -> Evidence | None:
    if call.outcome not in OUTCOME_POLARITIES and not call.decided_by:
        return None
    utterance = call.heard
    return Evidence(
        key=call.key,
        kind="call",
        title=call.title,
        sentence=call.sentence,
        bearing=OUTCOME_POLARITIES.get(call.outcome, "neutral"),
        obs=call.obs,
        t_s=utterance.t_s if utterance else call.trigger_s,
        replay=compute_replay_span(min(call.trigger_s, utterance.t_s), utterance.end_s)
        if utterance
        else compute_replay_span(call.trigger_s, call.window.end_s),
        basis=call.basis,
        participant_id=call.participant_id,
        outcome=call.outcome,
        is_routine=call.outcome == "made",
    )


def iter_scan_evidence(
    gaze: Gaze, gaze_dwells: GazeDwells, runs: tuple[ScenarioRun, ...], rules: GazeRules
) -> Iterator[Evidence]:
    """Yield each run's longest span away from the primary instruments, if over `rules.longest_away_s`."""
    for distribution in gaze.shares:
        away_span = distribution.longest_away
        if distribution.phase_id or away_span is None or away_span.duration_s <= rules.longest_away_s:
            continue
        fraction = sum(gaze_dwells.compute_seconds_by_area([away_span]).values()) / away_span.duration_s
        caveat = (
            ""
            if fraction >= MIN_TRACKED_FRACTION
            else f", though only {fraction:.0%} of that time was tracked"
        )
        yield Evidence(
            key=runs[distribution.run - 1].key.replace("run", f"scan:{gaze.participant_id or 'crew'}", 1),
            kind="scan",
            title="Longest time away from the instruments",
            sentence=(
                f"No look at {format_alternatives(rules.primary)} for "
                f"{format_seconds(away_span.duration_s)}{caveat}."
            ),
            bearing="doubt" if caveat else "against",
            obs=rules.obs,
            t_s=away_span.start_s,
            replay=compute_replay_span(away_span.start_s, away_span.end_s),
            basis="gaze",
            participant_id=gaze.participant_id,
        )


def iter_annotation_evidence(flight: Flight) -> Iterator[Evidence]:
    """Yield evidence for the markers and observations of `flight`.

    A marker has no OBs until it is reclassified.
    """
    for marker in flight.markers:
        if marker.kind in ("good", "discuss"):
            is_good = marker.kind == "good"
            yield Evidence(
                key=f"marker:{marker.id}",
                kind="marker",
                title="Marked as good" if is_good else "Marked to discuss",
                sentence=marker.note
                or f"The instructor marked this moment {'as good' if is_good else 'to discuss'}.",
                bearing="for" if is_good else "neutral",
                obs=(),
                t_s=marker.t_s,
                replay=compute_replay_span(marker.t_s, marker.t_s + MARKER_REPLAY_S),
                basis="instructor",
                participant_id=marker.participant_id,
            )
    for observation in flight.observations:
        yield Evidence(
            key=f"observation:{observation.id}",
            kind="observation",
            title=f"Observed by {observation.author}" if observation.author else "Observation",
            sentence=observation.text,
            bearing=observation.bearing,
            obs=observation.obs,
            t_s=observation.t_s,
            replay=compute_replay_span(observation.t_s, observation.t_s + MARKER_REPLAY_S),
            basis="instructor",
            participant_id=observation.participant_id,
        )
