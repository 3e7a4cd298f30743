"""The rules that link findings into one moment of the agenda, loaded from `stories.yaml`."""

from functools import cache
from pathlib import Path

import yaml

from app.scenarios.fields import Id, ScenarioBaseModel, Seconds, Text


class StoryRule(ScenarioBaseModel):
    title: Text | None = None
    question: Text
    core: frozenset[Id]
    linked: frozenset[Id] = frozenset()
    linked_by_quote: frozenset[Id] = frozenset()
    implied: frozenset[Id] = frozenset()
    gap_s: Seconds
    before_s: Seconds = 0
    after_s: Seconds = 0


@cache
def load_story_rules() -> tuple[StoryRule, ...]:
    text = Path(__file__).with_name("stories.yaml").read_text(encoding="utf-8")
    return tuple(map(StoryRule.model_validate, yaml.safe_load(text)))
