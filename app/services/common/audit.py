"""The audit log of views and changes."""

import time
from dataclasses import dataclass
from itertools import starmap

from sqlalchemy import ColumnElement, Executable, Select, bindparam, func, or_, select, union_all

from app.services.common.current_user import MANAGER_ROLES, Viewer
from app.store.database import Db, read_transaction, write_transaction
from app.store.tables.assessments import Assessment
from app.store.tables.rigs import Assignment, Rig
from app.store.tables.sessions import Document, Participant, TrainingSession
from app.store.tables.users import Audit, User
from app.store.tables.workload import ModelVersion

VIEW_DEDUPLICATION_WINDOW_S = 600
PAGE_SIZE = 100

_TARGET_ID = bindparam("target_id", type_=Audit.target_id.type)
_PARTICIPANTS_QUERY = select(Participant.user_id, Participant.session_id)
_SUBJECT_QUERY: Executable = union_all(
    _PARTICIPANTS_QUERY.where(Participant.id == _TARGET_ID),
    _PARTICIPANTS_QUERY.join(Assessment).where(Assessment.id == _TARGET_ID),
    select(Assignment.user_id, Assignment.session_id).where(Assignment.id == _TARGET_ID),
)


@dataclass(frozen=True)
class AuditEntry:
    """`person_id` and `session_id` are set if the target is a person's grading, report or rig assignment.

    `target_name` is then that person's name.
    """

    id: int
    utc_s: float
    actor_id: str | None
    actor_name: str | None
    action: str
    target_id: str | None
    target_name: str | None
    person_id: str | None
    session_id: str | None
    session_title: str | None


def record_action(db: Db, actor: Viewer | None, action: str, target_id: str | None = None) -> None:
    """Add an audit entry. `action` is a fixed phrase such as "uploaded a file", never user input."""
    entry = Audit(actor_id=actor.id if actor else None, action=action, target_id=target_id)
    if target_id and (subject := db.execute(_SUBJECT_QUERY, {"target_id": target_id}).first()):
        entry.person_id, entry.session_id = subject
    db.add(entry)


def record_view(viewer: Viewer, action: str, target_id: str) -> None:
    """Record a view, at most once per VIEW_DEDUPLICATION_WINDOW_S. Call it outside any transaction."""
    with read_transaction() as db:
        recent_entry_id = db.scalar(
            select(Audit.id)
            .filter_by(target_id=target_id, actor_id=viewer.id, action=action)
            .where(Audit.utc_s > time.time() - VIEW_DEDUPLICATION_WINDOW_S)
            .limit(1)
        )
    if recent_entry_id is None:
        with write_transaction() as db:
            record_action(db, viewer, action, target_id)


def record_views(viewer: Viewer, action: str, target_ids: Select[str]) -> None:
    """As `record_view`, for each user or session that the query `target_ids` returns."""
    logged_targets_query = select(Audit.target_id).filter_by(actor_id=viewer.id, action=action)
    with read_transaction() as db:
        logged_ids = set(
            db.scalars(logged_targets_query.where(Audit.utc_s > time.time() - VIEW_DEDUPLICATION_WINDOW_S))
        )
        new_ids = set(db.scalars(target_ids.distinct())) - logged_ids
    if new_ids:
        with write_transaction() as db:
            db.add_all(Audit(actor_id=viewer.id, action=action, target_id=target_id) for target_id in new_ids)


def match_entries_about(subject_id: str) -> ColumnElement[bool]:
    """A condition for the entries by or about `subject_id`: a person, a session or any other target."""
    columns = (Audit.actor_id, Audit.target_id, Audit.person_id, Audit.session_id)
    return or_(*(column == subject_id for column in columns))


def list_entries(viewer: Viewer, *, about_id: str = "", before_id: int | None = None) -> list[AuditEntry]:
    viewer.require_role(*MANAGER_ROLES)
    actor_name = select(User.name).where(User.id == Audit.actor_id).scalar_subquery()
    title_query = select(TrainingSession.title).where(~TrainingSession.solo)
    target_names = (
        select(User.name).where(User.id == func.coalesce(Audit.person_id, Audit.target_id)),
        title_query.where(TrainingSession.id == Audit.target_id),
        *(select(table.name).where(table.id == Audit.target_id) for table in (Rig, Document, ModelVersion)),
    )
    query = select(
        Audit.id,
        Audit.utc_s,
        Audit.actor_id,
        actor_name,
        Audit.action,
        Audit.target_id,
        func.coalesce(*(name.scalar_subquery() for name in target_names)),
        Audit.person_id,
        Audit.session_id,
        title_query.where(TrainingSession.id == Audit.session_id).scalar_subquery(),
    )
    if about_id:
        query = query.where(match_entries_about(about_id))
    if before_id is not None:
        query = query.where(Audit.id < before_id)
    with read_transaction() as db:
        return list(starmap(AuditEntry, db.execute(query.order_by(Audit.id.desc()).limit(PAGE_SIZE))))
