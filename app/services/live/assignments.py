"""Assign rigs to sessions and participants, and claim data that a rig sent while unassigned."""

import math
import time
from dataclasses import dataclass

from sqlalchemy import BigInteger, cast, delete, func, literal_column, select, update

from app.core.errors import ConflictError, InvalidInputError, NotFoundError, PermissionDeniedError
from app.core.span import Span, merge_spans, subtract_spans
from app.services.accounts import consent
from app.services.common import access, audit
from app.services.common.current_user import STAFF_ROLES, Viewer
from app.services.live import advice, rigs
from app.services.recordings.live_recordings import remove_live_recording
from app.services.sessions import assignment_ownership
from app.services.sessions.recording_hooks import notify_recordings_changed
from app.settings import get_settings
from app.store.database import Db, read_transaction, write_transaction
from app.store.tables.recordings import Recording, Result, Stream
from app.store.tables.rigs import Assignment, Chunk, Rig

HOUR_S = 3600
# Stops an unreleased assignment from collecting the next crew's data indefinitely.
MAX_ASSIGNMENT_DURATION_S = 6 * HOUR_S
UNASSIGNED_RETENTION_S = 24 * HOUR_S
MAX_SPAN_GAP_S = 60


@dataclass(frozen=True)
class AssignmentRequest:
    rig_id: str
    participant_id: str | None = None  # None for a simulator or a shared microphone
    consent: bool = False  # the person agrees to their physiology being analysed
    headset: bool = False  # the rig's audio contains only this person's voice
    take_over: bool = False  # end the rig's active assignment
    start_utc_s: float | None = None  # with `end_utc_s`, claims what the rig has already sent
    end_utc_s: float | None = None


@dataclass(frozen=True)
class RigAssignment:
    id: str
    rig_id: str
    rig_name: str
    participant_id: str | None
    start_utc_s: float
    end_utc_s: float | None  # None while the assignment is active


@dataclass(frozen=True)
class UnassignedSpan:
    rig_id: str
    rig_name: str
    start_utc_s: float
    end_utc_s: float
    kinds: list[str]


def _build_rig_assignment(assignment: Assignment, rig_name: str) -> RigAssignment:
    ended_utc_s = assignment.end_utc_s if assignment.end_utc_s <= time.time() else None
    return RigAssignment(
        assignment.id,
        assignment.rig_id,
        rig_name,
        assignment.participant_id,
        assignment.start_utc_s,
        ended_utc_s,
    )


def load_assignments(db: Db, session_id: str) -> list[RigAssignment]:
    query = select(Assignment, Rig.name).join(Rig).where(Assignment.session_id == session_id)
    return [_build_rig_assignment(*row) for row in db.execute(query.order_by(Assignment.start_utc_s))]


def list_assignments(viewer: Viewer, session_id: str) -> list[RigAssignment]:
    with read_transaction() as db:
        access.require_edit_access(db, viewer, session_id)
        return load_assignments(db, session_id)


def reserve_rig(db: Db, viewer: Viewer, rig_id: str, span: Span, *, take_over: bool) -> Assignment:
    """Create an assignment that starts now, and remove the tombstones of earlier ones from `span`."""
    assignment = _create_assignment(db, viewer, rig_id, span, take_over=take_over)
    assignment_ownership.remove_tombstones(db, rig_id, span)
    return assignment


def _claim_span(db: Db, viewer: Viewer, rig_id: str, span: Span, user_id: str | None) -> Assignment:
    """Assign a span that starts in the past. Data recorded under another assignment is never taken over."""
    assignment = _create_assignment(db, viewer, rig_id, span, take_over=False)
    assignment_ownership.authorize_claim(db, viewer, db.get_one(Rig, rig_id), span, user_id)
    # A whole-crew assignment ingests no physiology, so past physiology keeps its owner.
    start_utc_s = span.start_s if user_id else time.time()
    if start_utc_s < span.end_s:
        assignment_ownership.remove_tombstones(db, rig_id, Span(start_utc_s, span.end_s))
    return assignment


def _create_assignment(db: Db, viewer: Viewer, rig_id: str, span: Span, *, take_over: bool) -> Assignment:
    rig = rigs.lock_rig(db, rig_id)
    rig_assignments_query = select(Assignment).filter_by(rig_id=rig.id)
    for other in db.scalars(
        rig_assignments_query.where(Assignment.end_utc_s > span.start_s, Assignment.start_utc_s < span.end_s)
    ):
        if other.end_utc_s <= time.time() or not take_over:
            raise ConflictError(
                f"{rig.name} is taken at that time. Take it over, or choose another rig or time."
            )
        if viewer.role not in STAFF_ROLES and other.user_id != viewer.id:
            raise PermissionDeniedError(
                f"Someone else is using {rig.name}. Ask an instructor to take it over."
            )
        if span.start_s < other.start_utc_s:
            raise ConflictError(f"{rig.name} is taken at that time. Choose a later start.")
        other.end_utc_s = span.start_s
        audit.record_action(db, viewer, "took over a rig", rig.id)
    assignment = Assignment(rig_id=rig.id, start_utc_s=span.start_s, end_utc_s=span.end_s)
    db.add(assignment)
    return assignment


def _resolve_request_span(request: AssignmentRequest) -> Span:
    now_s = time.time()
    start_s = now_s if request.start_utc_s is None else request.start_utc_s
    end_s = start_s + MAX_ASSIGNMENT_DURATION_S if request.end_utc_s is None else request.end_utc_s
    if not 0 < start_s <= now_s or not start_s < end_s:
        raise InvalidInputError("The start must lie in the past, and before the end.")
    if end_s > start_s + MAX_ASSIGNMENT_DURATION_S:
        raise InvalidInputError(
            f"A seat lasts {MAX_ASSIGNMENT_DURATION_S // HOUR_S} hours at most. Claim a shorter stretch."
        )
    return Span(start_s, end_s)


def assign_rig(viewer: Viewer, session_id: str, request: AssignmentRequest) -> RigAssignment:
    is_claim = request.start_utc_s is not None
    with write_transaction() as db:
        session_access = (access.require_instructor_access if is_claim else access.require_edit_access)(
            db, viewer, session_id
        )
        access.increment_revision(db, session_id)
        span, participant_id = _resolve_request_span(request), request.participant_id
        user_id = None if participant_id is None else session_access.get_participant(participant_id).user_id
        if is_claim:
            assignment = _claim_span(db, viewer, request.rig_id, span, user_id)
        else:
            assignment = reserve_rig(db, viewer, request.rig_id, span, take_over=request.take_over)
        assignment.session_id = session_id
        if user_id is not None:
            assignment.participant_id, assignment.user_id, assignment.headset = (
                participant_id,
                user_id,
                request.headset,
            )
            if request.consent and get_settings().physiology:
                consent.record_consent(db, viewer, user_id, "physiology")
        db.flush()
        audit.record_action(db, viewer, "claimed a rig's data" if is_claim else "seated a rig", assignment.id)
        return _build_rig_assignment(assignment, db.get_one(Rig, assignment.rig_id).name)


def _lock_assignment(db: Db, viewer: Viewer, session_id: str, assignment_id: str) -> Assignment:
    access.require_edit_access(db, viewer, session_id)
    access.increment_revision(db, session_id)
    assignment = db.scalar(select(Assignment).filter_by(id=assignment_id, session_id=session_id))
    if assignment is None:
        raise NotFoundError(f"This session has no seat {assignment_id!r}.")
    rigs.lock_rig(db, assignment.rig_id)
    db.refresh(assignment)
    return assignment


def end_assignment(viewer: Viewer, session_id: str, assignment_id: str) -> None:
    """End the assignment now. Samples with earlier timestamps are still ingested if they arrive late."""
    with write_transaction() as db:
        assignment = _lock_assignment(db, viewer, session_id, assignment_id)
        assignment.end_utc_s = min(assignment.end_utc_s, time.time())
        audit.record_action(db, viewer, "released a rig", assignment.id)


def end_session_assignments(db: Db, session_id: str) -> None:
    now_s = time.time()
    update_active = update(Assignment).filter_by(session_id=session_id).where(Assignment.end_utc_s > now_s)
    db.execute(update_active.values(end_utc_s=now_s))


def undo_assignment(viewer: Viewer, session_id: str, assignment_id: str) -> None:
    """Revert a mistaken assignment. Its data becomes unassigned, and only `viewer` can claim it."""
    viewer.require_role(*STAFF_ROLES)
    with write_transaction() as db:
        assignment = _lock_assignment(db, viewer, session_id, assignment_id)
        if not access.require_view_access(db, viewer, session_id).can_view_physiology(
            assignment.participant_id
        ):
            raise PermissionDeniedError("Only this session's instructors can undo another person's seat.")
        if (
            assignment.recording_id
            and db.get_one(Recording, assignment.recording_id).created_utc_s
            < time.time() - UNASSIGNED_RETENTION_S
        ):
            raise ConflictError(
                "A seat can be undone for a day. After that its recording can only be deleted."
            )
        stream_ids_query = select(Stream.id).filter_by(recording_id=assignment.recording_id)
        update_chunks = update(Chunk).where(Chunk.stream_id.in_(stream_ids_query))
        db.execute(update_chunks.values(stream_id=None, received_utc_s=time.time()))
        assignment_ownership.reserve_for_claimant(db, assignment, viewer)
        _remove_assignment(db, assignment)
        audit.record_action(db, viewer, "undid a seat", assignment.id)


def delete_assignment(viewer: Viewer, session_id: str, assignment_id: str) -> None:
    """Delete an assignment and all data recorded under it."""
    with write_transaction() as db:
        assignment = _lock_assignment(db, viewer, session_id, assignment_id)
        assignment_ownership.seal_assignments(db, Assignment.id == assignment.id)
        _remove_assignment(db, assignment)
        audit.record_action(db, viewer, "deleted a rig's recording", assignment.id)


def _remove_assignment(db: Db, assignment: Assignment) -> None:
    assert assignment.session_id
    db.delete(assignment)
    if assignment.participant_id:  # a user assigned by mistake must lose access to derived data
        db.execute(delete(Result).filter_by(participant_id=assignment.participant_id, kind="physiology"))
        advice.delete_advice_during(
            db, assignment.participant_id, Span(assignment.start_utc_s, assignment.end_utc_s)
        )
    if assignment.recording_id:
        remove_live_recording(db, db.get_one(Recording, assignment.recording_id))
    notify_recordings_changed(db, assignment.session_id)


def list_unassigned_spans(viewer: Viewer) -> list[UnassignedSpan]:
    """List the spans of rig data that `viewer` may claim, with times and kinds but no sample values."""
    viewer.require_role(*STAFF_ROLES)
    with read_transaction() as db:
        return [
            span
            for rig in db.scalars(select(Rig).order_by(Rig.name))
            for span in _list_rig_unassigned_spans(db, viewer, rig)
        ]


def _list_rig_unassigned_spans(db: Db, viewer: Viewer, rig: Rig) -> list[UnassignedSpan]:
    minute_bucket = cast(Chunk.end_utc_s / literal_column(str(MAX_SPAN_GAP_S)), BigInteger)
    query = select(Chunk.kind, func.min(Chunk.start_utc_s), func.max(Chunk.end_utc_s))
    rows = db.execute(
        query.filter_by(stream_id=None, rig_id=rig.id).group_by(Chunk.kind, minute_bucket)
    ).all()
    # Widen to whole seconds, so that a claim of the displayed times includes every sample.
    kind_spans = [(kind, Span(math.floor(start_s), math.floor(end_s) + 1)) for kind, start_s, end_s in rows]
    claimable_spans = subtract_spans(
        merge_spans((span for _, span in kind_spans), max_gap_s=MAX_SPAN_GAP_S),
        assignment_ownership.list_unclaimable_spans(db, viewer, rig.id),
    )
    return [
        UnassignedSpan(
            rig.id,
            rig.name,
            claimable_span.start_s,
            claimable_span.end_s,
            sorted({kind for kind, kind_span in kind_spans if kind_span.measure_overlap_s(claimable_span)}),
        )
        for claimable_span in reversed(claimable_spans)
        if claimable_span.duration_s >= 1
    ]
