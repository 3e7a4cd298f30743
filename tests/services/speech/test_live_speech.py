"""Server tests of live speech: voices, noise gates, and priority over an upload's transcription."""

import time

import numpy as np

from app.core.wav import RATE_HZ, to_wav
from tests.support.prerequisites import require_shared_data
from tests.support.rigs import RigClient
from tests.support.server import assert_success, wait_until
from tests.support.synthetic.audio import generate_silence, mix_audio
from tests.support.synthetic.voices import synthesise_speech

TIMEOUT_S = 500


def encode_wav(samples):
    return to_wav((samples * 32767).astype("<i2").tobytes())


def synthesise_gated_call(text, voice):
    """Return the call with the noise floor that a gate passes while it is open."""
    samples = np.pad(0.8 * synthesise_speech(text, voice), (RATE_HZ // 10, RATE_HZ // 3))
    return samples + np.random.default_rng(0).normal(0, 0.001, len(samples)).astype(np.float32)


def test_live_voices_keep_their_names_and_a_noise_gate_s_silence_is_recorded(server, instructor):
    rig, session, start_utc_s = RigClient(server), instructor.create_session(), int(time.time()) - 200
    rig.assign_to_session(instructor, session, session["crew"][0], start_utc_s=start_utc_s)
    path, trainee_id = f"/sessions/{session['id']}", session["crew"][0]["id"]
    samples = generate_silence(70)
    for offset_s, text, voice in (
        (1, "Speed checked, flaps two, landing gear is down.", "john"),
        (6, "Continue the approach, and call me at minimums.", "kristin"),
        (59, "We are too high, so we are going around.", "kristin"),
        (64, "Positive climb, the landing gear is coming up.", "john"),
    ):
        mix_audio(samples, synthesise_gated_call(text, voice), offset_s)

    def push_audio(start_s, end_s):
        for second in range(start_s, end_s, 2):
            rig.push_audio(
                start_utc_s + second, encode_wav(samples[second * RATE_HZ : (second + 2) * RATE_HZ])
            )

    def wait_for_speech(utterance_count):
        def poll_speech():
            speech = next(iter(assert_success(instructor.get(f"{path}/speech"))), None)
            return speech and len(speech["utterances"]) >= utterance_count and speech

        return wait_until(poll_speech, "the live transcript", TIMEOUT_S)

    push_audio(0, 14)
    speech = wait_for_speech(2)
    naming = {"voice": speech["utterances"][0]["voice"], "speaker": trainee_id}
    assert_success(instructor.put(f"{path}/speech/{speech['stream_id']}/voices", json=naming))
    push_audio(14, 70)
    assert_success(instructor.post(f"{path}/live/end"))
    speech = wait_for_speech(4)
    assert [(utterance["voice"], utterance["speaker"]) for utterance in speech["utterances"]] == [
        ("voice 1", trainee_id),
        ("voice 2", None),
        ("voice 2", None),
        ("voice 1", trainee_id),
    ]
    assert any(span["start_s"] <= 2 and span["end_s"] >= 65 for span in speech["listened"])


def test_a_live_call_is_answered_while_an_upload_is_being_transcribed(server, instructor):
    session, rig = instructor.create_session(), RigClient(server)
    path, call_wav = f"/sessions/{session['id']}", encode_wav(synthesise_speech("Wrong runway.", "john"))

    def get_upload_state():
        jobs = assert_success(instructor.get(f"{path}/jobs"))
        return next((job["state"] for job in jobs if job["kind"] == "transcribe"), None)

    instructor.upload_file(session, require_shared_data("lesson/lesson.opus"))
    wait_until(lambda: get_upload_state() == "running", "the upload's transcription", TIMEOUT_S)
    request = assert_success(
        rig.post("/utterances", params={"scenario": "busan", "wait_s": 0}, content=call_wav)
    )
    result = wait_until(
        lambda: (body := assert_success(rig.get(f"/utterances/{request['id']}")))["state"] == "done" and body,
        "the call's result",
        TIMEOUT_S,
    )
    assert (result["call"]["id"], get_upload_state()) == ("wrong_runway", "running")
    (file,) = assert_success(instructor.get(f"{path}/files"))
    assert_success(instructor.delete(f"{path}/files/{file['id']}"))
