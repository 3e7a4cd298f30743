"""Run one worker process for each queue, and restart it when it exits."""

import logging
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import psutil

from app.services.jobs.runner import expire_worker_leases, has_queued_jobs
from app.services.operations import startup

RESTART_DELAY_S = 1.0
ALWAYS_RUNNING_QUEUE = "signals"

log = logging.getLogger(__name__)


class Supervisor:
    def __init__(self, queues: Sequence[str]) -> None:
        self._stopping = threading.Event()
        self._threads = [threading.Thread(target=self._supervise_worker, args=[queue]) for queue in queues]

    def __enter__(self) -> Supervisor:
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        for thread in self._threads:
            thread.join()

    def _supervise_worker(self, queue: str) -> None:
        # Start workers on demand: each uses memory and slows startup, and some are rarely needed.
        while queue != ALWAYS_RUNNING_QUEUE and not _has_pending_jobs(queue) and not self._stopping.wait(0.3):
            pass
        while not self._stopping.is_set():
            worker = _start_worker(queue)
            while worker.poll() is None and not self._stopping.wait(0.2):
                pass
            # Jobs are idempotent, so shutdown kills the worker without waiting for a long job.
            pids = _kill_worker(worker)
            with suppress(*startup.OUTAGE_ERRORS):
                for pid in pids:
                    expire_worker_leases(pid, count_attempt=not self._stopping.is_set())
            if not self._stopping.wait(RESTART_DELAY_S):
                log.warning(
                    "The %s worker stopped (exit status %s). Starting another.", queue, worker.returncode
                )


def install_exit_handlers() -> None:
    """Make SIGTERM and SIGINT raise SystemExit, so that stack unwinding also stops the workers."""
    for signal_number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(signal_number, lambda *_: sys.exit(0))


def _has_pending_jobs(queue: str) -> bool:
    try:
        return has_queued_jobs(queue)
    except startup.OUTAGE_ERRORS:
        return False


def _start_worker(queue: str) -> subprocess.Popen[bytes]:
    # -P prevents importing an unrelated `app` package from the working directory.
    command = [sys.executable, "-P", "-m", "workers", queue, "--parent", str(os.getpid())]
    # In a separate process group, the worker does not receive Ctrl+C. The supervisor stops it, so the
    # interrupted job does not count as a failed attempt.
    process_group_options: dict[str, Any] = {"process_group": 0}
    if sys.platform == "win32":
        process_group_options = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    return subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, **process_group_options
    )


def _kill_worker(worker: subprocess.Popen[bytes]) -> list[int]:
    """Kill `worker` and its descendants, and return their process ids.

    On Windows, a virtual environment's Python is a launcher, and the actual worker is its child process.
    """
    children = []
    if worker.poll() is None:
        with suppress(psutil.Error):
            children = psutil.Process(worker.pid).children(recursive=True)
            for child in children:
                child.kill()
    worker.kill()
    worker.wait()
    return [worker.pid, *(child.pid for child in children)]
