"""Group evidence into the moments that compete for the agenda, and weigh them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from app.debrief.result import Call, Evidence
from app.debrief.summary.stories import get_type_id, link_stories, list_steps
from app.scenarios.findings import find_finding_type
from app.scenarios.stories import StoryRule

FOCUS_WEIGHT_FACTOR = 1.5
LINKED_FAULT_WEIGHT = 5  # added for each further fault of a story
_POLARITY_ORDER = ("against", "doubt", "for", "neutral")

_WEIGHTS = {
    ("threat", "missed"): 100,
    ("threat", "late"): 90,
    ("threat", "unclear"): 85,
    ("threat", "not_recorded"): 55,
    ("threat", "pending"): 55,
    ("threat", "called"): 100,
    ("marker", None): 95,
    ("escalation", "missed"): 80,
    ("escalation", "made"): 80,
    ("escalation", "unclear"): 45,
    ("observation", None): 75,
    ("call", "wrong_value"): 70,
    ("call", "missed"): 45,
    ("call", "incomplete"): 40,
    ("call", "late"): 35,
    ("call", "non_standard"): 25,
    ("call", "made"): 20,
    ("call", "unclear"): 15,
    ("scan", None): 40,
}


@dataclass(frozen=True)
class Moment:
    """One evidence item, or a story. `lead` gives its key and polarity.

    `keys` includes rejected items, so that a ruling on one step does not unpin or restore the story.
    """

    lead: Evidence
    keys: frozenset[str]
    steps: tuple[Evidence, ...] = ()
    rule: StoryRule | None = None

    def list_faults(self) -> list[Evidence]:
        return [step for step in self.steps if step.bearing == "against"]


def build_moments(evidence: Sequence[Evidence], run_starts_s: Sequence[float]) -> list[Moment]:
    """Return moments that hold each item of `evidence` once, except rejected ones."""
    moments = []
    for story in link_stories((item for item in evidence if not item.is_routine), run_starts_s):
        items = [item for item in story.items if item.status != "rejected"]
        steps = tuple(list_steps(story.rule, items))
        if any(get_type_id(item) in story.rule.core for item in items):
            lead = min(steps, key=lambda item: (_POLARITY_ORDER.index(item.bearing), -compute_weight(item)))
            keys = frozenset(item.key for item in story.items)
            moments.append(Moment(lead, keys, steps if len(steps) > 1 else (), story.rule))
    linked_keys = {key for moment in moments for key in moment.keys}
    return moments + [
        Moment(item, frozenset({item.key}))
        for item in evidence
        if item.status != "rejected" and item.key not in linked_keys
    ]


def rank_moments(
    moments: Sequence[Moment], calls: Sequence[Call], focus_obs: frozenset[str]
) -> list[tuple[float, Moment]]:
    """Return `(weight, moment)` pairs by descending weight.

    Each repetition of a topic divides the weight by 3, so that the agenda is varied.
    """
    # Among routine calls, a longer wording is more informative and ranks higher.
    word_counts = {call.key: len(call.expected.split()) for call in calls}

    def weigh_moment(moment: Moment) -> float:
        faults = moment.list_faults()
        weight = compute_weight(moment.lead) + min(word_counts.get(moment.lead.key, 0), 20) / 5
        weight += LINKED_FAULT_WEIGHT * len(faults[1:])
        is_in_focus = any(focus_obs.intersection(item.obs) for item in (moment.lead, *faults))
        return weight * FOCUS_WEIGHT_FACTOR if is_in_focus else weight

    topic_counts: Counter[tuple[str, bool]] = Counter()
    ranked_moments = []
    weighted_moments = [
        (weigh_moment(moment), moment)
        for moment in moments
        if moment.lead.kind != "look" and (compute_weight(moment.lead) or not moment.lead.is_routine)
    ]
    for weight, moment in sorted(weighted_moments, key=lambda pair: -pair[0]):
        topic = (moment.lead.key.partition("@")[0], moment.lead.bearing == "for")
        ranked_moments.append((weight / 3 ** min(topic_counts[topic], 5), moment))
        topic_counts[topic] += 1
    return sorted(ranked_moments, key=lambda pair: -pair[0])


def compute_weight(item: Evidence) -> float:
    if finding_type := find_finding_type(item.key):
        is_downgraded = item.bearing == "doubt" and finding_type.bearing != "doubt"
        return finding_type.weight * (0.6 if is_downgraded else 1)
    weight = _WEIGHTS.get((item.kind, item.outcome), 0)
    is_unreliable = (item.kind == "scan" and item.bearing == "doubt") or (
        item.kind == "call" and item.basis == "log"
    )
    return weight * 0.8 if is_unreliable else weight
