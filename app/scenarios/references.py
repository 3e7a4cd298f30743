"""Validate the cross-references between the sections of a scenario."""

from collections.abc import Iterator

from pydantic import BaseModel

from app.phraseology.matching.pattern_parser import list_slots
from app.scenarios.framework import Framework
from app.scenarios.model import CallRule, Scenario, Trigger

FieldPath = tuple[str | int, ...]
ReferenceProblem = tuple[FieldPath, str]

# The phases that the flight data shows. They apply to a scenario that defines none.
FLIGHT_PHASE_IDS = [
    *("ground", "takeoff", "rejected_takeoff", "climb", "cruise"),
    *("descent", "approach", "go_around", "landing"),
]


def iter_broken_references(scenario: Scenario) -> Iterator[ReferenceProblem]:
    yield from _iter_duplicate_ids(scenario)
    phase_ids = [phase.id for phase in scenario.phases] or FLIGHT_PHASE_IDS
    for path, value in _walk_fields(scenario, ()):
        field = path[-2] if len(path) > 1 and isinstance(path[-1], int) else None
        if isinstance(value, Trigger) and value.call:
            yield from _iter_call_trigger_problems(scenario, path, value.call)
        elif isinstance(value, CallRule):
            yield from _iter_unused_values(path, value)
        elif isinstance(value, str) and field == "phases" and value not in phase_ids:
            yield path, f"There is no phase '{value}'. The phases are: {', '.join(phase_ids)}."
        elif field in ("look_at", "primary") and scenario.gaze.areas and value not in scenario.gaze.areas:
            yield path, f"'{value}' is not under gaze areas, which has: {', '.join(scenario.gaze.areas)}."
    if scenario.freeze and not scenario.resume:
        yield ("freeze",), "`freeze` needs `resume` too, or the clock would never start again."


def iter_unknown_obs(scenario: Scenario, framework: Framework) -> Iterator[ReferenceProblem]:
    labels_by_id = framework.get_labels_by_id()
    codes = [competency.code for competency in framework.competencies]
    for index, code in enumerate(scenario.focus):
        if code not in codes:
            yield ("focus", index), f"There is no competency '{code}'. The codes are: {', '.join(codes)}."
    for path, value in _walk_fields(scenario, ()):
        if len(path) > 1 and str(path[-2]).endswith("obs") and isinstance(path[-1], int):
            is_explicit = path[0] != "workload_obs" or "workload_obs" in scenario.model_fields_set
            if is_explicit and value not in labels_by_id:
                yield path, f"OB {value} is not in the competency framework. Use one of its numbers."


def _walk_fields(value: object, path: FieldPath) -> Iterator[tuple[FieldPath, object]]:
    yield path, value
    if isinstance(value, BaseModel):
        for name, child in value:
            yield from _walk_fields(child, (*path, name))
    elif isinstance(value, tuple):
        for index, child in enumerate(value):
            yield from _walk_fields(child, (*path, index))


def _iter_duplicate_ids(scenario: Scenario) -> Iterator[ReferenceProblem]:
    for section in ("phases", "calls", "threats"):
        seen_ids = set()
        for index, item in enumerate(getattr(scenario, section)):
            if item.id in seen_ids:
                yield (section, index, "id"), f"The id '{item.id}' is used twice in {section}. Rename one."
            seen_ids.add(item.id)


def _iter_call_trigger_problems(
    scenario: Scenario, path: FieldPath, call_id: str
) -> Iterator[ReferenceProblem]:
    call_ids = [call.id for call in scenario.calls]
    path = (*path, "call")
    if call_id not in call_ids:
        yield path, f"There is no call with the id '{call_id}'. Check its spelling."
    elif (
        path[0] == "calls"
        and path[2] not in ("required_if", "unless")
        and call_ids.index(call_id) >= int(path[1])
    ):
        yield path, f"The call '{call_id}' must stand above the call that it triggers. Move it up."
    elif path[0] not in ("calls", "threats") and scenario.calls[call_ids.index(call_id)].trigger:
        yield path, f"Only a call with no trigger of its own can be used here, and '{call_id}' has one."


def _iter_unused_values(path: FieldPath, call: CallRule) -> Iterator[ReferenceProblem]:
    used_slots = {slot for wording in (*call.say, *call.non_standard) for slot in list_slots(wording)}
    for name in call.values.keys() - used_slots:
        yield (
            (*path, "values", name),
            f"No wording here has {{{name}}}. Add it, or remove the value.",
        )
