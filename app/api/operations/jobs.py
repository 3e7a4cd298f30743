"""Routes for background jobs."""

from fastapi import APIRouter

from app.api.schemas import CurrentUser
from app.services.jobs import job_status, retry

router = APIRouter(tags=["jobs"])


@router.get("/jobs")
def list_jobs(viewer: CurrentUser) -> list[job_status.JobStatus]:
    return job_status.list_jobs(viewer)


@router.get("/sessions/{session_id}/jobs")
def list_session_jobs(viewer: CurrentUser, session_id: str) -> list[job_status.JobStatus]:
    return job_status.list_session_jobs(viewer, session_id)


@router.post("/jobs/{job_id}/retry", status_code=204)
def retry_job(viewer: CurrentUser, job_id: str) -> None:
    retry.retry_job(viewer, job_id)
