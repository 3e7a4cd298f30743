"""The latest clock skew of each rig"""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "rig_clock_skews",
        sa.Column("rig_id", sa.Text(), nullable=False),
        sa.Column("ahead_s", sa.Double(), nullable=False),
        sa.Column("observed_utc_s", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["rig_id"], ["rigs.id"], name=op.f("fk_rig_clock_skews_rig_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("rig_id", name=op.f("pk_rig_clock_skews")),
    )
    op.create_index(op.f("ix_rig_clock_skews_rig_id"), "rig_clock_skews", ["rig_id"], unique=False)
