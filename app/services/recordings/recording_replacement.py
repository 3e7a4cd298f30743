"""Replaces the recordings of a file that was imported again, preserving their ids and their alignment."""

from collections.abc import Sequence

from sqlalchemy import delete, select

from app.services.jobs.declarations import cancel_jobs
from app.services.recordings import files, time_anchors
from app.services.recordings.physiology_edits import list_anchored_edits
from app.store.database import Db
from app.store.tables.recordings import File, Recording, Stream


def replace_recordings(
    db: Db, file: File, recordings: Sequence[Recording], streams: Sequence[Stream]
) -> None:
    """Store the unsaved `recordings` and `streams` as the content of `file`.

    Recordings are matched by index. An existing row is updated in place, so pairings and edits that
    reference its id remain valid. The caller must hold the session's row lock.
    """
    existing_recordings = list(file.recordings)
    for previous in existing_recordings:
        cancel_jobs(db, previous.id)
        for stream in previous.streams:
            files.remove_stream(db, stream)
    db.execute(
        delete(Recording).where(Recording.id.in_([row.id for row in existing_recordings[len(recordings) :]]))
    )
    reused_ids = {}
    for previous, replacement in zip(existing_recordings, recordings, strict=False):
        _shift_references(db, previous, (replacement.start_s or 0.0) - (previous.start_s or 0.0))
        for column in ("format", "label", "start_s", "end_s", "clock", "notes"):
            setattr(previous, column, getattr(replacement, column))
        reused_ids[replacement.id] = previous.id
    db.add_all(recordings[len(existing_recordings) :])
    db.flush()
    for stream in streams:
        stream.recording_id = reused_ids.get(stream.recording_id, stream.recording_id)
    db.add_all(streams)
    db.flush()
    db.expire_all()


def _shift_references(db: Db, recording: Recording, shift_s: float) -> None:
    """Compensate pairings and anchored spans for `shift_s` being added to every time of `recording`."""
    if recording.paired_with_id:
        recording.paired_offset_s -= shift_s * recording.paired_scale
    for dependent in db.scalars(select(Recording).filter_by(paired_with_id=recording.id)):
        dependent.paired_offset_s += shift_s
    time_anchors.shift_references(db, recording, shift_s)
    for edit in list_anchored_edits(db, recording.session_id, {recording.id}):
        edit.body = edit.body | {key: edit.body[key] + shift_s for key in ("start_s", "end_s")}
