"""Retains the ownership of a rig's time span after its `Assignment` is deleted.

Rig data outside every assignment is claimable by any instructor, and spooled batches can arrive at any time.
Code that deletes assignments, directly or by cascade, must therefore call `seal_assignments` first.
"""

import time

from sqlalchemy import ColumnElement, and_, exists, select, update

from app.core.errors import ConflictError, PermissionDeniedError
from app.core.span import Span, subtract_spans
from app.services.accounts import consent
from app.services.common.current_user import Viewer
from app.services.jobs.declarations import register_periodic_task
from app.store import chunks
from app.store.chunks import IS_PHYSIOLOGY
from app.store.database import Db, read_transaction, write_transaction
from app.store.tables.rigs import Assignment, AssignmentTombstone, Chunk, Rig
from app.store.tables.sessions import Participant, TrainingSession

PURGE_INTERVAL_S = 2.0

_IS_PERSONAL = IS_PHYSIOLOGY | (Chunk.kind == "audio")
_IS_SEALED = AssignmentTombstone.claimant_id.is_(None)


def _get_span(row: Assignment | AssignmentTombstone) -> Span:
    return Span(row.start_utc_s, row.end_utc_s)


def _overlaps_span(rig_id: str, span: Span) -> ColumnElement[bool]:
    return and_(
        AssignmentTombstone.rig_id == rig_id,
        AssignmentTombstone.end_utc_s > span.start_s,
        AssignmentTombstone.start_utc_s < span.end_s,
    )


def _delete_unassigned_chunks(db: Db, rig_id: str, span: Span, *conditions: ColumnElement[bool]) -> None:
    is_unassigned = and_(chunks.match_unassigned_chunks(rig_id, span.start_s, span.end_s), *conditions)
    chunks.pop_chunks(db, is_unassigned, span.start_s, span.end_s, limit=None)


def _get_wearer_id(db: Db, assignment: Assignment) -> str | None:
    """Return the assigned user's id. In a solo session, a whole-crew assignment belongs to its trainee."""
    solo_crew = select(Participant.user_id).join(TrainingSession).where(TrainingSession.solo)
    return assignment.user_id or db.scalar(solo_crew.where(Participant.session_id == assignment.session_id))


def _add_tombstone(db: Db, assignment: Assignment) -> AssignmentTombstone:
    """Add a tombstone for `assignment`. A personal one extends to `end_utc_s`: sensors may still be worn."""
    wearer_id = _get_wearer_id(db, assignment)
    tombstone = AssignmentTombstone(
        rig_id=assignment.rig_id,
        start_utc_s=assignment.start_utc_s,
        end_utc_s=assignment.end_utc_s if wearer_id else min(assignment.end_utc_s, time.time()),
        user_id=wearer_id,
    )
    db.add(tombstone)
    return tombstone


def seal_assignments(db: Db, condition: ColumnElement[bool]) -> None:
    """Make the spans of assignments matching `condition` unclaimable, and delete their unassigned chunks."""
    for assignment in db.scalars(select(Assignment).where(condition)).all():
        _delete_unassigned_chunks(db, assignment.rig_id, _get_span(_add_tombstone(db, assignment)))


def seal_unassigned_spans(db: Db, before_utc_s: float) -> None:
    """Seal every rig's unassigned and undone spans that start before `before_utc_s`.

    For a restore that repeats a withdrawal: the backup does not record which of them were later claimed
    for the person who withdrew.
    """
    db.execute(
        update(AssignmentTombstone)
        .where(AssignmentTombstone.start_utc_s < before_utc_s)
        .values(claimant_id=None)
    )
    for rig_id in db.scalars(select(Rig.id)).all():
        covered_spans = [
            Span(*row)
            for table in (Assignment, AssignmentTombstone)
            for row in db.execute(select(table.start_utc_s, table.end_utc_s).filter_by(rig_id=rig_id))
        ]
        db.add_all(
            AssignmentTombstone(rig_id=rig_id, start_utc_s=span.start_s, end_utc_s=span.end_s)
            for span in subtract_spans([Span(0.0, before_utc_s)], covered_spans)
        )


def seal_all_rigs(db: Db, span: Span) -> None:
    """End every assignment at `span.start_s`, and seal `span` on every rig until that rig is seated again."""
    for assignment in db.scalars(select(Assignment).where(Assignment.end_utc_s > span.start_s)).all():
        assignment.end_utc_s = max(assignment.start_utc_s, span.start_s)
    for rig_id in db.scalars(select(Rig.id)).all():
        remove_tombstones(db, rig_id, span)
        db.add(AssignmentTombstone(rig_id=rig_id, start_utc_s=span.start_s, end_utc_s=span.end_s))


def reserve_for_claimant(db: Db, assignment: Assignment, claimant: Viewer) -> None:
    """Let only `claimant`, who is authorized for the physiology of `assignment`, claim its span again.

    It is transferable to another person only if the wearer consents, and the session is not solo: otherwise a
    second claim would disclose data that `claimant` had no right to read or to reassign.
    """
    tombstone = _add_tombstone(db, assignment)
    tombstone.claimant_id = claimant.id
    tombstone.transferable = tombstone.user_id is None or (
        not db.get_one(TrainingSession, assignment.session_id).solo
        and consent.has_consent(db, tombstone.user_id, "physiology")
    )


def authorize_claim(db: Db, viewer: Viewer, rig: Rig, span: Span, user_id: str | None) -> None:
    """Raise unless `viewer` may assign `span` to `user_id`."""
    for tombstone in db.scalars(select(AssignmentTombstone).where(_overlaps_span(rig.id, span))):
        if tombstone.claimant_id is None:
            raise ConflictError(
                f"What {rig.name} sent at that time belongs to a seat whose data was deleted, and cannot be "
                "claimed. Choose another time, or seat the rig from now on."
            )
        if tombstone.claimant_id != viewer.id:
            raise PermissionDeniedError(
                f"Another instructor undid a seat at {rig.name} at that time, and only they can claim its "
                "data. Invite them to this session."
            )
        if not tombstone.transferable and user_id not in (None, tombstone.user_id):
            raise PermissionDeniedError(
                f"What {rig.name} sent at that time was recorded in a trainee's own practice or without "
                "their consent, so it can be claimed only for the same trainee."
            )


def remove_tombstones(db: Db, rig_id: str, span: Span) -> None:
    """Subtract `span`, which a new assignment now owns, from the tombstones of `rig_id`."""
    for tombstone in db.scalars(select(AssignmentTombstone).where(_overlaps_span(rig_id, span))).all():
        db.delete(tombstone)
        db.add_all(
            AssignmentTombstone(
                rig_id=rig_id,
                start_utc_s=remainder.start_s,
                end_utc_s=remainder.end_s,
                user_id=tombstone.user_id,
                claimant_id=tombstone.claimant_id,
                transferable=tombstone.transferable,
            )
            for remainder in subtract_spans([_get_span(tombstone)], [span])
        )


def list_unclaimable_spans(db: Db, viewer: Viewer, rig_id: str) -> list[Span]:
    """Return the spans of `rig_id` that are assigned, sealed or reserved for another claimant."""
    assigned_query = select(Assignment.start_utc_s, Assignment.end_utc_s).filter_by(rig_id=rig_id)
    restricted_query = select(AssignmentTombstone.start_utc_s, AssignmentTombstone.end_utc_s).where(
        AssignmentTombstone.rig_id == rig_id, AssignmentTombstone.claimant_id.is_distinct_from(viewer.id)
    )
    return [Span(*row) for row in db.execute(assigned_query.union_all(restricted_query))]


@consent.register_physiology_deleter
def delete_unassigned_physiology(db: Db, user_id: str) -> None:
    """Delete the unassigned physiology chunks of `user_id`, and seal their tombstones."""
    solo_session_ids = select(Participant.session_id).join(TrainingSession).where(TrainingSession.solo)
    is_worn = (Assignment.user_id == user_id) | Assignment.session_id.in_(
        solo_session_ids.where(Participant.user_id == user_id)
    )
    for assignment in db.scalars(select(Assignment).where(is_worn)).all():
        _delete_unassigned_chunks(db, assignment.rig_id, _get_span(assignment), IS_PHYSIOLOGY)
        if assignment.session_id is None:  # a calibration, which is aborted while the sensors are still worn
            _add_tombstone(db, assignment)
            assignment.end_utc_s = min(assignment.end_utc_s, time.time())
    db.execute(update(AssignmentTombstone).filter_by(user_id=user_id).values(claimant_id=None))
    for tombstone in db.scalars(select(AssignmentTombstone).filter_by(user_id=user_id)).all():
        _delete_unassigned_chunks(db, tombstone.rig_id, _get_span(tombstone), IS_PHYSIOLOGY)


@register_periodic_task(interval_s=PURGE_INTERVAL_S)
def purge_sealed_spans() -> None:
    """Delete physiology and audio that arrived for a span after it was sealed."""
    now_s = time.time()
    is_unassigned = chunks.match_unassigned_chunks(
        AssignmentTombstone.rig_id, AssignmentTombstone.start_utc_s, AssignmentTombstone.end_utc_s
    )
    pending_query = select(AssignmentTombstone).where(
        _IS_SEALED, exists().where(is_unassigned, _IS_PERSONAL, Chunk.start_utc_s < now_s)
    )
    with read_transaction() as db:
        tombstone_ids = [tombstone.id for tombstone in db.scalars(pending_query)]
    for tombstone_id in tombstone_ids:
        with write_transaction() as db:
            if tombstone := db.get(AssignmentTombstone, tombstone_id):
                # A sample timestamped after `now_s` may belong to an assignment that is yet to be created.
                elapsed_span = Span(tombstone.start_utc_s, min(tombstone.end_utc_s, now_s))
                _delete_unassigned_chunks(db, tombstone.rig_id, elapsed_span, _IS_PERSONAL)
