import numpy as np
import pytest

from app.speech.datasets.parquet import read_dataset
from tests.support.cli import run_cli_json
from tests.support.server import assert_success
from tests.support.synthetic.audio import (
    RATE_HZ,
    generate_cockpit_noise,
    get_duration_s,
    mix_audio,
    write_audio,
)
from tests.support.synthetic.voices import synthesise_speech

CONSENT_URL = "/me/consents/speech_training"
# Rows are (start_s, channel_index, text). The last two overlap.
SCRIPT_LINES = [
    (1, 0, "Flaps thirty."),
    (5, 1, "Gear down."),
    (9, 0, "Speed is checked."),
    (9.3, 1, "Go around now."),
]
VOICES = ("kristin", "john")


class TwoChannelFlight:
    """A session with two trainees, one audio channel for each, and a text correction for every utterance."""

    def __init__(self, server, instructor, directory):
        self.server, self.instructor, self.directory = server, instructor, directory
        self.trainees = [server.create_account("trainee"), server.create_account("trainee")]
        self.session = instructor.create_session(*self.trainees, scenario="none")
        self.samples = np.array(
            [generate_cockpit_noise(13 * RATE_HZ, rms=0.002, seed=seed) for seed in (0, 1)]
        )
        for at_s, channel_index, text in SCRIPT_LINES:
            mix_audio(self.samples[channel_index], synthesise_speech(text, VOICES[channel_index]), at_s)
        instructor.upload_file(self.session, write_audio(directory / "headsets.wav", self.samples))
        instructor.wait_for_jobs(self.session)
        (speech,) = assert_success(instructor.get(f"/sessions/{self.session['id']}/speech"))
        self.stream_url = f"/sessions/{self.session['id']}/speech/{speech['stream_id']}"
        for channel_index, member in enumerate(self.session["crew"]):
            assert_success(
                instructor.put(
                    f"{self.stream_url}/voices",
                    json={"voice": f"channel {channel_index + 1}", "speaker": member["id"]},
                )
            )
        for at_s, channel_index, text in SCRIPT_LINES:
            self.correct_text(
                at_s,
                at_s + get_duration_s(synthesise_speech(text, VOICES[channel_index])),
                text,
                f"channel {channel_index + 1}",
            )

    def correct_text(self, start_s, end_s, text, voice):
        body = {"start_s": start_s, "end_s": end_s, "text": text, "voice": voice}
        assert_success(self.instructor.put(f"{self.stream_url}/text", json=body))

    def set_consents(self, *consents):
        for trainee, has_consent in zip(self.trainees, consents, strict=True):
            assert_success(trainee.put(CONSENT_URL) if has_consent else trainee.delete(CONSENT_URL))

    def export_dataset(self, account=None):
        return (account or self.server.admin).get(
            "/speech/dataset", params={"session_id": self.session["id"]}
        )

    def read_clips(self, response):
        assert_success(response)
        (self.directory / "set.parquet").write_bytes(response.content)
        return list(read_dataset(self.directory / "set.parquet"))


@pytest.fixture(scope="module")
def flight(server, instructor, tmp_path_factory):
    return TwoChannelFlight(server, instructor, tmp_path_factory.mktemp("flight"))


def test_only_a_consenting_trainee_is_exported_and_only_from_their_own_channel(flight):
    flight.set_consents(True, False)
    (clip,) = flight.read_clips(flight.export_dataset())
    assert clip.text == "Flaps 30."
    np.testing.assert_allclose(clip.samples, flight.samples[0, RATE_HZ:][: len(clip.samples)], atol=1e-4)


def test_speakers_have_distinct_pseudonyms(flight):
    flight.set_consents(True, True)
    response = flight.export_dataset()
    first, second = flight.read_clips(response)
    assert (first.text, second.text) == ("Flaps 30.", "Gear down.")
    assert first.speaker != second.speaker
    assert not any(trainee.id in clip.speaker for trainee in flight.trainees for clip in (first, second))


def test_no_clip_is_exported_after_consent_is_withdrawn(flight):
    flight.set_consents(True, True)
    flight.set_consents(False, False)
    response = flight.export_dataset()
    assert response.status_code == 404
    assert "4 (the trainee has not agreed)" in response.json()["message"]


def test_the_command_reports_excluded_clips_by_reason(flight, tmp_path):
    flight.set_consents(True, False)
    options = ["--data-dir", flight.server.data_dir, "--session", flight.session["id"]]
    summary = run_cli_json("speech", "export", "--out", tmp_path / "set.parquet", *options)
    assert summary["clips"] == 1
    assert summary["left_out"] == {"the trainee has not agreed": 2, "someone else may be audible": 1}


def test_only_managers_export(flight):
    flight.set_consents(True, True)
    assert [
        flight.export_dataset(account).status_code for account in (flight.instructor, flight.trainees[0])
    ] == [403, 403]


def test_cutting_a_stored_recording_requires_every_crew_members_consent(flight):
    def cut_dataset():
        return flight.server.admin.post(
            f"{flight.stream_url}/dataset", content=b"start,end,text\n5,7,Gear down\n"
        )

    flight.set_consents(True, False)
    assert cut_dataset().status_code == 403
    flight.set_consents(True, True)
    assert [(clip.text, clip.duration_s) for clip in flight.read_clips(cut_dataset())] == [("Gear down", 2)]


def test_a_correction_that_covers_a_crewmates_words_does_not_export_their_voice(flight):
    flight.set_consents(True, False)
    span = {"start_s": 0.5, "end_s": 7.5}
    flight.correct_text(*span.values(), "Flaps thirty.", voice=None)
    assert_success(
        flight.instructor.put(
            f"{flight.stream_url}/speaker", json=span | {"speaker": flight.session["crew"][0]["id"]}
        )
    )
    response = flight.export_dataset()
    assert_success(flight.instructor.post(f"{flight.stream_url}/undo", json=span))
    for at_s, channel_index, text in SCRIPT_LINES[:2]:
        flight.correct_text(
            at_s,
            at_s + get_duration_s(synthesise_speech(text, VOICES[channel_index])),
            text,
            f"channel {channel_index + 1}",
        )
    assert response.status_code == 404
    assert "2 (someone else may be audible)" in response.json()["message"]


def test_transcripts_are_scored_over_http(instructor):
    report = assert_success(
        instructor.post("/speech/evaluation", content=b"reference,mine\nFlaps 30,laps 30\n")
    )
    assert [(system["name"], system["wer"]) for system in report["systems"]] == [("mine", 0.5)]
    error_response = instructor.post("/speech/evaluation", content=b"\x00\x01")
    assert "The table is not a table with the columns reference" in error_response.json()["message"]
