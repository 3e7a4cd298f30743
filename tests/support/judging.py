"""Builders of small flights for tests of the judge."""

from dataclasses import replace

import numpy as np

from app.clock.placement import Placement
from app.core.event import Event
from app.core.recording import ParsedRecording
from app.core.signal import FLIGHT_PARAMETER_UNITS, Signal
from app.core.span import Span
from app.core.utterance import Utterance, Word
from app.debrief.assemble import PlacedRecording, PlacedSpeech, assemble_flight
from app.debrief.flight import FlightCrewMember
from app.debrief.judge import judge_flight
from app.phraseology.normalisation.normaliser import to_written_form
from app.scenarios import load_default_framework, load_scenario, parse_scenario

ZERO_PLACEMENT = Placement(0.0)
CREW = (
    FlightCrewMember("a", "Trainee A", "left", "flying"),
    FlightCrewMember("b", "Trainee B", "right", "monitoring"),
)
BUSAN_THREATS = [
    (0, "START_SCENARIO"),
    (80, "Route_2_Activated"),
    (100, "LATERAL_ERROR"),
    (145, "PF_ENGAGE_LNAV_CALLOUT"),
    (200, "WRONG_RUNWAY"),
    (240, "NO_LANDING"),
    (241, "END_SCENARIO"),
]


def build_utterance(start_s, text, speaker=None, doubtful_words=()):
    """Build an utterance with one word per 0.3 s. The words in `doubtful_words` are marked doubtful."""
    words = [
        Word(
            word, start_s + 0.3 * index, start_s + 0.3 * (index + 1), 0.9, word.strip(".,") in doubtful_words
        )
        for index, word in enumerate(to_written_form(text).split())
    ]
    text = " ".join(word.text for word in words)
    return Utterance(
        start_s, words[-1].end_s, text, tuple(words), bool(doubtful_words), speaker=speaker, stream_id="mic"
    )


def build_event_log(rows):
    """Build a log from `rows`, each `(t_s, name)` for a code event or `(t_s, kind, name)`."""
    events = sorted((Event(row[0], *("code", *row[1:])[-2:]) for row in rows), key=lambda event: event.t_s)
    return ParsedRecording("event_log", "log", Span(events[0].t_s, events[-1].t_s), events=tuple(events))


def build_flight_data(**points):
    """Build flight parameters at 1 Hz by linear interpolation between `(t_s, value)` points."""
    signals = []
    for kind, knots in points.items():
        t_s = np.arange(knots[0][0], knots[-1][0] + 1.0)
        signals.append(
            Signal(kind, FLIGHT_PARAMETER_UNITS[kind], t_s, np.interp(t_s, *zip(*knots, strict=True)))
        )
    return ParsedRecording("flight_data", "data", signals[0].span, signals=tuple(signals))


def build_flight(rows=(), speech=(), *, listened=((0, 1000),), transcribing=(), data=None, **overrides):
    placed_recordings = [PlacedRecording("log", build_event_log(rows), ZERO_PLACEMENT)] if rows else []
    placed_recordings += [PlacedRecording("data", data, ZERO_PLACEMENT)] if data else []
    audio = PlacedSpeech(
        ZERO_PLACEMENT, speech, [Span(*s) for s in listened], [Span(*s) for s in transcribing]
    )
    return replace(assemble_flight(placed_recordings, [audio]), **overrides)


def run_judge(flight, scenario="busan"):
    """Judge `flight`. `scenario` is a built-in name, or YAML without the `name` and `title` keys."""
    parsed_scenario = (
        parse_scenario(f"name: test\ntitle: Test\n{scenario}") if ":" in scenario else load_scenario(scenario)
    )
    return judge_flight(flight, parsed_scenario, load_default_framework())


def get_by_id(items, id):
    (match,) = [item for item in items if item.id == id]
    return match


def list_outcomes(items, id):
    return [item.outcome for item in items if item.id == id]
