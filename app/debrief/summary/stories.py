"""Link the findings about one event into a story."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from app.debrief.flight import Polarity
from app.scenarios.stories import StoryRule, load_story_rules

_QUOTE_PATTERN = re.compile("“(.+?)”")


class TimedItem(Protocol):
    @property
    def key(self) -> str: ...

    @property
    def t_s(self) -> float: ...

    @property
    def sentence(self) -> str: ...

    @property
    def bearing(self) -> Polarity: ...


@dataclass(frozen=True)
class Story[ItemT: TimedItem]:
    rule: StoryRule
    items: list[ItemT]  # sorted by time


def get_type_id(item: TimedItem) -> str:
    """Return the finding type or the threat id of `item`. A call has none, and is in no story."""
    kind, *names = item.key.partition("@")[0].split(":")
    if kind in ("call", "look"):
        return ""
    return f"{names[-1]}_escalation" if kind == "escalation" else names[0]


def list_steps[ItemT: TimedItem](rule: StoryRule, items: Sequence[ItemT]) -> list[ItemT]:
    """Omit each of `items` that `rule` marks as implied, if another step has its polarity."""
    polarities = {item.bearing for item in items if get_type_id(item) not in rule.implied}
    return [item for item in items if get_type_id(item) not in rule.implied or item.bearing not in polarities]


def link_stories[ItemT: TimedItem](
    items: Iterable[ItemT], run_starts_s: Sequence[float] = ()
) -> list[Story[ItemT]]:
    """Return the stories of two or more `items`. An item is in at most one, and none spans two runs."""
    items_by_run: dict[int, list[ItemT]] = {}
    for item in sorted(items, key=lambda item: item.t_s):
        items_by_run.setdefault(bisect_right(run_starts_s, item.t_s), []).append(item)
    stories: list[Story[ItemT]] = []
    for remaining_items in items_by_run.values():
        for rule in load_story_rules():
            rule_stories = [story for story in _iter_stories(rule, remaining_items) if len(story.items) > 1]
            linked_keys = {item.key for story in rule_stories for item in story.items}
            remaining_items[:] = [item for item in remaining_items if item.key not in linked_keys]
            stories += rule_stories
    return stories


def _iter_stories[ItemT: TimedItem](rule: StoryRule, items: Sequence[ItemT]) -> Iterator[Story[ItemT]]:
    clusters: list[list[ItemT]] = []
    for item in (item for item in items if get_type_id(item) in rule.core):
        if clusters and item.t_s - clusters[-1][-1].t_s <= rule.gap_s:
            clusters[-1].append(item)
        else:
            clusters.append([item])
    starts_s = [cluster[0].t_s - rule.before_s for cluster in clusters]
    ends_s = [cluster[-1].t_s + rule.after_s for cluster in clusters]
    other_type_ids = (rule.linked | rule.implied | rule.linked_by_quote) - rule.core
    for item in (item for item in items if get_type_id(item) in other_type_ids):
        index = bisect_right(starts_s, item.t_s) - 1
        if get_type_id(item) in rule.linked_by_quote:
            while index >= 0 and item.t_s <= ends_s[index] and not _shares_quote(item, clusters[index]):
                index -= 1
        if index >= 0 and item.t_s <= ends_s[index]:
            clusters[index].append(item)
    return (Story(rule, sorted(cluster, key=lambda item: item.t_s)) for cluster in clusters)


def _shares_quote(item: TimedItem, other_items: Sequence[TimedItem]) -> bool:
    quotes = _QUOTE_PATTERN.findall(item.sentence)
    return any(quote in other_item.sentence for quote in quotes for other_item in other_items)
