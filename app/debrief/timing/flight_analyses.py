"""Run the flight analysis on each recording that has flight parameters."""

from collections import defaultdict

from app.conversation.aircraft_callouts import find_briefed_speeds, list_flight_deck_phrases
from app.conversation.context import Dialogue
from app.conversation.radio.comparison import MIN_VALUE_CONFIDENCE
from app.core.signal import Signal
from app.debrief.flight import Flight
from app.flight.analysis import MeasuredFlight, measure_flight
from app.flight.segments import VERTICAL_KINDS
from app.scenarios.model import Scenario


def measure_recordings(flight: Flight, scenario: Scenario, dialogue: Dialogue) -> dict[str, MeasuredFlight]:
    """Return the analysis of each recording with an altitude or a height, by id and on the flight clock."""
    signals_by_recording: dict[str, dict[str, Signal]] = defaultdict(dict)
    for parameter in flight.parameters:
        signals_by_recording[parameter.recording_id].setdefault(parameter.signal.kind, parameter.signal)
    briefed_speeds = _list_briefed_speeds(dialogue) if signals_by_recording else []
    return {
        recording_id: measure_flight(
            signals.values(),
            scenario.limits,
            field_elevation_ft=scenario.field_elevation_ft,
            is_live=flight.growing,
            briefed_speeds=briefed_speeds,
        )
        for recording_id, signals in signals_by_recording.items()
        if signals.keys() & VERTICAL_KINDS
    }


def _list_briefed_speeds(dialogue: Dialogue) -> list[tuple[float, float]]:
    """Return (t_s, speed_kt) pairs. VREF is left out, because the additive to it is unknown."""
    phrases = list_flight_deck_phrases(dialogue.radio_phrases, dialogue.transmissions)
    briefed_speeds = find_briefed_speeds(phrases, MIN_VALUE_CONFIDENCE)
    return sorted((briefed.t_s, briefed.speed_kt) for briefed in briefed_speeds if not briefed.is_reference)
