"""Preview an uploaded table and import it with a user-defined column mapping."""

from dataclasses import dataclass

from app.core.errors import ConflictError, NotFoundError
from app.readers.mapping import REMAPPABLE_FORMATS, UNITS, SourceTablePreview, TableMapping
from app.services.common import access, audit, edits
from app.services.common.current_user import STAFF_ROLES, Viewer
from app.services.jobs.declarations import cancel_jobs
from app.services.recordings import files, imports, saved_mappings
from app.store import data_directory
from app.store.database import Db, read_transaction, write_transaction
from app.store.tables.recordings import File


@dataclass(frozen=True)
class TablePreview:
    """`mapping` is the mapping selected for this file, or else a saved one that matches its headings."""

    file_name: str
    table: SourceTablePreview
    mapping: TableMapping | None
    units: dict[str, tuple[str, ...]]
    can_remember: bool


def _require_stored_file(db: Db, session_access: access.SessionAccess, file_id: str) -> tuple[File, str]:
    file = files.require_readable_file(db, session_access, file_id)
    if file.path is None:
        raise NotFoundError(f"{file.name} has been deleted. Upload it again.")
    return file, file.path


def preview_file(viewer: Viewer, session_id: str, file_id: str) -> TablePreview:
    from app.readers.preview import preview_table

    with read_transaction() as db:
        file, path = _require_stored_file(db, access.require_edit_access(db, viewer, session_id), file_id)
        selected_mapping, stored_mappings = (
            imports.find_selected_mapping(db, file),
            saved_mappings.load_mappings(db),
        )
    table = preview_table(data_directory.resolve_path(path), name=file.name)
    audit.record_view(viewer, "previewed a file", session_id)
    matching_mappings = (
        mapping
        for mapping in stored_mappings
        if mapping.matches_headings(column.name for column in table.columns)
    )
    return TablePreview(
        file.name, table, selected_mapping or next(matching_mappings, None), UNITS, viewer.role in STAFF_ROLES
    )


def map_file(
    viewer: Viewer,
    session_id: str,
    file_id: str,
    mapping: TableMapping | str,
    *,
    remember: bool,
    replace: bool = False,
) -> files.FileInfo:
    """Queue a new import of `file_id` with `mapping`, a TableMapping or the name of a saved one.

    With `remember`, the mapping is saved once the import succeeds. Existing recordings stay until then.
    `replace` permits overwriting a saved mapping.
    """
    with write_transaction() as db:
        session_access = access.require_edit_access(db, viewer, session_id)
        access.increment_revision(db, session_id)
        file, _ = _require_stored_file(db, session_access, file_id)
        if remember:
            viewer.require_role(*STAFF_ROLES)
        if files.build_file_info(db, session_access, file).state == "reading":
            raise ConflictError(f"{file.name} is being read. Try again when that has finished.")
        if any(recording.format not in REMAPPABLE_FORMATS for recording in file.recordings):
            raise ConflictError(
                f"{file.name} was read as a format that Crosscheck knows, and needs no mapping."
            )
        selected_mapping = saved_mappings.load_mapping(db, mapping) if isinstance(mapping, str) else mapping
        if remember and not replace:
            saved_mappings.require_unused_name(db, selected_mapping)
        body = {"mapping": selected_mapping.model_dump(mode="json"), "remember": remember, "replace": replace}
        kind = imports.PENDING_MAPPING_EDIT if file.recordings else imports.MAPPING_EDIT
        edits.put_edit(db, session_access, kind, file.id, body)
        imports.import_file.enqueue(db, file.id, session_id)
        return files.build_file_info(db, session_access, file)


def discard_pending_mapping(viewer: Viewer, session_id: str, file_id: str) -> None:
    """Discard the mapping that is queued for `file_id`, or failed on it, and keep the file's recordings."""
    with write_transaction() as db:
        session_access = access.require_edit_access(db, viewer, session_id)
        file = files.require_readable_file(db, session_access, file_id)
        if not file.recordings:
            raise ConflictError(
                f"{file.name} has no previous reading to keep. Map its columns, or delete it."
            )
        edits.supersede_edit(db, session_access, imports.PENDING_MAPPING_EDIT, file.id)
        cancel_jobs(db, file.id)
