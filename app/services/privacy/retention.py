"""The retention policy for recordings and signed records. By default nothing is deleted."""

import json
import time
from dataclasses import asdict, dataclass

from sqlalchemy import delete, func, select

from app.core.errors import InvalidInputError
from app.services.accounts.revocations import record_revocation
from app.services.common import audit, documents
from app.services.common.current_user import Viewer
from app.services.grading import signed_records
from app.services.jobs.declarations import register_periodic_task
from app.services.recordings import deleted_files, files
from app.services.sessions.recording_hooks import notify_recordings_changed
from app.store.database import Db, read_transaction, write_transaction
from app.store.tables.recordings import File, Recording

DAY_S = 86_400
MAX_DAYS = 36_500


@dataclass(frozen=True)
class RetentionPolicy:
    """Retention periods in days. None retains the data until it is deleted manually."""

    recordings_days: int | None = None  # from the upload
    records_days: int | None = None  # from the last signature


def load_retention_policy() -> RetentionPolicy:
    with read_transaction() as db:
        document = documents.find_latest_document(db, "policy", "lifetimes")
        return RetentionPolicy(**json.loads(document.body)) if document else RetentionPolicy()


def _validate_policy(policy: RetentionPolicy) -> None:
    for days in asdict(policy).values():
        if days is not None and not 1 <= days <= MAX_DAYS:
            raise InvalidInputError(
                f"A lifetime is 1 to {MAX_DAYS:,} days, not {days}. Leave it empty to keep for good."
            )


def set_retention_policy(viewer: Viewer, policy: RetentionPolicy) -> None:
    viewer.require_role("admin")
    _validate_policy(policy)
    policy_json = json.dumps(asdict(policy))
    with write_transaction() as db:
        documents.save_document(db, "policy", "lifetimes", policy_json, viewer.id)
        record_revocation(db, "lifetimes", viewer.id, policy_json)
        audit.record_action(db, viewer, "set the lifetimes")


def count_expired(viewer: Viewer, policy: RetentionPolicy) -> tuple[int, int]:
    """Return the numbers of recordings and signed records that `policy` would delete now."""
    viewer.require_role("admin")
    _validate_policy(policy)
    with read_transaction() as db:
        count_query = select(func.count(Recording.id)).where(
            Recording.created_utc_s < _compute_cutoff_utc_s(policy.recordings_days)
        )
        return db.scalars(count_query).one(), signed_records.count_signed_before(
            db, _compute_cutoff_utc_s(policy.records_days)
        )


def _compute_cutoff_utc_s(days: int | None) -> float:
    return time.time() - days * DAY_S if days else 0.0


@register_periodic_task(interval_s=3600)
def purge_expired_data() -> None:
    policy = load_retention_policy()
    if policy.recordings_days:
        before_utc_s = _compute_cutoff_utc_s(policy.recordings_days)
        with read_transaction() as db:
            expired_queries = (
                select(table.session_id).where(table.created_utc_s < before_utc_s)
                for table in (File, Recording)
            )
            session_ids = {session_id for query in expired_queries for session_id in db.scalars(query)}
        for session_id in session_ids:
            with write_transaction() as db:
                _delete_recordings(db, session_id, before_utc_s)
        with write_transaction() as db:
            deleted_files.purge_expired_tombstones(db, before_utc_s)
    if policy.records_days:
        with write_transaction() as db:
            signed_records.delete_signed_before(db, _compute_cutoff_utc_s(policy.records_days))


def _delete_recordings(db: Db, session_id: str, before_utc_s: float) -> None:
    files_query = select(File).filter_by(session_id=session_id).where(File.created_utc_s < before_utc_s)
    for file in db.scalars(files_query).all():
        files.remove_file(db, file)
    live_recordings_query = (
        select(Recording).filter_by(session_id=session_id).where(Recording.created_utc_s < before_utc_s)
    )
    for recording in db.scalars(live_recordings_query).all():
        for stream in recording.streams:
            files.remove_stream(db, stream)
        db.execute(delete(Recording).filter_by(id=recording.id))
    db.expire_all()
    notify_recordings_changed(db, session_id)
    audit.record_action(db, None, "deleted expired recordings", session_id)
