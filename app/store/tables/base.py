"""The declarative base and column helpers. Timestamps are Unix seconds, in `*_utc_s` columns."""

import secrets
import time
from typing import Annotated, Any, ClassVar

from sqlalchemy import JSON, Double, ForeignKey, MetaData, Text
from sqlalchemy.orm import DeclarativeBase, mapped_column


def generate_id() -> str:
    return secrets.token_hex(8)


Id = Annotated[str, mapped_column(primary_key=True, default=generate_id)]
TimestampDefaultNow = Annotated[float, mapped_column(default=time.time)]
Json = dict[str, Any]


class Base(DeclarativeBase):
    # Migrations can only alter a constraint that has a name.
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map: ClassVar = {str: Text, float: Double, Json: JSON, list[str]: JSON}


def declare_cascade_key(table: str, **options: Any) -> Any:
    """Declare an indexed foreign key to `table` with ON DELETE CASCADE."""
    return mapped_column(ForeignKey(f"{table}.id", ondelete="CASCADE"), index=True, **options)


def declare_set_null_key(table: str) -> Any:
    """Declare an indexed foreign key to `table` with ON DELETE SET NULL."""
    return mapped_column(ForeignKey(f"{table}.id", ondelete="SET NULL"), index=True)
