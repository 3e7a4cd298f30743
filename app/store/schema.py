"""Alembic migration of the database schema."""

from importlib.resources import files

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from alembic.util import CommandError

from app.core.errors import InvalidInputError
from app.store.database import Db, write_transaction


def build_alembic_config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(files("app.migrations")).replace("%", "%%"))
    return config


def get_current_revision(db: Db) -> str | None:
    return MigrationContext.configure(db.connection()).get_current_revision()


def get_head_revision() -> str | None:
    return ScriptDirectory.from_config(build_alembic_config()).get_current_head()


def migrate_schema(db: Db, target_revision: str) -> None:
    config = build_alembic_config()
    config.attributes["connection"] = db.connection()
    try:
        command.upgrade(config, target_revision)
    except CommandError as error:
        raise InvalidInputError(
            f"This data was written by a newer Crosscheck ({error}). Install that release."
        ) from error


def upgrade_schema() -> None:
    with write_transaction() as db:
        migrate_schema(db, "head")
