"""Live recordings: ordinary `Recording` rows that grow and have no uploaded file."""

from datetime import UTC, datetime

from sqlalchemy import delete

from app.core.recording import RecordingClock
from app.services.jobs.declarations import cancel_jobs
from app.services.recordings import streams
from app.store import data_directory
from app.store.database import Db
from app.store.tables.recordings import Recording

LIVE_FORMAT = "live"


def create_live_recording(db: Db, session_id: str, label: str, start_utc_s: float) -> Recording:
    """Create an open recording whose clock origin is a whole Unix second.

    Per-second means then use the same boundaries as a logger's file.
    """
    clock = RecordingClock(zero=datetime.fromtimestamp(int(start_utc_s), UTC))
    recording = Recording(
        session_id=session_id,
        format=LIVE_FORMAT,
        label=label,
        clock=streams.CLOCK_ADAPTER.dump_python(clock, mode="json"),
        closed=False,
    )
    db.add(recording)
    db.flush()
    return recording


def extend_recording(recording: Recording, start_s: float, end_s: float) -> None:
    recording.start_s = start_s if recording.start_s is None else min(recording.start_s, start_s)
    recording.end_s = end_s if recording.end_s is None else max(recording.end_s, end_s)


def remove_live_recording(db: Db, recording: Recording) -> None:
    cancel_jobs(db, *(stream.id for stream in recording.streams))
    db.execute(delete(Recording).filter_by(id=recording.id))
    data_directory.remove_after_commit(
        db, data_directory.get_file_directory(recording.session_id, recording.id)
    )
