"""Replacing a trainee whose seat has live sensor data."""

import time

import numpy as np
import pytest

from app.core.wav import BYTES_PER_S, to_wav
from tests.support.records import get_participant_url
from tests.support.rigs import RigClient, build_stream
from tests.support.sensor_sessions import has_consent
from tests.support.server import assert_success, wait_until


def assign_and_push_samples(rig, instructor, session, **assignment_fields):
    start_s = int(time.time()) - 600
    rig.assign_to_session(
        instructor,
        session,
        session["crew"][0],
        start_utc_s=start_s,
        end_utc_s=start_s + 60,
        **assignment_fields,
    )
    rig.push_samples(build_stream("hr", start_s + np.arange(0, 60, 0.2), 70))


def test_live_data_is_transferred_to_a_replacement_only_with_confirmation(server, instructor):
    wrong_trainee, correct_trainee = server.create_account("trainee"), server.create_account("trainee")
    session = instructor.create_session(wrong_trainee)
    url = get_participant_url(session)
    with RigClient(server) as rig:
        assign_and_push_samples(rig, instructor, session)
        wait_until(lambda: wrong_trainee.get(f"{url}/physiology").is_success, "the analysis")
        assert instructor.put(f"{url}/trainee", json={"user_id": correct_trainee.id}).status_code == 409
        assert_success(
            instructor.put(f"{url}/trainee", json={"user_id": correct_trainee.id, "consent": True})
        )
        assert set(assert_success(correct_trainee.get(f"{url}/physiology"))["hr_bpm"]) == {70}
        assert not has_consent(wrong_trainee)
        assert_success(correct_trainee.delete("/me/consents/physiology"))
        assert rig.load_stored_signal("hr") is None


def test_data_recorded_without_consent_is_not_transferred_to_a_replacement(server, instructor):
    session = instructor.create_session(server.create_account("trainee"))
    with RigClient(server) as rig:
        assign_and_push_samples(rig, instructor, session, consent=False)
        response = instructor.put(
            f"{get_participant_url(session)}/trainee", json={"name": "Other", "consent": True}
        )
    assert response.status_code == 409
    assert "without consent" in response.json()["message"]


@pytest.mark.parametrize(("has_sensors", "expected_status"), [(False, 204), (True, 409)])
def test_a_headset_needs_no_physiology_consent_to_pass_on(server, instructor, has_sensors, expected_status):
    session, start_s = instructor.create_session(server.create_account("trainee")), time.time() - 60
    with RigClient(server) as rig:
        rig.assign_to_session(
            instructor, session, session["crew"][0], consent=False, headset=True, start_utc_s=start_s
        )
        rig.push_audio(start_s + 1, to_wav(bytes(BYTES_PER_S)))
        if has_sensors:
            rig.push_samples(build_stream("hr", start_s + 1, 70))
        wait_until(
            lambda: assert_success(instructor.get(f"/sessions/{session['id']}/speech")), "the audio stream"
        )
        response = instructor.put(f"{get_participant_url(session)}/trainee", json={"name": "Other"})
    assert response.status_code == expected_status


def test_a_headset_recording_is_labelled_with_the_replacement(instructor):
    session = instructor.create_session()
    url = f"/sessions/{session['id']}"
    assert_success(instructor.post(f"{url}/microphones", json={"participant_id": session["crew"][0]["id"]}))
    assert_success(instructor.put(f"{get_participant_url(session)}/trainee", json={"name": "Bo Lind"}))
    assert [
        microphone["label"] for microphone in assert_success(instructor.get(f"{url}/live"))["microphones"]
    ] == ["Bo Lind's headset"]


def test_spooled_data_passes_to_a_replacement_only_with_confirmation(server, instructor):
    previous, replacement = server.create_account("trainee"), server.create_account("trainee")
    session = instructor.create_session(previous)
    url, start_s = get_participant_url(session), int(time.time()) - 600
    with RigClient(server) as rig:
        rig.assign_to_session(
            instructor, session, session["crew"][0], start_utc_s=start_s, end_utc_s=start_s + 60
        )
        assert instructor.put(f"{url}/trainee", json={"user_id": replacement.id}).status_code == 409
        assert_success(instructor.put(f"{url}/trainee", json={"user_id": replacement.id, "consent": True}))
        assert (has_consent(previous), has_consent(replacement)) == (False, True)
        rig.push_samples(build_stream("hr", start_s + np.arange(0, 60, 0.2), 70))
        wait_until(lambda: replacement.get(f"{url}/physiology").is_success, "the analysis")
