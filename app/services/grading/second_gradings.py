"""Request and cancel blind second gradings of a session."""

from collections import Counter
from dataclasses import dataclass

from sqlalchemy import delete, select

from app.core.errors import ConflictError, NotFoundError, PermissionDeniedError
from app.services.common import access, audit
from app.services.common.current_user import MANAGER_ROLES, Viewer
from app.services.grading.assessment_access import list_assessment_access
from app.services.sessions import crew
from app.store.database import Db, read_transaction, write_transaction
from app.store.tables.assessments import Assessment
from app.store.tables.sessions import Invitation
from app.store.tables.users import User


@dataclass(frozen=True)
class SecondGrader:
    user_id: str
    name: str
    pilots: int
    signed: int


def _require_second_grading_access(db: Db, viewer: Viewer, session_id: str) -> access.SessionAccess:
    session_access = access.require_view_access(db, viewer, session_id)
    if session_access.own_participant_id is not None or not (
        session_access.can_instruct or viewer.role in MANAGER_ROLES
    ):
        raise PermissionDeniedError(
            "Only this session's instructors, or a manager, can arrange a second grading."
        )
    if session_access.session.solo:
        raise ConflictError("A trainee's own practice is never graded.")
    return session_access


def _select_requested_ids(db: Db, session_id: str) -> set[str]:
    return set(db.scalars(select(Invitation.user_id).filter_by(session_id=session_id, grades_second=True)))


def _list_assessments(db: Db, session_access: access.SessionAccess) -> list[Assessment]:
    return [
        assessment
        for assessment_access in list_assessment_access(db, session_access)
        for assessment in assessment_access.assessments
    ]


def list_second_graders(viewer: Viewer, session_id: str) -> list[SecondGrader]:
    """List the users who have a second grading request or have signed a second grading."""
    with read_transaction() as db:
        session_access = _require_second_grading_access(db, viewer, session_id)
        requested_ids, pilot_count = (
            _select_requested_ids(db, session_id),
            len(session_access.session.participants),
        )
        signed_counts = Counter(
            assessment.author_id
            for assessment in _list_assessments(db, session_access)
            if (assessment.kind, assessment.version) == ("second", 1) and assessment.signed_utc_s is not None
        )
        graders_query = select(User).where(User.id.in_({*requested_ids, *signed_counts})).order_by(User.name)
        return [
            SecondGrader(
                user.id,
                user.name,
                pilots=pilot_count if user.id in requested_ids else signed_counts[user.id],
                signed=signed_counts[user.id],
            )
            for user in db.scalars(graders_query)
        ]


def request_second_grading(viewer: Viewer, session_id: str, user_id: str) -> None:
    """Invite `user_id` as a second grader. Their grading never becomes the record, even if signed first."""
    with write_transaction() as db:
        session_access = _require_second_grading_access(db, viewer, session_id)
        first_grader_ids = {
            assessment.author_id
            for assessment in _list_assessments(db, session_access)
            if assessment.kind == "record"
        }
        if user_id == session_access.session.owner_id or user_id in first_grader_ids:
            raise ConflictError("That instructor is this session's first grader. Choose another.")
        crew.add_invitation(db, viewer, session_access.session, user_id)
        db.get_one(Invitation, (session_id, user_id)).grades_second = True
        audit.record_action(db, viewer, "asked for a second grading", session_id)


def cancel_second_grading(viewer: Viewer, session_id: str, user_id: str) -> None:
    """Cancel the request and remove the invitation. Raise ConflictError if `user_id` has signed a grading."""
    with write_transaction() as db:
        session_access = _require_second_grading_access(db, viewer, session_id)
        if user_id not in _select_requested_ids(db, session_id):
            raise NotFoundError(f"Instructor {user_id!r} has not been asked for a second grading.")
        grader_assessments = [
            assessment
            for assessment in _list_assessments(db, session_access)
            if assessment.author_id == user_id
        ]
        if any(assessment.signed_utc_s is not None for assessment in grader_assessments):
            raise ConflictError("They have already signed, and a signed grading stays.")
        db.execute(
            delete(Assessment).where(Assessment.id.in_([assessment.id for assessment in grader_assessments]))
        )
        crew.remove_invitation(db, viewer, session_id, user_id)
        audit.record_action(db, viewer, "cancelled a second grading", session_id)
