"""Added and corrected transcript lines in the detached list, an erasure and a personal export."""

import io
import secrets
import zipfile

from pyarrow import parquet

from tests.support.annotated_flights import AnnotatedFlight, write_flight_files
from tests.support.server import assert_success


def list_texts(flight):
    return [line["text"] for line in flight.get_json("speech")[0]["utterances"]]


def test_typed_lines_are_detached_restored_redacted_and_exported(server, instructor, tmp_path):
    surname = f"Quill{secrets.token_hex(3)}"
    colleague, trainee = (
        server.create_account("instructor", f"Ida {surname}"),
        server.create_account("trainee"),
    )
    flight = AnnotatedFlight(instructor, write_flight_files(tmp_path), "log", trainees=[trainee])
    flight.send_request("PUT", f"instructors/{colleague.id}")
    flight.add_runway_call()
    texts = [f"Thanks, {surname}", f"Say again, {surname}"]
    flight.correct_text(12, texts[0])
    addition = {"start_s": 13, "end_s": 15, "text": texts[1]}
    flight.send_request("PUT", f"speech/{flight.get_json('speech')[0]['stream_id']}/additions/a", addition)

    flight.delete_file("audio")
    (item,) = flight.get_json("detached")
    assert item["text"].splitlines() == texts
    flight.upload_file("audio")
    assert list_texts(flight) == texts

    assert_success(server.admin.delete(f"/people/{colleague.id}"))
    assert list_texts(flight) == ["Thanks, (erased)", "Say again, (erased)"]
    with zipfile.ZipFile(io.BytesIO(trainee.get("/me/export").content)) as archive:
        assert b"Say again, (erased)" in archive.read(f"sessions/{flight.session['id']}/transcript.json")


def test_a_data_set_has_added_lines_unless_another_speaker_overlaps(server, instructor, tmp_path):
    trainee = server.create_account("trainee")
    assert_success(trainee.put("/me/consents/speech_training"))
    flight = AnnotatedFlight(instructor, write_flight_files(tmp_path), "audio", trainees=[trainee])
    instructor.wait_for_jobs(flight.session)
    additions_path = f"speech/{flight.get_json('speech')[0]['stream_id']}/additions"
    pilot_id = flight.session["crew"][0]["id"]
    lines = ((5, "Gear down", pilot_id), (20, "Go around", pilot_id), (21, "Cleared to land", "other"))
    for start_s, text, speaker in lines:
        body = {"start_s": start_s, "end_s": start_s + 2, "text": text, "speaker": speaker}
        flight.send_request("PUT", f"{additions_path}/line{start_s}", body)

    response = server.admin.get("/speech/dataset", params={"session_id": flight.session["id"]})

    assert parquet.read_table(io.BytesIO(response.content))["text"].to_pylist() == ["Gear down"]
