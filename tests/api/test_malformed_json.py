"""Malformed JSON gets a 4xx response, at a cost that is proportional to its size."""

import json
import re
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.core.errors import InvalidInputError, LimitExceededError
from app.core.json_limits import MAX_DEPTH, check_json_limits
from app.services.live.messages import EventBatch, SampleBatch, parse_message
from tests.support.rigs import RigClient
from tests.support.server import assert_success

JSON_HEADERS = {"Content-Type": "application/json"}
ITEM_COUNT = 50_000
STREAM = {"kind": "hr", "unit": "bpm", "t": [1774941930.2], "values": [77]}


def nest_arrays(depth, content=""):
    return "[" * depth + content + "]" * depth


def make_batch(**stream_fields):
    return {"boot": "a", "seq": 1, "streams": [STREAM | stream_fields]}


@pytest.mark.parametrize(
    ("model", "batch", "expected_message"),
    [
        (SampleBatch, make_batch(t=["1774941930.2"] * ITEM_COUNT), "streams.0.t.0"),
        (SampleBatch, make_batch(values=["77.000"] * ITEM_COUNT), "streams.0.values.0"),
        (SampleBatch, make_batch(values=[["77.000"] * ITEM_COUNT]), "streams.0.values.0.0"),
        (SampleBatch, make_batch(**{f"k{index}": 1 for index in range(ITEM_COUNT)}), "'k0' is not permitted"),
        (SampleBatch, {"streams": [{"x": [[1.25]] * ITEM_COUNT}]}, "boot: Field required"),
        (EventBatch, {"boot": "a", "seq": 1, "events": [{"t": "1"}] * 20_000}, "events.0.t"),
    ],
)
def test_malformed_rig_batch_takes_bounded_memory(model, batch, expected_message):
    body = json.dumps(batch).encode()
    tracemalloc.start()
    try:
        with pytest.raises(InvalidInputError, match=re.escape(expected_message)):
            parse_message(model, body)
        peak_bytes = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak_bytes < 25 * len(body)


@given(st.text('[]{},"\\a'))
def test_json_limits_ignore_the_content_of_strings(text):
    content = f"{json.dumps(text)},{json.dumps(text)}"
    check_json_limits(nest_arrays(MAX_DEPTH, content).encode(), MAX_DEPTH + 1)
    with pytest.raises(LimitExceededError):
        check_json_limits(nest_arrays(MAX_DEPTH, content).encode(), MAX_DEPTH)
    with pytest.raises(InvalidInputError, match="nested"):
        check_json_limits(f"[{content},{nest_arrays(MAX_DEPTH)}]".encode(), 1000)


@pytest.mark.parametrize("depth", [500, 7000, 200_000])
def test_every_json_route_refuses_deep_nesting(server, depth):
    session_id, rig = server.admin.create_session()["id"], RigClient(server)
    urls = [
        (method, re.sub(r"\{\w+\}", session_id, path))
        for path, operations in assert_success(server.admin.get("/openapi.json"))["paths"].items()
        for method, operation in operations.items()
        if "application/json" in operation.get("requestBody", {}).get("content", {})
    ]
    assert len(urls) > 30
    for method, path in [*urls, ("post", "/_dash-update-component"), ("post", "/api/v1/workload/versions")]:
        client = rig if "/rig/" in path else server.admin
        response = client.request(method, server.url + path, content=nest_arrays(depth), headers=JSON_HEADERS)
        assert response.status_code in (413, 422), path


@pytest.mark.parametrize("opening", ["[", "{a: ", "- "])
def test_deeply_nested_scenario_is_reported_as_a_problem(instructor, opening):
    assert assert_success(instructor.post("/scenario-checks", json={"text": opening * 20_000}))["problems"]


def test_malformed_callback_request_is_refused(server):
    callback = {
        "output": "people-list.children",
        "outputs": {"id": "people-list", "property": "children"},
        "inputs": [{"id": "people-search", "property": "value", "value": "a"}],
        "changedPropIds": ["people-search.value"],
    }
    url = f"{server.url}/_dash-update-component"
    assert "people-list" in assert_success(server.admin.post(url, json=callback))["response"]
    changes = [{"output": "unknown.children"}, {"inputs": []}, {"inputs": [1]}, {"outputs": 1}]
    bodies = ["", "{", "[]", "null", "{}", *(json.dumps(callback | change) for change in changes)]
    bodies.append(json.dumps(callback).replace('"a"', nest_arrays(5000)))
    for body in bodies:
        assert server.admin.post(url, content=body, headers=JSON_HEADERS).status_code == 422, body[:200]
    assert server.admin.post(url, content=json.dumps(callback)).status_code == 422
