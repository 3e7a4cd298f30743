"""Server tests on a screen recording of a real pilot, mixed with a synthetic pilot flying."""

import pytest

from tests.support.audio import load_real_clips, mix_track, write_screen_recording
from tests.support.server import assert_success
from tests.support.synthetic.audio import get_duration_s
from tests.support.synthetic.voices import synthesise_speech

PILOT_FLYING_LINES = {
    2: "You have control.",
    14: "Captain, wrong runway.",
    26: "Engaging LNAV.",
    38: "Go around.",
}
PILOT_MONITORING_TIMES_S = (7, 19, 31, 43, 49)
LOG = "[0.5]BUTTONID:START_SCENARIO\n[12.0]EVENTCODE:WRONG_RUNWAY\n[50.0]EVENTCODE:END_SCENARIO\n"


class RecordedFlight:
    def __init__(self, instructor, trainee, directory, *tracks):
        self.instructor, self.session = instructor, instructor.create_session(trainee)
        self.path, self.trainee_id = f"/sessions/{self.session['id']}", self.session["crew"][0]["id"]
        (directory / "log.txt").write_text(LOG, encoding="utf-8")
        instructor.upload_file(self.session, directory / "log.txt")
        instructor.upload_file(self.session, write_screen_recording(directory / "screen.mkv", *tracks))
        assert {job["state"] for job in instructor.wait_for_jobs(self.session)} == {"done"}
        self.stream_id = self.speech["stream_id"]
        log_id, audio_id = (
            file["recordings"][0]["id"] for file in assert_success(instructor.get(f"{self.path}/files"))
        )
        pairing = {"other_id": log_id, "moments": [{"own_s": 0, "other_s": 0}]}
        assert_success(instructor.put(f"{self.path}/alignment/{audio_id}/pairing", json=pairing))

    @property
    def speech(self):
        return assert_success(self.instructor.get(f"{self.path}/speech"))[0]

    @property
    def wrong_runway_outcome(self):
        threats = assert_success(self.instructor.get(f"{self.path}/debrief"))["debrief"]["threats"]
        return next(threat["outcome"] for threat in threats if threat["id"] == "wrong_runway")

    def get_utterance_at(self, start_s):
        return next(
            utterance
            for utterance in self.speech["utterances"]
            if 0 <= utterance["start_s"] + 0.3 - start_s < 2
        )

    def send_edit(self, resource, method="PUT", account=None, **body):
        return (account or self.instructor).request(
            method, f"{self.path}/speech/{self.stream_id}/{resource}", json=body
        )


@pytest.fixture(scope="module")
def voice_tracks():
    clips = [clip.samples for clip in load_real_clips("p6")[25:36] if get_duration_s(clip.samples) < 4]
    pilot_flying_track = mix_track(
        55, *((at_s, synthesise_speech(line, "john")) for at_s, line in PILOT_FLYING_LINES.items())
    )
    return mix_track(55, *zip(PILOT_MONITORING_TIMES_S, clips, strict=False)), pilot_flying_track


@pytest.fixture(scope="module")
def trainee(server):
    return server.create_account("trainee")


@pytest.fixture(scope="module")
def single_track_flight(instructor, trainee, tmp_path_factory, voice_tracks):
    return RecordedFlight(instructor, trainee, tmp_path_factory.mktemp("mixed"), sum(voice_tracks))


def assert_only_the_trainee_s_words_are_credited(flight):
    assert flight.trainee_id not in {utterance["speaker"] for utterance in flight.speech["utterances"]}
    assert_success(
        flight.send_edit(
            "voices",
            voice=flight.get_utterance_at(PILOT_MONITORING_TIMES_S[2])["voice"],
            speaker=flight.trainee_id,
        )
    )
    assert [flight.get_utterance_at(at_s)["speaker"] for at_s in PILOT_FLYING_LINES] == ["other"] * len(
        PILOT_FLYING_LINES
    )
    assert sum(utterance["speaker"] == flight.trainee_id for utterance in flight.speech["utterances"]) >= 4
    assert "wrong runway" in flight.get_utterance_at(14)["text"].lower()
    # The outcome is unclear if the trainee's words have low confidence.
    assert flight.wrong_runway_outcome in ("missed", "unclear")


def test_the_other_pilot_s_calls_in_one_track_are_not_the_trainee_s(single_track_flight):
    assert_only_the_trainee_s_words_are_credited(single_track_flight)


def test_the_other_pilot_s_calls_in_several_tracks_are_not_the_trainee_s(
    instructor, trainee, tmp_path, voice_tracks
):
    flight = RecordedFlight(instructor, trainee, tmp_path, sum(voice_tracks), *voice_tracks)
    assert_only_the_trainee_s_words_are_credited(flight)
    assert {utterance["voice"][:7] for utterance in flight.speech["utterances"]} == {"track 2", "track 3"}


def test_corrections_update_the_evidence_and_persist_after_retranscription(single_track_flight):
    span = {name: single_track_flight.get_utterance_at(19)[name] for name in ("start_s", "end_s")}
    assert_success(single_track_flight.send_edit("text", **span, text="Wrong runway, that is one eight left"))
    assert_success(single_track_flight.send_edit("speaker", **span, speaker=single_track_flight.trainee_id))
    assert single_track_flight.wrong_runway_outcome == "called"
    assert_success(single_track_flight.send_edit("rerun", "POST"))
    assert {
        job["state"] for job in single_track_flight.instructor.wait_for_jobs(single_track_flight.session)
    } == {"done"}
    assert (
        single_track_flight.get_utterance_at(19)["text"],
        single_track_flight.get_utterance_at(19)["source"],
    ) == ("Wrong runway, that is one eight left", "corrected")
    assert single_track_flight.wrong_runway_outcome == "called"
    assert_success(single_track_flight.send_edit("speaker", **span, speaker="other"))
    assert single_track_flight.wrong_runway_outcome == "missed"
    assert_success(single_track_flight.send_edit("undo", "POST", **span))
    assert single_track_flight.get_utterance_at(19)["source"] == "audio"


def test_an_invalid_correction_is_rejected(single_track_flight):
    assert (
        "55"
        in single_track_flight.send_edit("text", start_s=100, end_s=101, text="Go around").json()["message"]
    )
    assert single_track_flight.send_edit("text", start_s=5, end_s=4, text="Go around").is_client_error
    assert (
        "voice 1"
        in single_track_flight.send_edit("voices", voice="voice 9", speaker="other").json()["message"]
    )
    assert single_track_flight.send_edit("voices", voice="voice 1", speaker="nobody").status_code == 404


def test_a_trainee_can_play_but_not_edit_their_audio_and_an_unrelated_user_gets_404(
    server, single_track_flight, trainee
):
    media_url = f"{single_track_flight.path}/media/{single_track_flight.stream_id}"
    range_response = trainee.get(media_url, headers={"Range": "bytes=4-7"})
    assert (range_response.status_code, range_response.content, range_response.headers["content-type"]) == (
        206,
        b"ftyp",
        "video/mp4",
    )
    assert (
        single_track_flight.send_edit(
            "text", account=trainee, start_s=13, end_s=14, text="Wrong runway"
        ).status_code
        == 403
    )
    unrelated_instructor = server.create_account("instructor")
    assert {
        unrelated_instructor.get(path).status_code
        for path in (media_url, f"{single_track_flight.path}/speech")
    } == {404}
