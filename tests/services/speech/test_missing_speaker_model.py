"""A server whose speaker model is missing."""

from tests.support.audio import mix_track
from tests.support.server import Server, assert_success
from tests.support.synthetic.audio import write_audio
from tests.support.synthetic.voices import synthesise_speech


def test_a_shared_microphone_s_words_are_the_crew_s_and_the_page_says_why(tmp_path):
    samples = mix_track(
        8, (1, synthesise_speech("Flaps two.", "john")), (4, synthesise_speech("Gear down.", "kristin"))
    )
    settings = {"speaker_model": tmp_path / "absent.onnx", "speech_model": "openai/whisper-tiny.en"}
    with Server(tmp_path / "data", **settings) as server:
        instructor = server.create_account("instructor")
        session = instructor.create_session()
        path = f"/sessions/{session['id']}"

        def list_voice_notices():
            notices = assert_success(instructor.get(f"{path}/room"))["room"]["notices"]
            return [notice for notice in notices if "CROSSCHECK_SPEAKER_MODEL" in notice["text"]]

        instructor.upload_file(session, write_audio(tmp_path / "room.wav", samples))
        assert {job["state"] for job in instructor.wait_for_jobs(session)} == {"done"}
        (speech,) = assert_success(instructor.get(f"{path}/speech"))
        assert [(line["voice"], line["speaker"]) for line in speech["utterances"]] == [(None, None)] * 2
        assert len(list_voice_notices()) == 1
        naming = {"voice": "recording", "speaker": session["crew"][0]["id"]}
        assert_success(instructor.put(f"{path}/speech/{speech['stream_id']}/voices", json=naming))
        assert list_voice_notices() == []
