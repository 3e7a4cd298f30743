"""Transfer derived data when sensor data is reassigned to another participant."""

from sqlalchemy import delete, exists, or_, select

from app.core.signal import is_physiology
from app.services.common import audit
from app.services.common.current_user import Viewer
from app.services.recordings.physiology_edits import assign_anchored_edits
from app.store.database import Db
from app.store.tables.calibrations import StoredCalibration
from app.store.tables.recordings import File, Result, Stream
from app.store.tables.rigs import Assignment
from app.store.tables.sessions import Participant
from app.store.tables.users import Consent
from app.store.tables.workload import ModelRun, ModelVersion


def transfer_derived_data(db: Db, viewer: Viewer, file: File, previous_participant_id: str | None) -> None:
    """Call after `file.participant_id` changed from `previous_participant_id`. Either may be None."""
    if file.participant_id == previous_participant_id:
        return
    assign_anchored_edits(db, file)
    if previous_participant_id is None or (file.recordings and not file.has_physiology):
        return
    # The stored analysis contains the file's traces, and must not stay readable until its job has run.
    db.execute(delete(Result).filter_by(participant_id=previous_participant_id, kind="physiology"))
    previous_user_id = db.get_one(Participant, previous_participant_id).user_id
    if file.participant_id:
        add_model_contributor(db, previous_user_id, db.get_one(Participant, file.participant_id).user_id)
    retract_unused_consent(db, viewer, previous_user_id, file.session_id)


def add_model_contributor(db: Db, previous_user_id: str, user_id: str, *, replace: bool = False) -> None:
    """List `user_id` on each model that lists `previous_user_id`, so that their withdrawal removes it."""
    models: list[ModelRun | ModelVersion] = [*db.scalars(select(ModelRun)), *db.scalars(select(ModelVersion))]
    for model in models:
        if previous_user_id in model.contributors:
            model.contributors = sorted(
                {*model.contributors, user_id} - ({previous_user_id} if replace else set())
            )


def _has_physiology(db: Db, user_id: str, session_id: str) -> bool:
    """Return whether `user_id` has physiology data.

    A calibration derived from the files of `session_id` is ignored, because it is about to be recomputed.
    """
    participant_ids = select(Participant.id).filter_by(user_id=user_id)
    stream_kinds = db.scalars(
        select(Stream.kind).where(Stream.participant_id.in_(participant_ids)).distinct()
    )
    if any(map(is_physiology, stream_kinds.all())):
        return True
    conditions = (
        exists().where(File.participant_id.in_(participant_ids), ~File.recordings.any()),
        exists().where(Assignment.user_id == user_id),
        exists().where(
            StoredCalibration.user_id == user_id,
            StoredCalibration.participant_id.is_(None)
            | StoredCalibration.participant_id.not_in(participant_ids.filter_by(session_id=session_id)),
        ),
    )
    return bool(db.scalar(select(or_(*conditions))))


def retract_unused_consent(db: Db, viewer: Viewer, user_id: str, session_id: str) -> None:
    """Delete a consent that someone else recorded for `user_id`, once none of their data relies on it.

    It was recorded for data of `session_id` that is another person's. This is not a withdrawal: no data is
    deleted, and an instructor can record consent again. Consent that the person gave themselves is kept.
    """
    db.flush()
    if _has_physiology(db, user_id, session_id):
        return
    delete_statement = (
        delete(Consent)
        .filter_by(user_id=user_id, purpose="physiology", withdrawn_utc_s=None)
        .where(Consent.recorded_by_id.is_distinct_from(user_id))
    )
    if db.scalars(delete_statement.returning(Consent.id)).all():
        audit.record_action(db, viewer, "retracted consent recorded for the wrong person", user_id)
