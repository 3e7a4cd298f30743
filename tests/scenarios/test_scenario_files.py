import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.core.errors import InvalidInputError, LimitExceededError
from app.scenarios import (
    load_builtin_texts,
    load_default_framework,
    load_scenario,
    parse_framework,
    parse_scenario,
)
from app.scenarios.framework import load_default_framework_text
from app.scenarios.problems import InvalidDocumentError
from tests.support.cli import run_cli, run_cli_json
from tests.support.prerequisites import REPOSITORY

VALID_SCENARIO = """name: mine
title: Mine
calls:
  - id: gear
    title: Gear
    trigger: GEAR_DOWN
    say: Gear down
    obs: [2.10]
"""


def list_problems(text):
    with pytest.raises(InvalidDocumentError) as exception_info:
        parse_scenario(text, framework=load_default_framework())
    return [(problem.line, problem.message) for problem in exception_info.value.problems]


@pytest.mark.parametrize("name", load_builtin_texts())
def test_each_built_in_scenario_is_valid_and_named_after_its_file(name):
    assert parse_scenario(load_builtin_texts()[name], framework=load_default_framework()).name == name


def test_ob_numbers_and_phrases_are_parsed_as_strings():
    call = parse_scenario(VALID_SCENARIO.replace("Gear down", "on").replace("GEAR_DOWN", "1000")).calls[0]
    assert (call.obs, call.say, call.trigger[0].event) == (("2.10",), ("on",), "1000")


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("trigger:", "triger:", 6, "Did you mean `trigger`?"),
        ("    say: Gear down\n", "", 4, "`say` is missing"),
        ("Gear down", "Gear [down", 7, "do not pair up"),
        ("Gear down", "[Roger] gear down", 7, "put quotes around"),
        ("Gear down", "{position}", 7, "quotes"),
        ("Gear down", "the", 7, "at least one word"),
        ("2.10", "2.11", 8, "OB 2.11 is not in the competency framework"),
        ("GEAR_DOWN", "{call: flaps}", 6, "no call with the id 'flaps'"),
        ("GEAR_DOWN", "{call: gear}", 6, "must stand above"),
        ("GEAR_DOWN", "{parameter: height}", 6, "falls_through or rises_through"),
        ("GEAR_DOWN", "{parameter: pitch, falls_through: 2}", 6, "'altitude', 'height'"),
        ("GEAR_DOWN", "A_{x}{y}", 6, "one value"),
        ("obs: [2.10]", "within_s: soon", 8, "valid number, not 'soon'"),
        ("obs: [2.10]", "phases: final", 8, "no phase 'final'"),
        ("obs: [2.10]", "say: Gear up", 8, "given twice"),
        ("    obs: [2.10]", "\tobs: 2.10", 8, "Indent with spaces"),
        ("[2.10]", "&a [*a]", 8, "Aliases"),
        ("[2.10]", "[" * 50, 8, "nested"),
    ],
)
def test_a_validation_error_gives_its_line_number(old, new, line, message):
    ((actual_line, actual_message),) = list_problems(VALID_SCENARIO.replace(old, new))
    assert message in actual_message
    assert actual_line == line


def test_a_file_over_the_size_limit_is_rejected():
    with pytest.raises(LimitExceededError):
        parse_scenario("#" * 200_001)


@given(
    st.integers(0, len(VALID_SCENARIO)), st.integers(0, 10), st.text("[]{}:-#*&!|>'\"\n \t\0a1?%", max_size=6)
)
def test_any_small_edit_is_parsed_or_rejected_with_a_line_number(index, removed_count, inserted_text):
    try:
        name = parse_scenario(
            VALID_SCENARIO[:index] + inserted_text + VALID_SCENARIO[index + removed_count :]
        ).name
    except InvalidDocumentError as error:
        name = str(error).partition(", line ")[2]
    assert name


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_scenario_saved_on_windows_reads_the_same(tmp_path, encoding):
    text = VALID_SCENARIO.replace("Mine", "Zürich – mine")
    (tmp_path / "mine.yaml").write_text(text, encoding=encoding, newline="\r\n")
    assert load_scenario(tmp_path / "mine.yaml") == parse_scenario(text)


def test_the_recogniser_is_given_each_standard_wording_once():
    phrases = load_scenario("busan").list_phrases()
    assert {"6000 feet check", "LNAV available", "go around"} <= set(phrases)
    assert len(phrases) == len(set(phrases))


def test_the_default_framework_has_nine_competencies_and_73_obs():
    framework = load_default_framework()
    assert (len(framework.competencies), len(framework.get_labels_by_id())) == (9, 73)
    assert framework.get_labels_by_id()["2.1"] != framework.get_labels_by_id()["2.10"]


def test_a_framework_saved_by_a_spreadsheet_reads_the_same():
    header = "OB ID;Short label;Competency code;Competency name"
    csv_text = "\r\n".join(["\ufeffOur OBs;;;", "", header, "OB 2.10;A, b;COM;Talk", ";;;"])
    assert parse_framework(csv_text).get_labels_by_id() == {"2.10": "A, b"}


def test_a_framework_whose_numbers_a_spreadsheet_rounded_is_rejected():
    with pytest.raises(InvalidInputError, match=r"line 25: OB 2\.1 is already on line 16"):
        parse_framework(load_default_framework_text().replace("OB 2.10", "2.1"))


def test_the_command_prints_a_scenario_to_copy_and_checks_the_copy(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text(run_cli("scenario", "show", "airline").stdout, encoding="utf-8")
    assert run_cli_json("scenario", "check", path)["threats"] == 2
    path.write_text(VALID_SCENARIO.replace("say:", "says:"), encoding="utf-8")
    result = run_cli("scenario", "check", path)
    assert result.returncode == 2
    assert "mine.yaml, line 7" in result.stderr


def test_the_manuals_example_is_valid():
    manual = (REPOSITORY / "docs" / "scenarios.md").read_text(encoding="utf-8")
    example = manual.partition("```yaml\n")[2].partition("```")[0]
    assert parse_scenario(example, framework=load_default_framework()).list_marker_names() == (
        "Freeze",
        "Resume",
        "Fire",
    )
