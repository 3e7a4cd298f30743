"""Change a user's name and the data that is derived from it."""

from sqlalchemy import CompoundSelect, select, union

from app.services.accounts.headset_labels import relabel_headsets
from app.services.common import access
from app.store.database import Db
from app.store.tables.recordings import Recording
from app.store.tables.sessions import Edit, Invitation, Participant, TrainingSession
from app.store.tables.users import User


def select_involved_session_ids(user_id: str) -> CompoundSelect[str]:
    """Build a query for the sessions that `user_id` participates in, owns, is invited to or has edited."""
    return union(
        select(Participant.session_id).filter_by(user_id=user_id),
        select(TrainingSession.id).filter_by(owner_id=user_id),
        select(Invitation.session_id).filter_by(user_id=user_id),
        select(Edit.session_id).filter_by(author_id=user_id),
    )


def rename_user(db: Db, user: User, new_name: str) -> None:
    """Keep the old name in `former_names`, so that an erasure can find it in text typed earlier."""
    if new_name == user.name:
        return
    participant_session_ids = select(Participant.session_id).filter_by(user_id=user.id)
    relabel_headsets(db, user.name, new_name, Recording.session_id.in_(participant_session_ids))
    user.former_names = sorted({*user.former_names, user.name} - {new_name})
    user.name = new_name
    for session_id in db.scalars(select_involved_session_ids(user.id)).all():
        access.increment_revision(db, session_id)  # cached debriefs hold names
