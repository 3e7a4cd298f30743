"""User edits. A new edit supersedes those with the same kind and anchor, which remain as history."""

from sqlalchemy import select, update

from app.services.common import audit
from app.services.common.access import SessionAccess, increment_revision
from app.store.database import Db
from app.store.tables.base import Json
from app.store.tables.sessions import Edit


def put_edit(
    db: Db,
    access: SessionAccess,
    kind: str,
    anchor: str,
    body: Json,
    *,
    participant_id: str | None = None,
    stream_id: str | None = None,
) -> Edit:
    supersede_edit(db, access, kind, anchor)
    edit = Edit(
        session_id=access.session.id,
        author_id=access.viewer.id,
        participant_id=participant_id,
        stream_id=stream_id,
        kind=kind,
        anchor=anchor,
        body=body,
    )
    db.add(edit)
    return edit


def supersede_edit(db: Db, access: SessionAccess, kind: str, anchor: str) -> None:
    increment_revision(db, access.session.id)
    db.execute(
        update(Edit).filter_by(session_id=access.session.id, kind=kind, anchor=anchor).values(superseded=True)
    )
    audit.record_action(db, access.viewer, f"edited: {kind}", access.session.id)


def list_current_edits(db: Db, session_id: str, kind: str) -> list[Edit]:
    query = select(Edit).filter_by(session_id=session_id, kind=kind, superseded=False)
    return list(db.scalars(query.order_by(Edit.created_utc_s)))
