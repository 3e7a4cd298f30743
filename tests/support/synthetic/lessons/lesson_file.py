"""Parse a lesson file: the YAML keys of `Lesson`, whose `script` has one step on each line.

    [+PAUSE_S | @CONDITION] [SPEAKER: text] [{SETTING=VALUE ...}] [# LABEL]

A step starts `PAUSE_S` after the previous one ends (a negative pause overlaps it), or when a condition such
as `height<1000` holds (see `Aircraft.measure_state`). Its settings (see `Controls`) apply when it ends.

A label is `ERROR`, `GOOD` or `DECOY`, then optionally the fitting competencies, a span in seconds from the
step's start, and the pilot responsible if that is not the speaker, then a note:

    # ERROR SAW/COM -5..20 by CPT: no deviation call
"""

import re
from dataclasses import dataclass
from pathlib import Path

import yaml

STEP_PATTERN = re.compile(
    r"(?:(?P<pause>[+-][\d.]+)|@(?P<variable>\w+)(?P<operator>[<>])(?P<threshold>-?[\d.]+))?\s*"
    r"(?:(?P<speaker>[A-Z]+): (?P<text>[^{#]+?))?\s*(?:\{(?P<settings>[^}]*)\})?\s*(?:# (?P<label>.+))?"
)
LABEL_PATTERN = re.compile(
    r"(?P<truth>(?:ERROR|GOOD|DECOY)(?: [A-Z]{3}(?:/[A-Z]{3})*)?)"
    r"(?: (?P<start>-?\d+)\.\.(?P<end>-?\d+))?(?: by (?P<responsible>[A-Za-z]+))?: (?P<note>.+)"
)


@dataclass(frozen=True)
class Condition:
    variable: str
    operator: str
    threshold: float

    def is_met(self, state: dict[str, float]) -> bool:
        value = state[self.variable]
        return value < self.threshold if self.operator == "<" else value > self.threshold


@dataclass(frozen=True)
class Step:
    line: str
    pause_s: float | None
    condition: Condition | None
    speaker: str
    text: str
    settings: dict[str, float]
    truth: str = ""
    relative_span_s: tuple[float, float] | None = None
    responsible: str = ""  # a speaker, or "crew"


@dataclass(frozen=True)
class Lesson:
    name: str
    title: str
    scenario: str  # airbus, boeing or light, which also selects the aircraft's performance
    runway: str  # "EGKK 26L"
    course_deg: float  # the runway's magnetic course
    audio_offset_s: float  # the time in the flight data at which the audio starts
    flying: str  # the speaker who flies at the start
    voices: dict[str, tuple[str, float]]  # speaker: (voice, speed)
    script: tuple[Step, ...]


def load_lesson(path: Path) -> Lesson:
    document = yaml.safe_load(path.read_text(encoding="utf-8"))
    steps = tuple(parse_step(line.strip()) for line in document["script"].splitlines() if line.strip())
    return Lesson(name=path.stem, **document | {"script": steps})


def parse_step(line: str) -> Step:
    if not (step := STEP_PATTERN.fullmatch(line)):
        raise ValueError(f"Invalid script line: {line!r}")
    label = LABEL_PATTERN.fullmatch(step["label"] or "")
    if step["label"] and not label:
        raise ValueError(f"Invalid label in script line: {line!r}")
    settings = (setting.partition("=") for setting in (step["settings"] or "").split())
    return Step(
        line=line,
        pause_s=float(step["pause"]) if step["pause"] else None,
        condition=Condition(step["variable"], step["operator"], float(step["threshold"]))
        if step["variable"]
        else None,
        speaker=step["speaker"] or "",
        text=step["text"] or "",
        settings={name: float(value or 1) for name, _, value in settings},
        truth=f"{label['truth']}: {label['note']}" if label else "",
        relative_span_s=(float(label["start"]), float(label["end"])) if label and label["start"] else None,
        responsible=(label["responsible"] or step["speaker"] or "crew") if label else "",
    )
