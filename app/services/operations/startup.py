"""Initialise the data directory, report readiness, and run periodic tasks while a server is running."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock
from sqlalchemy import exc, select

from app.core.errors import ConflictError, CrosscheckError, InvalidInputError, UnavailableError
from app.services.jobs.declarations import PeriodicTask
from app.services.jobs.handlers import get_handlers
from app.settings import get_settings
from app.store import data_directory, disk_space, queue, schema
from app.store.database import get_database_url, read_transaction

OUTAGE_ERRORS = (exc.OperationalError, exc.TimeoutError)
DATABASE_ERRORS = (*OUTAGE_ERRORS, exc.IntegrityError, exc.DataError)
DISK_FULL_MESSAGE = (
    "The server's disk is full. Delete files or sessions that are no longer needed, then try again."
)

log = logging.getLogger(__name__)


def _run_with_file_lock(operation: Callable[[], None]) -> None:
    """Run `operation` under a file lock, because several processes may start concurrently."""
    data_directory.create_data_directory()
    with FileLock(data_directory.resolve_path("opening.lock")), translate_outages():
        operation()


def open_installation() -> None:
    """Create the data directory if needed, migrate the database, and initialise the job queue."""
    _run_with_file_lock(schema.upgrade_schema)
    _run_with_file_lock(queue.initialise_broker)
    # These import the analysis code, which callers of `open_existing_installation` do not need.
    from app.services.operations.edit_upgrades import upgrade_edits
    from app.services.recordings.flight_upgrades import enqueue_flight_upgrades
    from app.services.registry import load_registry

    load_registry()
    _run_with_file_lock(upgrade_edits)
    _run_with_file_lock(enqueue_flight_upgrades)


def is_initialised() -> bool:
    return bool(get_settings().database_url) or Path(get_database_url().database or "").is_file()


def open_existing_installation() -> None:
    """Migrate an existing installation, for commands that enqueue no jobs.

    Raise InvalidInputError if there is none, because a mistyped directory would otherwise look like a valid
    empty installation.
    """
    if not is_initialised():
        raise InvalidInputError(
            f"There is no Crosscheck data in {get_settings().data_dir}. Name it with --data-dir."
        )
    _run_with_file_lock(schema.upgrade_schema)


def translate_database_error(error: Exception) -> CrosscheckError:
    """Convert `error`, one of `DATABASE_ERRORS`, to an error with a user-facing message."""
    if isinstance(error, exc.IntegrityError):
        return ConflictError(
            "Someone else changed this at the same moment. Look again, then repeat it if need be."
        )
    if isinstance(error, exc.DataError):
        return InvalidInputError("The request holds a value that cannot be stored, such as a NUL character.")
    return UnavailableError("The database is not reachable, or its disk is full. Try again shortly.")


def translate_os_error(error: OSError) -> CrosscheckError:
    """Return UnavailableError if `error` reports a full disk, and re-raise any other `error`."""
    if data_directory.is_disk_full_error(error):
        return UnavailableError(DISK_FULL_MESSAGE)
    raise error


@contextmanager
def translate_outages() -> Iterator[None]:
    try:
        yield
    except OUTAGE_ERRORS as error:
        raise translate_database_error(error) from error


def check_readiness() -> None:
    with translate_outages(), read_transaction() as db:
        db.execute(select(1))
    if disk_space.get_available_bytes() < 0:
        raise UnavailableError(DISK_FULL_MESSAGE)
    if get_settings().broker_url and not queue.is_broker_reachable():
        raise UnavailableError("The job queue is not reachable. Uploads are kept, and their work waits.")


def run_periodic_tasks(stop_event: threading.Event) -> None:
    next_run_s = dict.fromkeys(get_handlers().periodic_tasks, 0.0)
    failing_tasks: set[PeriodicTask] = set()
    while not stop_event.wait(0.5):
        for task in [task for task in next_run_s if next_run_s[task] <= time.monotonic()]:
            next_run_s[task] = time.monotonic() + task.interval_s
            try:
                task.handler()
                failing_tasks.discard(task)
            except Exception as error:  # the database may recover before the next run
                if task not in failing_tasks:
                    include_traceback = not isinstance(error, OUTAGE_ERRORS)
                    log.warning(
                        "Periodic task %s failed: %s.",
                        task.handler.__name__,
                        type(error).__name__,
                        exc_info=include_traceback,
                    )
                failing_tasks.add(task)
