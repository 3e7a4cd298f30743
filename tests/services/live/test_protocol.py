import io
import json
import os
import re
import subprocess
import sys
import time
import wave
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from app.core.wav import to_wav
from tests.support import prerequisites
from tests.support.cli import run_cli, run_cli_json
from tests.support.rigs import RigClient, build_stream
from tests.support.server import assert_success

HR = {"kind": "hr", "unit": "bpm", "t": [1774941930.2], "values": [77]}
BATCH = {"boot": "random per start", "seq": 17, "streams": [HR]}


@pytest.fixture(scope="module")
def shared_rig(server):
    with RigClient(server) as client:
        yield client


def test_a_token_created_while_the_server_runs_is_accepted_and_stored_only_as_a_hash(server):
    token = run_cli_json("rig", "add", "Simulator 1", "--data-dir", server.data_dir, env=server.env)["token"]
    headers = {"Authorization": f"Bearer {token}"}
    response_body = assert_success(
        httpx.post(f"{server.url}/api/v1/rig/samples", json=BATCH, headers=headers, trust_env=False)
    )
    assert {"duplicate": False, "tier": None, "load": None, "advice": []}.items() <= response_body.items()
    assert "Nobody is seated" in response_body["note"]
    assert not any(token.encode() in path.read_bytes() for path in server.data_dir.glob("crosscheck.db*"))


def test_a_rig_can_be_added_to_a_new_data_directory_but_not_twice(tmp_path):
    assert len(run_cli_json("rig", "add", "One", "--data-dir", tmp_path / "new")["token"]) > 40
    second_result = run_cli("rig", "add", "One", "--data-dir", tmp_path / "new")
    assert (second_result.returncode, "already a rig named 'One'" in second_result.stderr) == (2, True)


def test_a_resend_is_a_duplicate_in_any_json_formatting_and_other_content_gets_409(rig):
    assert assert_success(rig.post("/samples", json=BATCH))["duplicate"] is False
    reformatted_json = json.dumps(BATCH | {"streams": [HR | {"values": [77.0]}]}, sort_keys=True, indent=2)
    assert assert_success(rig.post("/samples", content=reformatted_json))["duplicate"] is True
    assert rig.post("/samples", json=BATCH | {"streams": [HR | {"values": [78]}]}).status_code == 409
    assert rig.load_stored_signal("hr").values.tolist() == [77]
    assert assert_success(rig.post("/samples", json=BATCH | {"boot": "another"}))["duplicate"] is False
    assert assert_success(RigClient(rig.server).post("/samples", json=BATCH))["duplicate"] is False


def test_simultaneous_resends_are_stored_once(rig):
    with ThreadPoolExecutor(8) as executor:
        response_bodies = list(
            executor.map(lambda _: assert_success(rig.post("/samples", json=BATCH)), range(16))
        )
    assert [body["duplicate"] for body in response_bodies].count(False) == 1
    assert len(rig.load_stored_signal("hr").t_s) == 1


def test_late_and_unordered_samples_are_read_in_order_with_their_gaps(rig):
    rig.push_samples(build_stream("hr", [1.7e9 + 3, 1.7e9 + 2], [73, None]))
    rig.push_samples(build_stream("hr", [1.7e9 + 5000, 1.7e9], [75, 70]))
    assert rig.load_stored_signal("hr").values == pytest.approx([70, float("nan"), 73, 75], nan_ok=True)


def test_units_are_converted_on_arrival(rig):
    rig.push_samples(HR | {"kind": "rr", "unit": "s", "values": [0.8]}, HR | {"kind": "gsr", "unit": "µS"})
    assert (rig.load_stored_signal("rr").values[0], rig.load_stored_signal("gsr").unit) == (800, "uS")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "JSON"),
        (b'{"boot": "a", "seq": 1, "streams": [{"kind": "hr", ', "JSON"),
        (b"[" * 5000, "JSON"),
        (b"\xff\xfe", "JSON"),
        ([], "object"),
        ({"seq": 1, "streams": []}, "boot"),
        ({"boot": "a", "seq": 1}, "streams"),
        (BATCH | {"boot": ""}, "boot"),
        (BATCH | {"boot": "a\0"}, "boot"),
        (BATCH | {"seq": -1}, "seq"),
        (BATCH | {"seq": 2**63}, "seq"),
        (BATCH | {"seq": "17"}, "seq"),
        (BATCH | {"events": []}, "events"),
        (BATCH | {"streams": [HR, HR | {"values": [77, 78]}]}, "t has 1 items and values has 2"),
        (BATCH | {"streams": [HR | {"values": ["77"]}]}, "values.0"),
        (BATCH | {"streams": [HR | {"values": [True]}]}, "values.0"),
        (BATCH | {"streams": [HR | {"values": [float("nan")]}]}, "values.0"),
        (BATCH | {"streams": [HR | {"values": [1e300]}]}, "values.0"),
        (BATCH | {"streams": [HR | {"values": [[1, 2]]}]}, "only eeg"),
        (BATCH | {"streams": [HR | {"t": [None]}]}, "t.0"),
        (BATCH | {"streams": [HR, HR | {"t": [1774941930200]}]}, "Unix time in seconds"),
        (BATCH | {"streams": [HR | {"t": [12.5]}]}, "Unix time in seconds"),
        (BATCH | {"streams": [HR | {"kind": "mood"}]}, "not one of hr"),
        (BATCH | {"streams": [HR | {"unit": "Hz"}]}, "Use one of: bpm"),
        (
            BATCH | {"streams": [build_stream("eeg", [2e9, 2e9], 0) | {"values": [[1, 2], [3]]}]},
            "each channel",
        ),
    ],
    ids=lambda value: str(value)[:12],
)
def test_an_invalid_body_is_rejected_atomically_with_its_cause(shared_rig, body, cause):
    response = shared_rig.post("/samples", content=body if isinstance(body, bytes) else json.dumps(body))
    assert response.status_code == 422
    assert cause in response.json()["message"]
    assert shared_rig.load_stored_signal("hr") is None


def test_a_rejected_batch_does_not_consume_its_sequence_number(rig):
    assert rig.post("/samples", json=BATCH | {"streams": [HR | {"unit": "Hz"}]}).status_code == 422
    assert rig.post("/samples", content=b" " * (4 * 1024**2 + 1)).status_code == 413
    assert assert_success(rig.post("/samples", json=BATCH))["duplicate"] is False


def test_a_rig_token_authorises_only_pushes_and_reading_the_rigs_state(server, instructor, rig):
    for path in ("/sessions", "/rigs", "/live", "/me", "/people"):
        assert rig.get(f"{server.url}/api/v1{path}").status_code == 401
    for headers in ({"Authorization": ""}, {"Authorization": "Bearer guess"}, instructor.headers):
        assert rig.post("/samples", json=BATCH, headers=headers).status_code == 401
    assert assert_success(rig.get("/state"))["tier"] is None
    assert instructor.post("/rigs", json={"name": "Mine"}).status_code == 403


def test_a_revoked_or_replaced_token_is_rejected_immediately(server, rig):
    rig.push_samples(HR)
    assert_success(server.admin.delete(f"/rigs/{rig.id}/token"))
    assert rig.post("/samples", json=BATCH).status_code == 401
    new_token = assert_success(server.admin.post(f"/rigs/{rig.id}/token"))["token"]
    assert rig.post("/samples", json=BATCH).status_code == 401
    assert_success(rig.post("/samples", json=BATCH, headers={"Authorization": f"Bearer {new_token}"}))


def test_events_on_scenario_time_can_be_resent_with_a_later_clock(rig):
    batch = {"boot": "a", "seq": 1, "events": [{"t": 307.6, "name": "LATERAL_ERROR"}]}
    assert "Unix time" in rig.post("/events", json=batch).json()["message"]
    assert assert_success(rig.post("/events", json=batch | {"scenario_now": 308}))["duplicate"] is False
    assert assert_success(rig.post("/events", json=batch | {"scenario_now": 320}))["duplicate"] is True


def test_audio_pushes_are_idempotent_and_must_be_wav(rig):
    query = {"boot": "a", "seq": 1, "t": time.time()}
    assert (
        assert_success(rig.post("/audio", params=query, content=to_wav(b"\1\0" * 1600)))["duplicate"] is False
    )
    assert (
        assert_success(rig.post("/audio", params=query, content=to_wav(b"\1\0" * 1600)))["duplicate"] is True
    )
    assert rig.post("/audio", params=query, content=to_wav(b"\2\0" * 1600)).status_code == 409
    eight_bit_wav = io.BytesIO()
    with wave.open(eight_bit_wav, "wb") as wav_file:
        wav_file.setparams((1, 1, 16000, 0, "NONE", ""))
        wav_file.writeframes(bytes(100))
    for body in (b"", b"ID3 not a wav", to_wav(b""), to_wav(b"")[:30], eight_bit_wav.getvalue()):
        assert rig.post("/audio", params=query | {"seq": 2}, content=body).status_code == 422
    assert rig.post("/audio", params=query | {"seq": 2}, content=to_wav(bytes(32000 * 31))).status_code == 413


@pytest.mark.parametrize("language", ["python", "sh"])
def test_the_documented_example_clients_run(server, rig, language):
    manual = (prerequisites.REPOSITORY / "docs" / "rig-api.md").read_text(encoding="utf-8")
    code = re.search(rf"```{language}\n(.*?)```", manual, re.DOTALL)[1]
    code = code.replace("http://127.0.0.1:8000", server.url).replace("TOKEN", rig.token)
    prerequisites.require_program("curl")
    program = sys.executable if language == "python" else prerequisites.require_program("sh")
    code_without_sleep = re.sub(r"sleep(\(| )1", r"sleep\g<1>0", code)
    subprocess.run(
        [program, "-c", code_without_sleep], check=True, env=os.environ | {"no_proxy": "127.0.0.1"}
    )
    assert rig.load_stored_signal("hr").values.tolist() == [77] * 3
