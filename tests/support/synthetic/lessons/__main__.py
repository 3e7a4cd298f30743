"""Build lessons, each into a subdirectory of the output directory."""

import argparse
from pathlib import Path

from tests.support.synthetic.lessons.builder import build_lesson
from tests.support.synthetic.lessons.lesson_file import load_lesson

MAX_DELAY_S = 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output_directory", type=Path)
    parser.add_argument("lessons", type=Path, nargs="+", help="YAML files")
    parser.add_argument("--text", action="store_true", help="estimate durations, and write no audio")
    parser.add_argument("--timeline", action="store_true", help="print the aircraft's state at each step")
    arguments = parser.parse_args()
    for lesson in map(load_lesson, arguments.lessons):
        steps = build_lesson(lesson, arguments.output_directory / lesson.name, with_audio=not arguments.text)
        turn_count = sum(bool(timed.step.text) for timed in steps)
        print(f"{lesson.name}: {turn_count} turns, {steps[-1].end_s:.0f} s", flush=True)
        for timed in steps:
            if arguments.timeline:
                state = "{speed:3.0f} kt {height:5.0f} ft {vertical_speed:5.0f} ft/min".format(**timed.state)
                print(f"  {timed.start_s:5.0f} s {state}  {timed.step.line[:70]}")
            if timed.delay_s > MAX_DELAY_S:
                print(f"  {timed.delay_s:.0f} s after its condition: {timed.step.line[:70]}")


if __name__ == "__main__":
    main()
