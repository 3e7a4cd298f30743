"""Write the script in the format of the simulator's event log."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from itertools import cycle, pairwise
from pathlib import Path

import numpy as np

from tests.support.synthetic import script

Row = tuple[float, str, str]  # Event_Time, Event, Content
DWELL_RANGE_S = (0.8, 3.5)
MISSING_EXIT_PROBABILITY = 0.08


def generate_log_rows(line_durations_s: Sequence[float], rng: np.random.Generator) -> list[Row]:
    rows = [*script.EVENTS, *_iter_speech_rows(line_durations_s, rng), *_iter_gaze_rows(rng)]
    return sorted(rows, key=lambda row: row[0])


def _iter_speech_rows(line_durations_s: Sequence[float], rng: np.random.Generator) -> Iterator[Row]:
    for line, duration_s in zip(script.LINES, line_durations_s, strict=True):
        end_s = line.at_s + duration_s
        if line.speaker != script.TRAINEE:
            yield end_s + rng.uniform(0.02, 0.15), script.CODE, "MAIN_AUDIO_END"
        if line.logged_text is not None:
            recognised_s = end_s + rng.uniform(0.3, 0.6)
            yield recognised_s, "SPEECH", line.logged_text
            if line.keyword_matched:
                yield recognised_s + 0.015, script.CODE, "PLAYER_RESPONSE_PASS"


def _iter_gaze_rows(rng: np.random.Generator) -> Iterator[Row]:
    for (enter_s, areas), (end_s, _) in pairwise([*script.GAZE, (script.LOG_END_S, ())]):
        for area in cycle(areas):
            exit_s = min(enter_s + rng.uniform(*DWELL_RANGE_S), end_s - 0.1)
            if exit_s - enter_s < 0.1:
                break
            for eye in ("left", "right"):
                yield enter_s + rng.uniform(0, 0.04), "EyeGaze", f"{eye}_enter_{area}"
                if rng.random() > MISSING_EXIT_PROBABILITY:
                    yield exit_s + rng.uniform(0, 0.04), "EyeGaze", f"{eye}_exit_{area}"
            enter_s = exit_s + rng.uniform(0.08, 0.3)


def write_log(path: Path, rows: Iterable[Row], clock_zero: datetime) -> Path:
    """Write `rows` as CSV. `clock_zero` is the local time at which Event_Time is 0."""
    with path.open("w", encoding="utf-8", newline="") as log:
        writer = csv.writer(log, lineterminator="\n")
        writer.writerow(["Timestamp", "Event_Time", "Event", "Content"])
        for t_s, event, content in rows:
            writer.writerow(
                [f"{clock_zero + timedelta(seconds=t_s):%H:%M:%S}", round(t_s, 4), event, content]
            )
    return path
