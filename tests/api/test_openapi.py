import difflib
import json
from itertools import islice

import pytest

from app.scenarios import Scenario
from app.server.application import build_api
from app.speech.datasets.evaluation_report import evaluate_table, serialise_evaluation
from tests.api.openapi_snapshot import SNAPSHOT_PATH
from tests.support.server import assert_success

MAX_DIFF_LINES = 80


@pytest.fixture(scope="module")
def document(instructor):
    return assert_success(instructor.get("/openapi.json"))


def format_lines(document):
    return json.dumps(document, indent=1, sort_keys=True).splitlines()


def test_served_document_matches_snapshot(document):
    snapshot = json.loads(SNAPSHOT_PATH.read_text(encoding="utf-8"))
    if document != snapshot:
        diff = difflib.unified_diff(
            format_lines(snapshot), format_lines(document), "snapshot", "server", lineterm=""
        )
        pytest.fail(
            "The API changed. If that is intended, run `python -m tests.api.openapi_snapshot`.\n"
            + "\n".join(islice(diff, MAX_DIFF_LINES))
        )


def test_schema_names_are_unique():
    """Pydantic qualifies a colliding name with its module path, joined by `__`."""
    api = build_api()
    # Otherwise a request class and a response class with one name pass as NAME-Input and NAME-Output.
    api.separate_input_output_schemas = False
    names = api.openapi()["components"]["schemas"]
    colliding_names = [name for name in names if "__" in name]
    assert not colliding_names, f"Give these classes unique names: {', '.join(colliding_names)}"


def test_evaluation_response_schema_drops_no_field(instructor, tmp_path):
    table_path = tmp_path / "table.csv"
    table_path.write_text("reference,first,second\nFlaps 30,laps 30,Flaps 30 set\nGear up,Gear up,Gear\n")
    expected = json.loads(json.dumps(serialise_evaluation(evaluate_table(table_path, (), scenario=None))))
    assert expected["comparisons"]
    assert assert_success(instructor.post("/speech/evaluation", content=table_path.read_bytes())) == expected


def test_scenario_schema_response_drops_no_keyword(instructor):
    assert assert_success(instructor.get("/scenario-schema")) == Scenario.model_json_schema()
