"""The fields in which the lesson builder shows flight path limits: labels, units, defaults and ranges."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from app.flight.limits import AircraftClass, apply_overrides, load_aircraft_classes
from app.scenarios.limits import CriterionLimit, ExceedanceLimit, LimitOverrides
from app.services.scenarios.builder.choices import format_setting

MIN_GATE_FT, MAX_GATE_FT = 100, 3000


class _Quantity(NamedTuple):
    label: str
    unit: str
    minimum_range: tuple[float, float] | None = None  # None: the form has no field for the bound
    maximum_range: tuple[float, float] | None = None


_GATE_QUANTITIES = {
    "speed": _Quantity("Speed, from target", "kt", (-50, 0), (0, 100)),
    "sink_rate": _Quantity("Sink rate", "ft/min", None, (100, 10_000)),
    "bank": _Quantity("Bank", "°", None, (1, 90)),
    "localizer": _Quantity("Localizer", "dots", None, (0.1, 5)),
    "glideslope": _Quantity("Glideslope", "dots", None, (0.1, 5)),
    "gear": _Quantity("Gear down", ""),
    "flaps": _Quantity("Flaps, of landing setting", "%", (0, 100)),
    "thrust": _Quantity("Thrust", "% N1", (0, 110)),
}
_EXCEEDANCE_QUANTITIES = {
    "bank": _GATE_QUANTITIES["bank"],
    "bank_near_ground": _GATE_QUANTITIES["bank"]._replace(label="Bank near the ground"),
    "pitch": _Quantity("Pitch", "°", (-90, 0), (0, 90)),
    "sink_rate": _GATE_QUANTITIES["sink_rate"],
    "sink_rate_near_ground": _GATE_QUANTITIES["sink_rate"]._replace(label="Sink rate near the ground"),
    "airspeed": _Quantity("Airspeed", "kt", None, (30, 600)),
    "approach_speed": _GATE_QUANTITIES["speed"]._replace(label="Approach speed, from target"),
    "selected_altitude": _Quantity("Altitude, from selected", "ft", (-2000, 0), (0, 2000)),
}
_LANDING_QUANTITIES = {
    "threshold_height": _Quantity("Height over the threshold", "ft", (0, 500), (1, 500)),
    "touchdown_distance": _Quantity("Distance past the threshold", "ft", (0, 15_000), (1, 15_000)),
    "touchdown_sink_rate": _Quantity("Sink rate", "ft/min", None, (50, 2000)),
}


@dataclass(frozen=True)
class LimitField:
    key: str  # in `LessonChoices.limits`
    label: str
    unit: str
    default: str | None
    lowest: float
    highest: float


@dataclass(frozen=True)
class LimitRow:
    key: str
    label: str
    is_judged_by_default: bool
    is_advisory_by_default: bool | None  # None: the limit has no `advisory` setting
    initial_values: dict[str, str]  # set on switching on a limit that the aircraft class lacks
    fields: tuple[LimitField, ...]


@dataclass(frozen=True)
class LimitGroup:
    key: str
    title: str
    is_removable: bool
    rows: tuple[LimitRow, ...]


@dataclass(frozen=True)
class LimitForm:
    aircraft_class: str  # the class whose defaults are shown
    approach_speed: LimitField
    default_decision_gate_ft: int
    gate_heights_ft: tuple[int, ...]
    groups: tuple[LimitGroup, ...]


def build_limit_form(limits: Mapping[str, str]) -> LimitForm:
    """Return the form for the class and gates in `limits`. Invalid values in `limits` are ignored."""
    classes = load_aircraft_classes()
    transport = classes["transport"]
    aircraft = classes.get(limits.get("aircraft_class", ""), transport)
    height_texts = [key.split(".")[1] for key in limits if key.startswith("gates.")]
    heights_ft = {
        int(text) for text in (limits.get("decision_gate_ft", ""), *height_texts) if is_gate_height(text)
    }
    gates = {
        height_ft: _get_gate_defaults(aircraft, height_ft)
        for height_ft in sorted({*aircraft.gates, *heights_ft}, reverse=True)
    }
    groups = [
        LimitGroup(
            f"gates.{height_ft}",
            f"{height_ft:,} ft gate",
            height_ft not in aircraft.gates,
            tuple(_iter_rows(f"gates.{height_ft}", _GATE_QUANTITIES, defaults, transport.gates[500])),
        )
        for height_ft, defaults in gates.items()
    ]
    exceedance_rows = _iter_rows(
        "exceedances", _EXCEEDANCE_QUANTITIES, aircraft.exceedances, transport.exceedances
    )
    landing_rows = _iter_rows("landing", _LANDING_QUANTITIES, aircraft.landing, transport.landing)
    groups += [
        LimitGroup("exceedances", "Exceedances", False, tuple(exceedance_rows)),
        LimitGroup("landing", "Touchdown", False, tuple(landing_rows)),
    ]
    approach_speed = LimitField("approach_speed_kt", "Target approach speed", "kt", None, 30, 250)
    return LimitForm(aircraft.name, approach_speed, aircraft.decision_gate_ft, tuple(gates), tuple(groups))


def is_gate_height(text: str) -> bool:
    return text.isdecimal() and len(text) < 5 and MIN_GATE_FT <= int(text) <= MAX_GATE_FT


def _get_gate_defaults(aircraft: AircraftClass, height_ft: int) -> Mapping[Any, CriterionLimit]:
    return apply_overrides(aircraft, LimitOverrides.model_validate({"gates": {height_ft: {}}})).gates[
        height_ft
    ]


def _iter_rows(
    prefix: str,
    quantities: Mapping[str, _Quantity],
    defaults: Mapping[Any, CriterionLimit],
    fallbacks: Mapping[Any, CriterionLimit],
) -> Iterator[LimitRow]:
    """`fallbacks` has every name in `quantities`, and gives the initial values that `defaults` lacks."""
    for name, quantity in quantities.items():
        key, fallback = f"{prefix}.{name}", fallbacks[name]
        default = defaults.get(name, type(fallback).model_validate({}))
        initial_settings = {} if name in defaults else fallback.model_dump(exclude_unset=True)
        yield LimitRow(
            key,
            quantity.label,
            name in defaults,
            default.advisory if isinstance(default, ExceedanceLimit) else None,
            {f"{key}.{setting}": format_setting(value) for setting, value in initial_settings.items()},
            tuple(_iter_fields(key, quantity, default)),
        )


def _iter_fields(key: str, quantity: _Quantity, default: CriterionLimit) -> Iterator[LimitField]:
    settings = [
        ("minimum", "At least", quantity.unit, quantity.minimum_range),
        ("maximum", "At most", quantity.unit, quantity.maximum_range),
    ]
    if isinstance(default, ExceedanceLimit):
        settings += [("below_ft", "Only below", "ft", (1, 60_000)), ("at_least_s", "Lasting", "s", (0, 3600))]
    if key == "landing.touchdown_distance":
        settings += [("runway_fraction", "Within runway share", "of 1", (0.05, 1))]
    for setting, label, unit, value_range in settings:
        if value_range:
            value = getattr(default, setting)
            default_text = None if value is None else format_setting(value)
            yield LimitField(f"{key}.{setting}", label, unit, default_text, *value_range)
