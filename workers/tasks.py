"""The only Celery task, which passes a job id to the job runner."""

from app.services.jobs import runner as job_runner
from app.store.queue import RUN_JOB_TASK_NAME, get_celery_app

celery = get_celery_app()


@celery.task(name=RUN_JOB_TASK_NAME)
def run_job(job_id: str) -> None:
    job_runner.run_job(job_id)
