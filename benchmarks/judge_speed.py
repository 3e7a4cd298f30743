"""Time the judge on a 4-hour session with 50,000 events and 3,000 utterances, and on ten times that.

Run `python -m benchmarks.judge_speed`.

The session repeats the synthetic approach, with extra gaze rows and utterances. One word in ten is misspelt,
so that fuzzy matching runs and cache hit rates are realistic. The judge uses one thread, so CPU time is
measured. Each timing is the first call in a new process; for the shorter session it is the median of three.
"""

import multiprocessing
import random
import statistics
import string
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from app.clock.placement import Placement
from app.core.event import Event
from app.core.utterance import Utterance, Word
from app.debrief.assemble import PlacedRecording, PlacedSpeech, assemble_flight
from app.debrief.judge import judge_flight
from app.readers.read import read_file
from app.scenarios import load_default_framework, load_scenario
from tests.support.synthetic.session import write_session

EVENTS_PER_HOUR, UTTERANCES_PER_HOUR = 12_500, 750
AREAS = ("PFD speed", "PFD altitude", "ND right", "FMC", "MCP", "Window middle", "Flaps")
VOCABULARY = """we are you have the runway wind is looking good a bit high low speed check flaps gear LNAV not
wrong left right go around landing tower traffic in sight 30 1000 500 ready I think that OK roger"""


def generate_utterances(count: int, end_s: float, rng: random.Random) -> list[Utterance]:
    utterances = []
    for _ in range(count):
        start_s = rng.uniform(0, end_s - 5)
        texts = rng.choices(VOCABULARY.split(), k=rng.randint(2, 10))
        words = tuple(Word(text, start_s + i / 3, start_s + (i + 1) / 3, 0.9) for i, text in enumerate(texts))
        utterances.append(Utterance(start_s, words[-1].end_s, " ".join(texts), words, speaker="trainee"))
    return utterances


def add_spelling_errors(utterance: Utterance, rng: random.Random) -> Utterance:
    def replace_random_letter(text: str) -> str:
        index = rng.randrange(len(text))
        return text[:index] + rng.choice(string.ascii_lowercase) + text[index + 1 :]

    words = tuple(
        replace(w, text=replace_random_letter(w.text)) if rng.random() < 0.1 else w for w in utterance.words
    )
    return replace(utterance, words=words, text=" ".join(word.text for word in words))


def generate_gaze_events(count: int, end_s: float, rng: random.Random) -> list[Event]:
    events = []
    for _ in range(count // 2):
        t_s, eye, area = rng.uniform(0, end_s - 2), rng.choice(["left", "right"]), rng.choice(AREAS)
        events.append(Event(t_s, "gaze", f"{eye}_enter_{area}"))
        events.append(Event(t_s + rng.uniform(0.02, 1), "gaze", f"{eye}_exit_{area}"))
    return events


def time_judge(session_count: int) -> tuple[float, float, str]:
    """Return the CPU seconds to assemble and to judge `session_count` consecutive four-hour sessions."""
    rng = random.Random(0)
    with tempfile.TemporaryDirectory() as directory:
        session = write_session(Path(directory), hours=4)
        (log,) = read_file(session.log)
    end_s = session.span.end_s
    placed_recordings, speech = [], []
    for index in range(session_count):
        events = (*log.events, *generate_gaze_events(4 * EVENTS_PER_HOUR - len(log.events), end_s, rng))
        events = tuple(sorted(events, key=lambda event: event.t_s))
        utterances = [
            *session.utterances,
            *generate_utterances(4 * UTTERANCES_PER_HOUR - len(session.utterances), end_s, rng),
        ]
        placement = Placement(index * end_s)
        placed_recordings.append(PlacedRecording(str(index), replace(log, events=events), placement))
        speech.append(
            PlacedSpeech(
                placement, [add_spelling_errors(utterance, rng) for utterance in utterances], [session.span]
            )
        )
    scenario, framework = load_scenario("busan"), load_default_framework()
    start_s = time.process_time()
    flight = assemble_flight(placed_recordings, speech)
    assembled_s = time.process_time()
    debrief = judge_flight(flight, scenario, framework)
    judged_s = time.process_time()
    sizes = f"{len(flight.events):,} events, {len(flight.utterances):,} utterances, {len(debrief.runs)} runs"
    return assembled_s - start_s, judged_s - assembled_s, f"{sizes}, {len(debrief.calls):,} calls"


def main() -> None:
    medians_s = []
    for session_count, repeat_count in ((1, 3), (10, 1)):
        with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
            results = pool.map(time_judge, [session_count] * repeat_count, chunksize=1)
        assemble_s, judge_s = (statistics.median(result[index] for result in results) for index in (0, 1))
        print(
            f"{4 * session_count} h ({results[0][2]}): "
            f"judged in {judge_s:.2f} s, assembled in {assemble_s:.2f} s"
        )
        medians_s.append(judge_s)
    print(f"Ten times the session takes {medians_s[1] / medians_s[0]:.1f} times as long.")


if __name__ == "__main__":
    main()
