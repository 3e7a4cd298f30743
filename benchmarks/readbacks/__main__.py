"""Count the altered readbacks that are found, and the unaltered ones that are reported as faulty.

From text, each usable transcript gives one unaltered and one altered pair. From speech, a seeded sample of
the held-out pairs is used: the readback is synthesised, and the clearance is the real clip or is synthesised.
"""

import argparse
import csv
import random
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from app.core.span import Span
from app.core.utterance import Utterance
from app.debrief.flight import CoverageSpan, Flight
from app.debrief.judge import judge_flight
from app.debrief.result import Evidence
from app.scenarios.library import load_framework, load_scenario
from benchmarks.lessons.transcripts import load_audio_transcript
from benchmarks.readbacks.pairs import ReadbackPair, build_pair, speak_text
from tests.support.synthetic.audio import RATE_HZ, generate_silence, read_audio, write_audio
from tests.support.synthetic.lessons.speech import SPEECH_RMS, synthesise_turn

DATA_DIRECTORY = Path("../shared/data/atc-radio")
SEED = 17
PILOT_VOICES = ("john", "kristin")


def load_pairs(*, is_held_out: bool) -> list[ReadbackPair]:
    """In alphabetical order, every second region is held out."""
    with (DATA_DIRECTORY / "references.csv").open(encoding="utf-8", newline="") as table:
        rows = list(csv.DictReader(table))
    regions = sorted({row["region"] for row in rows})[int(is_held_out) :: 2]
    rng = random.Random(SEED)
    pairs = [
        build_pair(row, rng, is_altered=is_altered)
        for row in rows
        if row["region"] in regions
        for is_altered in (False, True)
    ]
    return [pair for pair in pairs if pair]


def list_radio_evidence(utterances: Sequence[Utterance], span: Span) -> list[Evidence]:
    flight = Flight(span, utterances=tuple(utterances), audio_coverage=(CoverageSpan(span),))
    debrief = judge_flight(flight, load_scenario("none"), load_framework(None))
    return [item for item in debrief.evidence if item.kind == "radio"]


def transcribe_pairs(
    pairs: Sequence[ReadbackPair], source: str, directory: Path
) -> list[tuple[list[Utterance], Span]]:
    """Join `pairs` into one recording, and return the utterances and the span of each."""
    clips = []
    for index, pair in enumerate(pairs):
        if source == "real":
            clearance = read_audio(DATA_DIRECTORY / pair.audio)
            clearance = clearance * (SPEECH_RMS / clearance.std())
        else:
            clearance = synthesise_turn(speak_text(pair.clearance), "norman", 1.15)
        readback = synthesise_turn(pair.readback, PILOT_VOICES[index // 2 % 2], 1.15)
        clips.append(np.concatenate([clearance, generate_silence(0.8), readback, generate_silence(3.0)]))
    path = write_audio(directory / f"{source}.wav", np.concatenate(clips))
    utterances = load_audio_transcript(path, load_scenario("none"), directory).utterances
    ends_s = np.cumsum([len(clip) / RATE_HZ for clip in clips]).tolist()
    spans = [Span(start_s, end_s) for start_s, end_s in zip([0.0, *ends_s], ends_s, strict=False)]
    return [([item for item in utterances if span.contains(item.end_s)], span) for span in spans]


def report_results(
    name: str, pairs: Sequence[ReadbackPair], speech: Sequence[tuple[list[Utterance], Span]], *, verbose: bool
) -> None:
    counts: Counter = Counter()
    for pair, (utterances, span) in zip(pairs, speech, strict=True):
        evidence = list_radio_evidence(utterances, span)
        bearings = {item.bearing for item in evidence}
        is_altered = pair.altered_kind is not None
        result = next((bearing for bearing in ("against", "doubt", "for") if bearing in bearings), "nothing")
        counts.update([is_altered, (is_altered, result)])
        if verbose and result != ("against" if is_altered else "for"):
            sentences = [item.sentence[:50] for item in evidence]
            print(
                f"  {pair.altered_kind} {result}: {' / '.join(item.text for item in utterances)} {sentences}"
            )
    for is_altered, label in ((True, "altered"), (False, "unaltered")):
        against_count, total = counts[is_altered, "against"], counts[is_altered]
        print(
            f"{name}, {label}: {against_count}/{total} reported ({against_count / total:.1%}), "
            f"{counts[is_altered, 'doubt']} in doubt, {counts[is_altered, 'for']} credited"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--speech", choices=("real", "synthetic"), help="the source of the clearance's audio")
    parser.add_argument("--count", type=int, default=60, help="of pairs, with --speech")
    parser.add_argument(
        "--tuning", action="store_true", help="use the tuning regions, and print each failure"
    )
    parser.add_argument("--cache-directory", type=Path, help="for the audio and its transcript")
    arguments = parser.parse_args()
    pairs = load_pairs(is_held_out=not arguments.tuning)
    if arguments.speech:
        rng = random.Random(SEED)
        indices = rng.sample(range(0, len(pairs), 2), arguments.count)
        pairs = [pairs[index + position % 2] for position, index in enumerate(indices)]
        with tempfile.TemporaryDirectory() as directory:
            speech = transcribe_pairs(pairs, arguments.speech, arguments.cache_directory or Path(directory))
    else:
        speech = [
            ([Utterance(1.0, 7.0, pair.clearance), Utterance(8.0, 13.0, pair.readback)], Span(0.0, 30.0))
            for pair in pairs
        ]
    name = f"{'Tuning' if arguments.tuning else 'Held out'}, from {arguments.speech or 'text'}"
    report_results(name, pairs, speech, verbose=arguments.tuning)


if __name__ == "__main__":
    main()
