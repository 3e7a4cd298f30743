"""Write the lesson builder's choices into scenario YAML. Only the values that differ are replaced."""

import hashlib
import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

from app.phraseology.matching.pattern_parser import expand_variants
from app.scenarios import load_builtin_texts
from app.scenarios.model import CallRule, Scenario, ThreatRule
from app.scenarios.yaml_editing import YamlDocument, load_document, update_text
from app.services.scenarios.builder.choices import (
    EXERCISE_TITLES,
    LessonChoices,
    LessonRuleChoice,
    expand_wordings,
    format_setting,
    index_rules,
    read_choices,
    read_rule_choice,
)

MAX_NAME_STEM_LENGTH = 50
MAX_LIMIT_DEPTH = 4
_HEADER_KEYS = ("name", "title", "description", "procedures", "exercises", "focus", "multi_crew", "limits")
_NEW_LESSON_COMMENT = "# Written by the lesson builder, which keeps any edits that are made here.\n"
_GROUPED_NUMBER_PATTERN = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+")


def normalise_choices(choices: LessonChoices) -> LessonChoices:
    """Remove control characters, blank wordings and blank limits, and normalise typed numbers."""
    limits = {key: _normalise_number(text) for key, text in choices.limits.items()}
    return choices.model_copy(
        update={
            "title": _normalise_line(choices.title),
            "description": "\n".join(map(_normalise_line, choices.description.strip().split("\n"))).strip(),
            "exercises": [name for name in EXERCISE_TITLES if name in choices.exercises],
            "focus": list(dict.fromkeys(choices.focus)),
            "limits": {key: text for key, text in limits.items() if text or re.fullmatch(r"gates\.\w+", key)},
            "rules": {
                key: rule.model_copy(
                    update={"wordings": list(filter(None, map(_normalise_line, rule.wordings)))}
                )
                for key, rule in choices.rules.items()
            },
        }
    )


def derive_name(title: str) -> str:
    """Return the scenario name for `title`. It has a hash suffix if any letter or digit is dropped."""
    decomposed = unicodedata.normalize("NFKD", title.casefold())
    letters = "".join(character for character in decomposed if not unicodedata.combining(character))
    stem = "-".join(re.findall(r"[a-z0-9]+", letters))
    if 0 < len(stem) <= MAX_NAME_STEM_LENGTH and all(map(str.isascii, re.findall(r"\w", letters))):
        return stem
    digest = hashlib.sha256(letters.encode()).hexdigest()
    return f"{stem[:MAX_NAME_STEM_LENGTH] or 'lesson'}-{digest[:6]}"


def write_choices(
    text: str, scenario: Scenario, choices: LessonChoices, *, new_name: str | None = None
) -> str:
    """Return `text`, which parses as `scenario`, with the valid `choices`.

    `new_name` renames it. A renamed built-in `scenario` is recorded as `procedures`.
    """
    document, original = load_document(text), read_choices(scenario)
    normalised = normalise_choices(original)
    changes: dict[str, Any] = {"name": new_name} if new_name else {}
    if new_name and scenario.name in load_builtin_texts():
        changes["procedures"] = scenario.name
        text = _NEW_LESSON_COMMENT + re.sub(r"\A(#.*\n)+", "", text)
    for key in ("title", "description", "focus"):
        if getattr(choices, key) != getattr(normalised, key):
            changes[key] = getattr(choices, key) or None
    if choices.exercises != original.exercises:
        changes["exercises"] = None if len(choices.exercises) == len(EXERCISE_TITLES) else choices.exercises
    if choices.limits != original.limits:
        changes["limits"] = nest_limits(choices.limits) or None
    rules = index_rules(scenario)
    for section in {"calls", "threats"} & document.keys():
        items = document[section] if isinstance(document[section], list) else [document[section]]
        for item in filter(None, items):
            key = f"{section}.{item['id'].strip()}"
            if key in choices.rules and choices.rules[key] != normalised.rules[key]:
                _write_rule(item, rules[key], choices.rules[key])
    return update_text(text, _apply_header_changes(document, changes))


def nest_limits(limits: Mapping[str, str]) -> YamlDocument:
    """Convert the dotted paths of `limits` to nested mappings, with scalars first. "" is an empty mapping."""
    root: YamlDocument = {}
    for path, text in sorted(limits.items(), key=lambda entry: not entry[1] or "." in entry[0]):
        *parent_names, name = path.split(".", MAX_LIMIT_DEPTH - 1)
        parent = root
        for parent_name in parent_names:
            if not isinstance(parent.get(parent_name), dict):
                parent[parent_name] = {}
            parent = parent[parent_name]
        parent.setdefault(name, text or {})
    return root


def _apply_header_changes(document: YamlDocument, changes: Mapping[str, Any]) -> YamlDocument:
    """Return `document` with `changes`, in which None removes a key. New keys follow `_HEADER_KEYS`."""
    keys = list(document)
    for index, key in enumerate(_HEADER_KEYS):
        if key not in keys:
            keys.insert(keys.index(_HEADER_KEYS[index - 1]) + 1, key)
    values = {**document, **changes}
    return {key: values[key] for key in keys if values.get(key) is not None}


def _write_rule(item: YamlDocument, rule: CallRule | ThreatRule, choice: LessonRuleChoice) -> None:
    original = read_rule_choice(rule)
    if choice.wordings != original.wordings:
        patterns = _collapse_wordings(choice.wordings, rule.say)
        item["say"] = patterns[0] if len(patterns) == 1 else patterns
    if choice.role != original.role:
        item["role"] = choice.role
    if choice.required != original.required:
        _write_flag(item, "optional", not choice.required, default=False)
    if choice.judged != original.judged:
        _write_flag(item, "judged", choice.judged, default=True)


def _write_flag(item: YamlDocument, key: str, value: bool, *, default: bool) -> None:
    if value == default:
        del item[key]
    else:
        item[key] = format_setting(value)


def _collapse_wordings(wordings: Sequence[str], patterns: Sequence[str]) -> list[str]:
    """Replace each run of `wordings` that is the expansion of one of `patterns` with that pattern."""
    collapsed: list[str] = []
    remaining = list(dict.fromkeys(wordings))
    while remaining:
        covered = set(expand_wordings(collapsed))
        for pattern in patterns:
            variants = [variant for variant in expand_variants(pattern) if variant not in covered]
            if variants and remaining[: len(variants)] == variants:
                break
        else:
            pattern, variants = remaining[0], remaining[:1]
        collapsed.append(pattern)
        del remaining[: len(variants)]
    return collapsed


def _normalise_line(text: str) -> str:
    characters = (
        " " if unicodedata.category(character) in ("Cc", "Cs", "Cn") else character for character in text
    )
    return " ".join("".join(characters).split())


def _normalise_number(text: str) -> str:
    """Accept a Unicode minus sign, thousands separators and a decimal comma."""
    text = _normalise_line(text).replace("\N{MINUS SIGN}", "-").replace("\N{EN DASH}", "-")
    if _GROUPED_NUMBER_PATTERN.fullmatch(text):
        return text.replace(",", "")
    return re.sub(r"^([+-]?\d+),(\d+)$", r"\1.\2", text)
