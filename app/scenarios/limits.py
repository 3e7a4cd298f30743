"""The schema of flight path limits. A scenario's `limits` section overrides those of the aircraft class."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from app.scenarios.fields import ScenarioBaseModel, Seconds

type AircraftClassName = Literal["transport", "light"]
type CriterionName = Literal[
    "sink_rate", "speed", "bank", "localizer", "glideslope", "gear", "flaps", "thrust"
]
type ExceedanceName = Literal[
    "bank",
    "bank_near_ground",
    "pitch",
    "sink_rate",
    "sink_rate_near_ground",
    "airspeed",
    "approach_speed",
    "selected_altitude",
]
type LandingCriterionName = Literal["threshold_height", "touchdown_distance", "touchdown_sink_rate"]

GateHeight = Annotated[int, Field(ge=100, le=3000)]


class CriterionLimit(ScenarioBaseModel):
    minimum: float | None = None
    maximum: float | None = None
    judged: bool = Field(True, description="False switches this limit off.")

    @model_validator(mode="after")
    def _validate_order(self) -> Self:
        if self.minimum is not None and self.maximum is not None and self.minimum > self.maximum:
            raise ValueError(f"The minimum, {self.minimum:g}, is above the maximum, {self.maximum:g}.")
        return self

    def is_exceeded_by(self, value: float) -> bool:
        is_low = self.minimum is not None and value < self.minimum
        return is_low or (self.maximum is not None and value > self.maximum)


class ExceedanceLimit(CriterionLimit):
    below_ft: float | None = Field(None, gt=0, description="It applies only below this height.")
    at_least_s: Seconds = Field(3, description="A shorter excursion is not reported.")
    advisory: bool = Field(False, description="It is listed to discuss, and not against the crew.")


class LandingLimit(CriterionLimit):
    runway_fraction: float | None = Field(
        None, gt=0, le=1, description="For `touchdown_distance`: the maximum, as a share of the runway."
    )
    ample_runway_ft: float | None = Field(
        None, gt=0, description="The maximum does not apply with this much runway left after touchdown."
    )


class LimitOverrides(ScenarioBaseModel):
    """Whatever is left out keeps the value of the aircraft class."""

    aircraft_class: AircraftClassName | None = Field(None, description="By default, from the speeds flown.")
    approach_speed_kt: float | None = Field(
        None, ge=30, le=250, description="The target speed, for flight data with no selected speed."
    )
    decision_gate_ft: GateHeight | None = Field(
        None, description="An approach that is unstable at or below this height calls for a go-around."
    )
    gates: dict[GateHeight, dict[CriterionName, CriterionLimit]] = Field(default_factory=dict, max_length=6)
    exceedances: dict[ExceedanceName, ExceedanceLimit] = Field(default_factory=dict)
    landing: dict[LandingCriterionName, LandingLimit] = Field(default_factory=dict)
