"""Generate a reworded readback for a controller's transcript, without using the product's grammar."""

import random
import re
from dataclasses import dataclass

DIGIT_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
TENS_WORDS = ("", "", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
LETTER_WORDS = (
    "alpha|bravo|charlie|delta|echo|foxtrot|fox|golf|hotel|india|juliet|kilo|lima|mike|november|oscar|papa"
    "|quebec|romeo|sierra|tango|uniform|victor|whiskey|yankee|zulu"
)
CALL_SIGN = re.compile(
    rf"(?:(?:hello|roger|correction),? )?(?P<name>(?:[a-z]+ ){{1,3}})"
    rf"(?P<number>\d+(?: (?:{LETTER_WORDS})\b)*)"
    r"(?: heavy)?",
    re.IGNORECASE,
)
NOT_READ_BACK = re.compile(
    r"wind|gust|traffic|good |hello|bye|roger|identified|radar contact|caution|expect|report|due to|advise"
    r"|have a nice|information|^\d+ (?:knots?|degrees?)|maximum \d\d |^(?:\w+ ){0,3}(?:control|tower|approach"
    r"|ground|radar|director|arrival|departure|ramp)$",
    re.IGNORECASE,
)
QUESTION = re.compile(r"\?|confirm|verify|request|say again|unable|correction", re.IGNORECASE)
# Kind: the pattern whose group is the value that may be altered.
VALUES = {
    "heading": r"heading (\d{3})\b",
    "flight level": r"level (\d{2,3})\b",
    "altitude": r"(?:climb|descend|maintain|altitude)[a-z ]* (\d{1,2}000)\b",
    "speed": r"(?:speed(?: to)?|maintain|reduce(?: to)?) ([123]\d0)(?= knots|$)",
    "pressure": r"QNH (\d{3,4})\b",
    "squawk": r"squawk (\d{4})\b",
    "frequency": r"\b(1[123]\d\.\d{1,3})\b",
    "runway": r"runway (\d\d)(?:[LRC]\b|\b)",
}
REWORDINGS = (
    (r"\bturn (left|right)\b", (r"\1", r"turning \1", r"\1 turn")),
    (r"\b(left|right) heading\b", (r"\1", r"\1 heading", r"\1 onto heading")),
    (r"\bdescend(?: to)?\b", ("descending", "down to", "descend", "descending to")),
    (r"\bclimb(?: to)?\b", ("climbing", "up to", "climb", "climbing to")),
    (r"\bmaintain\b", ("maintaining", "maintain")),
    (r"\bflight level\b", ("level", "flight level")),
    (r"\breduce speed(?: to)?\b", ("reducing", "slowing to", "speed")),
    (r"\bcontact(?: [a-z]+){1,4}? (?=1[123]\d\.)", ("", "over to ", "changing ")),
    (r" (?:feet|degrees|hectopascals?)\b", ("", r"\g<0>")),
    (r"\bQNH\b", ("QNH", "on")),
    (r"\bclear(?:ed)? (for|to)\b", (r"cleared \1",)),
    (r"\bline up\b", ("lining up", "line up")),
    (r"\bhold short\b", ("holding short", "hold short")),
    (r"\bsquawk\b", ("squawking", "squawk")),
)


@dataclass(frozen=True)
class ReadbackPair:
    audio: str
    region: str
    clearance: str
    readback: str
    altered_kind: str | None


def build_pair(row: dict[str, str], rng: random.Random, *, is_altered: bool) -> ReadbackPair | None:
    """Return None unless `row` opens with a call sign, asks nothing, and instructs a value."""
    text = _write_digits(row["text"])
    call_sign = CALL_SIGN.match(text)
    if not call_sign or QUESTION.search(text):
        return None
    clauses = [clause.strip(" .") for clause in re.split(r"[,.](?: |$)", text[call_sign.end() :])]
    clauses = [clause for clause in clauses if clause and not _is_information(clause)]
    values = [
        (index, kind, match)
        for index, clause in enumerate(clauses)
        for kind, pattern in VALUES.items()
        if (match := re.search(pattern, clause, re.IGNORECASE))
    ]
    if not values:
        return None
    index, kind, match = rng.choice(values)
    if is_altered:
        altered = _alter_value(kind, match[1], rng)
        clauses = [
            re.sub(rf"(?<![\d.]){re.escape(match[1])}(?!\d)", altered, clause)
            if position == index or kind == "runway"
            else clause
            for position, clause in enumerate(clauses)
        ]
    if rng.random() < 0.3:
        rng.shuffle(clauses)
    body = ", ".join(_reword_clause(clause, rng) for clause in clauses)
    name = call_sign["name"] if rng.random() < 0.75 or len(call_sign["number"]) < 3 else ""
    signature = name + _speak_numbers(call_sign["number"], rng, may_group=True)
    readback = f"{body}, {signature}." if rng.random() < 0.8 else f"{signature}, {body}."
    return ReadbackPair(row["audio"], row["region"], row["text"], readback, kind if is_altered else None)


def speak_text(text: str) -> str:
    """Return `text` with its numbers spelled digit by digit, for the synthesiser."""
    return _speak_numbers(_write_digits(text), random.Random(0), may_group=False)


def _is_information(clause: str) -> bool:
    has_instruction = re.search(
        r"\b(?:clear\w*|contact \w+ .*\d|QNH \d|climb|descend|heading)", clause, re.IGNORECASE
    )
    return bool(NOT_READ_BACK.search(clause)) and not has_instruction


def _write_digits(text: str) -> str:
    text = re.sub(r"(?<=\d)er\b", "", re.sub(r"\bniner\b", "nine", text, flags=re.IGNORECASE))
    digit = "|".join(DIGIT_WORDS)
    text = re.sub(
        rf"\b(?:{digit})(?: (?:{digit}))*\b",
        lambda match: "".join(str(DIGIT_WORDS.index(word)) for word in match[0].lower().split()),
        text,
        flags=re.IGNORECASE,
    )
    return re.sub(r"(?<=\d),(?=\d{3})", "", re.sub(r"(?<=\d) (?:decimal|point) (?=\d)", ".", text))


def _alter_value(kind: str, value: str, rng: random.Random) -> str:
    """Change one digit, as a pilot who misheard would."""
    if kind == "frequency":
        return f"{value[:4]}{(int(value[4]) + rng.randint(1, 8)) % 10}{value[5:]}"
    if kind == "squawk":
        return f"{value[:2]}{(int(value[2]) + rng.randint(1, 7)) % 8}{value[3]}"
    step = {"altitude": 1000, "pressure": rng.choice((1, 10)), "runway": 1}.get(kind, 10)
    maximum = {"heading": 360, "runway": 36}.get(kind, 99_999)
    options = [int(value) + step * change for change in (-2, -1, 1, 2)]
    altered = rng.choice([option for option in options if 0 < option <= maximum] or [maximum])
    return str(altered).zfill(len(value) if kind in ("heading", "runway") else 0)


def _reword_clause(clause: str, rng: random.Random) -> str:
    for pattern, replacements in REWORDINGS:
        clause = re.sub(pattern, rng.choice(replacements), clause, flags=re.IGNORECASE)
    clause = re.sub(r"(?<=\d)[LR]\b", lambda match: " left" if match[0] == "L" else " right", clause)
    return _speak_numbers(clause, rng, may_group=rng.random() < 0.3)


def _speak_numbers(text: str, rng: random.Random, *, may_group: bool) -> str:
    def speak_number(match: re.Match[str]) -> str:
        digits = match[0]
        if len(digits) > 3 and digits.endswith("000"):
            return f"{_speak_digits(digits[:-3])} thousand"
        if may_group and digits.isdecimal() and len(digits) == 3 and digits[1] > "1" and rng.random() < 0.5:
            words = (
                _speak_digits(digits[0]),
                TENS_WORDS[int(digits[1])],
                _speak_digits(digits[2].strip("0")),
            )
            return " ".join(filter(None, words))
        return f" {rng.choice(('decimal', 'point'))} ".join(map(_speak_digits, digits.split(".")))

    return re.sub(r"\d+(?:\.\d+)?", speak_number, text)


def _speak_digits(digits: str) -> str:
    return " ".join(DIGIT_WORDS[int(digit)] for digit in digits)
