"""One worker process: `python -P -m workers QUEUE`. It runs one job at a time, and never forks."""

import argparse
import os
import sys
import threading
import time
import warnings
from contextlib import suppress

import psutil
from celery.exceptions import SecurityWarning
from celery.signals import setup_logging

from app.core.gc_tuning import raise_gc_threshold
from app.core.logs import configure_logging
from app.services.registry import load_registry
from app.store.queue import QUEUE_NAMES
from workers.tasks import celery


def _exit_when_parent_exits(parent: psutil.Process) -> None:
    with suppress(psutil.Error):
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    os._exit(0)


def _lower_process_priority() -> None:
    process = psutil.Process()
    process.nice(psutil.BELOW_NORMAL_PRIORITY_CLASS if sys.platform == "win32" else process.nice() + 5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("queue", choices=QUEUE_NAMES)
    parser.add_argument("--parent", type=int, help="stop when this process has gone")
    arguments = parser.parse_args()
    if arguments.parent:
        threading.Thread(
            target=_exit_when_parent_exits, args=[psutil.Process(arguments.parent)], daemon=True
        ).start()
    raise_gc_threshold()
    _lower_process_priority()
    setup_logging.connect(lambda **_: configure_logging(arguments.queue), weak=False)
    # the warning about root names an option that this command lacks
    warnings.simplefilter("ignore", SecurityWarning)
    load_registry()
    worker_options = {
        "without_gossip": True,
        "without_mingle": True,
        "without_heartbeat": True,
        "quiet": True,
    }
    celery.Worker(
        pool="solo", concurrency=1, queues=[arguments.queue], redirect_stdouts=False, **worker_options
    ).start()


if __name__ == "__main__":
    main()
