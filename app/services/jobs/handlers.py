"""Gives lower layers access to the handlers that `registry.py` lists, without importing them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from app.services.jobs.declarations import JobKind, PeriodicTask
from app.store.database import Db

RecordingHook = Callable[[Db, str], None]
PhysiologyDeleter = Callable[[Db, str], None]


@dataclass(frozen=True)
class Handlers:
    job_kinds: Mapping[str, JobKind]  # by name
    periodic_tasks: Sequence[PeriodicTask]
    recording_hooks: Sequence[RecordingHook]
    physiology_deleters: Sequence[PhysiologyDeleter]


_handlers: Handlers | None = None


def set_handlers(handlers: Handlers) -> None:
    global _handlers
    _handlers = handlers


def get_handlers() -> Handlers:
    """Return the handlers of this process. Raise `RuntimeError` if the registry is not loaded."""
    if _handlers is None:
        raise RuntimeError("The service registry is not loaded. Call registry.load_registry() first.")
    return _handlers
