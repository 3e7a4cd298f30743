"""Generate a session of any duration for benchmarks by repeating the scripted approach."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import numpy as np

from app.core.span import Span
from app.core.utterance import OTHER_SPEAKER, Utterance, Word
from app.phraseology.normalisation.normaliser import to_written_form
from tests.support.synthetic import script
from tests.support.synthetic.log import generate_log_rows, write_log
from tests.support.synthetic.sensor import write_sensor_file

LOG_ZERO = datetime(2026, 6, 12, 8, 0, 0)
APPROACH_DURATION_S = script.LOG_END_S
SECONDS_PER_WORD = 0.38


@dataclass(frozen=True)
class SyntheticSession:
    log: Path
    sensor: Path
    utterances: list[Utterance]  # on the log's clock; the trainee's have the speaker "trainee"
    span: Span


def write_session(directory: Path, *, hours: float, seed: int = 0) -> SyntheticSession:
    rng = np.random.default_rng(seed)
    span = Span(0.0, hours * 3600)
    durations_s = [SECONDS_PER_WORD * len(line.text.split()) for line in script.LINES]
    starts_s = np.arange(span.start_s, span.end_s, APPROACH_DURATION_S).tolist()
    rows = (
        (start_s + t_s, event, content)
        for start_s in starts_s
        for t_s, event, content in generate_log_rows(durations_s, rng)
        if span.contains(start_s + t_s)
    )
    directory.mkdir(parents=True, exist_ok=True)
    return SyntheticSession(
        log=write_log(directory / "event-log.csv", rows, LOG_ZERO),
        sensor=write_sensor_file(
            directory / "heart-and-skin.csv",
            span,
            lambda t_s: script.interpolate_arousal(t_s % APPROACH_DURATION_S),
            LOG_ZERO,
            rng,
        ),
        utterances=[
            utterance
            for utterance in _iter_utterances(starts_s, durations_s)
            if span.contains(utterance.end_s)
        ],
        span=span,
    )


def _iter_utterances(starts_s: list[float], durations_s: list[float]) -> Iterator[Utterance]:
    texts = [to_written_form(line.text) for line in script.LINES]
    for start_s in starts_s:
        for line, text, duration_s in zip(script.LINES, texts, durations_s, strict=True):
            at_s, step_s = start_s + line.at_s, duration_s / len(text.split())
            words = tuple(
                Word(word, at_s + index * step_s, at_s + (index + 1) * step_s, confidence=0.9)
                for index, word in enumerate(text.split())
            )
            speaker = script.TRAINEE if line.speaker == script.TRAINEE else OTHER_SPEAKER
            yield Utterance(at_s, at_s + duration_s, text, words, voice=line.speaker, speaker=speaker)
