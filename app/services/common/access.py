"""Session authorisation. Every service that receives a session id calls this module first."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, or_, select, update

from app.core.errors import NotFoundError, PermissionDeniedError
from app.services.common.current_user import MANAGER_ROLES, STAFF_ROLES, Viewer
from app.store.database import Db
from app.store.tables.sessions import Invitation, Participant, TrainingSession


@dataclass(frozen=True)
class SessionAccess:
    viewer: Viewer
    session: TrainingSession
    can_edit: bool  # staff who created it or were invited to it, or a trainee in their own practice
    own_participant_id: str | None

    @property
    def can_instruct(self) -> bool:
        return self.can_edit and self.own_participant_id is None

    @property
    def can_delete(self) -> bool:
        return self.viewer.role in MANAGER_ROLES or (
            self.can_edit and self.session.owner_id == self.viewer.id
        )

    def can_view_physiology(self, participant_id: str | None) -> bool:
        """Return whether the viewer is `participant_id` or one of the session's instructors.

        A crewmate, or a manager who does not instruct the session, has no access.
        """
        return self.can_instruct or (participant_id is not None and participant_id == self.own_participant_id)

    def get_participant(self, participant_id: str) -> Participant:
        for participant in self.session.participants:
            if participant.id == participant_id:
                return participant
        raise NotFoundError(f"Participant {participant_id!r} is not in this session's crew.")


def match_visible_sessions(viewer: Viewer) -> ColumnElement[bool]:
    """Build a condition for the sessions that `viewer` may view. Managers do not see solo sessions."""
    conditions: list[ColumnElement[bool]] = [
        TrainingSession.id.in_(select(Participant.session_id).where(Participant.user_id == viewer.id))
    ]
    if viewer.role in STAFF_ROLES:  # creating a session or an invitation grants nothing after a demotion
        conditions += [
            TrainingSession.owner_id == viewer.id,
            TrainingSession.id.in_(select(Invitation.session_id).where(Invitation.user_id == viewer.id)),
        ]
    return or_(*conditions, ~TrainingSession.solo) if viewer.role in MANAGER_ROLES else or_(*conditions)


def require_view_access(db: Db, viewer: Viewer, session_id: str | None) -> SessionAccess:
    session = db.scalar(
        select(TrainingSession).where(TrainingSession.id == session_id, match_visible_sessions(viewer))
    )
    if session is None:
        raise NotFoundError("There is no such session, or it is not shared with you.")
    is_owner = session.owner_id == viewer.id
    if viewer.role in STAFF_ROLES:
        can_edit = is_owner or db.get(Invitation, (session.id, viewer.id)) is not None
    else:
        can_edit = is_owner and session.solo
    own_participant_id = next(
        (participant.id for participant in session.participants if participant.user_id == viewer.id), None
    )
    return SessionAccess(viewer, session, can_edit, own_participant_id)


def require_edit_access(db: Db, viewer: Viewer, session_id: str | None) -> SessionAccess:
    """Raise unless `viewer` is staff who owns or is invited to the session, or its solo trainee."""
    access = require_view_access(db, viewer, session_id)
    if not access.can_edit:
        raise PermissionDeniedError("Only the people who run this session can change it.")
    return access


def require_instructor_access(db: Db, viewer: Viewer, session_id: str | None) -> SessionAccess:
    access = require_view_access(db, viewer, session_id)
    if not access.can_instruct:
        raise PermissionDeniedError("Only this session's instructors can do that.")
    return access


def increment_revision(db: Db, session_id: str) -> None:
    """Increment `sessions.revision` for `session_id`, which invalidates its cached debriefs.

    The UPDATE locks the row until `db` commits, so it serialises concurrent writers to the session.
    """
    db.execute(
        update(TrainingSession)
        .where(TrainingSession.id == session_id)
        .values(revision=TrainingSession.revision + 1)
    )
