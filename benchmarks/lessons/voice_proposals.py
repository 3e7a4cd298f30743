"""Score the proposed speaker of each voice, on the true text of lessons, whole and in excerpts."""

import argparse
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from app.core.utterance import OTHER_SPEAKER
from app.debrief.flight import Flight, FlightCrewMember
from app.debrief.matching.voice_proposals import propose_speakers
from benchmarks.lessons.analysis import PILOT_SEATS
from benchmarks.lessons.transcripts import build_true_transcript
from benchmarks.lessons.truth import LessonTruth, Turn, load_truth
from tests.support.synthetic.lessons.builder import build_lesson
from tests.support.synthetic.lessons.lesson_file import load_lesson

EXCERPT_DURATIONS_S = (60.0, 120.0, float("inf"))


def score_turns(truth: LessonTruth, turns: Sequence[Turn], *, verbose: bool) -> Counter:
    utterances = build_true_transcript(list(turns), turns[-1].span.end_s, with_voices=True).utterances
    speakers = {utterance.voice: turn.speaker for utterance, turn in zip(utterances, turns, strict=True)}
    crew = tuple(
        FlightCrewMember(pilot, pilot, seat, "flying" if pilot == truth.flying else "monitoring")
        for pilot, seat in PILOT_SEATS.items()
        if any(turn.speaker == pilot for turn in truth.turns)
    )
    proposals = {item.voice: item for item in propose_speakers(Flight(utterances=utterances, crew=crew))}
    counts: Counter = Counter()
    for voice, speaker in speakers.items():
        proposal = proposals.get(voice)
        expected = speaker if speaker in PILOT_SEATS else OTHER_SPEAKER
        proposed = proposal and proposal.speaker
        outcome = "none" if not proposed else "right" if proposed == expected else "wrong"
        counts[outcome] += 1
        if verbose or outcome == "wrong":
            basis = f"{proposal.role} {[quote.text for quote in proposal.quotes]}" if proposal else ""
            print(f"  {truth.directory.name} {speaker}: {outcome} {basis}")
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", type=Path, nargs="+", metavar="LESSON")
    parser.add_argument("--verbose", action="store_true", help="print each voice of the whole lessons")
    arguments = parser.parse_args()
    truths = []
    with tempfile.TemporaryDirectory() as work_directory:
        for path in arguments.lessons:
            directory = Path(work_directory, path.stem) if path.is_file() else path
            if path.is_file():
                build_lesson(load_lesson(path), directory, with_audio=False)
            truths.append(load_truth(directory))
    for duration_s in EXCERPT_DURATIONS_S:
        counts: Counter = Counter()
        for truth in truths:
            turns = [
                turn for turn in truth.turns if turn.span.end_s < truth.turns[0].span.start_s + duration_s
            ]
            counts += score_turns(truth, turns, verbose=arguments.verbose and duration_s == float("inf"))
        print(
            f"First {duration_s} s: {counts['right']} right, {counts['wrong']} wrong, {counts['none']} none"
        )


if __name__ == "__main__":
    main()
