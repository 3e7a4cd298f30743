"""Precision and recall of "made" on the real pilots' speech, from the audio.

    python -m benchmarks.call_verdicts [--from-text] [--cache DIRECTORY] [PILOT...]

Each pilot's clips are joined into one recording, with pauses of 2 to 8 s, and transcribed with default
settings. For each call and threat of the Busan scenario, a log is then written that asks for it at every
clip and in every long pause. So each call is tried against every other real call, and against silence.
"""

import argparse
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from pydantic import TypeAdapter

from app.scenarios import load_scenario
from app.speech.transcript import Transcript
from tests.support.call_labels import CALLS, THREATS
from tests.support.synthetic.audio import write_audio
from tests.support.synthetic.clips import ClipSpan, concatenate_clips, load_pilot_clips
from tests.support.verdict_windows import (
    SILENCE,
    VerdictWindow,
    build_reference_transcript,
    iter_verdict_windows,
)

PILOTS = ("p1", "p2", "p4", "p6")


def transcribe_pilot(pilot: str, cache_directory: Path) -> tuple[list[ClipSpan], Transcript]:
    from app.speech.transcribe import transcribe_recording

    samples, clip_spans = concatenate_clips(load_pilot_clips(pilot))
    cache_path, adapter = cache_directory / f"{pilot}.json", TypeAdapter(Transcript)
    if not cache_path.exists():
        recording = write_audio(cache_directory / f"{pilot}.flac", samples)
        cache_path.write_bytes(
            adapter.dump_json(transcribe_recording(recording, scenario=load_scenario("busan")))
        )
    return clip_spans, adapter.validate_json(cache_path.read_bytes())


def print_precision_and_recall(title: str, verdict_windows: Sequence[VerdictWindow]) -> None:
    true_positive_count = sum(window.is_credited and window.contains_call for window in verdict_windows)
    credited_count, positive_count = (
        sum(window.is_credited for window in verdict_windows),
        sum(window.contains_call for window in verdict_windows),
    )
    silent_count = sum(window.clip == SILENCE for window in verdict_windows)
    uncredited_outcomes = Counter(
        window.outcome for window in verdict_windows if window.contains_call and not window.is_credited
    )
    print(
        f"{title}: precision {true_positive_count}/{credited_count} = "
        f"{true_positive_count / max(credited_count, 1):.1%}, "
        f"recall {true_positive_count}/{positive_count} = "
        f"{true_positive_count / max(positive_count, 1):.1%}; "
        f"not credited: {dict(uncredited_outcomes)}; "
        f"{len(verdict_windows) - positive_count - silent_count} windows with other speech, "
        f"{silent_count} with silence"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pilots", nargs="*", default=PILOTS)
    parser.add_argument("--from-text", action="store_true", help="judge the reference transcripts")
    parser.add_argument("--cache", type=Path, help="a directory that caches the transcripts")
    options = parser.parse_args()
    all_windows: list[VerdictWindow] = []
    with tempfile.TemporaryDirectory() as temporary_directory:
        cache_directory = options.cache or Path(temporary_directory)
        cache_directory.mkdir(parents=True, exist_ok=True)
        for pilot in options.pilots:
            pilot_windows = list(
                iter_verdict_windows(
                    pilot,
                    *(
                        build_reference_transcript(pilot)
                        if options.from_text
                        else transcribe_pilot(pilot, cache_directory)
                    ),
                )
            )
            print_precision_and_recall(
                f"{pilot}, calls", [window for window in pilot_windows if window.item in CALLS]
            )
            all_windows += pilot_windows
    print_precision_and_recall("Expected calls", [window for window in all_windows if window.item in CALLS])
    print_precision_and_recall("Threat calls", [window for window in all_windows if window.item in THREATS])
    for threat in THREATS:
        print_precision_and_recall(f"  {threat}", [window for window in all_windows if window.item == threat])
    for window in all_windows:
        if window.is_credited != window.contains_call:
            print(f"{window.clip} as {window.item}: {window.outcome}, heard {window.recognised_text!r}")


if __name__ == "__main__":
    main()
