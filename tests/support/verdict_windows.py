"""Judge each call and threat of the Busan scenario against every real clip and every long pause."""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from app.clock.placement import Placement
from app.core.event import Event
from app.core.recording import ParsedRecording
from app.core.span import Span
from app.core.utterance import Utterance
from app.debrief.assemble import PlacedRecording, PlacedSpeech, assemble_flight
from app.debrief.judge import judge_flight
from app.scenarios import Scenario, load_default_framework, load_scenario
from app.scenarios.model import Trigger
from app.speech.transcript import Transcript
from tests.support.call_labels import CALLS, THREATS
from tests.support.synthetic.clips import PILOT_SPEECH, ClipSpan, concatenate_clips, load_pilot_clips

MARGIN_S = 0.8  # padding on each side of a clip
SILENCE = "silence"


@dataclass(frozen=True)
class VerdictWindow:
    item: str  # the id of the expected call or threat
    clip: str
    contains_call: bool
    outcome: str
    recognised_text: str

    @property
    def is_credited(self) -> bool:
        return self.outcome in ("made", "called")


def load_clip_names(pilot: str) -> list[str]:
    with (PILOT_SPEECH / "references.csv").open(encoding="utf-8", newline="") as table:
        return [Path(row["audio"]).stem for row in csv.DictReader(table) if row["speaker"] == pilot]


def build_reference_transcript(pilot: str) -> tuple[list[ClipSpan], Transcript]:
    """Build a transcript from the reference texts, which isolates the matcher's errors."""
    _, clip_spans = concatenate_clips(load_pilot_clips(pilot))
    utterances = tuple(
        Utterance(clip_span.start_s, clip_span.end_s, clip_span.text) for clip_span in clip_spans
    )
    return clip_spans, Transcript(utterances, (Span(0, clip_spans[-1].end_s + 2),), "references")


def build_event_triggered_scenario() -> Scenario:
    """Return the Busan scenario with each call and threat triggered by an event named by its id."""
    busan = load_scenario("busan")
    calls = [
        call.model_copy(update={"trigger": (Trigger(event=call.id),), "optional": False})
        for call in busan.calls
    ]
    threats = [threat.model_copy(update={"onset": (Trigger(event=threat.id),)}) for threat in busan.threats]
    return busan.model_copy(update={"calls": tuple(calls), "threats": tuple(threats)})


def iter_verdict_windows(
    pilot: str, clip_spans: Sequence[ClipSpan], transcript: Transcript
) -> Iterator[VerdictWindow]:
    spans = [Span(clip_span.start_s - MARGIN_S, clip_span.end_s + MARGIN_S) for clip_span in clip_spans]
    pauses = [Span(a.end_s + 0.1, b.start_s - 0.1) for a, b in pairwise(spans) if b.start_s - a.end_s > 3]
    named_spans = sorted(
        [*zip(spans, load_clip_names(pilot), strict=True), *((span, SILENCE) for span in pauses)]
    )
    scenario, placement = build_event_triggered_scenario(), Placement(0.0)
    for item, clips in (CALLS | THREATS).items():
        events = []
        for span, _ in named_spans:
            codes = [
                (span.start_s, "START_SCENARIO"),
                (span.start_s + 0.01, item),
                (span.end_s, "END_SCENARIO"),
            ]
            events += [Event(t_s, "code", code) for t_s, code in codes]
        log = ParsedRecording("event_log", "log", Span(events[0].t_s, events[-1].t_s), events=tuple(events))
        flight = assemble_flight(
            [PlacedRecording("log", log, placement)],
            [PlacedSpeech(placement, transcript.utterances, transcript.listened)],
        )
        debrief = judge_flight(flight, scenario, load_default_framework())
        outcomes = {
            verdict.run: verdict.outcome
            for verdict in (*debrief.calls, *debrief.threats)
            if verdict.id == item
        }
        for run, (span, clip) in enumerate(named_spans, 1):
            recognised_text = " ".join(
                _format_utterance(utterance)
                for utterance in transcript.utterances
                if span.contains(utterance.start_s)
            )
            yield VerdictWindow(
                item, clip, clip in clips.split(), outcomes.get(run, "missed"), recognised_text
            )


def _format_utterance(utterance: Utterance) -> str:
    return " ".join(word.text + "(?)" * word.doubtful for word in utterance.words) or utterance.text
