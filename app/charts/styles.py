"""The label, colour and symbol of each outcome, shared by the timeline, the lists and the PDFs."""

from typing import NamedTuple

from app.charts.model import Tone
from app.debrief.result import OUTCOME_LABELS, Evidence


class OutcomeStyle(NamedTuple):
    label: str
    tone: Tone
    sign: str


GOOD_SYMBOL, BAD_SYMBOL, PARTIAL_SYMBOL, UNCLEAR_SYMBOL, NEUTRAL_SYMBOL = "✓", "✕", "!", "?", "–"

_OUTCOME_STYLES: dict[str, tuple[Tone, str]] = {
    "called": ("good", GOOD_SYMBOL),
    "made": ("good", GOOD_SYMBOL),
    "late": ("warn", PARTIAL_SYMBOL),
    "incomplete": ("warn", PARTIAL_SYMBOL),
    "non_standard": ("warn", PARTIAL_SYMBOL),
    "wrong_value": ("bad", BAD_SYMBOL),
    "missed": ("bad", BAD_SYMBOL),
    "unclear": ("info", UNCLEAR_SYMBOL),
}

POLARITY_STYLES = {
    "for": OutcomeStyle("Went well", "good", GOOD_SYMBOL),
    "against": OutcomeStyle("To work on", "bad", BAD_SYMBOL),
    "doubt": OutcomeStyle("To discuss", "info", UNCLEAR_SYMBOL),
    "neutral": OutcomeStyle("Noted", "neutral", NEUTRAL_SYMBOL),
}


def get_outcome_style(outcome: str) -> OutcomeStyle:
    return OutcomeStyle(OUTCOME_LABELS[outcome], *_OUTCOME_STYLES.get(outcome, ("neutral", NEUTRAL_SYMBOL)))


def get_evidence_style(evidence: Evidence) -> OutcomeStyle:
    if evidence.status == "rejected":
        return OutcomeStyle("Rejected", "neutral", NEUTRAL_SYMBOL)
    polarity_style = POLARITY_STYLES[evidence.bearing]
    if evidence.needs_confirmation:
        return polarity_style._replace(label=f"{polarity_style.label}, unconfirmed")
    if evidence.outcome not in OUTCOME_LABELS:
        return polarity_style
    outcome_style = get_outcome_style(evidence.outcome)
    is_credit_withdrawn = outcome_style.tone == "good" and evidence.bearing != "for"
    return (
        polarity_style._replace(label=outcome_style.label)
        if evidence.status == "reclassified" or is_credit_withdrawn
        else outcome_style
    )
