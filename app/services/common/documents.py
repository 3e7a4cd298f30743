"""Immutable versions of scenarios, frameworks, mappings and models."""

from sqlalchemy import func, select

from app.store.database import Db, build_upsert
from app.store.tables.sessions import Document


def find_latest_document(db: Db, kind: str, name: str) -> Document | None:
    return db.scalar(
        select(Document).filter_by(kind=kind, name=name).order_by(Document.version.desc()).limit(1)
    )


def list_latest_documents(db: Db, kind: str) -> list[Document]:
    max_version_query = select(Document.name, func.max(Document.version).label("version")).filter_by(
        kind=kind
    )
    max_versions = max_version_query.group_by(Document.name).subquery()
    query = (
        select(Document)
        .filter_by(kind=kind)
        .join(
            max_versions,
            (max_versions.c.name == Document.name) & (max_versions.c.version == Document.version),
        )
    )
    return list(db.scalars(query.order_by(Document.name)))


def save_document(db: Db, kind: str, name: str, body: str, author_id: str | None = None) -> Document:
    """Insert a new version unless the latest one has the same `body`. Return the latest version."""
    while (latest_document := find_latest_document(db, kind, name)) is None or latest_document.body != body:
        version = latest_document.version + 1 if latest_document else 1
        values = {"kind": kind, "name": name, "version": version, "body": body, "author_id": author_id}
        # a concurrent save may have inserted this version
        db.execute(build_upsert(db, Document).values(values).on_conflict_do_nothing())
    return latest_document
