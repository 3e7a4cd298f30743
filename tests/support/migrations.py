"""Apply Alembic migrations on an open connection."""

from alembic import command

from app.store.schema import build_alembic_config


def upgrade_schema(connection, revision):
    config = build_alembic_config()
    config.attributes["connection"] = connection
    command.upgrade(config, revision)
