"""What a crewmate keeps when the other pilot is erased."""

from tests.support.annotated_flights import AnnotatedFlight, write_flight_files
from tests.support.server import assert_success


def test_a_crewmates_sensor_file_that_awaits_a_mapping_is_kept(server, instructor, tmp_path):
    erased = server.create_account("trainee")
    session = instructor.create_session(erased, server.create_account("trainee"))
    for name, owner in zip(("erased", "crewmate", "unowned"), (*session["crew"], None), strict=True):
        (path := tmp_path / f"{name}.csv").write_text(f"{name};other\n1;2\n3;4\n", encoding="utf-8")
        instructor.upload_file(session, path, owner=owner)
    instructor.wait_for_jobs(session)
    assert_success(server.admin.delete(f"/people/{erased.id}"))
    files = assert_success(instructor.get(f"/sessions/{session['id']}/files"))
    assert [(file["name"], file["state"]) for file in files] == [("crewmate.csv", "failed")]


def test_entries_on_the_deleted_log_are_detached_and_can_be_reattached(server, instructor, tmp_path):
    erased, crewmate = server.create_account("trainee"), server.create_account("trainee")
    flight = AnnotatedFlight(instructor, write_flight_files(tmp_path), "log", trainees=(erased, crewmate))
    flight.upload_file("sensor", crew_index=1)
    t_s = flight.get_runway_evidence()["t_s"]
    flight.send_request("PUT", "notes/first", {"t_s": t_s, "text": "note"})
    for text, member in zip(("erased", "crewmate"), flight.session["crew"], strict=True):
        body = {"t_s": t_s, "text": text, "participant_id": member["id"]}
        flight.send_request("PUT", f"observations/{text}", body)
    assert_success(server.admin.delete(f"/people/{erased.id}"))
    detached_items = flight.get_json("detached")
    assert [item["text"] for item in detached_items] == ["note", "crewmate"]
    for item in detached_items:
        flight.send_request("POST", f"detached/{item['id']}/attach", {"t_s": 10})
    assert flight.get_entry_times() == {"note": 10, "crewmate": 10}
