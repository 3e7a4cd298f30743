"""Extract the commands of a phrase, in ICAO or FAA wording, as a kind and a canonical value."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from app.conversation.radio.tokens import Phrase, compile_phrase_pattern

type CommandKind = Literal[
    "heading",
    "level",
    "speed",
    "pressure",
    "squawk",
    "frequency",
    "runway",
    "takeoff",
    "land",
    "touch_and_go",
    "approach",
    "continue_approach",
    "line_up",
    "hold",
    "cross",
    "go_around",
    "direct",
    "taxi",
    "number",  # a value with no keyword
]


@dataclass(frozen=True, slots=True)
class Command:
    """`value` is "" for a command that takes none, and None if its digits are not a valid value.

    A level is in feet. `qualifier` is the turn direction, climb or descend, the runway side, or whether a
    speed is a minimum or a maximum.
    """

    kind: CommandKind
    value: str | None
    digits: str  # of the value, as spoken
    qualifier: str
    phrase: Phrase
    token_range: range
    confidence: float  # of the words of the value
    is_flight_level: bool = False


@dataclass(frozen=True, slots=True)
class ParsedPhrase:
    phrase: Phrase
    commands: tuple[Command, ...]
    consumed_indices: frozenset[int]  # tokens of commands and of information, such as the wind


def parse_heading(digits: str) -> str | None:
    return f"{int(digits) or 360:03d}" if len(digits) in (2, 3) and 0 <= float(digits) <= 360 else None


def parse_level(digits: str) -> str | None:
    """Up to three digits are a flight level, except for whole hundreds from 500, which are feet."""
    value = int(digits)
    if value < 500:
        return str(value * 100) if value >= 30 and value % 5 == 0 else None
    return str(value) if value <= 60_000 and value % 100 == 0 else None


def parse_speed(digits: str) -> str | None:
    return digits if 50 <= int(digits) <= 400 else None


def parse_pressure(digits: str) -> str | None:
    value = int(digits)
    return str(value) if 940 <= value <= 1060 or 2750 <= value <= 3150 else None


def parse_squawk(digits: str) -> str | None:
    return digits if len(digits) == 4 else None


def parse_frequency(digits: str) -> str | None:
    is_valid = 4 <= len(digits) <= 6 and 118 <= int(digits[:3]) <= 136
    return f"{digits[:3]}.{digits[3:].rstrip('0') or '0'}" if is_valid else None


def parse_runway(digits: str) -> str | None:
    return f"{int(digits):02d}" if len(digits) <= 2 and 1 <= int(digits) <= 36 else None


VALUE_PARSERS: dict[CommandKind, Callable[[str], str | None]] = {
    "heading": parse_heading,
    "level": parse_level,
    "speed": parse_speed,
    "pressure": parse_pressure,
    "squawk": parse_squawk,
    "frequency": parse_frequency,
    "runway": parse_runway,
}

STATIONS = (
    "tower|ground|approach|departures?|center|radar|control|director|delivery|apron|ramp|terminal|arrivals?"
    "|radio|information|unicom"
)
_NUMBER = r"\d{1,9}(?![\d.])"
# A recogniser may regroup three digits, or write the first as a word: "2 40", "24 0", "to 40".
_THREE_DIGITS = rf"(?:\d|too?) \d\d(?!\d)|\d\d\s\d(?!\d)|{_NUMBER}"
_FOUR_DIGITS = rf"\d\d\.\d\d|\d\d \d\d(?!\d)|\d \d\d\d?(?!\d)|\d\d\d \d(?!\d)|{_NUMBER}"
_CLEARED = "(?:re)?(?:cleared|clear|clears|clearance|claired|cleard)"
_APPROACH_TYPES = "ils|rnav|rnp|vor|ndb|gps|localizer|localiser|visual|gls"
_SIDE = (
    "(?P<qualifier>left|right|center)"
    r"(?! (?:heading|turn(?! left| right)|hand|base|downwind|traffic)\b|\s\d{3}\b(?!\.))"
)
_LEVEL = (
    "(?: (?:and|to|now|initially|maintain|maintaining|altitude|height|level|fl|continue|further"
    "|initial|via|sid|star"
    rf"|the|unrestricted|immediately|at|of))* (?P<value>{_NUMBER})"
    r"(?! (?:knots?|miles?|degrees?|minutes?|feet (?:per|a) minute))(?: feet)?"
)
_BEFORE_RUNWAY = "|".join(
    rf"(?<={word}\s)" for word in ("ils", "land", "off", "short", r"short\sof", "cross", "wait", "approach")
)

# Values that a transmission mentions and does not instruct.
_INFORMATION_PATTERN = compile_phrase_pattern(
    r"winds?(?: (?:is|check|from|tower|calm|variable|at|degrees?|knots?|gust\w*|maximum|to|\d+))*"
    r"|traffic(?: (?:is|at|on|will|an?))* (?:\d+|left|right|ahead|opposite|same|crossing)"
    r"(?:(?! (?:turn|climb|descend|maintain|cleared|runway \d+ (?:\w+ )?cleared|contact|line)\b) [\w.]+)*"
    r"|(?:expect|expecting|report|request|requesting|advise|ready for|(?<!when\s)able|unable|verify)"
    r"(?:(?<!,)(?! (?:and|then|contact|squawk|qnh|cleared)\b)\s[\w.]+)*"
    r"|(?:passing|leaving|out of|through|above|below|until|after|from|vacating|elevation|few|scattered|broken"
    r"|overcast|cloud|ceiling|base|visibility|rvr|temperature|dew ?point|radial|transition level)"
    rf"(?: (?:at|is|altitude|fl|level))* {_NUMBER}(?: feet)?"
    r"|\d+ feet (?:per|a) minute|(?:left|right) (?:by )?[1-9]\d degrees"
    r"|(?:case of|event of|after|if you|your|the) (?:an? )?go ?around"
)
_CORRECTION_PATTERN = compile_phrase_pattern(
    r"(?:correction|sorry|i mean|make that|rather|no)(?: (?:make that|thats|i mean|to|fl))* (?P<value>[\d.]+)"
)

# Earlier rows take precedence over later ones for the same tokens.
_GRAMMAR: tuple[tuple[CommandKind, str], ...] = (
    (
        "pressure",
        r"(?:qnh|qfe|(?:q|cue|queue) (?:(?:and|n|in|an) )?(?:h|age|nh)|q[nm]\w?|altimeter)"
        rf"(?: (?:is|now|setting))* (?P<value>{_FOUR_DIGITS})",
    ),
    ("pressure", r"(?P<value>\d{3,4}) (?:hectopascals?|millibars?)"),
    ("squawk", rf"(?:s[qk]u?[aow]+r?[ktd]\w*|transponder)(?: (?:is|code|number))* (?P<value>{_FOUR_DIGITS})"),
    ("frequency", r"(?P<value>1[123]\d(?:\.| (?:decimal|point) )\d{1,3})"),
    (
        "frequency",
        rf"(?:{STATIONS}|frequency|contact \w+)(?: on)? "
        r"(?P<value>(?!1[23]00\b)1[123]\d(?:\d{1,3}|\s\d\d?))(?! feet)",
    ),
    (
        "heading",
        r"(?:(?:turn|turning) )?(?:(?P<qualifier>left|right) (?:(?:turn|to|onto|on|a|fly|radar) )*)?"
        r"(?:headings?|hitting|hedding|steer)(?: (?:of|is|now|to(?= \d{3})))? "
        rf"(?P<value>{_THREE_DIGITS})(?: degrees)?",
    ),
    ("runway", rf"run ?ways? (?:in use )?(?:is )?(?P<value>(?:\d|too?)\s\d(?!\d)|{_NUMBER})(?: {_SIDE})?"),
    ("runway", rf"(?:{_BEFORE_RUNWAY})(?P<value>\d\d)(?! (?:knots|miles|degrees))(?: {_SIDE})?"),
    (
        "heading",
        r"(?:(?:turn|turning) )?(?<!\d\s)(?P<qualifier>left|right)(?: (?:turn|to|onto))* (?P<value>[0-3]\d\d)"
        r"(?! (?:knots|feet))(?: degrees)?",
    ),
    ("runway", rf"(?P<value>[0-3]\d)\s{_SIDE}"),
    (
        "speed",
        r"(?:speed|airspeed|reduce|reducing|slow|slowing|increase|increasing)(?: (?:your|speed|now|back|down"
        r"|to(?= \d{3}| [5-9]\d knots)|of|is|at|not|less|more|than|maximum|minimum|and|maintain))* "
        rf"(?P<value>{_THREE_DIGITS})(?: knots)?",
    ),
    ("speed", r"(?:(?:maintain|maintaining) )?(?P<value>[1-3]\d\d|[6-9]\d) (?:knots?|nots|on the speed)"),
    ("level", rf"(?:stop )?(?P<qualifier>climb\w*|clime|descen[dt]\w*|decent|down|up){_LEVEL}"),
    ("level", rf"(?:maintain|maintaining|altitude|level|fl){_LEVEL}"),
    ("level", r"(?P<value>\d{1,3}00) feet"),
    ("frequency", r"(?P<value>(?:11[89]|12\d|13[0-6])\s\d\d?)(?=[,;]|$)"),
    ("takeoff", rf"{_CLEARED}(?: (?:for|to|4|immediate))* take ?off"),
    (
        "touch_and_go",
        rf"{_CLEARED}(?: (?:for|to|the|a))* (?:(?:touch|stop) (?:and|n) go|option|low approach)",
    ),
    ("land", rf"{_CLEARED}(?: (?:to|2|for|the))? (?:land|landing)"),
    ("approach", rf"{_CLEARED}(?: (?:for|the|to|an?|straight|in))* (?:{_APPROACH_TYPES}|approach)"),
    ("continue_approach", "(?:continue|continuing)(?: the)? approach"),
    ("line_up", "(?:line|lining) ?up"),
    ("hold", "(?:hold|holding) (?:short|position)"),
    ("cross", r"(?:cross|crossing)(?= (?:runway|[0-3]\d\b))"),
    ("go_around", "(?:go|going) a?round"),
    ("direct", "direct"),
    ("taxi", "taxi|taxiing|push ?back|backtrack"),
)
_RULES = tuple((kind, compile_phrase_pattern(pattern)) for kind, pattern in _GRAMMAR)
_DIGIT_PATTERN = re.compile(r"\d")
_MINIMUM_PATTERN = compile_phrase_pattern("or (?:greater|more|above|better|faster)|not less|minimum|at least")
_MAXIMUM_PATTERN = compile_phrase_pattern(
    "or (?:less|below|slower)|not? (?:more|faster|above)|maximum|exceed"
)
_VERTICAL_DIRECTIONS = {"c": "climb", "u": "climb", "d": "descend"}


def parse_phrase(phrase: Phrase) -> ParsedPhrase:
    text = phrase.text
    has_digit = bool(_DIGIT_PATTERN.search(text))
    consumed_indices = {
        index
        for match in _INFORMATION_PATTERN.finditer(text)
        for index in phrase.get_token_range(match.span())
    }
    commands = []
    for kind, pattern in _RULES:
        if kind in VALUE_PARSERS and not has_digit:
            continue
        for match in pattern.finditer(text):
            token_range = phrase.get_token_range(match.span())
            value_range = (
                phrase.get_token_range(match.span("value")) if kind in VALUE_PARSERS else token_range
            )
            if consumed_indices.isdisjoint(value_range):
                consumed_indices.update(token_range)
                commands.append(_build_command(kind, match, phrase, token_range, value_range))
    commands.sort(key=lambda command: command.token_range.start)
    if commands and has_digit:
        for command in _iter_corrections(phrase, commands, consumed_indices):
            consumed_indices.update(command.token_range)
            commands = sorted([*commands, command], key=lambda command: command.token_range.start)
    return ParsedPhrase(phrase, tuple(commands), frozenset(consumed_indices))


def extract_digits(text: str) -> str:
    return re.sub(r"\D", "", re.sub(r"^too?\b", "2", text))


def _build_command(
    kind: CommandKind, match: re.Match[str], phrase: Phrase, token_range: range, value_range: range
) -> Command:
    digits = extract_digits(match["value"]) if kind in VALUE_PARSERS else ""
    value = VALUE_PARSERS[kind](digits) if digits else ""
    qualifier = match.groupdict().get("qualifier") or ""
    if kind == "level":
        qualifier = "" if match[0].startswith("stop") else _VERTICAL_DIRECTIONS.get(qualifier[:1], "")
    elif kind == "speed":
        context = phrase.text[max(0, match.start() - 16) : match.end() + 12]
        qualifier = "minimum" if _MINIMUM_PATTERN.search(context) else ""
        qualifier = "maximum" if _MAXIMUM_PATTERN.search(context) else qualifier
    is_flight_level = kind == "level" and int(match["value"]) < 500
    is_truncated = kind == "heading" and len(digits) < 3
    confidence = 0.0 if is_truncated else phrase.compute_confidence(value_range)
    return Command(kind, value, digits, qualifier, phrase, token_range, confidence, is_flight_level)


def _iter_corrections(
    phrase: Phrase, commands: list[Command], consumed_indices: set[int]
) -> Iterator[Command]:
    """Yield the command that a bare value corrects: "heading 220, correction, 240"."""
    for match in _CORRECTION_PATTERN.finditer(phrase.text):
        value_range = phrase.get_token_range(match.span("value"))
        if not consumed_indices.isdisjoint(value_range):
            continue
        digits, confidence = extract_digits(match["value"]) or "0", phrase.compute_confidence(value_range)
        for command in reversed(commands):
            is_earlier_value = command.digits and command.token_range.stop <= value_range.start
            if is_earlier_value and (value := VALUE_PARSERS[command.kind](digits)):
                yield replace(
                    command, value=value, digits=digits, token_range=value_range, confidence=confidence
                )
                break
