import io
import time
import wave

import numpy as np
import pytest

from app.core.wav import HEADER_BYTES, RATE_HZ, to_wav
from app.services.live.messages import decode_wav
from app.services.speech.live_transcription import find_last_pause_s
from tests.support.rigs import RigClient
from tests.support.server import assert_success, wait_until
from tests.support.synthetic.voices import synthesise_speech

VOICE = "john"


def encode_pcm(samples):
    return (np.asarray(samples) * 32767).astype("<i2").tobytes()


def test_a_segment_ends_in_the_last_pause_and_never_in_a_gap_between_words():
    rng = np.random.default_rng(0)
    envelope = np.repeat(
        [0.2, 0.003, 0.2, 0.003, 0.2], [round(duration_s * RATE_HZ) for duration_s in (5, 1.2, 2, 0.3, 1.5)]
    )
    assert (
        5.3
        < find_last_pause_s(encode_pcm(envelope * rng.normal(size=envelope.size)), force_split=False)
        < 5.9
    )
    continuous_envelope = np.tile(np.repeat([0.2, 0.003], [6400, 1600]), 20)
    continuous_pcm = encode_pcm(continuous_envelope * rng.normal(size=continuous_envelope.size))
    assert find_last_pause_s(continuous_pcm, force_split=False) is None
    assert 3 < find_last_pause_s(continuous_pcm, force_split=True) < 10


def test_stereo_at_44_khz_keeps_its_length_and_pitch():
    tone, buffer = np.sin(2 * np.pi * 440 * np.arange(44100) / 44100) / 2, io.BytesIO()
    with wave.open(buffer, "wb") as wav_file:
        wav_file.setparams((2, 2, 44100, 0, "NONE", ""))
        wav_file.writeframes(encode_pcm(np.repeat(tone, 2)))
    expected = np.sin(2 * np.pi * 440 * np.arange(RATE_HZ) / RATE_HZ) / 2
    assert (np.frombuffer(decode_wav(buffer.getvalue()), "<i2") / 32767)[20:-20] == pytest.approx(
        expected[20:-20], abs=0.01
    )


def test_unordered_and_duplicate_chunks_give_one_recording_and_a_verdict_from_the_audio(server, instructor):
    rig, session, start_utc_s = RigClient(server), instructor.create_session(), int(time.time()) - 100
    rig.assign_to_session(instructor, session, session["crew"][0], headset=True, start_utc_s=start_utc_s)
    samples = np.random.default_rng(0).normal(0, 0.002, 10 * RATE_HZ)
    call_samples = synthesise_speech("Wrong runway. Go around.", VOICE)
    samples[4 * RATE_HZ : 4 * RATE_HZ + len(call_samples)] += 0.8 * call_samples
    log = {0: "START_SCENARIO", 1: "WRONG_RUNWAY", 9.5: "END_SCENARIO"}
    rig.push_events(*({"t": start_utc_s + t, "name": name} for t, name in log.items()))
    for second in (1, 0, 2, 3, 5, 4, 4, 9, 6, 7, 8):
        rig.push_audio(
            start_utc_s + second, to_wav(encode_pcm(samples[second * RATE_HZ : (second + 1) * RATE_HZ]))
        )
    assert_success(instructor.post(f"/sessions/{session['id']}/live/end"))

    def poll_transcribed_summary():
        live_summary = assert_success(instructor.get(f"/sessions/{session['id']}/live/story"))
        assert not live_summary["speech_problem"]
        return live_summary["lines"] and not live_summary["untranscribed_s"] and live_summary

    live_summary = wait_until(poll_transcribed_summary, "the transcript", 500)
    assert [threat["outcome"] for threat in live_summary["threats"]] == ["called"]
    assert (live_summary["lines"][-1]["speaker"], live_summary["lines"][-1]["t_s"]) == (
        "Trainee A",
        pytest.approx(4, abs=0.5),
    )
    (speech,) = assert_success(instructor.get(f"/sessions/{session['id']}/speech"))
    assert instructor.get(f"/sessions/{session['id']}/media/{speech['stream_id']}").content[
        HEADER_BYTES:
    ] == encode_pcm(samples)


def test_an_utterance_result_has_its_text_and_call_and_is_visible_only_to_its_rig(server):
    rig, wav = RigClient(server), to_wav(encode_pcm(synthesise_speech("Wrong runway.", VOICE)))
    assert "?scenario=" in rig.post("/utterances", content=wav).json()["message"]
    response = rig.post("/utterances", params={"scenario": "busan", "wait_s": 0}, content=wav)
    assert (response.status_code, response.json()["state"]) == (202, "pending")
    path = f"/utterances/{response.json()['id']}"
    result = wait_until(
        lambda: (body := assert_success(rig.get(path)))["state"] == "done" and body, "the result", 500
    )
    assert "wrong runway" in result["text"].lower()
    assert (result["call"]["id"], result["doubtful"]) == ("wrong_runway", False)
    assert RigClient(server).get(path).status_code == 404
    silence_result = assert_success(
        rig.post("/utterances", params={"scenario": "busan", "wait_s": 110}, content=to_wav(bytes(32000)))
    )
    assert (silence_result["state"], silence_result["text"], silence_result["call"]) == ("done", "", None)
