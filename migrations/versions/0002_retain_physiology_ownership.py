"""Retain the ownership of physiology after its seat is deleted or consent is withdrawn"""

import secrets

import sqlalchemy as sa
from alembic import op

from app.core.span import Span, subtract_spans

revision = "0002"
down_revision = "0001"

MAX_SEAT_DURATION_S = 6 * 3600
AUDIT_DELAY_S = 30  # an audit entry is timestamped after its seat's start, in the same transaction


def upgrade() -> None:
    tombstones = op.create_table(
        "seat_tombstones",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("rig_id", sa.Text(), nullable=False),
        sa.Column("start_utc_s", sa.Double(), nullable=False),
        sa.Column("end_utc_s", sa.Double(), nullable=False),
        sa.Column("user_id", sa.Text(), nullable=True),
        sa.Column("claimant_id", sa.Text(), nullable=True),
        sa.Column("transferable", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["rig_id"], ["rigs.id"], name=op.f("fk_seat_tombstones_rig_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["user_id"], ["users.id"], name=op.f("fk_seat_tombstones_user_id"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["claimant_id"], ["users.id"], name=op.f("fk_seat_tombstones_claimant_id"), ondelete="SET NULL"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_seat_tombstones")),
    )
    for column in ("rig_id", "user_id", "claimant_id"):
        op.create_index(op.f(f"ix_seat_tombstones_{column}"), "seat_tombstones", [column])
    op.add_column(
        "files", sa.Column("withdrawal_pending", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.bulk_insert(tombstones, _build_tombstones(op.get_bind()))


def _build_tombstones(connection: sa.Connection) -> list[dict[str, object]]:
    """Seal the unassigned time that a deleted seat may have covered.

    Only its audit entry remains, which names no rig, and for a claim no start.
    """
    deleted_seats = sa.text(
        "SELECT action, utc_s FROM audit WHERE action IN (:seated, :claimed)"
        " AND target_id NOT IN (SELECT id FROM assignments)"
    ).bindparams(seated="seated a rig", claimed="claimed a rig's data")
    spans = [
        Span(utc_s - AUDIT_DELAY_S if action == "seated a rig" else 0.0, utc_s + MAX_SEAT_DURATION_S)
        for action, utc_s in connection.execute(deleted_seats)
    ]
    assignments = sa.text("SELECT start_utc_s, end_utc_s FROM assignments WHERE rig_id = :rig_id")
    return [
        {
            "id": secrets.token_hex(8),
            "rig_id": rig_id,
            "start_utc_s": span.start_s,
            "end_utc_s": span.end_s,
            "transferable": False,
        }
        for rig_id in connection.scalars(sa.text("SELECT id FROM rigs")).all()
        for span in subtract_spans(
            spans, [Span(*row) for row in connection.execute(assignments, {"rig_id": rig_id})]
        )
    ]
