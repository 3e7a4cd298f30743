"""The choices of the lesson builder, and how they are read from a scenario."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from app.phraseology.matching.pattern_parser import expand_variants
from app.scenarios.model import CallRule, ExerciseName, Scenario, SpeakerRole, ThreatRule

# The bound on a request. The schema's tighter bounds are reported as a `LessonProblem`.
FormText = Annotated[str, Field(max_length=10_000)]

PROCEDURE_TITLES = {"airbus": "Airbus", "boeing": "Boeing", "light": "Light aircraft"}
EXERCISE_TITLES: dict[ExerciseName, str] = {
    "takeoff": "Take-off",
    "rejected_takeoff": "Rejected take-off",
    "engine_failure": "Engine failure",
    "approach": "Approach and landing",
    "go_around": "Go-around",
}


class LessonRuleChoice(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    judged: bool
    required: bool = Field(description="Always true for a threat.")
    role: SpeakerRole
    wordings: list[FormText] = Field(max_length=5000, description="The first is the standard wording.")


class LessonChoices(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    title: FormText
    description: FormText
    exercises: list[ExerciseName] = Field(max_length=100)
    focus: list[FormText] = Field(max_length=100, description="Competency codes.")
    limits: dict[FormText, FormText] = Field(
        max_length=500,
        description='By path under `limits`: `{"gates.500.speed.maximum": "10"}`. '
        '`"gates.300": ""` adds a gate.',
    )
    rules: dict[FormText, LessonRuleChoice] = Field(
        max_length=5000, description="By `calls.ID` or `threats.ID`. A rule that is left out is unchanged."
    )


@dataclass(frozen=True)
class LessonProblem:
    field: str  # a path in `LessonChoices`, such as `title` or `rules.calls.rotate`
    message: str


def read_choices(scenario: Scenario) -> LessonChoices:
    """`scenario` must include the rules that are switched off."""
    overrides = scenario.limits.model_dump(exclude_unset=True, exclude_none=True)
    return LessonChoices(
        title=scenario.title,
        description=scenario.description,
        exercises=[
            name for name in EXERCISE_TITLES if scenario.exercises is None or name in scenario.exercises
        ],
        focus=list(scenario.focus),
        limits=dict(_iter_leaves(overrides)),
        rules={key: read_rule_choice(rule) for key, rule in index_rules(scenario).items()},
    )


def index_rules(scenario: Scenario) -> dict[str, CallRule | ThreatRule]:
    """Return the rules that give verdicts, by their key in `LessonChoices.rules`. Cues are excluded."""
    rules: dict[str, CallRule | ThreatRule] = {f"threats.{threat.id}": threat for threat in scenario.threats}
    return rules | {f"calls.{call.id}": call for call in scenario.calls if call.trigger}


def read_rule_choice(rule: CallRule | ThreatRule) -> LessonRuleChoice:
    is_optional = isinstance(rule, CallRule) and rule.optional
    return LessonRuleChoice(
        judged=rule.judged, required=not is_optional, role=rule.role, wordings=expand_wordings(rule.say)
    )


def expand_wordings(patterns: Iterable[str]) -> list[str]:
    """Return the distinct variants of `patterns`, which have no optional words or alternatives."""
    return list(dict.fromkeys(variant for pattern in patterns for variant in expand_variants(pattern)))


def format_setting(value: bool | float | str) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return value if isinstance(value, str) else repr(value).removesuffix(".0")


def _iter_leaves(mapping: Mapping[Any, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, value in mapping.items():
        if not isinstance(value, dict):
            yield f"{prefix}{name}", format_setting(value)
            continue
        if prefix == "gates.":
            yield f"{prefix}{name}", ""
        yield from _iter_leaves(value, f"{prefix}{name}.")
