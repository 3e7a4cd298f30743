"""The lesson builder's choices survive a round trip through scenario YAML, and change the verdicts."""

import random
import re

import pytest
import yaml

from app.scenarios import load_builtin_texts, load_default_framework, parse_scenario
from app.scenarios.parse import parse_complete_scenario
from app.scenarios.yaml_editing import load_document, update_text
from app.services.scenarios.builder.choices import EXERCISE_TITLES, expand_wordings, read_choices
from app.services.scenarios.builder.limit_form import build_limit_form
from app.services.scenarios.builder.merge import merge_choices
from app.services.scenarios.builder.validation import list_problems
from app.services.scenarios.builder.writing import derive_name, normalise_choices, write_choices
from tests.support.judging import build_utterance
from tests.support.synthetic.flight_lessons import index_findings, judge_columns, record_unstable_circuit

AIRBUS_TEXT = load_builtin_texts()["airbus"]
SPECIAL_TEXTS = [
    *("<b>Bold</b> &amp; <script>x</script>", "key: value # note", "- item", "*alias &anchor !tag", "2.10"),
    *("null", "true", 'it\'s "quoted" \\n', "Überflug 進入 ✈ 🛫", "--- %YAML", "? what, > then", "@home `x`"),
]
HAND_EDITED_TEXT = """\
# Révision 進入 🛫
title: 'Own'   # shown in lists
name: own
description: |
  First line.
  Second line.
# About the limits.
limits:
  gates:
    1000:
      # Operations manual 8.3
      speed: {maximum: 10.0}
      bank:
        minimum: 0
  landing: {threshold_height: {ample_runway_ft: 3000}}
calls:
- optional: yes
  id: first   # keep this id
  title: First
  trigger: GEAR_DOWN
  obs: [2.10]
  say:
  - "[Roger,] gear down"
  - Wheels down

  # About the second call.
- {id: second, title: Second, trigger: {call: first}, say: Checked, within_s: 7}
threats: {id: fire, title: Fire, onset: FIRE, say: Fire, escalation: {say: Memory items}}
gaze: {primary: PFD}"""


def edit_choices(text, rules=(), **changes):
    choices = read_choices(parse_complete_scenario(text))
    edited_rules = {key: choices.rules[key].model_copy(update=update) for key, update in dict(rules).items()}
    return normalise_choices(choices.model_copy(update={"rules": choices.rules | edited_rules, **changes}))


def write_edits(text, **changes):
    return write_choices(text, parse_complete_scenario(text), edit_choices(text, **changes))


def judge_unstable_circuit(text, speech=()):
    return judge_columns(record_unstable_circuit(), re.sub(r"(?m)^(name|title):.*", "", text), speech)


def generate_choices(rng, text):
    original = read_choices(parse_complete_scenario(text))
    limits = {"aircraft_class": rng.choice(["transport", "light"]), "gates.300": ""}
    rows = [row for group in build_limit_form(limits).groups for row in group.rows]
    for row in rng.sample(rows, 5):
        limits |= row.initial_values | {f"{row.key}.judged": rng.choice(["true", "false"])}
        for field in row.fields:
            limits[field.key] = f"{field.lowest if field.key.endswith('minimum') else field.highest:g}"
        if row.key.startswith("gates."):
            limits[row.key.rpartition(".")[0]] = ""
    rules = {}
    for key in rng.sample(list(original.rules), min(len(original.rules), 5)):
        wordings = [line for line in original.rules[key].wordings if "{" in line or rng.random() < 0.8]
        wordings.insert(rng.randint(0, len(wordings)), f"Check {rng.choice(SPECIAL_TEXTS)}")
        rules[key] = {
            "wordings": expand_wordings(wordings),
            "judged": rng.random() < 0.5,
            "required": key.startswith("threats") or rng.random() < 0.5,
            "role": rng.choice(["flying", "monitoring", "any"]),
        }
    return edit_choices(
        text,
        rules,
        title=rng.choice(SPECIAL_TEXTS),
        description="\n".join(rng.sample(SPECIAL_TEXTS, rng.randint(0, 3))),
        exercises=rng.sample(list(EXERCISE_TITLES), rng.randint(0, 5)),
        focus=rng.sample(["COM", "SAW", "WLM"], rng.randint(0, 3)),
        limits=limits if rng.random() < 0.8 else {},
    )


def dump_other_settings(scenario):
    """Return the settings that the builder has no field for."""
    rule_fields = {"__all__": {"say", "role", "optional", "judged"}}
    fields = dict.fromkeys(("title", "description", "exercises", "focus", "limits"), True)
    return scenario.model_dump(exclude=fields | {"calls": rule_fields, "threats": rule_fields})


@pytest.mark.parametrize("name", [*load_builtin_texts(), "hand-edited"])
def test_random_choices_round_trip_and_retain_other_settings_and_comments(name):
    text, rng = load_builtin_texts().get(name, HAND_EDITED_TEXT), random.Random(name)
    assert write_edits(text) == text
    original = scenario = parse_complete_scenario(text)
    comments = [
        line for line in text.splitlines() if line.strip().startswith("#") and "manual 8.3" not in line
    ]
    for _ in range(5):
        choices = generate_choices(rng, text)
        assert list_problems(scenario, choices, load_default_framework()) == []
        text = write_choices(text, scenario, choices)
        scenario = parse_complete_scenario(text)
        assert read_choices(scenario) == choices
        assert dump_other_settings(scenario) == dump_other_settings(original)
        assert set(comments) <= set(text.splitlines())


@pytest.mark.parametrize("line_ending", ["\n", "\r\n"])
def test_an_edit_changes_only_its_own_lines(line_ending):
    limits = edit_choices(HAND_EDITED_TEXT).limits | {"gates.1000.speed.minimum": "−5"}
    rules = {"calls.first": {"wordings": ["Roger, gear down", "gear down", "Three greens"], "judged": False}}
    text = write_edits(HAND_EDITED_TEXT.replace("\n", line_ending), title="A: b", limits=limits, rules=rules)
    expected_text = (
        HAND_EDITED_TEXT.replace("'Own'", '"A: b"')
        .replace("{maximum: 10.0}", "{maximum: 10, minimum: -5}")
        .replace(
            '\n  - "[Roger,] gear down"\n  - Wheels down',
            ' ["[Roger,] gear down", Three greens]\n  judged: false',
        )
    )
    assert text == f"{expected_text}\n"


def test_syntax_that_cannot_be_edited_in_place_retains_its_values():
    document = {"name": "own", "title": "New", "obs": ["2.10"]}
    assert load_document(update_text("name: own\n? title\n: Old\nobs: [2.10]", document)) == document


@pytest.mark.parametrize(
    ("changes", "field", "message"),
    [
        ({"title": " \x00 "}, "title", "Give the lesson a name"),
        ({"title": "x" * 301}, "title", "301 characters"),
        ({"focus": ["XYZ"]}, "focus", "“XYZ” is not in"),
        ({"limits": {"gates.500.bank.maximum": "steep"}}, "limits.gates.500.bank.maximum", "1 to 90°"),
        ({"limits": {"gates.500.speed.minimum": "5"}}, "limits.gates.500.speed.minimum", "-50 to 0 kt"),
        ({"limits": {"approach_speed_kt": "nan"}}, "limits.approach_speed_kt", "30 to 250 kt"),
        ({"limits": {"gates.50": ""}}, "limits.gates.50", "100"),
        (
            {"limits": {"landing.threshold_height.minimum": "150"}},
            "limits.landing.threshold_height.minimum",
            "most, 100",
        ),
        (
            {"limits": {"gates.1000.thrust.judged": "true"}},
            "limits.gates.1000.thrust.minimum",
            "Enter a limit",
        ),
        ({"rules": {"calls.rotate": {"wordings": ["", " "]}}}, "rules.calls.rotate", "at least one wording"),
        ({"rules": {"calls.rotate": {"wordings": ["Rotate [now"]}}}, "rules.calls.rotate", "brackets"),
    ],
)
def test_a_problem_names_its_field(changes, field, message):
    choices = edit_choices(AIRBUS_TEXT, **changes)
    (problem,) = list_problems(parse_complete_scenario(AIRBUS_TEXT), choices, load_default_framework())
    assert problem.field == field
    assert message in problem.message


def test_typed_numbers_are_normalised():
    limits = {"a": "1,200", "b": "0,5", "c": " −7 ", "d": "", "e": "0,333"}
    assert edit_choices(AIRBUS_TEXT, limits=limits).limits == {
        "a": "1200",
        "b": "0.5",
        "c": "-7",
        "e": "0.333",
    }


def test_distinct_titles_have_distinct_valid_names():
    titles = ["A320: Départ 1", "Урок 1", "Полёт 1", "!!!", "x" * 80, "x" * 81]
    names = [parse_scenario(f"name: {derive_name(title)}\ntitle: T").name for title in titles]
    assert names[0] == "a320-depart-1"
    assert len(set(names)) == len(titles)


def test_a_merge_retains_both_users_changes_and_reports_a_conflict():
    limits = {"aircraft_class": "transport", "gates.500": "", "gates.500.bank.maximum": "10"}
    latest_text = write_edits(AIRBUS_TEXT, focus=["COM"], limits=limits, rules={"calls.v1": {"role": "any"}})
    limits |= {"gates.500.bank.maximum": "12"}
    draft = edit_choices(AIRBUS_TEXT, {"calls.v1": {"judged": False}}, focus=["SAW"], limits=limits)
    merge = merge_choices(parse_complete_scenario(AIRBUS_TEXT), draft, parse_complete_scenario(latest_text))
    rules = {"calls.v1": {"judged": False, "role": "any"}}
    assert merge.choices == edit_choices(AIRBUS_TEXT, rules, focus=["COM", "SAW"], limits=limits)
    assert merge.conflicts == ("500 ft gate: Bank",)
    assert {"Competencies in focus", "“V1”"} < set(merge.latest_changes)


def test_a_deselected_exercise_has_no_rules_or_markers():
    scenario = parse_scenario(write_edits(AIRBUS_TEXT, exercises=["takeoff"]))
    assert {call.exercise for call in scenario.calls} == {None, "takeoff"}
    assert not scenario.threats
    assert "Engine failure" not in scenario.list_marker_names()


def test_a_switched_off_call_has_no_verdict_and_still_triggers_other_calls():
    calls = [
        {"id": "command", "title": "C", "trigger": {"flight": "liftoff"}, "within_s": 3600, "say": "Gear up"},
        {"id": "reply", "title": "R", "trigger": {"call": "command"}, "say": "Checked"},
    ]
    text = yaml.safe_dump({"name": "own", "title": "Own", "calls": calls})
    text = write_edits(text, rules={"calls.command": {"judged": False}})
    speech = [build_utterance(120, "Gear up"), build_utterance(123, "Checked")]
    debrief = judge_unstable_circuit(text, speech)
    assert [(call.id, call.outcome) for call in debrief.calls] == [("reply", "made")]


def test_an_edited_limit_changes_the_findings():
    text = write_edits(AIRBUS_TEXT, limits={"gates.500.sink_rate.maximum": "1,200"})
    for scenario_text, has_fault in ((AIRBUS_TEXT, True), (text, False)):
        findings = index_findings(judge_unstable_circuit(scenario_text)).values()
        assert any(finding.bearing == "against" for finding in findings) == has_fault
