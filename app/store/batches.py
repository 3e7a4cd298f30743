"""Idempotent storage of the batches that rigs push."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from sqlalchemy import select

from app.store import chunks
from app.store.chunks import ChunkData
from app.store.database import Db, build_dialect_insert
from app.store.group_commit import GroupCommit
from app.store.tables.rigs import Batch

_KEY_COLUMNS = ("rig_id", "route", "boot", "seq")


@dataclass(frozen=True)
class IncomingBatch:
    batch_row: dict[str, Any]  # column values for the `batches` table
    chunks: Sequence[ChunkData]


@cache
def _build_insert_statement(dialect: str) -> Any:
    table = Batch.__table__
    return (
        build_dialect_insert(dialect, table)
        .on_conflict_do_nothing()
        .returning(*(table.c[name] for name in _KEY_COLUMNS))
    )


def _insert_batches(db: Db, batches: Sequence[IncomingBatch]) -> list[bytes | None]:
    connection, batch_rows = db.connection(), [batch.batch_row for batch in batches]
    inserted_keys = {
        tuple(key)
        for key in connection.execute(_build_insert_statement(connection.dialect.name), batch_rows).all()
    }
    existing_digests: list[bytes | None] = []
    chunk_rows = []
    for batch in batches:
        key = {name: batch.batch_row[name] for name in _KEY_COLUMNS}
        if tuple(key.values()) in inserted_keys:
            inserted_keys.remove(tuple(key.values()))  # a duplicate may be in the same commit group
            chunk_rows += chunks.build_chunk_rows(
                key["rig_id"], batch.chunks, batch.batch_row["received_utc_s"]
            )
            existing_digests.append(None)
        else:
            existing_digests.append(db.scalars(select(Batch.digest).filter_by(**key)).one())
    chunks.insert_rows(db, chunk_rows)
    return existing_digests


_group_commit = GroupCommit(_insert_batches)


def insert_batch_once(batch: IncomingBatch) -> bytes | None:
    """Insert `batch` unless its key exists, and block until the transaction commits.

    Return the digest of the existing batch with the same key, or None if `batch` was inserted.
    """
    return _group_commit.write(batch)
