"""Judge a short dialogue that is written as lines of `[+PAUSE_S] SPEAKER: text`."""

import re
from dataclasses import replace

from app.debrief.findings.act_scoring import compute_act_scores
from tests.support.judging import CREW, build_flight, build_utterance, run_judge

LINE_PATTERN = re.compile(r"(?:\+([\d.]+) )?(\w+): (.+)")
DEFAULT_PAUSE_S = 0.3
# Two answered commands, from which an unnamed crew is recognised as two pilots.
OPENING_LINES = [
    "a: Flaps one.",
    "b: Speed checked, flaps one.",
    "+30 a: Flaps zero.",
    "b: Speed checked, flaps zero.",
]
SPEAKER_MODES = ("named", "voices", "no_voices", "fragments")


def build_dialogue(lines, mode="named", start_s=10.0):
    """Return the utterances of `lines`. Speaker "a" flies, "b" monitors and "other" is the instructor.

    In the mode "fragments" there are no voices, and each sentence is an utterance. A word that ends in "~" is
    doubtful.
    """
    utterances, end_s = [], start_s
    for line in lines:
        pause_s, speaker, text = LINE_PATTERN.fullmatch(line).groups()
        end_s += float(pause_s or DEFAULT_PAUSE_S)
        for part in re.split(r"(?<=[.?]) ", text) if mode == "fragments" else [text]:
            utterance = build_utterance(end_s, part.replace("~", ""), None, re.findall(r"(\w+)~", part))
            voice = speaker if mode in ("named", "voices") else None
            utterances.append(replace(utterance, voice=voice, speaker=speaker if mode == "named" else None))
            end_s = utterance.end_s
    return utterances


def build_dialogue_flight(lines, mode="named", *, with_model=False, **overrides):
    utterances = build_dialogue([*OPENING_LINES, f"+60 {lines[0]}", *lines[1:]], mode)
    overrides.setdefault("crew", CREW if mode == "named" else ())
    return build_flight(
        speech=utterances, act_scores=compute_act_scores(utterances) if with_model else None, **overrides
    )


def index_findings(flight):
    """Map the type of each crew finding to its last evidence."""
    return {
        re.split("[:@]", item.key)[1]: item
        for item in run_judge(flight, "none").evidence
        if item.kind in ("procedure", "conversation")
    }


def list_types(findings, bearing):
    return sorted(type_id for type_id, item in findings.items() if item.bearing == bearing)
