"""Hooks through which each analysis enqueues its jobs when a session's recordings change."""

from app.services.common.access import increment_revision
from app.services.jobs.handlers import RecordingHook, get_handlers
from app.store.database import Db


def register_recording_hook(hook: RecordingHook) -> RecordingHook:
    """Mark `hook(db, session_id)`, which enqueues jobs for its missing or stale results.

    It runs only if `registry.RECORDING_HOOKS` lists it.
    """
    return hook


def notify_recordings_changed(db: Db, session_id: str) -> None:
    """Increment the revision of `session_id` and run the recording hooks.

    Call it when a recording is added, removed, moved or given an owner, or when the session's settings
    change.
    """
    increment_revision(db, session_id)
    for hook in get_handlers().recording_hooks:
        hook(db, session_id)
