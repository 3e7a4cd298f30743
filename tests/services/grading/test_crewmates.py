"""No response to a trainee depends on their crewmate's grades, self-assessment or physiology."""

import io
import re
import zipfile
from itertools import product

import httpx

import app.dashboard.pages  # noqa: F401 - fills PAGES
from app.dashboard.routing import PAGES
from tests.support.flights import LOG, PROFILE, REST, SENSOR
from tests.support.records import amend_record, get_participant_url, sign_record, submit_self_assessment
from tests.support.server import assert_success

NONEXISTENT_ID = "0123456789abcdef"
# /v1/live lists rigs, which other tests add.
SERVER_STATUS_PATHS = ("/health", "/ready", "/clock", "/v1/live")
PATH_PARAMETER_VALUES = {"subject": ["grades", "evidence", "signals", "threats"], "format": ["csv", "json"]}
QUERIES = ("", "?screen=true", "?purpose=shared_screen")


def expand_url_templates(templates, ids):
    """Yield each of `templates` with every combination of `ids` and PATH_PARAMETER_VALUES."""
    for template in templates:
        names = re.findall(r"{(\w+)}", template)
        for values in product(*((ids | PATH_PARAMETER_VALUES).get(name, [NONEXISTENT_ID]) for name in names)):
            yield template.format(**dict(zip(names, values, strict=True)))


def iter_api_url_templates(client):
    """Yield the URL template of every GET route in the OpenAPI document, so that new routes are covered."""
    for path, methods in assert_success(client.get("/openapi.json"))["paths"].items():
        is_event_stream = "text/event-stream" in str(methods.get("get"))
        if "get" in methods and not is_event_stream and not path.endswith(SERVER_STATUS_PATHS):
            parameter_names = {parameter["name"] for parameter in methods["get"].get("parameters", ())}
            queries = [
                query for query in QUERIES if not query or query[1:].partition("=")[0] in parameter_names
            ]
            yield from (path.removeprefix("/api/v1") + query for query in queries)


def render_page_by_callback(server, client, url):
    path, _, query = url.partition("?")
    inputs = [("location", "pathname", path), ("location", "search", f"?{query}"), ("reloads", "data", None)]
    body = {
        "output": "..page.children...menus.children..",
        "outputs": [{"id": id, "property": "children"} for id in ("page", "menus")],
        "inputs": [{"id": id, "property": name, "value": value} for id, name, value in inputs],
        "changedPropIds": ["location.pathname"],
    }
    response = client.post(httpx.URL(f"{server.url}/_dash-update-component"), json=body).raise_for_status()
    assert "Something went wrong" not in response.text, url
    # The page's key and each graph's id are random on every render.
    return re.sub(rb'"key": ?"[0-9a-f]{32}"|graph-[0-9a-f]{32}', b"", response.content)


def normalise_response(response):
    assert response.status_code < 500, response.request.url
    if not zipfile.is_zipfile(io.BytesIO(response.content)):
        return response.status_code, re.sub(rb'"now_utc_s":[\d.]+', b"", response.content)
    # ZIP entries have timestamps, and this test's own requests append to audit.json.
    with zipfile.ZipFile(io.BytesIO(response.content)) as archive:
        return {name: archive.read(name) for name in archive.namelist() if name != "audit.json"}


def fetch_all_responses(server, client, ids):
    page_templates = [
        page.path + query
        for page in PAGES
        for query in ("", "?pilot={participant_id}")
        if "{session_id}" in page.path or not query
    ]
    api_responses = {
        url: normalise_response(client.get(url))
        for url in expand_url_templates(iter_api_url_templates(client), ids)
    }
    return api_responses | {
        f"page {url}": render_page_by_callback(server, client, url)
        for url in expand_url_templates(page_templates, ids)
    }


def list_resource_ids(instructor, session):
    files = assert_success(instructor.get(f"/sessions/{session['id']}/files"))
    recordings = [recording for file in files for recording in file["recordings"]]
    return {
        "file_id": [file["id"] for file in files],
        "recording_id": [recording["id"] for recording in recordings],
        "stream_id": [stream["id"] for recording in recordings for stream in recording["streams"]],
    }


def test_changing_one_trainees_data_changes_no_byte_that_the_other_receives(server, instructor, tmp_path):
    observer, crewmate = (
        server.create_account("trainee", "Trainee A"),
        server.create_account("trainee", "Trainee B"),
    )
    session = instructor.create_session(observer, crewmate)
    (observer_member, crewmate_member), crewmate_url = session["crew"], get_participant_url(session, 1)
    instructor.upload_file(session, LOG)
    for path in (SENSOR, PROFILE):
        instructor.upload_file(session, path, owner=observer_member)
    instructor.wait_for_jobs(session)
    submit_self_assessment(observer, session)
    ids = list_resource_ids(instructor, session) | {
        "session_id": [session["id"]],
        "participant_id": [observer_member["id"], crewmate_member["id"]],
        "user_id": [observer.id, crewmate.id],
        "record_id": [sign_record(instructor, get_participant_url(session))],
    }
    responses_before = fetch_all_responses(server, observer, ids)
    assert b"hr_bpm" in responses_before[f"/sessions/{session['id']}/exports/signals.csv"][1]

    # The crewmate's sensor starts 60 s earlier, so a leak would also change the timeline's span.
    header, *rows = SENSOR.read_text(encoding="utf-8").splitlines()
    early_rows = [re.sub(r"10:14:\d\d", f"10:13:{second:02}", rows[0]) for second in range(60)]
    (sensor_path := tmp_path / "other.csv").write_text(
        "\n".join([header, *early_rows, *rows]), encoding="utf-8"
    )
    instructor.upload_file(session, sensor_path, owner=crewmate_member)
    instructor.upload_file(session, REST, owner=crewmate_member, purpose="rest")
    assert {job["state"] for job in instructor.wait_for_jobs(session)} == {"done"}
    assert_success(crewmate.put(f"{crewmate_url}/sharing", json={"shows_physiology": True}))
    submit_self_assessment(crewmate, session, 1, went_well="Nothing")
    crewmate_ids = {
        "record_id": [sign_record(instructor, crewmate_url, 1), amend_record(instructor, crewmate_url, 2)]
    }
    assert_success(crewmate.post(f"{crewmate_url}/comments", json={"text": "I disagree."}))
    assert assert_success(crewmate.get(f"{crewmate_url}/report"))["report"]["body"]

    assert fetch_all_responses(server, observer, ids) == responses_before

    crewmate_ids |= {
        name: sorted({*current_ids} - {*ids[name]})
        for name, current_ids in list_resource_ids(instructor, session).items()
    }
    for template in iter_api_url_templates(observer):
        if any(f"{{{name}}}" in template for name in crewmate_ids):
            nonexistent_id_responses = {
                normalise_response(observer.get(url))
                for url in expand_url_templates(
                    [template], {name: values for name, values in ids.items() if name not in crewmate_ids}
                )
            }
            assert {
                normalise_response(observer.get(url))
                for url in expand_url_templates([template], ids | crewmate_ids)
            } == nonexistent_id_responses, template
