"""Declare job kinds and periodic tasks, and enqueue and cancel jobs."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

from sqlalchemy import case, delete

from app.core.progress import Progress
from app.store import queue
from app.store.database import Db, build_upsert, run_after_commit
from app.store.tables.jobs import Job

JobHandler = Callable[[str, Progress], None]
QueueName = Literal["signals", "speech", "long"]

REPUBLISH_INTERVAL_S = 20.0


@dataclass(frozen=True)
class JobKind:
    name: str
    title: str
    queue: QueueName
    handler: JobHandler
    is_urgent: bool = False  # runs inside a long job of its queue that calls `run_urgent_jobs`

    def enqueue(self, db: Db, target_id: str, session_id: str | None = None) -> None:
        """Queue a job for `target_id`, which is published after `db` commits.

        Enqueueing a queued job does not duplicate it. Enqueueing a running job schedules one more run.
        """
        initial_values = {
            "state": "queued",
            "attempt": 0,
            "progress": 0.0,
            "stage": "",
            "due_utc_s": time.time() + REPUBLISH_INTERVAL_S,
        }
        is_running = Job.state == "running"
        changes = {
            name: case((is_running, getattr(Job, name)), else_=value)
            for name, value in initial_values.items()
        }
        job_id, state = db.execute(
            build_upsert(db, Job)
            .values(
                kind=self.name, target_id=target_id, session_id=session_id, queue=self.queue, **initial_values
            )
            .on_conflict_do_update(
                index_elements=["kind", "target_id"],
                set_={
                    **changes,
                    "again": is_running,
                    "error": None,
                    "error_code": None,
                    "updated_utc_s": time.time(),
                },
            )
            .returning(Job.id, Job.state)
        ).one()
        if state == "queued":
            run_after_commit(db, lambda: queue.publish_job(self.queue, job_id))


@dataclass(frozen=True)
class PeriodicTask:
    interval_s: float
    handler: Callable[[], None]

    def __call__(self) -> None:
        self.handler()


def register_job(
    name: str, title: str, *, queue: QueueName, is_urgent: bool = False
) -> Callable[[JobHandler], JobKind]:
    """Wrap `handler(target_id, progress)` as a `JobKind`, which `registry.JOB_KINDS` must list.

    The handler may rerun after a crash, so it must be idempotent.
    """
    return partial(JobKind, name, title, queue, is_urgent=is_urgent)


def register_periodic_task(*, interval_s: float) -> Callable[[Callable[[], None]], PeriodicTask]:
    """Wrap a short task as a `PeriodicTask`, which `registry.PERIODIC_TASKS` must list.

    Every web process runs it every `interval_s` seconds.
    """
    return partial(PeriodicTask, interval_s)


def cancel_jobs(db: Db, *target_ids: str) -> None:
    """Delete the jobs for `target_ids`. A running job stops when it next reports progress."""
    db.execute(delete(Job).where(Job.target_id.in_(target_ids)))
