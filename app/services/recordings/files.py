"""Manage a session's uploaded files: import state, physiology ownership and deletion."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from sqlalchemy import delete, select
from sqlalchemy.orm import object_session

from app.core.errors import ConflictError, InvalidInputError, NotFoundError, PermissionDeniedError
from app.core.signal import is_physiology
from app.services.accounts import consent
from app.services.common import access, audit
from app.services.common.current_user import Viewer
from app.services.jobs import job_status
from app.services.jobs.declarations import cancel_jobs
from app.services.jobs.job_status import JobStatus
from app.services.recordings import deleted_files
from app.services.recordings.physiology_transfer import transfer_derived_data
from app.services.sessions.recording_hooks import notify_recordings_changed
from app.settings import get_settings
from app.store import data_directory
from app.store.database import Db, read_transaction, write_transaction
from app.store.tables.jobs import Job
from app.store.tables.recordings import File, PossibleFileOwner, Recording, Result, Stream
from app.store.tables.sessions import Participant

FileState = Literal["reading", "failed", "needs_owner", "ready", "deleted"]


@dataclass(frozen=True)
class FileOwner:
    """`consent` states that the uploader has asked this participant, and that they agreed."""

    participant_id: str
    consent: bool = False
    purpose: Literal["flight", "rest"] = "flight"


@dataclass(frozen=True)
class StreamInfo:
    id: str
    kind: str
    unit: str
    count: int


@dataclass(frozen=True)
class RecordingInfo:
    id: str
    format: str
    label: str
    duration_s: float | None
    streams: tuple[StreamInfo, ...]
    notes: tuple[str, ...]


@dataclass(frozen=True)
class FileInfo:
    id: str
    name: str
    size_bytes: int
    state: FileState
    has_physiology: bool
    participant_id: str | None
    purpose: str
    recordings: tuple[RecordingInfo, ...]
    jobs: tuple[JobStatus, ...]  # its import job and the jobs on its streams
    can_open: bool  # the viewer may read its content
    can_set_owner: bool


def _build_recording_info(recording: Recording) -> RecordingInfo:
    duration_s = (
        None if recording.start_s is None or recording.end_s is None else recording.end_s - recording.start_s
    )
    streams = tuple(
        StreamInfo(stream.id, stream.kind, stream.unit, stream.count) for stream in recording.streams
    )
    return RecordingInfo(
        recording.id, recording.format, recording.label, duration_s, streams, tuple(recording.notes)
    )


def _list_streams(file: File) -> list[Stream]:
    return [stream for recording in file.recordings for stream in recording.streams]


def _list_job_target_ids(file: File) -> list[str]:
    return [
        file.id,
        *(recording.id for recording in file.recordings),
        *(stream.id for stream in _list_streams(file)),
    ]


def _compute_file_state(file: File, statuses: tuple[JobStatus, ...]) -> FileState:
    if file.path is None:
        return "deleted"
    if not file.recordings:
        return "failed" if any(status.state == "failed" for status in statuses) else "reading"
    if any(status.kind == "import" and status.state in ("queued", "running") for status in statuses):
        return "reading"
    return "needs_owner" if file.has_physiology and file.participant_id is None else "ready"


def build_file_info(db: Db, session_access: access.SessionAccess, file: File) -> FileInfo:
    statuses = tuple(
        map(
            job_status.build_job_status,
            db.scalars(select(Job).where(Job.target_id.in_(_list_job_target_ids(file)))),
        )
    )
    return FileInfo(
        id=file.id,
        name=file.name,
        size_bytes=file.size_bytes,
        state=_compute_file_state(file, statuses),
        has_physiology=file.has_physiology,
        participant_id=file.participant_id,
        purpose=file.purpose,
        recordings=tuple(map(_build_recording_info, file.recordings)),
        jobs=statuses,
        can_open=can_read_file(session_access, file),
        can_set_owner=_can_set_owner(session_access, file),
    )


def can_read_file(session_access: access.SessionAccess, file: File) -> bool:
    """Return whether the viewer may read the content of `file`, which before import may be physiology."""
    if session_access.can_view_physiology(file.participant_id) or (
        file.recordings and not file.has_physiology
    ):
        return True
    return _can_set_owner(session_access, file) and (session_access.session.solo or not file.has_physiology)


def _can_set_owner(session_access: access.SessionAccess, file: File) -> bool:
    """A crew member who runs the session must not obtain a crewmate's file by becoming its owner."""
    is_own_upload = session_access.session.solo or file.uploader_id == session_access.viewer.id
    return session_access.can_edit and (
        session_access.can_view_physiology(file.participant_id)
        or (file.participant_id is None and is_own_upload)
    )


def _can_list_file(session_access: access.SessionAccess, file: File) -> bool:
    """Return whether the viewer may see the name and state of `file`."""
    return session_access.can_edit or can_read_file(session_access, file)


def list_files(viewer: Viewer, session_id: str) -> list[FileInfo]:
    with read_transaction() as db:
        session_access = access.require_view_access(db, viewer, session_id)
        files = db.scalars(select(File).filter_by(session_id=session_id).order_by(File.created_utc_s))
        return [
            build_file_info(db, session_access, file)
            for file in files.all()
            if _can_list_file(session_access, file)
        ]


def require_listed_file(db: Db, session_access: access.SessionAccess, file_id: str) -> File:
    """Return the file `file_id`, for operations that disclose none of its content."""
    file = db.scalar(select(File).filter_by(id=file_id, session_id=session_access.session.id))
    if file is None or not _can_list_file(session_access, file):
        raise NotFoundError("This session has no such file.")
    return file


def require_readable_file(db: Db, session_access: access.SessionAccess, file_id: str) -> File:
    file = require_listed_file(db, session_access, file_id)
    if not can_read_file(session_access, file):
        raise PermissionDeniedError(
            f"{file.name} may hold your crewmate's physiology. Only its owner, or an instructor who is not "
            "in the crew, can open it."
        )
    return file


def get_original_file(viewer: Viewer, session_id: str, file_id: str) -> tuple[Path, str]:
    """Return the path and name of the file as uploaded, and audit the download."""
    with write_transaction() as db:
        file = require_readable_file(db, access.require_view_access(db, viewer, session_id), file_id)
        if file.path is None:
            raise NotFoundError(f"{file.name} has been deleted.")
        audit.record_action(db, viewer, "downloaded a file", session_id)
        return data_directory.resolve_path(file.path), file.name


def list_consenting_participant_ids(viewer: Viewer, session_id: str) -> set[str]:
    """Return the ids of the participants who have consented to physiology analysis."""
    with read_transaction() as db:
        crew = access.require_edit_access(db, viewer, session_id).session.participants
        return {member.id for member in crew if consent.has_consent(db, member.user_id, "physiology")}


def validate_owner(db: Db, session_access: access.SessionAccess, owner: FileOwner) -> Participant:
    participant = session_access.get_participant(owner.participant_id)
    if not get_settings().physiology:
        raise PermissionDeniedError("Physiology is turned off on this installation.")
    if not owner.consent and not consent.has_consent(db, participant.user_id, "physiology"):
        raise InvalidInputError(
            f"{participant.user.name} has not agreed to have their physiology analysed. "
            "Ask them, and confirm their consent."
        )
    return participant


def assign_owner(db: Db, session_access: access.SessionAccess, file: File, owner: FileOwner) -> None:
    participant = validate_owner(db, session_access, owner)
    if file.path is None:
        raise ConflictError(f"{file.name} has been deleted. Upload it again.")
    if file.participant_id != participant.id and not _can_set_owner(session_access, file):
        raise PermissionDeniedError(
            f"Only an instructor who is not in the crew can change the owner of {file.name}."
        )
    consent.record_consent(db, session_access.viewer, participant.user_id, "physiology")
    previous_participant_id = file.participant_id
    file.participant_id, file.purpose = participant.id, owner.purpose
    file.withdrawal_pending = False
    apply_owner(file)
    transfer_derived_data(db, session_access.viewer, file, previous_participant_id)
    notify_recordings_changed(db, file.session_id)


def apply_owner(file: File) -> None:
    """Copy the owner to the streams of `file`, or delete them if a withdrawal preceded its import."""
    if file.withdrawal_pending and (db := object_session(file)):
        _delete_file_physiology(db, file)
        db.flush()
        db.expire_all()
    for recording in file.recordings:
        physiology_streams = [stream for stream in recording.streams if is_physiology(stream.kind)]
        recording.purpose = file.purpose if physiology_streams else "flight"
        for stream in physiology_streams:
            stream.participant_id = file.participant_id


def set_owner(viewer: Viewer, session_id: str, file_id: str, owner: FileOwner) -> FileInfo:
    with write_transaction() as db:
        session_access = access.require_edit_access(db, viewer, session_id)
        access.increment_revision(db, session_id)  # waits for an import that is being saved
        file = require_listed_file(db, session_access, file_id)
        assign_owner(db, session_access, file, owner)
        audit.record_action(db, viewer, "said whose a file is", session_id)
        return build_file_info(db, session_access, file)


def delete_file(viewer: Viewer, session_id: str, file_id: str) -> None:
    with write_transaction() as db:
        file = require_listed_file(db, access.require_edit_access(db, viewer, session_id), file_id)
        deleted_files.retain_edits(db, file)
        remove_file(db, file)
        notify_recordings_changed(db, session_id)
        audit.record_action(db, viewer, "deleted a file", session_id)


def remove_file(db: Db, file: File) -> None:
    cancel_jobs(db, *_list_job_target_ids(file))
    db.execute(delete(File).filter_by(id=file.id))
    data_directory.remove_after_commit(db, data_directory.get_file_directory(file.session_id, file.id))


def remove_stream(db: Db, stream: Stream) -> None:
    cancel_jobs(db, stream.id)
    for path in (stream.path, *db.scalars(select(Result.path).filter_by(stream_id=stream.id))):
        data_directory.remove_after_commit(db, path)
    db.execute(delete(Stream).filter_by(id=stream.id))


def _has_import_failed(db: Db, file: File) -> bool:
    return db.scalar(select(Job.id).filter_by(target_id=file.id, state="failed")) is not None


def _delete_file_physiology(db: Db, file: File) -> None:
    if not file.has_physiology or file.path is None:
        return
    data_directory.remove_after_commit(db, file.path)
    file.path = None
    note = "Its physiology was deleted when consent was withdrawn."
    if file.participant_id is None:
        note = "Its physiology had no confirmed owner, and was deleted when a crew member withdrew consent."
    for recording in file.recordings:
        recording.notes = [note]
    for stream in _list_streams(file):
        if is_physiology(stream.kind):
            remove_stream(db, stream)


def _withdraw_file(db: Db, file: File, user_id: str) -> None:
    if file.recordings:
        _delete_file_physiology(db, file)
    elif file.participant_id or (file.uploader_id == user_id and _has_import_failed(db, file)):
        remove_file(db, file)
    else:
        file.withdrawal_pending = True


def record_possible_owner(db: Db, participant: Participant) -> None:
    """Link the session's files that have no owner to the user who is about to leave `participant`."""
    file_ids = db.scalars(select(File.id).filter_by(session_id=participant.session_id, participant_id=None))
    db.add_all([PossibleFileOwner(file_id=file_id, user_id=participant.user_id) for file_id in file_ids])


@consent.register_physiology_deleter
def delete_physiology(db: Db, user_id: str) -> None:
    """Delete the physiology of `user_id`. Recording rows remain: other files may be aligned to them."""
    is_from_former_crew = File.id.in_(select(PossibleFileOwner.file_id).filter_by(user_id=user_id))
    for file in db.scalars(select(File).filter_by(participant_id=None).where(is_from_former_crew)).all():
        access.increment_revision(db, file.session_id)
        _withdraw_file(db, file, user_id)
    for participant in db.scalars(select(Participant).filter_by(user_id=user_id)).all():
        access.increment_revision(db, participant.session_id)
        # A sensor file with no confirmed owner may be this person's, and no consent covers it.
        possibly_owned = File.participant_id.is_(None) | (File.participant_id == participant.id)
        candidates = select(File).filter_by(session_id=participant.session_id).where(possibly_owned)
        for file in db.scalars(candidates).all():
            _withdraw_file(db, file, user_id)
        for stream in db.scalars(select(Stream).filter_by(participant_id=participant.id)).all():
            if is_physiology(stream.kind):
                remove_stream(db, stream)
        delete_statement = delete(Result).filter_by(participant_id=participant.id, stream_id=None)
        for path in db.scalars(delete_statement.returning(Result.path)):
            data_directory.remove_after_commit(db, path)
        db.flush()
        db.expire_all()
        notify_recordings_changed(db, participant.session_id)
