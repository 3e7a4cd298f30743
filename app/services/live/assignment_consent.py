"""List assigned participants who lack physiology consent, and record it after the assignment began."""

import time
from dataclasses import dataclass

from sqlalchemy import select

from app.core.errors import NotFoundError, PermissionDeniedError
from app.services.accounts import consent
from app.services.common import access
from app.services.common.current_user import Viewer
from app.services.live.assignments import UNASSIGNED_RETENTION_S
from app.services.live.ingestion import ingest_chunks
from app.settings import get_settings
from app.store import chunks
from app.store.database import Db, write_transaction
from app.store.tables.rigs import Assignment, Chunk


@dataclass(frozen=True)
class MissingConsent:
    participant_id: str
    seat_id: str
    withdrawn: bool  # samples are then dropped on arrival
    expires_utc_s: float | None  # when the oldest buffered sample is purged; None if `withdrawn`


def list_missing_consents(db: Db, session_access: access.SessionAccess) -> list[MissingConsent]:
    """Return one entry per participant whose physiology is buffered or dropped for lack of consent."""
    if not get_settings().physiology:
        return []
    missing_by_participant: dict[str, MissingConsent] = {}
    query = (
        select(Assignment).filter_by(session_id=session_access.session.id).order_by(Assignment.start_utc_s)
    )
    for assignment in db.scalars(query).all():
        participant_id, user_id = assignment.participant_id, assignment.user_id
        if not participant_id or not user_id or participant_id in missing_by_participant:
            continue
        if not session_access.can_view_physiology(participant_id) or consent.has_consent(
            db, user_id, "physiology"
        ):
            continue
        if consent.has_withdrawn(db, user_id, "physiology"):
            if assignment.end_utc_s > time.time():
                missing_by_participant[participant_id] = MissingConsent(
                    participant_id, assignment.id, True, None
                )
        elif (received_utc_s := _get_first_receipt_time(db, assignment)) is not None:
            missing_by_participant[participant_id] = MissingConsent(
                participant_id, assignment.id, False, received_utc_s + UNASSIGNED_RETENTION_S
            )
    return list(missing_by_participant.values())


def _get_first_receipt_time(db: Db, assignment: Assignment) -> float | None:
    """Return `received_utc_s` of the earliest buffered physiology chunk of `assignment`, or None."""
    is_unassigned = chunks.match_unassigned_chunks(
        assignment.rig_id, assignment.start_utc_s, assignment.end_utc_s
    )
    query = select(Chunk.received_utc_s).where(is_unassigned, chunks.IS_PHYSIOLOGY)
    return db.scalar(query.order_by(Chunk.end_utc_s).limit(1))


def record_assignment_consent(viewer: Viewer, session_id: str, assignment_id: str) -> None:
    """Record the consent of the user of `assignment_id`, and queue ingestion of their buffered samples."""
    with write_transaction() as db:
        session_access = access.require_edit_access(db, viewer, session_id)
        if not get_settings().physiology:
            raise PermissionDeniedError("Physiology is turned off on this installation.")
        access.increment_revision(db, session_id)
        assignment = db.scalar(select(Assignment).filter_by(id=assignment_id, session_id=session_id))
        if assignment is None or assignment.user_id is None:
            raise NotFoundError(f"This session has no seat {assignment_id!r} that is assigned to a person.")
        if not session_access.can_view_physiology(assignment.participant_id):
            raise PermissionDeniedError(
                "Only this session's instructors can record another person's consent."
            )
        consent.record_consent(db, viewer, assignment.user_id, "physiology")
        ingest_chunks.enqueue(db, "rigs")
