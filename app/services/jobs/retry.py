"""Retries a failed job at a user's request. `runner` requeues interrupted jobs automatically."""

from app.core.errors import ConflictError, NotFoundError
from app.services.common import access, audit
from app.services.common.current_user import MANAGER_ROLES, Viewer
from app.services.jobs.handlers import get_handlers
from app.store.database import write_transaction
from app.store.tables.jobs import Job


def retry_job(viewer: Viewer, job_id: str) -> None:
    """Enqueue the failed job `job_id` again. `viewer` must be a manager or an editor of its session."""
    with write_transaction() as db:
        row = db.get(Job, job_id)
        if row is None:
            raise NotFoundError(f"Job {job_id!r} does not exist.")
        if viewer.role not in MANAGER_ROLES:
            access.require_edit_access(db, viewer, row.session_id)
        if row.state != "failed":
            raise ConflictError(f"Only a failed job can be retried; this one is {row.state}.")
        get_handlers().job_kinds[row.kind].enqueue(db, row.target_id, row.session_id)
        audit.record_action(db, viewer, "retried a job", row.id)
        if row.session_id:
            access.increment_revision(db, row.session_id)
