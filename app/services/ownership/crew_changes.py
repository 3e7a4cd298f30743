"""Replaces or removes a trainee who was put in a crew by mistake."""

import time
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, delete, exists, func, select, update

from app.core.errors import ConflictError, InvalidInputError
from app.core.signal import is_physiology
from app.services.accounts import consent
from app.services.accounts.headset_labels import relabel_headsets
from app.services.common import access, audit
from app.services.common.current_user import Viewer
from app.services.jobs.declarations import cancel_jobs
from app.services.ownership.removed_participants import retain_participant_edits
from app.services.physiology import calibrations
from app.services.recordings import files
from app.services.recordings.physiology_transfer import (
    add_model_contributor,
    retract_unused_consent,
    transfer_derived_data,
)
from app.services.sessions import assignment_ownership, crew
from app.services.sessions.recording_hooks import notify_recordings_changed
from app.settings import get_settings
from app.store import chunks
from app.store.database import Db, read_transaction, write_transaction
from app.store.tables.assessments import Assessment, Comment
from app.store.tables.recordings import File, Recording, Stream
from app.store.tables.rigs import Assignment, Chunk
from app.store.tables.sessions import Invitation, Participant
from app.store.tables.users import User

type RowSelection = tuple[Any, ColumnElement[bool]]  # a table class and a condition on it


@dataclass(frozen=True)
class TraineeReplacement:
    """An existing person (`user_id`), or a new trainee (`name`).

    `consent` states that the seat's sensor data is the new trainee's and that they agree to its analysis;
    without it, sensor files lose their owner. `discard_entries` permits deleting the self-assessment and
    comments that the previous trainee wrote.
    """

    user_id: str | None = None
    name: str | None = None
    consent: bool = False
    discard_entries: bool = False


@dataclass(frozen=True)
class CrewChangeImpact:
    """The effects of replacing or removing one participant. The tuples hold descriptions of entries."""

    is_signed: bool
    has_sensor_data: bool
    deleted_by_replacement: tuple[str, ...]
    deleted_by_removal: tuple[str, ...]


def _select_entries(participant: Participant, *, is_removal: bool) -> dict[str, RowSelection]:
    """Return the entries that a replacement or a removal of `participant` deletes, by description."""
    is_assessed = Assessment.participant_id == participant.id
    is_commented = Comment.participant_id == participant.id
    self_assessment = {"their self-assessment": (Assessment, is_assessed & (Assessment.kind == "self"))}
    if not is_removal:
        is_own_comment = is_commented & (Comment.author_id == participant.user_id)
        return {**self_assessment, "their comments": (Comment, is_own_comment)}
    return {
        **self_assessment,
        "the draft grades for them": (Assessment, is_assessed & (Assessment.kind != "self")),
        "the comments on their report": (Comment, is_commented),
    }


def _describe_entries(db: Db, participant: Participant, *, is_removal: bool) -> tuple[str, ...]:
    return tuple(
        description
        for description, (_, condition) in _select_entries(participant, is_removal=is_removal).items()
        if db.scalar(select(exists().where(condition)))
    )


def _list_sensor_streams(db: Db, participant: Participant) -> list[Stream]:
    owned_streams = db.scalars(select(Stream).filter_by(participant_id=participant.id))
    return [stream for stream in owned_streams if is_physiology(stream.kind)]


def _has_sensor_data(db: Db, participant: Participant) -> bool:
    return _has_sensor_assignment(db, participant) or bool(_list_sensor_streams(db, participant))


def _compute_impact(db: Db, participant: Participant) -> CrewChangeImpact:
    signed_count_query = select(func.count(Assessment.signed_utc_s)).filter_by(participant_id=participant.id)
    return CrewChangeImpact(
        is_signed=bool(db.scalar(signed_count_query.where(Assessment.kind != "self"))),
        has_sensor_data=_has_sensor_data(db, participant),
        deleted_by_replacement=_describe_entries(db, participant, is_removal=False),
        deleted_by_removal=_describe_entries(db, participant, is_removal=True),
    )


def get_change_impact(viewer: Viewer, session_id: str, participant_id: str) -> CrewChangeImpact:
    with read_transaction() as db:
        return _compute_impact(
            db, access.require_instructor_access(db, viewer, session_id).get_participant(participant_id)
        )


def _begin_change(
    db: Db, viewer: Viewer, session_id: str, participant_id: str
) -> tuple[access.SessionAccess, Participant]:
    session_access = access.require_instructor_access(db, viewer, session_id)
    access.increment_revision(db, session_id)
    participant = session_access.get_participant(participant_id)
    if session_access.session.solo:
        raise ConflictError("A trainee's own practice has only that trainee in its crew.")
    if _compute_impact(db, participant).is_signed:
        raise ConflictError(
            f"{participant.user.name} has a signed record in this session, and stays in its crew."
        )
    return session_access, participant


def _delete_entries(db: Db, participant: Participant, *, is_removal: bool, is_confirmed: bool) -> None:
    descriptions = _describe_entries(db, participant, is_removal=is_removal)
    if descriptions and not is_confirmed:
        raise ConflictError(
            f"{'Removing' if is_removal else 'Replacing'} {participant.user.name} deletes "
            f"{'; '.join(descriptions)}. Confirm the deletion (API: discard_entries=true)."
        )
    for table, condition in _select_entries(participant, is_removal=is_removal).values():
        db.execute(delete(table).where(condition))


def _build_live_data_conflict(participant: Participant) -> ConflictError:
    return ConflictError(
        f"A rig was seated for {participant.user.name}. Replace them and confirm that its sensor data "
        "is the new trainee's, or undo or delete that seat on the Live tab first."
    )


def _release_sensor_data(db: Db, viewer: Viewer, participant: Participant) -> None:
    """Clear the owner of the files of `participant`. Raise ConflictError for live data, which needs one."""
    for stream in _list_sensor_streams(db, participant):
        if db.get_one(Recording, stream.recording_id).file_id is None:
            raise _build_live_data_conflict(participant)
    calibrations.sync_session_calibration(db, participant, None)
    for file in db.scalars(select(File).filter_by(participant_id=participant.id)).all():
        file.participant_id = None
        files.apply_owner(file)
        transfer_derived_data(db, viewer, file, participant.id)


def _is_audio_only(db: Db, assignment: Assignment, *, is_withdrawn: bool) -> bool:
    """Return whether the rig has sent audio for `assignment`, and no physiology.

    Until it has sent anything, physiology may be in its spool. After a withdrawal, physiology is deleted on
    arrival, so an active assignment may have sensors although no chunk is stored.
    """
    if assignment.recording_id is None or (is_withdrawn and assignment.end_utc_s > time.time()):
        return False
    has_audio = exists().where(Stream.recording_id == assignment.recording_id, Stream.kind == "audio")
    is_unassigned = chunks.match_unassigned_chunks(
        assignment.rig_id, assignment.start_utc_s, assignment.end_utc_s
    )
    return bool(
        db.scalar(select(has_audio & ~exists(select(Chunk.id).where(is_unassigned, chunks.IS_PHYSIOLOGY))))
    )


def _has_sensor_assignment(db: Db, participant: Participant) -> bool:
    """Return whether a rig of `participant` may have physiology in unassigned chunks or in its spool."""
    is_withdrawn = consent.has_withdrawn(db, participant.user_id, "physiology")
    rig_assignments = db.scalars(select(Assignment).filter_by(participant_id=participant.id)).all()
    return get_settings().physiology and not all(
        _is_audio_only(db, assignment, is_withdrawn=is_withdrawn) for assignment in rig_assignments
    )


def _require_transferable_assignments(db: Db, participant: Participant, *, is_confirmed: bool) -> None:
    """A rig's physiology passes to another person only with its wearer's consent, and if `is_confirmed`."""
    if not _has_sensor_assignment(db, participant):
        return
    if not consent.has_consent(db, participant.user_id, "physiology"):
        raise ConflictError(
            f"A rig was seated for {participant.user.name} without consent, and its sensor data cannot pass "
            "to another person. Delete that seat on the Live tab first."
        )
    if not is_confirmed:
        raise _build_live_data_conflict(participant)


def _require_eligible(
    db: Db, session_access: access.SessionAccess, participant: Participant, user: User
) -> None:
    session = session_access.session
    if any(member.user_id == user.id for member in session.participants):
        raise InvalidInputError(f"{user.name} is already in this crew. Choose another trainee.")
    has_graded = exists().where(Assessment.participant_id == participant.id, Assessment.author_id == user.id)
    is_invited = exists().where(Invitation.session_id == session.id, Invitation.user_id == user.id)
    if user.id == session.owner_id or db.scalar(select(is_invited | has_graded)):
        raise ConflictError(f"{user.name} instructs this session, and cannot also take this seat.")


def replace_trainee(
    viewer: Viewer, session_id: str, participant_id: str, replacement: TraineeReplacement
) -> None:
    """Give the seat `participant_id` to another person, with its marks, speech and draft grades."""
    with write_transaction() as db:
        session_access, participant = _begin_change(db, viewer, session_id, participant_id)
        previous_user_id = participant.user_id
        user = crew.resolve_trainee(db, viewer, replacement.user_id, replacement.name)
        _require_eligible(db, session_access, participant, user)
        _require_transferable_assignments(db, participant, is_confirmed=replacement.consent)
        _delete_entries(db, participant, is_removal=False, is_confirmed=replacement.discard_entries)
        had_assignments = bool(db.scalar(select(exists().where(Assignment.participant_id == participant_id))))
        keeps_sensor_data = replacement.consent and _has_sensor_data(db, participant)
        if keeps_sensor_data:
            consent.record_consent(db, viewer, user.id, "physiology")
            add_model_contributor(db, previous_user_id, user.id)
            calibrations.sync_session_calibration(
                db, participant, None
            )  # the next analysis stores it for `user`
        else:
            _release_sensor_data(db, viewer, participant)
        files.record_possible_owner(db, participant)
        db.execute(update(Assignment).filter_by(participant_id=participant_id).values(user_id=user.id))
        headset_ids = select(Stream.recording_id).filter_by(participant_id=participant_id, kind="audio")
        relabel_headsets(db, participant.user.name, user.name, Recording.id.in_(headset_ids))
        participant.user_id, participant.shows_physiology = user.id, False
        if keeps_sensor_data or had_assignments:
            retract_unused_consent(db, viewer, previous_user_id, session_id)
        db.flush()
        db.expire_all()
        notify_recordings_changed(db, session_id)
        audit.record_action(db, viewer, "replaced a trainee", session_id)


def remove_trainee(viewer: Viewer, session_id: str, participant_id: str, *, discard_entries: bool) -> None:
    """Remove one of two trainees. Their sensor files, audio and edits stay, with no owner."""
    with write_transaction() as db:
        session_access, participant = _begin_change(db, viewer, session_id, participant_id)
        if len(session_access.session.participants) == 1:
            raise ConflictError(
                f"{participant.user.name} is the only trainee. Replace them, or delete the session."
            )
        _delete_entries(db, participant, is_removal=True, is_confirmed=discard_entries)
        _release_sensor_data(db, viewer, participant)
        files.record_possible_owner(db, participant)
        retain_participant_edits(db, session_access, participant_id)
        assignment_ownership.seal_assignments(db, Assignment.participant_id == participant_id)
        db.execute(update(Stream).filter_by(participant_id=participant_id).values(participant_id=None))
        cancel_jobs(db, participant_id)
        db.flush()
        db.execute(delete(Participant).filter_by(id=participant_id))
        db.expire_all()
        notify_recordings_changed(db, session_id)
        audit.record_action(db, viewer, "removed a trainee", session_id)
