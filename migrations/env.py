"""Alembic's entry point. `app.store.schema` hands it a connection; Alembic's own command does not."""

from alembic import context
from sqlalchemy import Connection

from app.store.database import write_transaction
from app.store.tables.base import Base


def migrate(connection: Connection) -> None:
    context.configure(connection=connection, target_metadata=Base.metadata, render_as_batch=True)
    context.run_migrations()


if given := context.config.attributes.get("connection"):
    migrate(given)
else:
    with write_transaction() as db:
        migrate(db.connection())
