"""Preview the verdicts of a draft scenario on a recorded session. Nothing is saved."""

from dataclasses import dataclass, replace

from app.debrief.flight import Polarity
from app.debrief.judge import judge_flight
from app.debrief.result import OUTCOME_LABELS, Call, Debrief, Evidence, Threat
from app.debrief.verdicts.evidence import OUTCOME_POLARITIES
from app.scenarios import parse_scenario
from app.scenarios.findings import load_finding_types
from app.services.common.current_user import STAFF_ROLES, Viewer
from app.services.debrief.queries import get_debrief
from app.services.scenarios.queries import load_current_framework
from app.store.database import read_transaction

MAX_LISTED_VERDICTS = 500
REMOVED_OUTCOME = "No longer judged"
REMOVED_FINDING_OUTCOME = "No longer found"
FINDING_OUTCOMES: dict[Polarity, str] = {
    "for": "For",
    "against": "Against",
    "doubt": "Unclear",
    "neutral": "Noted",
}


@dataclass(frozen=True)
class PreviewVerdict:
    key: str
    title: str
    outcome: str
    was: str | None  # the outcome under the session's stored scenario
    bearing: Polarity
    sentence: str
    at_s: float | None  # from the scenario's start


@dataclass(frozen=True)
class ScenarioPreview:
    """Outcomes are display labels. `items` lists changed verdicts first, then threats, calls and findings."""

    items: tuple[PreviewVerdict, ...]
    unlisted: int
    never_due: tuple[str, ...]  # titles of calls that gave no verdict
    notes: tuple[str, ...]
    changed_count: int  # includes unlisted verdicts
    agenda: tuple[str, ...]  # titles, in order


def preview_scenario(viewer: Viewer, session_id: str, text: str) -> ScenarioPreview:
    viewer.require_role(*STAFF_ROLES)
    with read_transaction() as db:
        framework = load_current_framework(db)
    draft = parse_scenario(text, framework=framework)
    view = get_debrief(viewer, session_id, "record")
    draft_debrief = judge_flight(view.flight, draft, framework)
    previous_items = {item.key: item for item in _list_verdicts(view.debrief)}
    items = [
        replace(item, was=previous_items[item.key].outcome) if item.key in previous_items else item
        for item in _list_verdicts(draft_debrief)
    ]
    draft_keys = {item.key for item in items}
    items += [
        replace(
            item,
            outcome=REMOVED_FINDING_OUTCOME if _is_finding_key(item.key) else REMOVED_OUTCOME,
            was=item.outcome,
            bearing="neutral",
            sentence=f"Before: {item.sentence}",
        )
        for item in previous_items.values()
        if item.key not in draft_keys
    ]
    items.sort(key=lambda item: item.was == item.outcome)
    triggered_call_ids = {call.id for call in draft_debrief.calls}
    untriggered_titles = (
        rule.title
        for rule in draft.calls
        if rule.trigger and rule.judged and not rule.optional and rule.id not in triggered_call_ids
    )
    changed_count = sum(item.was != item.outcome for item in items)
    unlisted_count = max(0, len(items) - MAX_LISTED_VERDICTS)
    return ScenarioPreview(
        tuple(items[:MAX_LISTED_VERDICTS]),
        unlisted_count,
        tuple(untriggered_titles),
        draft_debrief.notes,
        changed_count,
        tuple(item.title for item in draft_debrief.agenda),
    )


def _list_verdicts(debrief: Debrief) -> list[PreviewVerdict]:
    """Return the threats, calls and findings of `debrief`, with `was=None`."""
    verdicts: list[Threat | Call] = [*debrief.threats, *debrief.calls]
    findings = [item for item in debrief.evidence if _is_finding_key(item.key)]
    return [
        *(_build_rule_verdict(verdict, debrief.start_s) for verdict in verdicts),
        *(_build_finding_verdict(finding, debrief.start_s) for finding in findings),
    ]


def _is_finding_key(key: str) -> bool:
    kind, _, type_id = key.partition("@")[0].partition(":")
    finding_type = load_finding_types().get(type_id)
    return finding_type is not None and finding_type.kind == kind


def _build_rule_verdict(item: Threat | Call, start_s: float) -> PreviewVerdict:
    t_s = item.trigger_s if isinstance(item, Call) else item.span.start_s if item.span else None
    polarity = OUTCOME_POLARITIES.get(item.outcome, "neutral")
    at_s = None if t_s is None else t_s - start_s
    return PreviewVerdict(
        item.key, item.title, OUTCOME_LABELS[item.outcome], None, polarity, item.sentence, at_s
    )


def _build_finding_verdict(item: Evidence, start_s: float) -> PreviewVerdict:
    outcome = FINDING_OUTCOMES[item.bearing]
    return PreviewVerdict(
        item.key, item.title, outcome, None, item.bearing, item.sentence, item.t_s - start_s
    )
