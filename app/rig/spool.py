"""A persistent queue of batches on the rig's disk. A batch is deleted when the server acknowledges it."""

import hashlib
import json
import secrets
import sqlite3
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import platformdirs
from filelock import FileLock, Timeout

from app.core.errors import ConflictError, InvalidInputError, UnavailableError

SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = FULL;
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS batch (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    boot TEXT NOT NULL,
    route TEXT NOT NULL,
    body TEXT NOT NULL,
    wav BLOB,
    offset_s REAL,  -- to the server's clock; immutable once set, so a retry is identical
    refusal TEXT
);
"""


def get_default_spool_path(token: str) -> Path:
    """Return the spool path for `token`. It depends only on the rig id prefix, so it survives renewal."""
    digest = hashlib.sha256(token.partition(".")[0].encode()).hexdigest()[:16]
    return platformdirs.user_data_path("crosscheck", appauthor=False) / "spools" / f"{digest}.db"


@dataclass(frozen=True)
class SpooledBatch:
    seq: int
    boot: str
    route: str
    body: dict[str, Any]
    wav: bytes | None
    offset_s: float


class Spool:
    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        self.path = path
        self._boot_id = secrets.token_hex(8)
        self._lock = threading.Lock()
        self._file_lock = FileLock(f"{path}.lock", thread_local=False)
        try:
            self._file_lock.acquire(blocking=False)
            path.touch(mode=0o600)
            self._db = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
            self._db.executescript(SCHEMA)
        except Timeout:
            raise ConflictError(f"{path} is in use: this rig is already running. Stop it first.") from None
        except sqlite3.DatabaseError as error:
            raise InvalidInputError(
                f"{path} is not a spool ({error}). Name another file with --spool."
            ) from None

    def add(self, route: str, body: dict[str, Any], offset_s: float | None, wav: bytes | None = None) -> None:
        self._execute(
            "INSERT INTO batch (boot, route, body, wav, offset_s) VALUES (?, ?, ?, ?, ?)",
            *(self._boot_id, route, json.dumps(body, allow_nan=False), wav, offset_s),
        )

    def peek_oldest(self, offset_s: float) -> SpooledBatch | None:
        """Return the next batch to send, or None. A batch with no clock offset is saved with `offset_s`."""
        rows = self._execute(
            "UPDATE batch SET offset_s = coalesce(offset_s, ?)"
            " WHERE seq = (SELECT min(seq) FROM batch WHERE refusal IS NULL)"
            " RETURNING seq, boot, route, body, wav, offset_s",
            offset_s,
        )
        if not rows:
            return None
        seq, boot, route, body, wav, offset_s = rows[0]
        return SpooledBatch(seq, boot, route, json.loads(body), wav, offset_s)

    def acknowledge_batch(self, batch: SpooledBatch) -> None:
        self._execute("DELETE FROM batch WHERE seq = ?", batch.seq)

    def mark_rejected(self, batch: SpooledBatch, reason: str) -> None:
        self._execute("UPDATE batch SET refusal = ? WHERE seq = ?", reason, batch.seq)

    def count_pending(self) -> int:
        return self._execute("SELECT count(*) FROM batch WHERE refusal IS NULL")[0][0]

    def close(self) -> None:
        with self._lock:
            self._db.close()
        self._file_lock.release()

    def _execute(self, statement: str, *parameters: object) -> list[Any]:
        with self._lock:
            try:
                return self._db.execute(statement, parameters).fetchall()
            except sqlite3.OperationalError as error:
                raise UnavailableError(
                    f"Cannot write to {self.path}: {error}. Free some space there."
                ) from None
