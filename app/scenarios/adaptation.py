"""The `adaptation` section of a scenario file: rules for sending advice to the simulator."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from app.scenarios.fields import Id, OneOrMany, ScenarioBaseModel, Seconds, Text


class AdviceRule(ScenarioBaseModel):
    """With `event`, it fires at that event. With `load` alone, it holds for as long as that load does."""

    id: Id
    title: Text
    advise: Annotated[
        OneOrMany[Id], Field(min_length=1, description="With several actions, each takes its turn.")
    ]
    load: Literal["low", "optimal", "high"] | None = None
    event: OneOrMany[Text] = Field((), description="Names in the simulator's log.")
    despite_guidance: bool = Field(False, description="Only if this event already drew advice in this step.")
    after_s: Seconds = Field(0, description="How long the load must have stood.")
    lasts_s: Seconds | None = Field(None, gt=0, description="Ten seconds for an event, unless told.")
    rest_s: Seconds = Field(0, description="How long after it ends until it may fire again.")

    @model_validator(mode="after")
    def _validate_condition(self) -> Self:
        if not (self.load or self.event):
            raise ValueError("An advice rule needs a load, an event, or both.")
        if self.despite_guidance and not self.event:
            raise ValueError("despite_guidance needs an event.")
        return self


class Adaptation(ScenarioBaseModel):
    settle_s: Seconds = Field(10, description="A new load counts once it has held for this long.")
    hold_s: Seconds = Field(30, description="A load that has counted stands for at least this long.")
    rules: OneOrMany[AdviceRule] = Field((), description="An event fires the first rule that fits it.")

    @model_validator(mode="after")
    def _validate_unique_ids(self) -> Self:
        ids = [rule.id for rule in self.rules]
        if duplicate_id := next((rule_id for rule_id in ids if ids.count(rule_id) > 1), None):
            raise ValueError(f"Two advice rules have the id '{duplicate_id}'.")
        return self

    def list_actions(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(action for rule in self.rules for action in rule.advise))
