"""The files of the shipped synthetic flight, for tests that need a session with data."""

from tests.support.prerequisites import REPOSITORY

DEMO = REPOSITORY / "app" / "demo"
LOG, SENSOR, REST, PROFILE = (
    DEMO / name for name in ("event-log.csv", "heart-and-skin.csv", "rest.csv", "profile.json")
)


def create_analysed_session(instructor, *trainees, **fields):
    """Create a session with the log and the first trainee's sensor file and profile; wait for its jobs."""
    session = instructor.create_session(*trainees, **fields)
    instructor.upload_file(session, LOG)
    for path in (SENSOR, PROFILE):
        instructor.upload_file(session, path, owner=session["crew"][0])
    assert {job["state"] for job in instructor.wait_for_jobs(session)} == {"done"}
    return session


def create_session_with_log(instructor, *trainees, **fields):
    """Create a session with only the log, and wait for its jobs."""
    session = instructor.create_session(*trainees, **fields)
    instructor.upload_file(session, LOG)
    instructor.wait_for_jobs(session)
    return session
