"""Liveness and readiness routes."""

from fastapi import APIRouter

from app.services.operations import startup

router = APIRouter(tags=["health"])


@router.get("/health", name="health")
async def check_health() -> dict[str, str]:
    return {"status": "ok"}


@router.get("/ready", name="ready")
def check_readiness() -> dict[str, str]:
    """Return 503 if the database or the job queue is unreachable, or the data directory's disk is full."""
    startup.check_readiness()
    return {"status": "ready"}
