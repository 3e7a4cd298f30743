"""Celery with a SQLite or Redis broker. Tasks are sent by name, with a job id as the only argument."""

import logging
import sqlite3
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from app.settings import get_settings

if TYPE_CHECKING:
    from celery import Celery

RUN_JOB_TASK_NAME = "crosscheck.run_job"

# Speech and other long-running jobs have separate queues, so that they never block signal jobs.
QUEUE_NAMES = ("signals", "speech", "long")

log = logging.getLogger(__name__)


def _get_sqlite_broker_path() -> Path:
    return get_settings().data_dir / "queue.db"


def get_celery_app() -> Celery:
    # Kombu splits a URL at ";". SQLAlchemy ends the path at "?", then percent-decodes it.
    return _create_celery_app(
        get_settings().broker_url or f"sqla+sqlite:///{quote(str(_get_sqlite_broker_path()))}"
    )


@cache
def _create_celery_app(broker_url: str) -> Celery:
    from celery import Celery
    from kombu.transport.sqlalchemy import Transport

    Transport.polling_interval = 0.15  # as a transport option it would be passed on to create_engine
    app = Celery("crosscheck", broker=broker_url, set_as_current=False)
    app.conf.update(
        task_ignore_result=True,
        task_publish_retry=False,
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_transport_options={"max_retries": 0},
    )
    return app


def initialise_broker() -> None:
    """Create the SQLite broker's tables, so that processes do not race to create them."""
    if get_settings().broker_url or _get_sqlite_broker_path().exists():
        return
    with closing(sqlite3.connect(_get_sqlite_broker_path(), timeout=30)) as connection:
        connection.execute("PRAGMA journal_mode=WAL")
    with get_celery_app().connection_for_write() as broker:
        for queue_name in QUEUE_NAMES:
            broker.default_channel.queue_declare(queue_name)


def is_broker_reachable() -> bool:
    from kombu.exceptions import OperationalError

    try:
        with get_celery_app().connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
    except OperationalError:
        return False
    return True


def publish_job(queue_name: str, job_id: str) -> bool:
    """Publish `job_id` to the Celery queue `queue_name`. Return False if the broker is unreachable."""
    try:
        get_celery_app().send_task(RUN_JOB_TASK_NAME, args=[job_id], queue=queue_name)
    except Exception as error:  # the job row stays queued, and `recover_jobs` republishes it
        log.warning("Cannot publish job %s to queue %r: %s.", job_id, queue_name, type(error).__name__)
        return False
    return True


def purge_delivered_messages() -> None:
    """Delete delivered messages from the SQLite broker: Kombu retains them and scans all at each poll."""
    if not get_settings().broker_url:
        with closing(sqlite3.connect(_get_sqlite_broker_path(), timeout=30)) as connection, connection:
            connection.execute("DELETE FROM kombu_message WHERE NOT visible")
