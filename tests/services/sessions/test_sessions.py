import pytest

from tests.support.flights import LOG, SENSOR, create_analysed_session
from tests.support.server import assert_success


@pytest.fixture(scope="module")
def trainees(server):
    return server.create_account("trainee"), server.create_account("trainee")


def list_session_ids(account, **query):
    return [row["id"] for row in assert_success(account.get("/sessions", params=query))["sessions"]]


def get_files_by_name(account, session):
    return {file["name"]: file for file in assert_success(account.get(f"/sessions/{session['id']}/files"))}


def get_physiology(account, session):
    return assert_success(account.get(f"/sessions/{session['id']}/debrief"))["physiology"]


def test_an_instructor_can_access_a_session_only_while_invited(server, instructor):
    session, colleague = instructor.create_session(), server.create_account("instructor")
    invitation = f"/sessions/{session['id']}/instructors/{colleague.id}"
    assert list_session_ids(colleague) == []
    assert colleague.put(invitation).status_code == 404
    assert_success(instructor.put(invitation))
    assert list_session_ids(colleague) == [session["id"]]
    assert_success(instructor.delete(invitation))
    assert colleague.get(f"/sessions/{session['id']}").status_code == 404


def test_a_trainees_own_practice_is_hidden_from_managers(server, trainees):
    practice = assert_success(trainees[0].post("/sessions", json={}))
    assert [member["user_id"] for member in practice["crew"]] == [trainees[0].id]
    assert server.admin.get(f"/sessions/{practice['id']}").status_code == 404
    assert trainees[0].post("/sessions", json={"crew": [{"user_id": trainees[1].id}]}).status_code == 403


def test_physiology_is_visible_only_to_its_owner_and_instructor(server, instructor, trainees):
    session = create_analysed_session(instructor, *trainees)
    for account in (instructor, trainees[0]):
        assert list(get_physiology(account, session)) == [session["crew"][0]["id"]]
    sensor_id = get_files_by_name(instructor, session)[SENSOR.name]["id"]
    for account in (trainees[1], server.admin):
        assert get_physiology(account, session) == {}
        assert list(get_files_by_name(account, session)) == [LOG.name]
        assert account.get(f"/sessions/{session['id']}/files/{sensor_id}/original").status_code == 404


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"crew": []}, "one or two trainees"),
        ({"crew": [{"name": "A"}, {"name": "B", "role": "flying"}]}, "right seat"),
        ({"crew": [{"name": "A"}], "zone": "../etc"}, "not a time zone"),
        ({"crew": [{"name": "A"}], "scenario": "heathrow"}, "no scenario"),
        ({"crew": [{"name": "A"}], "titel": "x"}, "titel"),
    ],
)
def test_an_invalid_session_is_rejected_with_the_cause(instructor, fields, cause):
    response = instructor.post("/sessions", json=fields)
    assert response.status_code == 422
    assert cause in response.json()["message"]


def test_a_search_is_text_not_a_pattern(instructor):
    session = instructor.create_session(title="100% o'clock")
    instructor.create_session(title="1000 feet")
    assert (
        list_session_ids(instructor, search="100% O'CLOCK")
        == list_session_ids(instructor, search="0%")
        == [session["id"]]
    )


def test_sensor_data_is_not_analysed_until_it_has_an_owner_and_consent(instructor):
    session = instructor.create_session()
    file = instructor.upload_file(session, SENSOR)
    instructor.wait_for_jobs(session)
    assert get_files_by_name(instructor, session)[SENSOR.name]["state"] == "needs_owner"
    assert get_physiology(instructor, session) == {}
    url, owner = (
        f"/sessions/{session['id']}/files/{file['id']}/owner",
        {"participant_id": session["crew"][0]["id"]},
    )
    assert "has not agreed" in instructor.put(url, json=owner).json()["message"]
    assert_success(instructor.put(url, json=owner | {"consent": True}))
    instructor.wait_for_jobs(session)
    assert get_physiology(instructor, session)


def test_a_withdrawal_deletes_physiology_and_cannot_be_overruled(server, instructor):
    trainee = server.create_account("trainee")
    session = create_analysed_session(instructor, trainee)
    view_before = assert_success(
        instructor.get(f"/sessions/{session['id']}/debrief", params={"purpose": "record"})
    )
    assert_success(trainee.delete("/me/consents/physiology"))
    view_after = assert_success(instructor.get(f"/sessions/{session['id']}/debrief"))
    assert view_after["physiology"] == {}
    assert (view_after["debrief"], view_after["zero_utc_s"]) == (
        view_before["debrief"],
        view_before["zero_utc_s"],
    )
    remaining_names = [
        path.name for path in (server.data_dir / "sessions" / session["id"]).rglob("*") if path.is_file()
    ]
    assert sorted(remaining_names) == ["events.json", "original"]
    query = {"name": "again.csv", "participant_id": session["crew"][0]["id"], "consent": True}
    response = instructor.post(f"/sessions/{session['id']}/files", params=query, content=SENSOR.read_bytes())
    assert response.status_code == 403


def test_an_upload_is_deduplicated_and_stored_unchanged(instructor):
    session = instructor.create_session()
    first_file, second_file = (
        instructor.upload_file(session, LOG),
        instructor.upload_file(session, LOG, name='..\\a"b.csv'),
    )
    assert first_file["id"] == second_file["id"]
    assert (
        instructor.get(f"/sessions/{session['id']}/files/{first_file['id']}/original").content
        == LOG.read_bytes()
    )


def test_an_invalid_file_is_named_in_the_error_and_other_files_are_imported(instructor, tmp_path):
    session = instructor.create_session()
    empty_response = instructor.post(
        f"/sessions/{session['id']}/files", params={"name": "empty.csv"}, content=b""
    )
    assert "empty.csv is empty" in empty_response.json()["message"]
    (tmp_path / "picture.wav").write_bytes(b"%PDF-1.7\n" + bytes(range(256)) * 9)
    instructor.upload_file(session, tmp_path / "picture.wav")
    instructor.upload_file(session, LOG)
    (failed_job,) = [job for job in instructor.wait_for_jobs(session) if job["state"] == "failed"]
    assert "picture.wav" in failed_job["error"]
    assert assert_success(instructor.get(f"/sessions/{session['id']}/debrief"))["debrief"]["threats"]
    assert_success(instructor.post(f"/jobs/{failed_job['id']}/retry"))
    (retried_job,) = [job for job in instructor.wait_for_jobs(session) if job["state"] == "failed"]
    assert retried_job["updated_utc_s"] > failed_job["updated_utc_s"]


def test_deleting_a_session_leaves_none_of_its_files(server, instructor):
    session = create_analysed_session(instructor)
    assert_success(instructor.delete(f"/sessions/{session['id']}"))
    assert not (server.data_dir / "sessions" / session["id"]).exists()


def test_the_audit_log_records_the_actor_of_views_and_changes(server, instructor, trainees):
    session = create_analysed_session(instructor, trainees[0])
    get_physiology(trainees[0], session)
    entries = {
        (e["actor_id"], e["action"])
        for e in assert_success(server.admin.get("/audit", params={"about_id": session["id"]}))
    }
    assert {(instructor.id, "uploaded a file"), (trainees[0].id, "viewed a debrief")} <= entries
    assert instructor.get("/audit").status_code == 403
