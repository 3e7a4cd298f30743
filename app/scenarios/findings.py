"""The catalogue of finding types, loaded from the YAML files in `finding_types`."""

from functools import cache
from pathlib import Path
from typing import Literal

import yaml
from pydantic import Field

from app.scenarios.fields import Ob, OneOrMany, ScenarioBaseModel, Text

type FindingKind = Literal["flight", "radio", "consistency", "procedure", "conversation"]


class FindingType(ScenarioBaseModel):
    kind: FindingKind
    title: Text
    bearing: Literal["for", "against", "doubt", "neutral"]
    obs: OneOrMany[Ob]
    weight: int = Field(ge=0, le=100, description="Its priority on the agenda.")
    question: Text | None = None
    routine: bool = Field(False, description="A success that is counted, and not listed.")
    interpretive: bool = Field(False, description="The instructor is asked to confirm it.")
    same_as: OneOrMany[Text] = Field(
        (), description="It is omitted during a failed call or threat whose description has these words."
    )


@cache
def load_finding_types() -> dict[str, FindingType]:
    return {
        type_id: FindingType.model_validate(fields)
        for path in sorted(Path(__file__).with_name("finding_types").glob("*.yaml"))
        for type_id, fields in yaml.safe_load(path.read_text(encoding="utf-8")).items()
    }


def find_finding_type(evidence_key: str) -> FindingType | None:
    """Return the type of the finding with `evidence_key`, or None for other evidence."""
    kind, _, type_id = evidence_key.partition("@")[0].partition(":")
    finding_type = load_finding_types().get(type_id)
    return finding_type if finding_type and finding_type.kind == kind else None
