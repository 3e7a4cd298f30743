"""The audit log records each action and its subject, and a person's export is complete."""

import io
import json
import zipfile

import pytest

from tests.support.flights import LOG
from tests.support.records import amend_record, get_participant_url, sign_record
from tests.support.server import assert_success


def list_actions(server, about_id):
    entries = assert_success(server.admin.get("/audit", params={"about_id": about_id}))
    return {(entry["actor_id"], entry["action"]) for entry in entries}


def read_export(response, member_name):
    assert_success(response)
    return json.loads(zipfile.ZipFile(io.BytesIO(response.content)).read(member_name))


@pytest.fixture(scope="module")
def graded_session(server):
    instructor, trainee = (
        server.create_account("instructor"),
        server.create_account("trainee", "Graded Trainee"),
    )
    session = instructor.create_session(trainee, title="Line check")
    sign_record(instructor, get_participant_url(session), 3, summary="First version")
    return instructor, trainee, session, amend_record(instructor, get_participant_url(session), 4)


def test_a_persons_filter_shows_who_signed_and_read_their_grades(server, graded_session):
    instructor, trainee, session, record_id = graded_session
    head = server.create_account("head")
    assert_success(head.get(f"/records/{record_id}"))
    expected = {
        (instructor.id, "signed a record"),
        (instructor.id, "amended a record"),
        (head.id, "read a pilot's grades"),
    }
    assert expected <= list_actions(server, trainee.id)
    assert expected <= list_actions(server, session["id"])
    (entry,) = assert_success(server.admin.get("/audit", params={"about_id": record_id}))
    assert (entry["target_name"], entry["session_title"]) == ("Graded Trainee", "Line check")


def test_an_administrators_export_has_grades_that_await_the_self_assessment(server, graded_session):
    _, trainee, session, _ = graded_session
    assessments = read_export(server.admin.get(f"/people/{trainee.id}/export"), "assessments.json")
    assert [record["version"] for record in assessments[session["id"]]["signed_records"]] == [1, 2]
    actions = list_actions(server, trainee.id)
    assert (server.admin.id, "read a pilot's grades") in actions
    assert (trainee.id, "viewed a debrief") not in actions
    assert read_export(trainee.get("/me/export"), "assessments.json")[session["id"]]["signed_records"] == []


def test_an_instructors_export_has_their_gradings_while_they_may_read_them(server):
    instructor = server.create_account("instructor")
    session = instructor.create_session()
    sign_record(instructor, get_participant_url(session), 3, summary="Steady")
    assert_success(
        instructor.put(f"/sessions/{session['id']}/notes/one", json={"t_s": 1, "text": "Ask about fuel"})
    )
    assert read_export(instructor.get("/me/export"), "gradings.json")[0]["sheet"]["summary"] == "Steady"
    assert read_export(instructor.get("/me/export"), "notes.json")[0]["text"] == "Ask about fuel"
    assert_success(server.admin.patch(f"/people/{instructor.id}", json={"role": "trainee"}))
    assert "sheet" not in read_export(instructor.get("/me/export"), "gradings.json")[0]
    (grading,) = read_export(server.admin.get(f"/people/{instructor.id}/export"), "gradings.json")
    assert grading["sheet"]["summary"] == "Steady"


def test_a_rename_invalidates_cached_debriefs(server):
    instructor, trainee = (
        server.create_account("instructor", "Oldinstructor"),
        server.create_account("trainee", "Oldtrainee"),
    )
    session = instructor.create_session(trainee)
    session_url = f"/sessions/{session['id']}"
    instructor.upload_file(session, LOG)
    instructor.wait_for_jobs(session)
    key = assert_success(instructor.get(f"{session_url}/debrief"))["debrief"]["evidence"][0]["key"]
    assert_success(instructor.post(f"{session_url}/rulings", json=[{"key": key, "action": "accept"}]))
    for account, old_name in ((trainee, "Oldtrainee"), (instructor, "Oldinstructor")):
        assert old_name in instructor.get(f"{session_url}/room").text
        assert_success(server.admin.patch(f"/people/{account.id}", json={"name": f"New {account.id}"}))
        for route in ("room", "debrief"):
            body = instructor.get(f"{session_url}/{route}").text
            assert (old_name in body, f"New {account.id}" in body) == (False, True)
