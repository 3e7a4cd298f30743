"""Run a lesson's script against the aircraft model, and write the resulting files."""

import csv
import json
import math
import random
import zlib
from dataclasses import dataclass
from pathlib import Path

from tests.support.synthetic.audio import get_duration_s, write_audio
from tests.support.synthetic.lessons.aircraft import STEP_S, Aircraft
from tests.support.synthetic.lessons.lesson_file import Lesson, Step
from tests.support.synthetic.lessons.speech import estimate_duration_s, mix_room_audio, synthesise_turn

FLIGHT_FILE, AUDIO_FILE = "lesson.csv", "lesson.opus"
TRUTH_FILE, METADATA_FILE = "lesson_truth.csv", "lesson.json"
PAUSE_RANGE_S = (0.15, 0.8)
SAME_SPEAKER_PAUSE_S = 0.6  # added to the default pause
CONDITION_TIMEOUT_S = 240
MARGIN_S = 3  # of silence at each end of the audio


@dataclass(frozen=True)
class TimedStep:
    """Times are on the audio's clock. `delay_s` is how long the step's condition held before it started."""

    step: Step
    start_s: float
    end_s: float
    delay_s: float
    state: dict[str, float]


def build_lesson(lesson: Lesson, output_directory: Path, *, with_audio: bool = True) -> list[TimedStep]:
    """Write the files of `lesson`. Without audio, the duration of each turn is estimated from its text."""
    output_directory.mkdir(parents=True, exist_ok=True)
    timed_steps, aircraft = simulate_lesson(lesson, with_audio=with_audio)
    duration_s = aircraft.t_s - lesson.audio_offset_s
    write_flight(output_directory / FLIGHT_FILE, aircraft.rows)
    _write_truth(output_directory / TRUTH_FILE, timed_steps)
    if with_audio:
        clips_by_speaker = [
            [
                (timed.start_s, synthesise_turn(timed.step.text, *voice))
                for timed in timed_steps
                if timed.step.speaker == speaker
            ]
            for speaker, voice in lesson.voices.items()
        ]
        samples = mix_room_audio(clips_by_speaker, duration_s, zlib.crc32(lesson.name.encode()))
        write_audio(output_directory / AUDIO_FILE, samples)
    metadata = {name: getattr(lesson, name) for name in ("title", "scenario", "audio_offset_s", "flying")}
    metadata["origin"] = "synthetic, model-written and model-labelled"
    (output_directory / METADATA_FILE).write_text(json.dumps(metadata, indent=2), encoding="utf-8")
    return timed_steps


def simulate_lesson(lesson: Lesson, *, with_audio: bool) -> tuple[list[TimedStep], Aircraft]:
    """The settings of the script's first step are the initial state."""
    rng = random.Random(lesson.name)
    aircraft = Aircraft(lesson.scenario, lesson.runway, lesson.course_deg)
    aircraft.apply_settings(lesson.script[0].settings)
    states = [aircraft.measure_state()]

    def advance_to(t_s: float) -> None:
        while aircraft.t_s < t_s:
            aircraft.advance_step()
            states.append(aircraft.measure_state())

    timed_steps: list[TimedStep] = []
    offset_s = lesson.audio_offset_s
    end_s, previous_speaker = offset_s + MARGIN_S, ""
    for step in lesson.script[1:]:
        default_pause_s = rng.uniform(*PAUSE_RANGE_S) + SAME_SPEAKER_PAUSE_S * (
            step.speaker == previous_speaker
        )
        start_s = end_s + (default_pause_s if step.pause_s is None else step.pause_s)
        delay_s = 0.0
        if condition := step.condition:
            advance_to(end_s + PAUSE_RANGE_S[0])
            while not condition.is_met(states[-1]):
                if aircraft.t_s > end_s + CONDITION_TIMEOUT_S:
                    raise ValueError(
                        f"{lesson.name}: timeout on the condition of {step.line!r}: {states[-1]}"
                    )
                advance_to(aircraft.t_s + STEP_S)
            start_s = aircraft.t_s
            met_counts = (count for count, state in enumerate(states[::-1]) if not condition.is_met(state))
            delay_s = (next(met_counts, 1) - 1) * STEP_S
        advance_to(start_s)
        state = states[-1]
        step_end_s = start_s + _measure_duration_s(lesson, step, with_audio)
        end_s, previous_speaker = max(end_s, step_end_s), step.speaker
        advance_to(end_s)
        aircraft.apply_settings(step.settings)
        timed_steps.append(TimedStep(step, start_s - offset_s, step_end_s - offset_s, delay_s, state))
    advance_to(end_s + MARGIN_S)
    return timed_steps, aircraft


def _measure_duration_s(lesson: Lesson, step: Step, with_audio: bool) -> float:
    if not step.text:
        return 0.0
    voice, speed = lesson.voices[step.speaker]
    if with_audio:
        return get_duration_s(synthesise_turn(step.text, voice, speed))
    return estimate_duration_s(step.text, speed)


def write_flight(path: Path, rows: list[dict[str, float]]) -> None:
    decimal_counts = [6 if name in ("latitude_deg", "longitude_deg") else 2 for name in rows[0]]
    with path.open("w", encoding="utf-8", newline="") as table:
        writer = csv.writer(table)
        writer.writerow(rows[0])
        writer.writerows(
            [
                "" if math.isnan(value) else f"{value:.{decimal_count}f}"
                for value, decimal_count in zip(row.values(), decimal_counts, strict=True)
            ]
            for row in rows
        )


def _write_truth(path: Path, timed_steps: list[TimedStep]) -> None:
    """A row with no speaker labels something that was flown or omitted."""
    with path.open("w", encoding="utf-8", newline="") as table:
        writer = csv.writer(table)
        writer.writerow(["start", "end", "speaker", "text", "truth", "span_start", "span_end", "responsible"])
        for timed in timed_steps:
            step = timed.step
            if step.text or step.truth:
                turn_s = [round(timed.start_s, 2), round(timed.end_s, 2)]
                span_s = [round(timed.start_s + delta_s, 2) for delta_s in step.relative_span_s or ()]
                writer.writerow(
                    [*turn_s, step.speaker, step.text, step.truth, *(span_s or turn_s), step.responsible]
                )
