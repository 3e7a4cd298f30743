"""Dump and load rows as JSON lines on either database, using tables reflected from the database."""

import base64
import json
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from itertools import islice
from typing import Any

from sqlalchemy import Connection, Date, Integer, LargeBinary, MetaData, Table, func, select, update

ROW_BATCH_SIZE = 500


def reflect_tables(connection: Connection) -> list[Table]:
    """Return the tables in foreign-key dependency order, excluding `alembic_version`."""
    metadata = MetaData()
    metadata.reflect(connection)
    return [table for table in metadata.sorted_tables if table.name != "alembic_version"]


def _encode_value(value: bytes | date) -> str:
    return value.isoformat() if isinstance(value, date) else base64.b64encode(value).decode()


def dump_rows(connection: Connection, table: Table) -> Iterator[bytes]:
    for row in connection.execute(select(table).execution_options(yield_per=ROW_BATCH_SIZE)).mappings():
        yield json.dumps(dict(row), default=_encode_value).encode() + b"\n"


def _parse_rows(table: Table, lines: Iterable[bytes]) -> Iterator[dict[str, Any]]:
    parsers: dict[Any, Callable[[str], object]] = {Date: date.fromisoformat, LargeBinary: base64.b64decode}
    column_parsers = {
        column.name: parser
        for column in table.columns
        for column_type, parser in parsers.items()
        if isinstance(column.type, column_type)
    }
    for row in map(json.loads, lines):
        # SQLite stores a NUL in text; PostgreSQL cannot.
        row |= {name: value.replace("\0", "") for name, value in row.items() if isinstance(value, str)}
        yield row | {
            name: parser(row[name]) for name, parser in column_parsers.items() if row[name] is not None
        }


def load_rows(connection: Connection, table: Table, lines: Iterable[bytes]) -> None:
    self_reference_columns = [key.parent.name for key in table.foreign_keys if key.column.table is table]
    deferred_references = []
    rows = _parse_rows(table, lines)
    while batch := list(islice(rows, ROW_BATCH_SIZE)):
        deferred_references += [
            (row["id"], column_name, row[column_name])
            for row in batch
            for column_name in self_reference_columns
            if row[column_name]
        ]
        connection.execute(table.insert(), [row | dict.fromkeys(self_reference_columns) for row in batch])
    for row_id, column_name, referenced_id in deferred_references:
        connection.execute(update(table).filter_by(id=row_id).values({column_name: referenced_id}))
    autoincrement_column = table.autoincrement_column
    if (
        connection.dialect.name == "postgresql"
        and autoincrement_column is not None
        and isinstance(autoincrement_column.type, Integer)
    ):
        sequence = func.pg_get_serial_sequence(table.name, autoincrement_column.name)
        connection.execute(select(func.setval(sequence, func.max(autoincrement_column))))
