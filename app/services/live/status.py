"""Data for the live pages: the current status of each rig and of a running session."""

import time
from dataclasses import dataclass, field, replace

from sqlalchemy import select

from app.core.errors import NotFoundError
from app.services.accounts import consent
from app.services.common import access, audit
from app.services.common.current_user import Viewer
from app.services.live import assignments, microphones, sensor_health
from app.services.live.assignment_consent import MissingConsent, list_missing_consents
from app.services.live.assignments import RigAssignment
from app.services.live.estimates import RIG_CONTEXT_QUERY, LiveEstimate, RigContext, build_live_estimate
from app.services.live.ingestion import ingest_chunks
from app.services.live.microphones import Microphone
from app.services.live.rig_clocks import get_clock_warnings
from app.services.live.sensor_health import SensorHealth
from app.settings import get_settings
from app.store.database import Db, read_transaction, write_transaction
from app.store.tables.recordings import Stream
from app.store.tables.rigs import Assignment, Rig


@dataclass(frozen=True)
class LiveRig:
    """A rig's status. Without edit access to its session, only connection and sensor health are set."""

    id: str
    name: str
    connected: bool
    in_use: bool
    sensors: list[SensorHealth]
    seat_id: str | None = None
    session_id: str | None = None
    session_title: str | None = None
    participant_id: str | None = None
    person: str | None = None
    reading: LiveEstimate | None = None
    clock_warning: str | None = None  # set while its timestamps are ahead of the server's clock


@dataclass(frozen=True)
class LiveSession:
    rigs: list[LiveRig]
    seats: list[RigAssignment]
    microphones: list[Microphone]
    physiology: bool
    consenting: list[str] = field(default_factory=list)  # participant ids
    missing_consents: list[MissingConsent] = field(default_factory=list)


def list_live_rigs(viewer: Viewer) -> list[LiveRig]:
    with read_transaction() as db:
        live_rigs = _load_live_rigs(db, viewer, None)
    for session_id in {rig.session_id for rig in live_rigs if rig.session_id}:
        audit.record_view(viewer, "watched a session live", session_id)
    return live_rigs


def get_live_session(viewer: Viewer, session_id: str) -> LiveSession:
    with read_transaction() as db:
        session_access = access.require_edit_access(db, viewer, session_id)
        crew = session_access.session.participants
        session_status = LiveSession(
            rigs=_load_live_rigs(db, viewer, session_id),
            seats=assignments.load_assignments(db, session_id),
            microphones=microphones.list_microphones(db, session_id),
            physiology=get_settings().physiology,
            consenting=[
                member.id for member in crew if consent.has_consent(db, member.user_id, "physiology")
            ],
            missing_consents=list_missing_consents(db, session_access),
        )
    if session_status.rigs:
        audit.record_view(viewer, "watched a session live", session_id)
    return session_status


def end_session(viewer: Viewer, session_id: str) -> None:
    """Release the session's rigs and stop its microphones, so that its debrief can be completed."""
    with write_transaction() as db:
        access.require_edit_access(db, viewer, session_id)
        access.increment_revision(db, session_id)
        assignments.end_session_assignments(db, session_id)
        microphones.stop_session_microphones(db, session_id)
        ingest_chunks.enqueue(db, "rigs")
        audit.record_action(db, viewer, "ended a live session", session_id)


def _load_live_rigs(db: Db, viewer: Viewer, session_id: str | None) -> list[LiveRig]:
    now_s = time.time()
    connected_rig_ids = sensor_health.list_active_rig_ids(db, now_s)
    condition = Assignment.session_id == session_id if session_id else Rig.token_hash.is_not(None)
    rows = db.execute(
        RIG_CONTEXT_QUERY.add_columns(Rig.name).where(condition).order_by(Rig.name), {"now_s": now_s}
    ).all()
    clock_warnings = get_clock_warnings(db, now_s)
    rigs = (
        _build_live_rig(db, viewer, RigContext(*row[:-1]), row[-1], connected_rig_ids, now_s) for row in rows
    )
    return [replace(rig, clock_warning=clock_warnings.get(rig.id)) for rig in rigs]


def _build_live_rig(
    db: Db, viewer: Viewer, rig_context: RigContext, name: str, connected_rig_ids: set[str], now_s: float
) -> LiveRig:
    public_fields = (
        rig_context.rig_id,
        name,
        rig_context.rig_id in connected_rig_ids,
        rig_context.assignment_id is not None,
    )
    session_access = _find_edit_access(db, viewer, rig_context.session_id)
    if session_access is None:
        return LiveRig(
            *public_fields,
            sensor_health.list_sensor_health(db, rig_context.rig_id, now_s, values_since_utc_s=None),
        )
    assignment = db.get_one(Assignment, rig_context.assignment_id)
    can_view_physiology = rig_context.participant_id is not None and session_access.can_view_physiology(
        rig_context.participant_id
    )
    since_utc_s = assignment.start_utc_s if can_view_physiology and rig_context.has_consent else None
    recent_sensors = sensor_health.list_sensor_health(
        db, rig_context.rig_id, now_s, values_since_utc_s=since_utc_s
    )
    recorded_streams = db.execute(
        select(Stream.kind, Stream.unit).filter_by(recording_id=assignment.recording_id).distinct()
    )
    recent_kinds = {sensor.kind for sensor in recent_sensors} | {"events"}
    return LiveRig(
        *public_fields,
        sensors=recent_sensors
        + [SensorHealth(kind, unit, "silent") for kind, unit in recorded_streams if kind not in recent_kinds],
        seat_id=assignment.id,
        session_id=session_access.session.id,
        session_title=session_access.session.title,
        participant_id=rig_context.participant_id,
        person=session_access.get_participant(rig_context.participant_id).user.name
        if rig_context.participant_id
        else None,
        reading=build_live_estimate(db, rig_context, now_s) if can_view_physiology else None,
    )


def _find_edit_access(db: Db, viewer: Viewer, session_id: str | None) -> access.SessionAccess | None:
    try:
        session_access = access.require_view_access(db, viewer, session_id) if session_id else None
    except NotFoundError:
        return None
    return session_access if session_access and session_access.can_edit else None
