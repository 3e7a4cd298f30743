"""Connections and transactions, on SQLite or PostgreSQL."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import cache
from typing import Any

from sqlalchemy import URL, Connection, Engine, Row, Select, create_engine, event, make_url, text
from sqlalchemy.orm import Session

from app.settings import get_settings
from app.store import disk_space

Db = Session

WRITE_LOCK_KEY = 0x43524F53  # of the PostgreSQL advisory lock that serialises write transactions
WRITE_LOCK_TIMEOUT_S = 30

# Writers in one process wait on this lock, so they hold no pooled connection and skip SQLite's busy-wait
# backoff.
_process_write_lock = threading.RLock()


def get_database_url() -> URL:
    if configured_url := get_settings().database_url:
        return make_url(configured_url)
    return URL.create("sqlite", database=str(get_settings().data_dir / "crosscheck.db"))


def is_sqlite() -> bool:
    return get_engine().dialect.name == "sqlite"


def get_engine() -> Engine:
    return _create_cached_engine(get_settings().database_url, get_settings().data_dir)


@cache
def _derive_engine(base_engine: Engine, option_name: str) -> Engine:
    return base_engine.execution_options(**{option_name: True})


@cache
def _create_cached_engine(*_cache_key: object) -> Engine:
    url = get_database_url()
    options: dict[str, Any] = {"hide_parameters": True, "pool_size": 10, "max_overflow": 40}
    if url.get_backend_name() != "sqlite":
        return create_engine(url, pool_pre_ping=True, connect_args={"connect_timeout": 5}, **options)
    sqlite_engine = create_engine(
        url, connect_args={"timeout": WRITE_LOCK_TIMEOUT_S, "isolation_level": None}, **options
    )
    event.listen(sqlite_engine, "connect", _configure_sqlite)
    event.listen(sqlite_engine, "begin", _begin_sqlite)
    return sqlite_engine


def _configure_sqlite(connection: Any, _: object) -> None:
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _begin_sqlite(connection: Connection) -> None:
    # Upgrading a read transaction fails immediately after a concurrent write, so write transactions acquire
    # the lock at BEGIN.
    options = connection.get_execution_options()
    if not options.get("one_statement"):
        connection.exec_driver_sql("BEGIN IMMEDIATE" if options.get("writes") else "BEGIN")


def fetch_first_row(query: Select, parameters: dict[str, Any]) -> Row | None:
    """Execute `query` without a session or transaction, and return its first row or None.

    For queries that run on every push, where a session and a transaction would triple the cost.
    """
    with _derive_engine(get_engine(), "one_statement").connect() as connection:
        return connection.execute(query, parameters).first()


@contextmanager
def read_transaction() -> Iterator[Db]:
    with Session(get_engine()) as db:
        yield db


@contextmanager
def snapshot_transaction() -> Iterator[Db]:
    """Open a read transaction with snapshot isolation, which is the default on SQLite."""
    with read_transaction() as db:
        if not is_sqlite():
            db.connection(execution_options={"isolation_level": "REPEATABLE READ"})
        yield db


@contextmanager
def write_transaction(*, exclusive: bool = True) -> Iterator[Db]:
    """Open a write transaction that commits on exit. Keep it short, and never nest it.

    Write transactions are serialised on both databases, so a check made inside one holds until it commits.
    `exclusive=False` skips PostgreSQL's write lock, for inserts that depend on no earlier check.
    """
    disk_space.release_reserve_if_full()
    with Session(_derive_engine(get_engine(), "writes"), expire_on_commit=False) as db:
        with _process_write_lock if exclusive or is_sqlite() else nullcontext(), db.begin():
            if exclusive and not is_sqlite():
                _acquire_write_lock(db)
            yield db
        for callback in db.info.get("after_commit", ()):
            callback()


def _acquire_write_lock(db: Db) -> None:
    """PostgreSQL's equivalent of BEGIN IMMEDIATE. Raises OperationalError after WRITE_LOCK_TIMEOUT_S."""
    db.execute(text(f"SET LOCAL lock_timeout = '{WRITE_LOCK_TIMEOUT_S}s'"))
    db.execute(text(f"SELECT pg_advisory_xact_lock({WRITE_LOCK_KEY})"))


def run_after_commit(db: Db, callback: Callable[[], object]) -> None:
    db.info.setdefault("after_commit", []).append(callback)


def build_upsert(db: Db, table: Any) -> Any:
    return build_dialect_insert(db.get_bind().dialect.name, table)


def build_dialect_insert(dialect: str, table: Any) -> Any:
    """Build an INSERT into `table` that supports `on_conflict_do_*` on `dialect`."""
    from sqlalchemy.dialects import postgresql, sqlite

    return (sqlite if dialect == "sqlite" else postgresql).insert(table)


def truncate_wal() -> None:
    """Checkpoint and truncate SQLite's write-ahead log. Do nothing on PostgreSQL.

    `secure_delete` overwrites deleted rows, but their old pages remain in the log until it is truncated.
    """
    if is_sqlite():
        with get_engine().connect() as connection:
            connection.connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")
