"""Read-only diagnostics of an installation, with a remedy for each fault."""

import os
import shutil
import stat
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import func, select

from app.core.errors import CrosscheckError
from app.services.operations import startup
from app.settings import get_settings
from app.speech.speakers.model_loading import find_model_file
from app.speech.whisper.model_cache import is_model_cached
from app.store import queue, schema
from app.store.database import get_database_url, read_transaction
from app.store.tables.jobs import Job
from app.store.tables.users import Audit

DiagnosticState = Literal["ok", "note", "fault"]
CheckOutcome = tuple[DiagnosticState, str]

MIN_FREE_DISK_BYTES = 2 * 1024**3
STALLED_JOB_TIMEOUT_S = 120
MAX_BACKUP_AGE_DAYS = 7


@dataclass(frozen=True)
class DiagnosticResult:
    subject: str
    state: DiagnosticState
    text: str


def _check_data_directory() -> CheckOutcome:
    root = get_settings().data_dir
    if not root.is_dir():
        return "note", f"{root} does not exist yet. `crosscheck serve` makes it."
    tempfile.TemporaryFile(dir=root).close()
    if os.name == "posix" and stat.S_IMODE(root.stat().st_mode) & 0o077:
        return "fault", f"Other users of this computer can open {root}. Run: chmod 700 {root}"
    free_bytes = shutil.disk_usage(root).free
    if free_bytes < MIN_FREE_DISK_BYTES:
        return "fault", f"Only {free_bytes / 1024**3:.1f} GiB is free for {root}. Free some space."
    return "ok", f"{root}, with {free_bytes / 1024**3:.0f} GiB free."


def _check_database() -> CheckOutcome:
    with startup.translate_outages(), read_transaction() as db:
        if schema.get_current_revision(db) != schema.get_head_revision():
            return "note", "It is from another release. `crosscheck serve` migrates an older one."
    return "ok", get_database_url().render_as_string(hide_password=True)


def _check_queue() -> CheckOutcome:
    if not get_settings().broker_url:
        return "ok", "SQLite, in the data folder."
    if not queue.is_broker_reachable():
        return "fault", "Redis does not answer. Start it, or correct CROSSCHECK_BROKER_URL."
    return "ok", "Redis answers."


def _check_jobs() -> CheckOutcome:
    with startup.translate_outages(), read_transaction() as db:
        active_queues_query = select(Job.queue).where(Job.state == "running", Job.due_utc_s > time.time())
        stalled_queues_query = select(Job.queue).where(
            Job.state.in_(("queued", "running")), Job.updated_utc_s < time.time() - STALLED_JOB_TIMEOUT_S
        )
        unserved_queues = sorted(set(db.scalars(stalled_queues_query)) - set(db.scalars(active_queues_query)))
        failed_count = db.scalar(select(func.count(Job.id)).filter_by(state="failed"))
    if unserved_queues:
        return (
            "fault",
            f"Jobs wait and no worker takes them. Start `crosscheck worker {' '.join(unserved_queues)}`.",
        )
    return (
        ("note", f"{failed_count} failed. The System page says why.")
        if failed_count
        else ("ok", "None is stuck or has failed.")
    )


def _check_backups() -> CheckOutcome:
    with startup.translate_outages(), read_transaction() as db:
        latest_utc_s = db.scalar(
            select(func.max(Audit.utc_s)).filter_by(actor_id=None, action="made a backup")
        )
    if latest_utc_s is None:
        return "note", "None has been made. Run `crosscheck backup FOLDER`."
    age_days = (time.time() - latest_utc_s) / 86_400
    return "ok" if age_days < MAX_BACKUP_AGE_DAYS else "note", f"The latest is {age_days:.0f} days old."


def _check_speech_model() -> CheckOutcome:
    name = get_settings().speech_model
    if is_model_cached(name):
        return "ok", f"{name} is on this computer."
    return "note", f"{name} will be downloaded for the first transcript, which needs the internet once."


def _check_speaker_model() -> CheckOutcome:
    name = get_settings().speaker_model
    if find_model_file(name):
        return "ok", f"{name} is on this computer."
    return "note", f"{name} is not on this computer yet. Without it, voices on one microphone are the crew's."


def _check_network() -> CheckOutcome:
    url = get_settings().public_url
    if url and not url.startswith("https://"):
        return "fault", f"{url} is not encrypted: passwords cross the network readable. Serve it with TLS."
    return "ok", url or "No public address is set."


def run_diagnostics() -> list[DiagnosticResult]:
    checks: dict[str, Callable[[], CheckOutcome]] = {"Data folder": _check_data_directory}
    if startup.is_initialised():
        checks |= {
            "Database": _check_database,
            "Queue": _check_queue,
            "Jobs": _check_jobs,
            "Backups": _check_backups,
        }
    checks |= {
        "Speech model": _check_speech_model,
        "Speaker model": _check_speaker_model,
        "Network": _check_network,
    }
    results = []
    for subject, check in checks.items():
        try:
            results.append(DiagnosticResult(subject, *check()))
        except (CrosscheckError, OSError) as error:
            results.append(DiagnosticResult(subject, "fault", str(error)))
    return results
