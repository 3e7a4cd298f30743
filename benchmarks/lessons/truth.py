"""Read the truth table and metadata of a built lesson. Times are on the audio's clock."""

import csv
import json
import re
from dataclasses import dataclass
from pathlib import Path

from app.core.span import Span
from tests.support.synthetic.lessons.builder import METADATA_FILE, TRUTH_FILE

LABEL_PATTERN = re.compile(r"\b(ERROR|GOOD)\b(?: ([A-Z]{3}(?:/[A-Z]{3})*)\b)?")
# shared/data/lesson has no metadata file and states no spans.
DEFAULT_METADATA = {"scenario": "airbus", "audio_offset_s": 20.0, "flying": "FO"}
UNSTATED_SPAN_TOLERANCE_S = 10.0
SPAN_TOLERANCE_S = 2.0
MAX_REPLY_GAP_S = 3.0


@dataclass(frozen=True)
class Turn:
    span: Span
    speaker: str
    text: str


@dataclass(frozen=True)
class Label:
    kind: str  # ERROR or GOOD
    competencies: frozenset[str]  # empty if any competency fits
    turn: Turn
    span: Span  # in which matching evidence lies
    responsible: str  # a speaker, or "crew" for either pilot
    note: str


@dataclass(frozen=True)
class LessonTruth:
    directory: Path
    scenario: str
    audio_offset_s: float
    flying: str
    turns: list[Turn]
    labels: list[Label]


def load_truth(directory: Path) -> LessonTruth:
    metadata_path = directory / METADATA_FILE
    metadata = json.loads(metadata_path.read_bytes()) if metadata_path.exists() else DEFAULT_METADATA
    with (directory / TRUTH_FILE).open(encoding="utf-8", newline="") as table:
        rows = list(csv.DictReader(table))
    turns: list[Turn] = []
    labels = []
    for row in rows:
        turn = Turn(Span(float(row["start"]), float(row["end"])), row["speaker"], row["text"])
        if match := LABEL_PATTERN.search(row["truth"]):
            tolerance_s = SPAN_TOLERANCE_S if "span_start" in row else UNSTATED_SPAN_TOLERANCE_S
            start_s = float(row.get("span_start", row["start"])) - tolerance_s
            end_s = max(float(row.get("span_end", row["end"])), turn.span.end_s) + tolerance_s
            # Evidence about an exchange may be timed at the turn that this one answers.
            if turn.text and turns and turns[-1].span.end_s > turn.span.start_s - MAX_REPLY_GAP_S:
                start_s = min(start_s, turns[-1].span.start_s - 1)
            competencies = frozenset(match[2].split("/") if match[2] else ())
            responsible = row.get("responsible", turn.speaker)
            labels.append(
                Label(match[1], competencies, turn, Span(start_s, end_s), responsible, row["truth"])
            )
        if turn.text:
            turns.append(turn)
    return LessonTruth(
        directory, metadata["scenario"], metadata["audio_offset_s"], metadata["flying"], turns, labels
    )
