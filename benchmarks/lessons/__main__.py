"""Score lessons. A lesson is a YAML file, which is built first, or a directory such as shared/data/lesson.

Printed times are on the audio's clock. "Named" figures are from a second analysis, in which each voice is
assigned to its speaker; without that, no evidence names a pilot.
"""

import argparse
import tempfile
from collections import Counter
from pathlib import Path

from app.debrief.result import Evidence
from app.scenarios.library import load_scenario
from benchmarks.lessons.analysis import LessonAnalysis, analyse_lesson, write_silent_audio
from benchmarks.lessons.scoring import find_misattributed, get_competencies, match_evidence
from benchmarks.lessons.transcripts import build_true_transcript, load_audio_transcript
from benchmarks.lessons.truth import LessonTruth, load_truth
from tests.support.synthetic.lessons.builder import AUDIO_FILE, MARGIN_S, build_lesson
from tests.support.synthetic.lessons.lesson_file import load_lesson

SUMMARY_FORMAT = (
    "errors {errors_found}/{errors}, good behaviours {good_found}/{good}, false accusations {false} "
    "({named_false} when named), wrong pilot {wrong_pilot}"
)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", type=Path, nargs="+", metavar="LESSON")
    parser.add_argument("--text", action="store_true", help="use the true words and the true placement")
    parser.add_argument("--no-voices", action="store_true", help="with --text: label no voices")
    parser.add_argument("--no-pairing", action="store_true", help="with --text: withhold the true placement")
    parser.add_argument("--scenario", help="default: the lesson's own")
    parser.add_argument("--cache-directory", type=Path, help="for the transcripts of audio")
    parser.add_argument("--summary", action="store_true", help="print only counts, as for held-out lessons")
    parser.add_argument("--verbose", action="store_true", help="also print each match")
    return parser.parse_args()


def run_lesson(path: Path, arguments: argparse.Namespace, work_directory: Path) -> Counter:
    if path.is_file():
        build_lesson(load_lesson(path), work_directory / path.stem, with_audio=not arguments.text)
        path = work_directory / path.stem
    truth = load_truth(path)
    scenario = load_scenario(arguments.scenario or truth.scenario)
    if arguments.text:
        duration_s = truth.turns[-1].span.end_s + MARGIN_S
        audio_path = write_silent_audio(work_directory / "lesson.wav", duration_s)
        transcript = build_true_transcript(truth.turns, duration_s, with_voices=not arguments.no_voices)
    else:
        audio_path = path / AUDIO_FILE
        transcript = load_audio_transcript(audio_path, scenario, arguments.cache_directory)
    is_paired = arguments.text and not arguments.no_pairing
    analysis = analyse_lesson(truth, scenario, audio_path, transcript, is_paired=is_paired)
    return report_lesson(truth, analysis, arguments)


def format_evidence(item: Evidence) -> str:
    competencies = "/".join(sorted(get_competencies(item)))
    return f"{item.t_s:6.1f} {competencies} {item.participant_id or 'crew'}: {item.title}. {item.sentence}"


def report_lesson(truth: LessonTruth, analysis: LessonAnalysis, arguments: argparse.Namespace) -> Counter:
    errors, good = (match_evidence(kind, truth.labels, analysis.evidence) for kind in ("ERROR", "GOOD"))
    named_false = match_evidence("ERROR", truth.labels, analysis.named_evidence).unexpected
    misattributed = find_misattributed(truth.labels, analysis.named_evidence)
    counts = Counter(
        errors_found=len(errors.pairs),
        errors=len(errors.pairs) + len(errors.missed),
        good_found=len(good.pairs),
        good=len(good.pairs) + len(good.missed),
        false=len(errors.unexpected),
        named_false=len(named_false),
        wrong_pilot=len(misattributed),
    )
    judged = [item for item in analysis.evidence if item.bearing in ("for", "against")]
    competencies = sorted({code for item in judged for code in get_competencies(item)})
    error_s = analysis.placement_error_s
    placement = "NOT PLACED" if error_s is None else f"placement error {error_s:+.1f} s"
    print(f"{truth.directory.name}: {SUMMARY_FORMAT.format_map(counts)}")
    print(f"  {placement}; {len(competencies)} competencies: {' '.join(competencies)}")
    if arguments.summary:
        return counts
    false_keys = {item.key for item in errors.unexpected}
    for heading, items in (
        ("FALSE", errors.unexpected),
        ("FALSE when named", [item for item in named_false if item.key not in false_keys]),
        ("WRONG PILOT", misattributed),
        ("repeated", errors.repeated),
    ):
        for item in items:
            print(f"  {heading} {format_evidence(item)}")
    for label in errors.missed + good.missed:
        print(
            f'  missed {label.turn.span.start_s:6.1f} {label.note} | {label.turn.speaker} "{label.turn.text}"'
        )
    for label, item in errors.pairs + good.pairs if arguments.verbose else ():
        print(f"  found {label.note} | {format_evidence(item)}")
    return counts


def main() -> None:
    arguments = parse_arguments()
    totals: Counter = Counter()
    with tempfile.TemporaryDirectory() as work_directory:
        for path in arguments.lessons:
            totals.update(run_lesson(path, arguments, Path(work_directory)))
    print(f"Total: {SUMMARY_FORMAT.format_map(totals)}")


if __name__ == "__main__":
    main()
