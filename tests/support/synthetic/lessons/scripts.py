"""Short, error-free lesson scripts for tests to vary, and a way to fly one without audio."""

import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from app.core.recording import ParsedRecording
from app.core.utterance import Utterance
from app.readers.read import read_file
from tests.support.synthetic.lessons.builder import FLIGHT_FILE, build_lesson
from tests.support.synthetic.lessons.lesson_file import Lesson, parse_step

AUDIO_OFFSET_S = 25.0
CRUISE = "{reposition distance=30 altitude=4000 speed=220 heading=257 gear=0}"
TAKEOFF = """{flaps=1 altitude=4000 speed=158}
FO: Take-off. {takeoff}
@speed>100 CPT: One hundred knots.
@speed>134 CPT: V1.
@speed>141 CPT: Rotate. {rotate}
@height>25 CPT: Positive climb.
FO: Gear up.
CPT: Gear up. {gear=0}
+20
"""
APPROACH = """{reposition distance=9 altitude=2500 speed=180 heading=257 gear=0 flaps=1}
+1 FO: Flaps two. {approach}
CPT: Speed checked, flaps two. {flaps=2 speed=160}
@height<1950 FO: Gear down.
CPT: Gear down. {gear=1 speed=137}
+5 FO: Flaps three.
CPT: Speed checked, flaps three. {flaps=3}
+8 FO: Flaps full.
CPT: Speed checked, flaps full. {flaps=4}
@height<1000 CPT: One thousand, stable.
@height<500 CPT: Five hundred.
@height<300 CPT: Hundred above.
@height<200 CPT: Minimum.
FO: Continue.
@height<0.1
+1.5 CPT: Spoilers.
@speed<70 CPT: Seventy knots.
@speed<20
"""


@dataclass(frozen=True)
class FlownScript:
    """The audio's clock, which `utterances` are on, starts at AUDIO_OFFSET_S of `recording`."""

    recording: ParsedRecording
    utterances: list[Utterance]


def build_script_lesson(script: str) -> Lesson:
    steps = tuple(parse_step(line.strip()) for line in script.splitlines() if line.strip())
    voices = {"CPT": ("john", 1.15), "FO": ("kristin", 1.15), "INS": ("norman", 1.15)}
    return Lesson("script", "Script", "airbus", "EGKK 26L", 257, AUDIO_OFFSET_S, "FO", voices, steps)


@cache
def fly_script(script: str) -> FlownScript:
    with tempfile.TemporaryDirectory() as directory:
        timed_steps = build_lesson(build_script_lesson(script), Path(directory), with_audio=False)
        [recording] = read_file(Path(directory) / FLIGHT_FILE)
    return FlownScript(
        recording,
        [Utterance(timed.start_s, timed.end_s, timed.step.text) for timed in timed_steps if timed.step.text],
    )
