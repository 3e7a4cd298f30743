"""Permissions on sensor files and sessions follow the viewer's current role and crew membership."""

import pytest

from tests.support import device_files
from tests.support.exports import download_export, read_original_files
from tests.support.flights import LOG, SENSOR
from tests.support.records import get_participant_url, sign_record, submit_self_assessment
from tests.support.rigs import RigClient
from tests.support.server import assert_success, wait_until


@pytest.fixture
def trainee(server):
    return server.create_account("trainee")


def get_file_url(session, file):
    return f"/sessions/{session['id']}/files/{file['id']}"


def test_an_instructor_in_the_crew_cannot_read_a_crewmates_sensor_file(server, trainee):
    pilot = server.create_account("instructor")
    session = pilot.create_session(trainee, pilot)
    crewmate_member, own_member = session["crew"]
    url = get_file_url(session, pilot.upload_file(session, SENSOR))
    pilot.wait_for_jobs(session)
    assert pilot.get(f"{url}/original").status_code == 403
    assert_success(pilot.put(f"{url}/owner", json={"participant_id": crewmate_member["id"], "consent": True}))

    assert pilot.get(f"{url}/original").status_code == 403
    assert pilot.get(f"{url}/preview").status_code == 403
    own_claim = {"participant_id": own_member["id"], "consent": True}
    assert pilot.put(f"{url}/owner", json=own_claim).status_code == 403
    assert pilot.delete(f"{get_participant_url(session)}/quiet").status_code == 403
    assert read_original_files(download_export(pilot)) == set()
    assert trainee.get(f"{url}/original").content == SENSOR.read_bytes()
    (listed_file,) = assert_success(pilot.get(f"/sessions/{session['id']}/files"))
    assert (listed_file["can_open"], listed_file["can_set_owner"]) == (False, False)


def test_a_demoted_instructor_has_only_a_trainees_permissions(server, instructor, trainee):
    demoted_user = server.create_account("instructor")
    owned_session, crew_session = (
        demoted_user.create_session(trainee),
        demoted_user.create_session(trainee, demoted_user),
    )
    invited_session = instructor.create_session(trainee)
    assert_success(instructor.put(f"/sessions/{invited_session['id']}/instructors/{demoted_user.id}"))
    file = demoted_user.upload_file(owned_session, SENSOR, owner=owned_session["crew"][0])
    submit_self_assessment(trainee, owned_session)
    record_id = sign_record(demoted_user, get_participant_url(owned_session))
    with RigClient(server) as rig:
        calibration_run = assert_success(
            demoted_user.post("/sittings", json={"user_id": trainee.id, "rig_id": rig.id, "kind": "rest"})
        )
    paths = [
        f"{get_file_url(owned_session, file)}/original",
        f"{get_participant_url(owned_session)}/report",
        f"{get_participant_url(owned_session)}/comments",
        f"/records/{record_id}",
        f"/sessions/{invited_session['id']}/debrief",
        f"/sessions/{crew_session['id']}/live",
        f"/sittings/{calibration_run['id']}",
    ]

    def list_readable_paths():
        return [path for path in paths if demoted_user.get(path).is_success]

    assert list_readable_paths() == paths
    assert_success(server.admin.patch(f"/people/{demoted_user.id}", json={"role": "trainee"}))
    assert list_readable_paths() == []
    assert [session["id"] for session in assert_success(demoted_user.get("/sessions"))["sessions"]] == [
        crew_session["id"]
    ]
    assert demoted_user.delete(f"/sessions/{owned_session['id']}").status_code == 404
    assert demoted_user.delete(f"/sessions/{crew_session['id']}").status_code == 403
    assert_success(server.admin.patch(f"/people/{demoted_user.id}", json={"role": "instructor"}))
    assert list_readable_paths() == paths


def assert_file_deleted(server, account, session, file):
    assert account.get(f"{get_file_url(session, file)}/original").status_code == 404
    directory = server.data_dir / "sessions" / session["id"] / file["id"]
    wait_until(lambda: not any(path.is_file() for path in directory.rglob("*")), "the file's deletion", 60)


def test_withdrawal_deletes_a_sensor_file_with_no_confirmed_owner(server, trainee):
    session = assert_success(trainee.post("/sessions", json={}))
    sensor_file, log_file = trainee.upload_file(session, SENSOR), trainee.upload_file(session, LOG)
    trainee.wait_for_jobs(session)
    assert_success(trainee.delete("/me/consents/physiology"))
    assert_file_deleted(server, trainee, session, sensor_file)
    assert trainee.get(f"{get_file_url(session, log_file)}/original").content == LOG.read_bytes()


def test_withdrawal_deletes_physiology_that_is_imported_after_it(server, instructor, trainee, tmp_path):
    session = instructor.create_session(trainee)
    file = instructor.upload_file(
        session, device_files.write_csv(tmp_path / "a.csv", device_files.build_flight_rows())
    )
    instructor.wait_for_jobs(session)
    assert_success(trainee.delete("/me/consents/physiology"))
    mapping = {
        "name": "Pulse",
        "time": {"form": "seconds", "column": "Elapsed"},
        "columns": [{"column": "Velocity", "kind": "hr", "unit": "bpm"}],
    }
    assert_success(instructor.put(f"{get_file_url(session, file)}/mapping", json={"mapping": mapping}))
    instructor.wait_for_jobs(session)
    assert_file_deleted(server, instructor, session, file)


@pytest.mark.parametrize("change", ["remove", "replace"])
def test_withdrawal_deletes_the_file_of_a_former_crew_member(server, instructor, trainee, change):
    session = instructor.create_session(trainee, server.create_account("trainee"))
    file = instructor.upload_file(session, SENSOR, owner=session["crew"][0])
    instructor.wait_for_jobs(session)
    if change == "remove":
        assert_success(instructor.delete(get_participant_url(session)))
    else:
        assert_success(
            instructor.put(f"{get_participant_url(session)}/trainee", json={"name": "Replacement"})
        )
    assert_success(trainee.delete("/me/consents/physiology"))
    assert_file_deleted(server, instructor, session, file)
