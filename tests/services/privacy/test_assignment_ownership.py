"""Data that a rig sent during an assignment keeps its owner after the assignment is deleted or undone."""

import time

import numpy as np
import pytest

from tests.support.exports import download_export, read_live_heart_rates
from tests.support.records import get_participant_url
from tests.support.rigs import build_stream
from tests.support.server import assert_success, wait_until


@pytest.fixture
def trainee(server):
    return server.create_account("trainee")


@pytest.fixture(scope="module")
def other_instructor(server):
    return server.create_account("instructor")


def push_sample(rig, utc_s=None):
    utc_s = utc_s or time.time()
    rig.push_samples(build_stream("hr", utc_s, 77))
    return utc_s


def claim_sample(account, rig, utc_s, *trainees, crew_wide=False):
    """Claim the sample at `utc_s` in a new session, by default for a new trainee."""
    session = account.create_session(*trainees)
    wearer = {} if crew_wide else {"participant_id": session["crew"][0]["id"], "consent": True}
    span = {"rig_id": rig.id, "start_utc_s": utc_s, "end_utc_s": utc_s + 0.001}
    return account.post(f"/sessions/{session['id']}/seats", json=span | wearer)


def undo_assignment(account, session, assignment):
    return account.post(f"/sessions/{session['id']}/seats/{assignment['id']}/undo")


def wait_for_purge(rig):
    wait_until(lambda: rig.load_stored_signal("hr") is None, "the deletion of the sealed samples", 60)


@pytest.mark.parametrize("crew_wide", [False, True])
def test_a_deleted_private_practice_cannot_be_claimed(instructor, trainee, rig, crew_wide):
    session = assert_success(trainee.post("/sessions", json={}))
    rig.assign_to_session(trainee, session, None if crew_wide else session["crew"][0])
    delivered_utc_s, spooled_utc_s = push_sample(rig), time.time()
    assert_success(trainee.delete(f"/sessions/{session['id']}"))
    assert rig.load_stored_signal("hr") is None
    for utc_s in (delivered_utc_s, push_sample(rig, spooled_utc_s), push_sample(rig)):
        assert claim_sample(instructor, rig, utc_s).status_code == 409
    wait_for_purge(rig)


@pytest.mark.parametrize("deleted", ["session", "seat", "person", "crew member"])
def test_a_trainee_who_never_consented_stays_the_owner(server, instructor, trainee, rig, deleted):
    crewmates = [server.create_account("trainee")] if deleted == "crew member" else []
    session = instructor.create_session(trainee, *crewmates)
    assignment = rig.assign_to_session(instructor, session, session["crew"][0], consent=False)
    delivered_utc_s, spooled_utc_s = push_sample(rig), time.time()
    paths = {
        "session": f"/sessions/{session['id']}",
        "seat": f"/sessions/{session['id']}/seats/{assignment['id']}",
    }
    assert_success(
        instructor.delete(paths[deleted])
        if deleted in paths
        else server.admin.delete(f"/people/{trainee.id}")
    )
    for utc_s in (delivered_utc_s, push_sample(rig, spooled_utc_s), push_sample(rig)):
        assert claim_sample(instructor, rig, utc_s).status_code == 409
    wait_for_purge(rig)


def test_the_next_assignment_ends_a_sealed_span(instructor, trainee, rig):
    deleted_session, session = instructor.create_session(), instructor.create_session(trainee)
    rig.assign_to_session(instructor, deleted_session, deleted_session["crew"][0])
    assert_success(instructor.delete(f"/sessions/{deleted_session['id']}"))
    rig.assign_to_session(instructor, session, session["crew"][0])
    push_sample(rig)
    assert_success(instructor.post(f"/sessions/{session['id']}/live/end"))
    assert wait_until(lambda: read_live_heart_rates(download_export(trainee)), "the sample") == [
        (session["id"], 77)
    ]
    assert_success(claim_sample(instructor, rig, push_sample(rig)))


def test_only_the_user_who_undid_an_assignment_can_list_and_claim_its_data(
    instructor, other_instructor, trainee, rig
):
    session = instructor.create_session()
    utc_s = int(time.time()) - 100
    assignment = rig.assign_to_session(instructor, session, session["crew"][0], start_utc_s=utc_s)
    push_sample(rig, utc_s)
    assert_success(undo_assignment(instructor, session, assignment))
    assert rig.id in instructor.get("/rigs/held").text
    assert rig.id not in other_instructor.get("/rigs/held").text
    assert claim_sample(other_instructor, rig, utc_s).status_code == 403

    assert_success(instructor.delete(f"/sessions/{session['id']}"))
    assert_success(claim_sample(instructor, rig, utc_s, trainee))
    assert wait_until(lambda: read_live_heart_rates(download_export(trainee)), "the claimed sample")


@pytest.mark.parametrize("claimed_for_crew", [False, True])
def test_withdrawal_deletes_the_data_of_an_undone_assignment(instructor, trainee, rig, claimed_for_crew):
    session = instructor.create_session(trainee)
    assignment = rig.assign_to_session(instructor, session, session["crew"][0])
    utc_s, spooled_utc_s = push_sample(rig), time.time()
    assert_success(undo_assignment(instructor, session, assignment))
    if claimed_for_crew:
        assert_success(claim_sample(instructor, rig, utc_s, crew_wide=True))
    assert_success(trainee.delete("/me/consents/physiology"))
    assert rig.load_stored_signal("hr") is None
    assert claim_sample(instructor, rig, push_sample(rig, spooled_utc_s)).status_code == 409


@pytest.mark.parametrize("solo", [False, True])
def test_undo_does_not_transfer_private_or_unconsented_data(instructor, trainee, rig, solo):
    session = (
        assert_success(trainee.post("/sessions", json={})) if solo else instructor.create_session(trainee)
    )
    if solo:
        assert_success(trainee.put(f"/sessions/{session['id']}/instructors/{instructor.id}"))
    assignment = rig.assign_to_session(instructor, session, session["crew"][0], consent=solo)
    utc_s = push_sample(rig)
    assert_success(undo_assignment(instructor, session, assignment))
    assert claim_sample(instructor, rig, utc_s).status_code == 403
    assert_success(claim_sample(instructor, rig, utc_s, trainee))


def test_an_instructor_in_the_crew_cannot_undo_a_crewmates_assignment(instructor, trainee, rig):
    session = instructor.create_session(trainee, instructor)
    assert (
        undo_assignment(
            instructor, session, rig.assign_to_session(instructor, session, session["crew"][0])
        ).status_code
        == 403
    )


def test_withdrawal_during_a_calibration_seals_the_rest_of_it(instructor, trainee, rig):
    request = {"user_id": trainee.id, "rig_id": rig.id, "kind": "rest", "consent": True}
    assert_success(trainee.post("/sittings", json=request))
    assert_success(trainee.delete("/me/consents/physiology"))
    assert claim_sample(instructor, rig, push_sample(rig)).status_code == 409
    wait_for_purge(rig)


def test_a_replacement_does_not_inherit_an_unconsented_assignment(instructor, trainee, rig):
    session = instructor.create_session(trainee)
    rig.assign_to_session(
        instructor, session, session["crew"][0], consent=False
    )  # its batches are still spooled
    replacement = {"name": "Replacement", "consent": True}
    assert instructor.put(f"{get_participant_url(session)}/trainee", json=replacement).status_code == 409


def test_undo_deletes_what_was_derived_for_the_wrong_trainee(instructor, trainee, rig):
    session, start_utc_s = instructor.create_session(trainee), int(time.time()) - 600
    for offset_s, bpm in ((0, 70), (100, 90)):
        span = {"start_utc_s": start_utc_s + offset_s, "end_utc_s": start_utc_s + offset_s + 60}
        assignment = rig.assign_to_session(instructor, session, session["crew"][0], **span)
        rig.push_samples(build_stream("hr", span["start_utc_s"] + np.arange(0, 60, 0.2), bpm))

    def get_heart_rates():
        return trainee.get(f"{get_participant_url(session)}/physiology").json().get("hr_bpm", ())

    wait_until(lambda: 90 in get_heart_rates(), "the analysis of the second assignment")
    assert_success(undo_assignment(instructor, session, assignment))
    assert 90 not in get_heart_rates()
    wait_until(lambda: 70 in get_heart_rates(), "the analysis of the first assignment")
