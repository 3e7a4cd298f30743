"""Retains what people entered about a deleted file, and restores it when the same bytes are uploaded again.

A tombstone is an edit that holds the ids of the file's recordings and audio streams. The new import reuses
them, which revalidates every anchor and ruling key that names one. Transcript corrections quote the deleted
speech, so erasure and the retention policy purge them together with the tombstone.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, delete, or_, select, update

from app.services.accounts import consent
from app.services.common.access import increment_revision
from app.services.common.edits import list_current_edits
from app.store.database import Db
from app.store.tables.recordings import File, Recording, Stream
from app.store.tables.sessions import Edit, Participant

TOMBSTONE_EDIT = "deleted file"


@dataclass(frozen=True)
class DeletedRecording:
    id: str
    audio_stream_id: str | None
    audio_edit_ids: tuple[str, ...]  # transcript corrections and voice names


@dataclass(frozen=True)
class RetainedPairing:
    recording_id: str
    other_id: str
    offset_s: float
    scale: float


@dataclass(frozen=True)
class Tombstone:
    file_name: str
    recordings: tuple[DeletedRecording, ...]
    pairings: tuple[RetainedPairing, ...]


_TOMBSTONE_ADAPTER = TypeAdapter(Tombstone)


def list_tombstones(db: Db, session_id: str) -> dict[Edit, Tombstone]:
    edits = list_current_edits(db, session_id, TOMBSTONE_EDIT)
    return {edit: _TOMBSTONE_ADAPTER.validate_python(edit.body) for edit in edits}


def retain_edits(db: Db, file: File) -> None:
    """Write a tombstone for `file`, which is about to be deleted, if an edit or a pairing refers to it."""
    increment_revision(db, file.session_id)
    edits = db.scalars(select(Edit).filter_by(session_id=file.session_id, superseded=False)).all()
    recordings = tuple(_describe_recording(recording, edits) for recording in file.recordings)
    recording_ids = [recording.id for recording in recordings]
    paired_query = select(Recording).where(
        or_(Recording.id.in_(recording_ids), Recording.paired_with_id.in_(recording_ids))
    )
    pairings = tuple(
        RetainedPairing(row.id, row.paired_with_id, row.paired_offset_s, row.paired_scale)
        for row in db.scalars(paired_query)
        if row.paired_with_id
    )
    audio_ids = [recording.audio_stream_id for recording in recordings if recording.audio_stream_id]
    edit_ids = [edit_id for recording in recordings for edit_id in recording.audio_edit_ids]
    bodies = json.dumps([edit.body for edit in edits])
    if not (pairings or edit_ids or any(source_id in bodies for source_id in recording_ids + audio_ids)):
        return
    db.execute(update(Edit).where(Edit.id.in_(edit_ids)).values(stream_id=None))
    db.add(
        Edit(
            session_id=file.session_id,
            participant_id=file.participant_id if file.has_physiology and not audio_ids else None,
            kind=TOMBSTONE_EDIT,
            anchor=file.sha256,
            body=_TOMBSTONE_ADAPTER.dump_python(Tombstone(file.name, recordings, pairings), mode="json"),
            created_utc_s=file.created_utc_s,  # retention counts from the upload
        )
    )


def _describe_recording(recording: Recording, edits: Sequence[Edit]) -> DeletedRecording:
    stream_id = next((stream.id for stream in recording.streams if stream.kind == "audio"), None)
    edit_ids = tuple(edit.id for edit in edits if stream_id and edit.stream_id == stream_id)
    return DeletedRecording(recording.id, stream_id, edit_ids)


def _find_tombstone_edit(tombstones: dict[Edit, Tombstone], file: File) -> Edit | None:
    return next((edit for edit in tombstones if edit.anchor == file.sha256), None)


def reuse_ids(db: Db, file: File, recordings: Sequence[Recording], streams: Sequence[Stream]) -> None:
    """Give the unsaved `recordings` and `streams` of `file` the ids in its tombstone, if it has one."""
    tombstones = list_tombstones(db, file.session_id)
    if file.recordings or (edit := _find_tombstone_edit(tombstones, file)) is None:
        return
    for recording, deleted_recording in zip(recordings, tombstones[edit].recordings, strict=False):
        for stream in (stream for stream in streams if stream.recording_id == recording.id):
            stream.recording_id = deleted_recording.id
            if stream.kind == "audio" and deleted_recording.audio_stream_id:
                stream.id = deleted_recording.audio_stream_id
        recording.id = deleted_recording.id


def restore_edits(db: Db, file: File) -> None:
    """Restore the corrections and pairings in the tombstone of `file`, whose rows have been inserted."""
    tombstones = list_tombstones(db, file.session_id)
    if (edit := _find_tombstone_edit(tombstones, file)) is None:
        return
    tombstone = tombstones.pop(edit)
    for deleted_recording in tombstone.recordings:
        update_statement = update(Edit).where(Edit.id.in_(deleted_recording.audio_edit_ids))
        db.execute(update_statement.values(stream_id=deleted_recording.audio_stream_id))
    for pairing in tombstone.pairings:
        _restore_pairing(db, pairing, tombstones)
    db.delete(edit)
    db.flush()


def _restore_pairing(db: Db, pairing: RetainedPairing, tombstones: dict[Edit, Tombstone]) -> None:
    """If its other end is still deleted, `pairing` moves to that tombstone. A newer pairing is kept."""
    for edit, tombstone in tombstones.items():
        if any(
            deleted_recording.id in (pairing.recording_id, pairing.other_id)
            for deleted_recording in tombstone.recordings
        ):
            tombstones[edit] = replace(tombstone, pairings=(*tombstone.pairings, pairing))
            edit.body = _TOMBSTONE_ADAPTER.dump_python(tombstones[edit], mode="json")
            return
    recording, root = db.get(Recording, pairing.recording_id), db.get(Recording, pairing.other_id)
    while root and root.paired_with_id:
        root = db.get(Recording, root.paired_with_id)
    if recording and root and root is not recording and recording.paired_with_id is None:
        recording.paired_with_id = pairing.other_id
        recording.paired_offset_s, recording.paired_scale = pairing.offset_s, pairing.scale


def _purge_tombstones(db: Db, condition: ColumnElement[bool]) -> None:
    for edit in db.scalars(select(Edit).filter_by(kind=TOMBSTONE_EDIT).where(condition)).all():
        increment_revision(db, edit.session_id)
        recordings = _TOMBSTONE_ADAPTER.validate_python(edit.body).recordings
        edit_ids = [edit_id for recording in recordings for edit_id in recording.audio_edit_ids]
        db.execute(delete(Edit).where(Edit.id.in_([edit.id, *edit_ids])))


def purge_session_tombstones(db: Db, session_id: str) -> None:
    _purge_tombstones(db, Edit.session_id == session_id)


def purge_expired_tombstones(db: Db, uploaded_before_utc_s: float) -> None:
    _purge_tombstones(db, Edit.created_utc_s < uploaded_before_utc_s)


@consent.register_physiology_deleter
def purge_sensor_tombstones(db: Db, user_id: str) -> None:
    _purge_tombstones(db, Edit.participant_id.in_(select(Participant.id).filter_by(user_id=user_id)))
