"""Analyse a lesson through the same functions as `crosscheck analyse`."""

import wave
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from unittest.mock import patch

from app.core.span import Span
from app.core.utterance import OTHER_SPEAKER
from app.debrief.flight import Flight, FlightCrewMember
from app.debrief.judge import judge_flight
from app.debrief.offline import FileSyncPoint, FlightReadOptions, read_flight
from app.debrief.result import Evidence
from app.scenarios.library import load_framework
from app.scenarios.model import Scenario
from app.speech.transcript import Transcript, ignore_progress
from benchmarks.lessons.truth import LessonTruth
from tests.support.synthetic.lessons.builder import FLIGHT_FILE

PILOT_SEATS = {"CPT": "left", "FO": "right"}
PLACEHOLDER_RATE_HZ = 8000


@dataclass(frozen=True)
class LessonAnalysis:
    """The `t_s` of each item is on the audio's true clock."""

    evidence: list[Evidence]
    named_evidence: list[Evidence]  # after a user has assigned each voice to its speaker
    placement_error_s: float | None  # None if the audio was not placed


def write_silent_audio(path: Path, duration_s: float) -> Path:
    with wave.open(str(path), "wb") as audio:
        audio.setparams((1, 1, PLACEHOLDER_RATE_HZ, 0, "NONE", ""))
        audio.writeframes(b"\x80" * round(duration_s * PLACEHOLDER_RATE_HZ))
    return path


def analyse_lesson(
    truth: LessonTruth, scenario: Scenario, audio_path: Path, transcript: Transcript, *, is_paired: bool
) -> LessonAnalysis:
    """`transcript` replaces the transcription of `audio_path`. `is_paired` supplies the true placement."""
    sync_points = [FileSyncPoint(audio_path.name, 0.0, truth.audio_offset_s)] if is_paired else []
    options = FlightReadOptions("UTC", sync_points=sync_points)
    with patch("app.speech.transcribe.transcribe_recording", return_value=transcript):
        loaded = read_flight([truth.directory / FLIGHT_FILE, audio_path], scenario, options, ignore_progress)
    flight = loaded.flight
    audio_zero_s = truth.audio_offset_s - loaded.log_placement.to_own(0.0)

    def list_evidence(judged_flight: Flight) -> list[Evidence]:
        debrief = judge_flight(judged_flight, scenario, load_framework(None))
        return [replace(item, t_s=item.t_s - audio_zero_s) for item in debrief.evidence]

    if not flight.utterances:
        return LessonAnalysis(list_evidence(flight), [], None)
    placed_zero_s = flight.utterances[0].start_s - transcript.utterances[0].start_s
    return LessonAnalysis(
        list_evidence(flight),
        list_evidence(_assign_speakers(flight, transcript, truth)),
        placed_zero_s - audio_zero_s,
    )


def _assign_speakers(flight: Flight, transcript: Transcript, truth: LessonTruth) -> Flight:
    """Assign each voice to the speaker whose turns it overlaps most."""
    overlaps_s: defaultdict[str, Counter] = defaultdict(Counter)
    for utterance in (utterance for utterance in transcript.utterances if utterance.voice):
        span = Span(utterance.start_s, utterance.end_s)
        for turn in truth.turns:
            speaker = turn.speaker if turn.speaker in PILOT_SEATS else OTHER_SPEAKER
            overlaps_s[utterance.voice][speaker] += turn.span.measure_overlap_s(span)
    speakers = {voice: overlaps.most_common(1)[0][0] for voice, overlaps in overlaps_s.items()}
    crew = tuple(
        FlightCrewMember(pilot, pilot, seat, "flying" if pilot == truth.flying else "monitoring")
        for pilot, seat in PILOT_SEATS.items()
        if any(turn.speaker == pilot for turn in truth.turns)
    )
    utterances = tuple(
        replace(item, speaker=None if item.voice_uncertain else speakers.get(item.voice))
        for item in flight.utterances
    )
    return replace(flight, crew=crew, utterances=utterances)
