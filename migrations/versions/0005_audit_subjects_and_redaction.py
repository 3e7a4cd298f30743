"""The person and session of an audit entry, former names, and redacted copies of signed records"""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

SUBJECT_QUERIES = (
    "SELECT id, user_id, session_id FROM participants",
    "SELECT a.id, p.user_id, p.session_id FROM assessments a JOIN participants p ON p.id = a.participant_id",
    "SELECT id, user_id, session_id FROM assignments",
)


def upgrade() -> None:
    op.add_column("users", sa.Column("former_names", sa.JSON(), nullable=False, server_default="[]"))
    op.create_table(
        "redacted_copies",
        sa.Column("assessment_id", sa.Text(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["assessment_id"],
            ["assessments.id"],
            name=op.f("fk_redacted_copies_assessment_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("assessment_id", name=op.f("pk_redacted_copies")),
    )
    for column in ("person_id", "session_id"):
        op.add_column("audit", sa.Column(column, sa.Text(), nullable=True))
        op.create_index(op.f(f"ix_audit_{column}"), "audit", [column], unique=False)
    for query in SUBJECT_QUERIES:
        op.execute(
            "UPDATE audit SET person_id = subject.user_id, session_id = subject.session_id "
            f"FROM ({query}) AS subject WHERE subject.id = audit.target_id"
        )
