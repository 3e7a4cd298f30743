"""Aircraft classes and their limits, loaded from limits.yaml and overridden by a scenario."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import yaml
from pydantic import BaseModel, ConfigDict

from app.scenarios.limits import (
    CriterionLimit,
    CriterionName,
    ExceedanceLimit,
    ExceedanceName,
    LandingCriterionName,
    LandingLimit,
    LimitOverrides,
)


class AircraftClass(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    min_flying_speed_kt: float
    max_taxi_speed_kt: float
    max_go_around_height_ft: float
    holds_approach_speed: bool  # the speed on short final is at least the target speed
    circuit_radius_nm: float | None = None  # further from the airfield, an exceedance is advisory
    approach_speed_kt: float | None = None
    decision_gate_ft: int
    gates: dict[int, dict[CriterionName, CriterionLimit]]
    exceedances: dict[ExceedanceName, ExceedanceLimit]
    landing: dict[LandingCriterionName, LandingLimit]


@cache
def load_aircraft_classes() -> dict[str, AircraftClass]:
    document = yaml.safe_load(Path(__file__).with_name("limits.yaml").read_text(encoding="utf-8"))
    return {name: AircraftClass(name=name, **fields) for name, fields in document.items()}


def apply_overrides(aircraft: AircraftClass, overrides: LimitOverrides) -> AircraftClass:
    """A gate at a new height starts with the limits of the nearest gate of `aircraft`."""
    decision_gate_ft = overrides.decision_gate_ft or aircraft.decision_gate_ft
    gates = {}
    for height_ft in {*aircraft.gates, *overrides.gates, decision_gate_ft}:
        _, nearest_ft = min((abs(gate_ft - height_ft), gate_ft) for gate_ft in aircraft.gates)
        gates[height_ft] = _merge_limits(aircraft.gates[nearest_ft], overrides.gates.get(height_ft, {}))
    return aircraft.model_copy(
        update={
            "approach_speed_kt": overrides.approach_speed_kt,
            "decision_gate_ft": decision_gate_ft,
            "gates": gates,
            "exceedances": _merge_limits(aircraft.exceedances, overrides.exceedances),
            "landing": _merge_limits(aircraft.landing, overrides.landing),
        }
    )


def _merge_limits[Name, Limit: CriterionLimit](
    defaults: Mapping[Name, Limit], overrides: Mapping[Name, Limit]
) -> dict[Name, Limit]:
    limits = dict(defaults)
    for name, override in overrides.items():
        limits[name] = defaults.get(name, override).model_copy(update=override.model_dump(exclude_unset=True))
    return {name: limit for name, limit in limits.items() if limit.judged}
