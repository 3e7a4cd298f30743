"""Permanently erase a user."""

from sqlalchemy import delete, select

from app.core.errors import ConflictError
from app.services.accounts import consent, users
from app.services.common import audit
from app.services.common.current_user import Viewer
from app.services.privacy.name_erasure import erase_name
from app.services.recordings import deleted_files, files
from app.services.sessions import assignment_ownership, sessions
from app.services.sessions.recording_hooks import notify_recordings_changed
from app.store import erasure_log
from app.store.database import Db, truncate_wal, write_transaction
from app.store.tables.recordings import File, Recording
from app.store.tables.rigs import Assignment
from app.store.tables.sessions import Participant, TrainingSession
from app.store.tables.users import User


def erase_person(viewer: Viewer, user_id: str) -> None:
    viewer.require_role("admin")
    if user_id == viewer.id:
        raise ConflictError("You cannot erase your own account. Ask another administrator.")
    with write_transaction() as db:
        _erase_user(db, users.require_managed_user(db, viewer, user_id))
        audit.record_action(db, viewer, "erased a person", user_id)
    erasure_log.record_erasure(user_id, "person")
    truncate_wal()


def replay_erasure(db: Db, entry: erasure_log.ErasureLogEntry) -> None:
    """Apply the erasure or withdrawal `entry` to data restored from a backup that predates it."""
    if entry.what in ("person", "physiology"):
        assignment_ownership.seal_unassigned_spans(db, entry.utc_s)
    if (user := db.get(User, entry.user_id)) is None:
        return
    if entry.what == "person":
        _erase_user(db, user)
    else:
        consent.apply_withdrawal(db, user.id, entry.what)


def _erase_user(db: Db, user: User) -> None:
    user_id = user.id
    consent.apply_withdrawal(db, user_id, "physiology")
    erase_name(db, user)
    for participant in db.scalars(select(Participant).filter_by(user_id=user_id)).all():
        session = db.get_one(TrainingSession, participant.session_id)
        if len(session.participants) == 1:
            sessions.remove_session(db, session.id)
        else:
            _erase_participant(db, session, participant.id)
    db.execute(delete(User).filter_by(id=user_id))
    db.flush()
    db.expire_all()


def _erase_participant(db: Db, session: TrainingSession, participant_id: str) -> None:
    """Delete `participant_id` and every file and stream that does not belong solely to a crewmate.

    Audio, video and logs contain both pilots and cannot be split.
    """
    crewmate_ids = {member.id for member in session.participants} - {participant_id}
    for file in db.scalars(select(File).filter_by(session_id=session.id)).all():
        streams = [stream for recording in file.recordings for stream in recording.streams]
        # A file whose import is pending or has failed has no streams.
        owner_ids = {stream.participant_id for stream in streams} or {file.participant_id}
        if not owner_ids <= crewmate_ids:
            files.remove_file(db, file)
    for live_recording in db.scalars(select(Recording).filter_by(session_id=session.id, file_id=None)).all():
        for stream in live_recording.streams:
            if stream.participant_id not in crewmate_ids:
                files.remove_stream(db, stream)
    deleted_files.purge_session_tombstones(db, session.id)
    assignment_ownership.seal_assignments(db, Assignment.participant_id == participant_id)
    db.execute(delete(Participant).filter_by(id=participant_id))
    db.flush()
    db.expire_all()
    notify_recordings_changed(db, session.id)
