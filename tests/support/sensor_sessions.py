"""Sessions with a short sensor file, a baseline span and a load label."""

from tests.support.physiology import write_rig_file
from tests.support.records import get_participant_url
from tests.support.server import assert_success


def get_physiology(account, session, index=0):
    return assert_success(account.get(f"{get_participant_url(session, index)}/physiology"))


def has_consent(account):
    return next(
        state["granted"]
        for state in assert_success(account.get("/me/consents"))
        if state["purpose"] == "physiology"
    )


def create_labelled_session(instructor, directory, *trainees):
    """Return a session and its sensor file, which belongs to the first of `trainees`."""
    session = instructor.create_session(*trainees)
    path = write_rig_file(directory / "sensor.csv", [70] * 130 + [90] * 70, 500)
    file = instructor.upload_file(session, path, owner=session["crew"][0])
    instructor.wait_for_jobs(session)
    start_s = get_physiology(instructor, session)["start_s"]
    baseline_span = {"start_utc_s": start_s, "end_utc_s": start_s + 120}
    assert_success(instructor.put(f"{get_participant_url(session)}/quiet", json=baseline_span))
    label = {"start_utc_s": start_s + 130, "end_utc_s": start_s + 195, "label": "high"}
    assert_success(instructor.post(f"{get_participant_url(session)}/load-labels", json=label))
    instructor.wait_for_jobs(session)
    assert get_physiology(instructor, session)["baseline"]["source"] == "quiet"
    return session, file
