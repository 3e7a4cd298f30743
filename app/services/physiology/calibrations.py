"""Store each user's calibrations, and select those that apply at a given time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, cast

from pydantic import TypeAdapter
from sqlalchemy import delete, select

from app.core.errors import ConflictError, NotFoundError, PermissionDeniedError
from app.core.profile import LoadAnchors, Profile
from app.physio.calibration_result import Calibration
from app.physio.result import Baseline
from app.services.accounts import consent
from app.services.common import audit
from app.services.common.current_user import Viewer
from app.services.sessions.recording_hooks import notify_recordings_changed
from app.settings import get_settings
from app.store.database import Db, read_transaction, write_transaction
from app.store.tables.calibrations import StoredCalibration
from app.store.tables.sessions import Invitation, Participant, TrainingSession

CalibrationKind = Literal["rest", "mist", "nback"]

SAME_DAY_WINDOW_S = 12 * 3600
CALIBRATION_ADAPTER = TypeAdapter(Calibration)


@dataclass(frozen=True)
class CalibrationEntry:
    id: str
    kind: CalibrationKind
    taken_utc_s: float
    result: Calibration


@dataclass(frozen=True)
class EffectiveCalibration:
    """The values selected from a user's calibrations for one timestamp."""

    profile: Profile | None = None
    anchors: LoadAnchors | None = None
    same_day_baseline: Baseline | None = None


def _parse_entry(row: StoredCalibration) -> CalibrationEntry:
    return CalibrationEntry(
        row.id, cast(CalibrationKind, row.kind), row.taken_utc_s, CALIBRATION_ADAPTER.validate_json(row.body)
    )


def load_calibration_history(db: Db, user_id: str) -> list[CalibrationEntry]:
    """Load the calibrations of `user_id`, newest first."""
    query = select(StoredCalibration).filter_by(user_id=user_id)
    return [_parse_entry(row) for row in db.scalars(query.order_by(StoredCalibration.taken_utc_s.desc()))]


def select_effective_calibration(entries: Sequence[CalibrationEntry], utc_s: float) -> EffectiveCalibration:
    """Select values from the latest usable entry before `utc_s`, or else from the first after it.

    Preferring earlier entries means that a new test does not change an old debrief.
    """
    usable_entries = [entry for entry in entries if entry.result.rest_usable]
    ranked_entries = sorted(
        usable_entries, key=lambda entry: (entry.taken_utc_s > utc_s, abs(entry.taken_utc_s - utc_s))
    )
    profiles = [
        entry.result.profile for entry in sorted(ranked_entries, key=lambda entry: entry.kind != "mist")
    ]
    same_day_baselines = [
        entry.result.baseline
        for entry in ranked_entries
        if abs(entry.taken_utc_s - utc_s) < SAME_DAY_WINDOW_S
    ]
    return EffectiveCalibration(
        profile=next(filter(None, profiles), None),
        anchors=next(filter(None, (entry.result.load for entry in ranked_entries)), None),
        same_day_baseline=next(iter(same_day_baselines), None),
    )


def resolve_calibration(
    entries: Sequence[CalibrationEntry], utc_s: float, uploaded_profile: Profile | None
) -> EffectiveCalibration:
    """Select the profile, anchors and baseline for `utc_s`. `uploaded_profile` overrides `entries`."""
    calibration = select_effective_calibration(entries, utc_s)
    if uploaded_profile is None:
        return calibration
    return EffectiveCalibration(
        uploaded_profile, uploaded_profile.load or calibration.anchors, calibration.same_day_baseline
    )


def save_calibration(
    db: Db, user_id: str, kind: CalibrationKind, result: Calibration, *, supervisor_id: str | None = None
) -> str:
    """Store `result`, whose times are Unix seconds, reanalyse the user's sessions, and return its id."""
    if not get_settings().physiology or not consent.has_consent(db, user_id, "physiology"):
        raise PermissionDeniedError(
            "This person's physiology may not be analysed, so the calibration was not kept."
        )
    row = StoredCalibration(
        user_id=user_id,
        supervisor_id=supervisor_id,
        kind=kind,
        taken_utc_s=result.start_s,
        body=CALIBRATION_ADAPTER.dump_json(result).decode(),
    )
    db.add(row)
    db.flush()
    _reanalyse_sessions(db, user_id)
    return row.id


def update_calibration(db: Db, calibration_id: str, result: Calibration) -> None:
    """Replace the result of `calibration_id`. If it differs, the person's sessions are analysed again."""
    row, body = db.get_one(StoredCalibration, calibration_id), CALIBRATION_ADAPTER.dump_json(result).decode()
    if row.body != body:
        row.body, row.taken_utc_s = body, result.start_s
        db.flush()
        _reanalyse_sessions(db, row.user_id)


def sync_session_calibration(db: Db, participant: Participant, result: Calibration | None) -> None:
    """Store `result` as the calibration derived from the files of `participant`. None deletes it."""
    row = db.scalar(select(StoredCalibration).filter_by(participant_id=participant.id))
    body = result and CALIBRATION_ADAPTER.dump_json(result).decode()
    if (row and row.body) == body:
        return
    if row:
        db.delete(row)
    if result:
        column_values = {"kind": "mist", "taken_utc_s": result.start_s, "body": body}
        db.add(StoredCalibration(user_id=participant.user_id, participant_id=participant.id, **column_values))
    db.flush()
    _reanalyse_sessions(db, participant.user_id, excluded_session_id=participant.session_id)


def _reanalyse_sessions(db: Db, user_id: str, excluded_session_id: str | None = None) -> None:
    query = select(Participant.session_id).filter_by(user_id=user_id).order_by(Participant.session_id)
    for session_id in db.scalars(query).all():
        if session_id != excluded_session_id:
            notify_recordings_changed(db, session_id)


def require_calibration_access(db: Db, viewer: Viewer, user_id: str) -> None:
    """Raise unless `viewer` is `user_id`, instructs one of their sessions, or has calibrated them."""
    if viewer.id == user_id:
        return
    invited_session_ids = select(Invitation.session_id).filter_by(user_id=viewer.id)
    crew_session_ids = select(Participant.session_id).filter_by(user_id=viewer.id)
    instructed_query = (
        select(Participant.id)
        .join(TrainingSession)
        .where(Participant.user_id == user_id, TrainingSession.id.not_in(crew_session_ids))
        .where((TrainingSession.owner_id == viewer.id) | TrainingSession.id.in_(invited_session_ids))
    )
    supervised_query = select(StoredCalibration.id).filter_by(user_id=user_id, supervisor_id=viewer.id)
    if viewer.role == "trainee" or not (
        db.scalar(instructed_query.limit(1)) or db.scalar(supervised_query.limit(1))
    ):
        raise NotFoundError("There is no such person, or their calibrations are not shared with you.")


def list_calibrations(viewer: Viewer, user_id: str) -> list[CalibrationEntry]:
    with read_transaction() as db:
        require_calibration_access(db, viewer, user_id)
        entries = load_calibration_history(db, user_id) if get_settings().physiology else []
    if entries:
        audit.record_view(viewer, "viewed calibrations", user_id)
    return entries


def delete_calibration(viewer: Viewer, user_id: str, calibration_id: str) -> None:
    with write_transaction() as db:
        require_calibration_access(db, viewer, user_id)
        row = db.scalar(select(StoredCalibration).filter_by(id=calibration_id, user_id=user_id))
        if row is None:
            raise NotFoundError(f"This person has no calibration {calibration_id!r}.")
        if row.participant_id:
            raise ConflictError("This calibration comes from a session's files. Delete the test's log there.")
        db.delete(row)
        db.flush()
        _reanalyse_sessions(db, user_id)
        audit.record_action(db, viewer, "deleted a calibration", user_id)


@consent.register_physiology_deleter
def delete_calibrations(db: Db, user_id: str) -> None:
    db.execute(delete(StoredCalibration).filter_by(user_id=user_id))
