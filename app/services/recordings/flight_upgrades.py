"""Add the flight parameters that an earlier release discarded to a stored file, from its original.

Only streams are added. Recordings and existing streams keep their ids, times and values, so that every
pairing, edit and ruling still refers to the same data.
"""

from collections.abc import Iterator
from dataclasses import replace

from sqlalchemy import Select, select

from app.core.errors import InvalidInputError
from app.core.progress import Progress
from app.core.recording import ParsedRecording
from app.core.signal import PRIMARY_FLIGHT_PARAMETERS, Signal
from app.readers.mapping import TableMapping
from app.services.common.access import increment_revision
from app.services.jobs.declarations import register_job
from app.services.recordings import imports, saved_mappings
from app.services.sessions.recording_hooks import notify_recordings_changed
from app.store import data_directory
from app.store.database import Db, read_transaction, write_transaction
from app.store.tables.base import generate_id
from app.store.tables.recordings import File, Recording, Stream

MAX_SPAN_DIFFERENCE_S = 2.0


def _select_outdated_files() -> Select[File]:
    has_outdated_stream = (
        select(Recording.file_id)
        .join(Stream, Stream.recording_id == Recording.id)
        .where(Stream.kind.in_(PRIMARY_FLIGHT_PARAMETERS))
        .where(Stream.body[imports.READER_VERSION_KEY].as_string().is_(None))
    )
    return select(File).where(File.path.is_not(None), File.id.in_(has_outdated_stream))


def _find_outdated_file(db: Db, file_id: str) -> File | None:
    return db.scalar(_select_outdated_files().where(File.id == file_id))


def enqueue_flight_upgrades() -> None:
    """Idempotent. A job that failed is queued again at the next start."""
    with read_transaction() as db:
        file_ids = [file.id for file in db.scalars(_select_outdated_files())]
    for file_id in file_ids:
        with write_transaction() as db:
            if file := _find_outdated_file(db, file_id):
                upgrade_flight_file.enqueue(db, file.id, file.session_id)


@register_job("flight_upgrade", "Reading more flight parameters", queue="signals")
def upgrade_flight_file(file_id: str, progress: Progress) -> None:
    with read_transaction() as db:
        if (file := _find_outdated_file(db, file_id)) is None:
            return
        recordings, mapping = list(file.recordings), imports.find_selected_mapping(db, file)
    progress(0.1, f"Reading {file.name}")
    parsed_recordings = _read_original(file, recordings, mapping)
    progress(0.7, f"Storing {file.name}")
    output_directory = f"{data_directory.get_file_directory(file.session_id, file.id)}/{generate_id()}"
    new_signals = [
        (recording.id, signal)
        for recording, parsed in zip(recordings, parsed_recordings, strict=False)
        for signal in _iter_new_signals(recording, parsed)
    ]
    new_streams = [
        imports.store_signal(recording_id, signal, f"{output_directory}/{index}")
        for index, (recording_id, signal) in enumerate(new_signals)
    ]
    with write_transaction() as db:
        if (current_file := _find_outdated_file(db, file_id)) is None:  # deleted or imported again meanwhile
            data_directory.remove_after_commit(db, output_directory)
            return
        increment_revision(db, file.session_id)
        for recording in current_file.recordings:
            for stream in recording.streams:
                if stream.kind in PRIMARY_FLIGHT_PARAMETERS:
                    stream.body = stream.body | imports.FLIGHT_STREAM_BODY
            if kinds := [stream.kind for stream in new_streams if stream.recording_id == recording.id]:
                names = ", ".join(kinds).replace("_", " ")
                recording.notes = [*recording.notes, f"Read from the original after an upgrade: {names}."]
        db.add_all(new_streams)
        db.flush()
        db.expire_all()
        notify_recordings_changed(db, file.session_id)


def _read_original(
    file: File, recordings: list[Recording], mapping: TableMapping | None
) -> list[ParsedRecording]:
    """Return one entry for each of `recordings`, or none if the file no longer reads as those recordings."""
    from app.readers.flight.remapping import read_with_extended_mapping
    from app.readers.read import read_file

    assert file.path
    path = data_directory.resolve_path(file.path)
    try:
        if all(recording.format == "mapped" for recording in recordings):
            mappings = [mapping] if mapping else saved_mappings.list_mappings()
            parsed_recordings = read_with_extended_mapping(path, file.name, mappings)
        else:
            parsed_recordings = read_file(path, name=file.name, load_mappings=saved_mappings.list_mappings)
    except InvalidInputError:
        return []
    return parsed_recordings if len(parsed_recordings) == len(recordings) else []


def _iter_new_signals(recording: Recording, parsed: ParsedRecording) -> Iterator[Signal]:
    """Yield the flight signals of `parsed` that `recording` lacks, on the clock of `recording`."""
    if parsed.span is None or recording.start_s is None or recording.end_s is None:
        return
    if abs(recording.end_s - recording.start_s - parsed.span.duration_s) > MAX_SPAN_DIFFERENCE_S:
        return
    shift_s = recording.start_s - parsed.span.start_s  # a mapping can have used another time column
    existing_kinds = {stream.kind for stream in recording.streams}
    for signal in parsed.signals:
        if signal.kind not in existing_kinds and not signal.is_physiology:
            yield (
                replace(signal, t_s=signal.t_s + shift_s) if abs(shift_s) > MAX_SPAN_DIFFERENCE_S else signal
            )
