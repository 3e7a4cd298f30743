"""Match evidence to a lesson's labels."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from app.debrief.result import Evidence
from benchmarks.lessons.truth import Label

COMPETENCIES = ("KNO", "PRO", "COM", "FPA", "FPM", "LTW", "PSD", "SAW", "WLM")  # by an OB's first digit
BEARINGS = {"ERROR": "against", "GOOD": "for"}
UNMATCHED_COST = 1e6
# Errors cluster on an unstable approach, where time and competency alone would let evidence about the flight
# path match an error of speech. If a label's note has a key, the evidence's text must have its value.
SUBJECT_PATTERNS = {
    r"checklist (is|completed)": r"checklist",
    r"calls stable": r"[\"“][^\"”]*\bstab",
    r"deviation is not called": r"\bcall",
    r"reads? ?back": r"read|clear",
    r"handover": r"control|hand",
}


@dataclass(frozen=True)
class Matching:
    pairs: list[tuple[Label, Evidence]]
    missed: list[Label]
    repeated: list[Evidence]  # unpaired, but fits a label's span and competencies
    unexpected: list[Evidence]  # fits no label


def get_competencies(evidence: Evidence) -> set[str]:
    return {COMPETENCIES[int(ob.removeprefix("OB ")[0])] for ob in evidence.obs}


def is_match(label: Label, evidence: Evidence) -> bool:
    has_competency = not label.competencies or bool(label.competencies & get_competencies(evidence))
    return has_competency and label.span.start_s <= evidence.t_s <= label.span.end_s


def extract_words(text: str) -> set[str]:
    return set(re.findall(r"[a-z]{2,}", text.lower()))


def has_same_subject(label: Label, evidence: Evidence) -> bool:
    """Evidence of a good behaviour that quotes speech must quote the labelled turn."""
    quotes = [extract_words(quote) for quote in re.findall("“(.+?)”", evidence.sentence)]
    turn_words = extract_words(label.turn.text)
    quotes_turn = any(len(quote & turn_words) >= len(quote) / 2 for quote in quotes)
    if label.kind == "GOOD" and quotes and not quotes_turn:
        return False
    return all(
        re.search(evidence_pattern, f"{evidence.title} {evidence.sentence}", re.I)
        for note_pattern, evidence_pattern in SUBJECT_PATTERNS.items()
        if re.search(note_pattern, label.note, re.I)
    )


def match_evidence(kind: str, all_labels: Sequence[Label], all_evidence: Sequence[Evidence]) -> Matching:
    """Pair as many labels of `kind` as possible with one item each, preferring the nearest in time."""
    labels = [label for label in all_labels if label.kind == kind]
    evidence = [item for item in all_evidence if item.bearing == BEARINGS[kind]]
    costs = np.full((len(labels), len(evidence)), UNMATCHED_COST)
    for row, column in np.ndindex(costs.shape):
        if is_match(labels[row], evidence[column]) and has_same_subject(labels[row], evidence[column]):
            costs[row, column] = abs(evidence[column].t_s - labels[row].turn.span.start_s)
    columns = {
        row: column
        for row, column in zip(*linear_sum_assignment(costs), strict=True)
        if costs[row, column] < UNMATCHED_COST
    }
    unmatched = [item for column, item in enumerate(evidence) if column not in columns.values()]
    repeated = [item for item in unmatched if any(is_match(label, item) for label in labels)]
    return Matching(
        [(labels[row], evidence[column]) for row, column in columns.items()],
        [label for row, label in enumerate(labels) if row not in columns],
        repeated,
        [item for item in unmatched if item not in repeated],
    )


def find_misattributed(labels: Sequence[Label], evidence: Sequence[Evidence]) -> list[Evidence]:
    """Return the evidence against a pilot that fits only errors of the other pilot."""
    misattributed = []
    for item in (item for item in evidence if item.bearing == "against" and item.participant_id):
        pilots = {label.responsible for label in labels if label.kind == "ERROR" and is_match(label, item)}
        if pilots and pilots.isdisjoint({item.participant_id, "crew"}):
            misattributed.append(item)
    return misattributed
