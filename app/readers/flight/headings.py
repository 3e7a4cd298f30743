"""Infer a flight parameter and its unit from a heading such as `IAS_kt`, `Alt (m)` or `vs [m/s]`."""

import re
import unicodedata
from dataclasses import dataclass, replace

from app.readers.text import normalise_name
from app.readers.units import ARBITRARY_UNIT, CONVERSIONS

# Unit: pattern of its normalised spellings. `ms` is resolved by the caller: m/s, or milliseconds in a time.
UNIT_PATTERNS = {
    "ft": "ft|feet|foot",
    "m": "m|meters?|metres?",
    "kt": "kts?|kn|knots?|kias|kcas",
    "km/h": "kmh|kph|kmph",
    "mph": "mph",
    "m/s": "ms|mps|msec|met(er|re)s(per)?sec(ond)?",
    "ft/min": "fpm|(ft|feet)(per)?min(ute)?",
    "ft/s": "fps|(ft|feet)(per)?s(ec(ond)?)?",
    "deg": "degs?|degrees?",
    "rad": "rads?|radians?",
    "%": "pct|pcnt|percent",
    "g": "g",
    "m/s²": "ms2|mps2|mss",
    "dots": "dots?",
    "ddm": "ddm",
    "0/1": "01|bool|boolean|norm|ratio",
    "s": "s|secs?|seconds?",
    "ms": "millis|milliseconds?",
    "min": "mins?|minutes?",
}
_ALTITUDE = "(alt|altitude)"
_HEADING = "(hdg|heading)"
_SELECTED = "(sel|selected|mcp|fcu|ap|target)"
_ENGINE = "(e|eng|engine)?"
# Kind: pattern of the normalised name without its unit. Of two columns, the earlier pattern takes precedence.
NAME_PATTERNS: dict[str, tuple[str, ...]] = {
    "altitude": (
        f"(ind|indicated|baro|barometric){_ALTITUDE}|{_ALTITUDE}(ind|indicated|baro|qnh)",
        f"{_ALTITUDE}(a?msl)?|a?msl{_ALTITUDE}?",
        f"(pressure|press|p){_ALTITUDE}|{_ALTITUDE}std",
    ),
    "height": (
        f"(r|rad|radio|radar)({_ALTITUDE}|height|altimeter)|{_ALTITUDE}radio",
        f"({_ALTITUDE}|height|h)?(agl|aboveground)|agl({_ALTITUDE}|height)",
    ),
    "speed": ("k?ias|(indicated)?airspeed|airspeedindicated", "k?cas|calibratedairspeed"),
    "vertical_speed": ("vs|vspd|vspeed|vvi|vsi|ivv|vert(ical)?(speed|rate|velocity)|climbrate|rateofclimb",),
    "heading": (f"mag(netic)?{_HEADING}|{_HEADING}mag(netic)?", _HEADING),
    "latitude": ("(gps)?(lat|latitude)",),
    "longitude": ("(gps)?(lon|lng|long|longitude)",),
    "gps_altitude": (f"(gps|gnss){_ALTITUDE}|{_ALTITUDE}(gps|gnss)",),
    "ground_speed": ("gs|(gnd|ground|gps)(spd|speed)",),
    "true_heading": (f"true{_HEADING}|{_HEADING}true",),
    "track": ("(gps|ground|true)?(trk|track)(angle|true)?",),
    "pitch": ("pitch(angle|attitude)?",),
    "roll": ("(roll|bank)(angle|attitude)?",),
    "load_factor": ("loadfactor|nz|gload|gforce|(vert|vertical|norm|normal)acc(el|eleration)?",),
    "gear_down": ("(landing)?gear(down|pos|position)?", "gear(handle|lever)"),
    "on_ground": ("onground|wow|weightonwheels",),
    "flaps": ("flaps?(pos|position|angle|setting)?", "flaps?(handle|lever)"),
    "speedbrake": ("(speedbrake|spdbrk|spoiler|airbrake)s?(pos|position|handle|lever)?",),
    "localizer": ("(ils)?(loc|localizer|localiser)(dev|deviation)?",),
    "glideslope": ("(ils)?(gs|glideslope|glidepath)(dev|deviation)?",),
    "selected_altitude": (f"{_SELECTED}{_ALTITUDE}|{_ALTITUDE}(sel|selected|bug)",),
    "selected_heading": (f"{_SELECTED}{_HEADING}|{_HEADING}(sel|selected|bug)",),
    "selected_speed": (f"{_SELECTED}(ias|spd|speed|airspeed)|(ias|spd|speed|airspeed)(sel|selected|bug)",),
    "selected_vertical_speed": (f"{_SELECTED}(vs|vspd|verticalspeed)|(vs|verticalspeed)(sel|selected|bug)",),
    "autopilot": ("(ap|autopilot)(on|engaged|master)?",),
    "autothrottle": ("(athr|autothrottle|autothrust)(on|engaged|active)?",),
    **{
        f"n1_{n}": (f"n1{_ENGINE}{n}|{_ENGINE}{n}n1{side}",)
        for n, side in enumerate(("|n1(l|left)?", "|n1(r|right)", "", ""), start=1)
    },
    **{f"power_{n}": (f"(power|pwr){_ENGINE}{n}|{_ENGINE}{n}(power|pwr)",) for n in (1, 2)},
    **{
        f"rpm_{n}": (f"rpm{_ENGINE}{n}|{_ENGINE}{n}rpm{side}",)
        for n, side in enumerate(("|(engine)?rpm(l|left)?", "|rpm(r|right)"), start=1)
    },
}
# Names that could also mean another parameter: proposed for confirmation, but never applied without it.
UNCERTAIN_NAME_PATTERNS = {
    "speed": "speed|spd",
    "track": "course",
    "altitude": "ele|elevation",
    "height": "height",
}
VERTICAL_KINDS = {"altitude", "height", "gps_altitude"}
MOTION_KINDS = {"speed", "ground_speed", "latitude"}
CORE_KINDS = VERTICAL_KINDS | MOTION_KINDS | {"longitude", "vertical_speed"}
# Units that a heading often leaves out. No unit is assumed for a length or a speed.
ASSUMED_UNITS = ("deg", "g", "%")


@dataclass(frozen=True)
class HeadingMeaning:
    kind: str
    unit: str | None  # None if the heading does not determine it
    rank: int = 0  # index of the matching pattern; lower takes precedence
    is_certain: bool = True
    is_unit_assumed: bool = False  # `unit` is the usual one, and only the values can confirm it


def parse_unit(text: str) -> str | None:
    """Return the key of `UNIT_PATTERNS` that `text` spells, or None."""
    key = normalise_name(text.replace("°", "deg").replace("%", "pct"))
    unit = next((unit for unit, pattern in UNIT_PATTERNS.items() if re.fullmatch(pattern, key)), None)
    is_rate = re.search(r"(?i)[a-z°][\s/_-]+s\W*$", text)  # `deg/s` is not the plural `degs`
    return None if is_rate and unit in ("deg", "rad", "kt") else unit


def split_heading(heading: str, declared_unit: str = "") -> list[tuple[str, str]]:
    """List the ways to split `heading` into a normalised name and a unit text, longest unit first.

    The last entry is the whole heading with `declared_unit`, the cell of the table's unit row.
    """
    text = unicodedata.normalize("NFKC", heading[:200]).replace("°", " deg").replace("%", " pct")
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)
    splits = [
        (normalise_name(text[: match.start()]), text[match.end() :])
        for match in re.finditer(r"[\W_]+", text)
        if parse_unit(text[match.end() :])
    ]
    if bracketed := re.fullmatch(r"(.+?)[(\[]([^(\[]*)[)\]]\s*", text):
        splits.append((normalise_name(bracketed[1]), bracketed[2]))
    return [*splits, (normalise_name(text), declared_unit)]


def infer_flight_parameter(heading: str, declared_unit: str = "") -> HeadingMeaning | None:
    """Return the flight parameter that `heading` names, or None."""
    meanings = [
        meaning
        for name, unit_text in split_heading(heading, declared_unit)
        for meaning in _match_name(name, unit_text)
    ]
    return next((meaning for meaning in meanings if meaning.unit), meanings[0] if meanings else None)


def _match_name(name: str, unit_text: str) -> list[HeadingMeaning]:
    if name in ("kias", "kcas"):
        unit_text = unit_text or "kt"
    meanings = [
        HeadingMeaning(kind, None, rank)
        for kind, patterns in NAME_PATTERNS.items()
        for rank, pattern in enumerate(patterns)
        if re.fullmatch(pattern, name)
    ] or [
        HeadingMeaning(kind, None, len(NAME_PATTERNS[kind]), is_certain=False)
        for kind, pattern in UNCERTAIN_NAME_PATTERNS.items()
        if re.fullmatch(pattern, name)
    ]
    # A name with a unit of another dimension is another quantity: `Pitch (deg/s)` is a rate.
    return [
        resolved
        for meaning in meanings
        if (resolved := _resolve_unit(meaning, unit_text)).unit or not unit_text or meaning.kind in CORE_KINDS
    ]


def _resolve_unit(meaning: HeadingMeaning, unit_text: str) -> HeadingMeaning:
    units = list(CONVERSIONS[meaning.kind])
    if units == [ARBITRARY_UNIT] or (not unit_text and units[0] in ("0/1", "rpm")):
        return replace(meaning, unit=units[0])
    if not unit_text and units[0] in ASSUMED_UNITS:
        return replace(meaning, unit=units[0], is_unit_assumed=True)
    return replace(meaning, unit=unit if (unit := parse_unit(unit_text)) in units else None)
