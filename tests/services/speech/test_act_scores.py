"""The worker scores typed transcript lines, and the debrief uses the stored scores."""

from tests.support.annotated_flights import AnnotatedFlight


def test_an_edited_line_is_scored_again(server, instructor, trainee, flight_paths):
    flight = AnnotatedFlight(instructor, flight_paths, "log", trainees=[trainee])
    flight.add_runway_call()
    path = f"speech/{flight.get_json('speech')[0]['stream_id']}/additions/line"

    def list_conversation_titles(text):
        flight.send_request("PUT", path, {"start_s": 25, "end_s": 28, "text": text})
        instructor.wait_for_jobs(flight.session)
        debrief = flight.get_json("debrief")["debrief"]
        assert not any("sentence model" in note for note in debrief["notes"])
        return [item["title"] for item in debrief["evidence"] if item["kind"] == "conversation"]

    # Neither line has a lexical cue.
    assert list_conversation_titles("We seem to have far too much height for this distance.") == [
        "Concern raised"
    ]
    assert list_conversation_titles("Which one would you pick?") == ["Opinion invited"]
