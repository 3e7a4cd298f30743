"""Three-way merge of lesson choices, for a save conflict."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from app.scenarios.model import Scenario
from app.services.scenarios.builder.choices import LessonChoices, index_rules, read_choices
from app.services.scenarios.builder.limit_form import build_limit_form
from app.services.scenarios.builder.writing import normalise_choices

type ChoicePath = tuple[str, ...]

_FIELD_LABELS = {
    "title": "Name",
    "description": "Description",
    "exercises": "Exercises",
    "focus": "Competencies in focus",
    "aircraft_class": "Aircraft class",
    "approach_speed_kt": "Target approach speed",
    "decision_gate_ft": "Decision gate",
}


@dataclass(frozen=True)
class LessonMerge:
    choices: LessonChoices
    latest_changes: tuple[str, ...]  # labels of the choices that the latest version changed
    conflicts: tuple[str, ...]  # labels of those that the draft changed differently


def merge_choices(base: Scenario, draft: LessonChoices, latest: Scenario) -> LessonMerge:
    """Apply the changes from `base` to `draft` to the choices of `latest`. `draft` wins a conflict."""
    base_choices, latest_choices = (normalise_choices(read_choices(entry)) for entry in (base, latest))
    draft = draft.model_copy(update={"rules": base_choices.rules | draft.rules})
    base_values, latest_values = _flatten_choices(base_choices), _flatten_choices(latest_choices)
    draft_changes = _diff_values(base_values, _flatten_choices(draft))
    latest_changes = _diff_values(base_values, latest_values)
    conflicts = [path for path, value in draft_changes.items() if latest_changes.get(path, value) != value]
    merged: dict[str, Any] = {"exercises": [], "focus": [], "limits": {}, "rules": {}}
    for path, value in (latest_values | draft_changes).items():
        match path:
            case _ if value is None:
                pass
            case ("exercises" | "focus" as field, member):
                merged[field].append(member)
            case ("limits", key):
                merged["limits"][key] = value
            case ("rules", key, setting) if key in latest_choices.rules:
                merged["rules"].setdefault(key, {})[setting] = value
            case (field,):
                merged[field] = value
    labels = _build_labels(base, draft) | _build_labels(latest, latest_choices)
    return LessonMerge(
        normalise_choices(LessonChoices.model_validate(merged)),
        tuple(dict.fromkeys(_find_label(path, labels) for path in latest_changes)),
        tuple(dict.fromkeys(_find_label(path, labels) for path in conflicts)),
    )


def _flatten_choices(choices: LessonChoices) -> dict[ChoicePath, Any]:
    values: dict[ChoicePath, Any] = {("title",): choices.title, ("description",): choices.description}
    values |= {("exercises", name): True for name in choices.exercises}
    values |= {("focus", code): True for code in choices.focus}
    values |= {("limits", key): text for key, text in choices.limits.items()}
    return values | {
        ("rules", key, name): value for key, rule in choices.rules.items() for name, value in rule
    }


def _diff_values(
    original: Mapping[ChoicePath, Any], updated: Mapping[ChoicePath, Any]
) -> dict[ChoicePath, Any]:
    """Return the values of `updated` that differ. A removed path has the value None."""
    return {
        path: updated.get(path) for path in {**original, **updated} if original.get(path) != updated.get(path)
    }


def _build_labels(scenario: Scenario, choices: LessonChoices) -> dict[str, str]:
    labels = _FIELD_LABELS | {key: f"“{rule.title}”" for key, rule in index_rules(scenario).items()}
    for group in build_limit_form(choices.limits).groups:
        labels |= {group.key: group.title} | {row.key: f"{group.title}: {row.label}" for row in group.rows}
    return labels


def _find_label(path: ChoicePath, labels: Mapping[str, str]) -> str:
    key = path[1] if path[0] in ("limits", "rules") else path[0]
    return labels.get(key) or labels.get(key.rpartition(".")[0], "Limits")
