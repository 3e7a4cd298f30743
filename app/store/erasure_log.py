"""Log of erasures, withdrawals and revocations, stored outside the database for replay on restore.

It contains no names or secrets. A copy is maintained in every directory that a backup was written to or
restored from.
"""

import json
import logging
import os
import time
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from operator import attrgetter
from pathlib import Path

from app.core.errors import InvalidInputError
from app.store import data_directory

LOG_FILE_NAME = "crosscheck-erasures.jsonl"
BACKUP_DIRECTORIES_FILE_NAME = "backup-folders.txt"
MERGE = "merge"  # an entry's `what`: `user_id` was merged into the user whose id is `value`

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ErasureLogEntry:
    utc_s: float
    user_id: str  # a rig's id if `what` is "rig_token"
    what: str  # "person", a purpose of consent, or a RevocationKind
    value: str = ""  # see RevocationKind


def _read_lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").splitlines() if path.exists() else []


def _append_new_lines(path: Path, lines: Iterable[str]) -> None:
    existing_lines = set(_read_lines(path))
    with path.open("a", encoding="utf-8") as output_file:
        output_file.writelines(f"{line}\n" for line in dict.fromkeys(lines) if line not in existing_lines)
        output_file.flush()
        os.fsync(output_file.fileno())


def read_entries(path: Path) -> list[ErasureLogEntry]:
    try:
        return sorted(
            (ErasureLogEntry(**json.loads(line)) for line in _read_lines(path) if line),
            key=attrgetter("utc_s"),
        )
    except (ValueError, TypeError) as error:
        raise InvalidInputError(
            f"{path} is not a list of erasures, or is damaged. Use another copy of {LOG_FILE_NAME}."
        ) from error


def expand_merges(entries: Iterable[ErasureLogEntry]) -> list[ErasureLogEntry]:
    """Replace each merge with copies, for the duplicate's id, of the later entries of the surviving user.

    A backup from before the merge holds the person under both ids, and an erasure must reach both.
    """
    duplicate_ids: dict[str, list[str]] = {}
    expanded = []
    for entry in entries:
        user_ids = [entry.user_id, *duplicate_ids.get(entry.user_id, ())]
        if entry.what == MERGE:
            duplicate_ids.setdefault(entry.value, []).extend(user_ids)
        else:
            expanded += [replace(entry, user_id=user_id) for user_id in user_ids]
    return expanded


def _serialise_entry(entry: ErasureLogEntry) -> str:
    """Omit an empty `value`, so that an entry of an earlier release serialises to the same line."""
    return json.dumps({name: value for name, value in asdict(entry).items() if value != ""})


def append_entries(entries: Iterable[ErasureLogEntry]) -> None:
    _append_new_lines(data_directory.resolve_path(LOG_FILE_NAME), map(_serialise_entry, entries))


def list_backup_directories() -> list[Path]:
    return [Path(line) for line in _read_lines(data_directory.resolve_path(BACKUP_DIRECTORIES_FILE_NAME))]


def record_erasure(user_id: str, what: str, value: str = "") -> None:
    append_entries([ErasureLogEntry(time.time(), user_id, what, value)])
    for directory in list_backup_directories():
        try:
            copy_log_to(directory)
        except OSError:
            log.warning(
                "Cannot write the erasure log in %s. That copy is stale until the next backup.", directory
            )


def copy_log_to(backup_directory: Path) -> None:
    _append_new_lines(
        backup_directory / LOG_FILE_NAME, _read_lines(data_directory.resolve_path(LOG_FILE_NAME))
    )
    _append_new_lines(
        data_directory.resolve_path(BACKUP_DIRECTORIES_FILE_NAME), [str(backup_directory.resolve())]
    )
