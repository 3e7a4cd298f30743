"""Lists jobs with their status for a user."""

from dataclasses import dataclass

from sqlalchemy import select

from app.services.common import access
from app.services.common.current_user import MANAGER_ROLES, Viewer
from app.services.jobs.handlers import get_handlers
from app.store.database import Db, read_transaction
from app.store.tables.jobs import Job

PAGE_SIZE = 200


@dataclass(frozen=True)
class JobStatus:
    id: str
    kind: str
    title: str
    target_id: str
    session_id: str | None
    state: str
    attempt: int
    progress: float
    stage: str
    error: str | None
    error_code: str | None
    updated_utc_s: float


def build_job_status(row: Job) -> JobStatus:
    columns = {name: getattr(row, name) for name in JobStatus.__annotations__ if name != "title"}
    return JobStatus(title=get_handlers().job_kinds[row.kind].title, **columns)


def list_visible_jobs(db: Db, session_access: access.SessionAccess) -> list[JobStatus]:
    """List the session's jobs. Only its editors see the `signals` queue, which processes physiology."""
    query = select(Job).filter_by(session_id=session_access.session.id).order_by(Job.kind, Job.id)
    return [
        build_job_status(row)
        for row in db.scalars(query)
        if session_access.can_edit or row.queue != "signals"
    ]


def list_session_jobs(viewer: Viewer, session_id: str) -> list[JobStatus]:
    with read_transaction() as db:
        return list_visible_jobs(db, access.require_view_access(db, viewer, session_id))


def list_jobs(viewer: Viewer) -> list[JobStatus]:
    """List up to PAGE_SIZE jobs: unfinished and failed jobs first, then the most recently updated."""
    viewer.require_role(*MANAGER_ROLES)
    with read_transaction() as db:
        query = select(Job).order_by(Job.state == "done", Job.updated_utc_s.desc()).limit(PAGE_SIZE)
        return [build_job_status(row) for row in db.scalars(query)]
