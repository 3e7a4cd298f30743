"""What becomes of the edits that name a trainee who is removed from the crew."""

import pytest

from tests.support.annotated_flights import AnnotatedFlight, write_flight_files
from tests.support.records import get_participant_url
from tests.support.server import assert_success


@pytest.fixture
def flight(server, instructor, tmp_path):
    trainees = server.create_account("trainee"), server.create_account("trainee")
    return AnnotatedFlight(instructor, write_flight_files(tmp_path), "log", trainees=trainees)


def test_marks_and_observations_are_detached_and_rulings_need_review(instructor, flight):
    entry = {"t_s": 100, "participant_id": flight.session["crew"][1]["id"]}
    for kind in ("discuss", "role_swap"):
        flight.send_request("PUT", f"markers/{kind}", entry | {"kind": kind, "note": kind})
    flight.send_request("PUT", "observations/a", entry | {"text": "Late checklist", "bearing": "against"})
    flight.rule_on_runway("reclassify", participant_id=entry["participant_id"], note="their call")

    assert_success(instructor.delete(get_participant_url(flight.session, 1)))

    assert flight.get_entry_times() == {"role_swap": 100}
    assert [marker["kind"] for marker in flight.get_json("markers")["markers"]] == ["role_swap"]
    evidence = flight.get_runway_evidence()
    assert evidence["status"] == "needs_review"
    assert "their call" in evidence["ruling_note"]
    items = flight.get_json("detached")
    assert [(item["text"], item["own_s"]) for item in items] == [("discuss", 100), ("Late checklist", 100)]
    for item in items:
        assert "removed from the crew" in item["cause"]["reason"]
        flight.send_request("POST", f"detached/{item['id']}/attach", {"t_s": item["own_s"]})
    assert flight.get_entry_times() == {"role_swap": 100, "discuss": 100, "Late checklist": 100}
    assert flight.get_json("detached") == []


@pytest.mark.parametrize("attribution", ["voices", "speaker", "addition"])
def test_their_speech_is_not_credited_to_the_remaining_trainee(instructor, flight, attribution):
    flight.add_runway_call()
    speech_path = f"speech/{flight.get_json('speech')[0]['stream_id']}"
    speaker, span = {"speaker": flight.session["crew"][1]["id"]}, {"start_s": 12, "end_s": 14}
    if attribution == "addition":
        flight.send_request("POST", f"{speech_path}/undo", span)
        flight.send_request("PUT", f"{speech_path}/additions/a", speaker | span | {"text": "Wrong runway"})
    else:
        target = {"voice": "recording"} if attribution == "voices" else span
        flight.send_request("PUT", f"{speech_path}/{attribution}", speaker | target)

    assert_success(instructor.delete(get_participant_url(flight.session, 1)))

    assert [line["speaker"] for line in flight.get_json("speech")[0]["utterances"]] == ["other"]


def test_their_headset_does_not_become_the_microphone_of_the_crew(instructor, flight):
    flight.send_request("POST", "microphones", {"participant_id": flight.session["crew"][1]["id"]})
    stream_id = flight.get_json("speech")[0]["stream_id"]
    flight.send_request("PUT", f"speech/{stream_id}/text", {"start_s": 0, "end_s": 1, "text": "Go around"})

    assert_success(instructor.delete(get_participant_url(flight.session, 1)))

    assert [line["speaker"] for line in flight.get_json("speech")[0]["utterances"]] == ["other"]
