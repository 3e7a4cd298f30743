"""Index signed records by what was signed, and store a second grading request on its invitation"""

import json
from collections.abc import Iterator
from datetime import date
from typing import Any

import sqlalchemy as sa
import yaml
from alembic import op

revision = "0003"
down_revision = "0002"

_ASSESSMENTS = sa.table(
    "assessments",
    sa.column("id"),
    sa.column("session_day", sa.Date()),
    sa.column("session_title"),
    sa.column("scenario_name"),
)


def upgrade() -> None:
    op.add_column("assessments", sa.Column("session_day", sa.Date(), nullable=True))
    op.add_column("assessments", sa.Column("session_title", sa.Text(), nullable=True))
    op.add_column("assessments", sa.Column("scenario_name", sa.Text(), nullable=True))
    op.add_column(
        "invitations", sa.Column("grades_second", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    _move_second_grading_requests()
    _index_signed_records(op.get_bind())


def _move_second_grading_requests() -> None:
    """A request was an empty `second` assessment of each pilot. Once signed, only the audit log shows it."""
    graded = """
        SELECT 1 FROM assessments a JOIN participants p ON p.id = a.participant_id
        WHERE p.session_id = invitations.session_id AND a.author_id = invitations.user_id
    """
    op.execute(f"""
        UPDATE invitations SET grades_second = true
        WHERE EXISTS ({graded} AND a.kind = 'second')
        AND NOT EXISTS ({graded} AND a.kind = 'record' AND a.signed_utc_s IS NOT NULL)
        AND session_id IN (SELECT target_id FROM audit WHERE action = 'asked for a second grading')
    """)
    op.execute("DELETE FROM assessments WHERE kind = 'second' AND signed_utc_s IS NULL AND stamp = ''")


def _index_signed_records(connection: sa.Connection) -> None:
    scenarios = {
        row.id: yaml.load(row.body, Loader=yaml.BaseLoader) | {"name": row.name, "version": row.version}
        for row in connection.execute(sa.text("SELECT * FROM documents WHERE kind = 'scenario'"))
    }
    signed = sa.text("""
        SELECT a.id, a.kind, a.superseded, p.session_id, s.scenario_id
        FROM signed_copies c JOIN assessments a ON a.id = c.assessment_id
        JOIN participants p ON p.id = a.participant_id JOIN sessions s ON s.id = p.session_id
    """)
    for row in connection.execute(signed).all():
        body = sa.text("SELECT body FROM signed_copies WHERE assessment_id = :id")
        record = json.loads(connection.scalars(body, {"id": row.id}).one())
        heading, current = record["heading"], scenarios[row.scenario_id]
        signed_as = heading["scenario_title"], heading["scenario_version"]
        candidates = (current, *scenarios.values())
        scenario = next((s for s in candidates if (s.get("title"), s["version"]) == signed_as), current)
        connection.execute(
            _ASSESSMENTS.update()
            .where(_ASSESSMENTS.c.id == row.id)
            .values(
                session_day=date.fromisoformat(heading["day"]),
                session_title=heading["title"],
                scenario_name=scenario["name"],
            )
        )
        if row.kind == "record" and not row.superseded:
            for key in _iter_shared_threat_keys(record, scenario):
                _copy_threat_to_crewmate(connection, row.session_id, row.id, key)


def _iter_shared_threat_keys(record: dict[str, Any], scenario: dict[str, Any]) -> Iterator[str]:
    """Threats that either pilot could call, and that only the caller's record holds."""
    rules = scenario.get("threats") or ()
    shared = {f"threat:{rule['id']}" for rule in rules if rule.get("role", "any") == "any"}
    for item in record["findings"]["items"]:
        is_callers_alone = not item["of_crew"] and not item["ruling"].startswith("Reclassified")
        if is_callers_alone and item["key"].partition("@")[0] in shared:
            yield item["key"]


def _copy_threat_to_crewmate(connection: sa.Connection, session_id: str, record_id: str, key: str) -> None:
    """Adds to the index only. The crewmate's signed copy and its checksum do not change."""
    statement = sa.text("""
        INSERT INTO signed_threats (assessment_id, key, scenario, title, outcome)
        SELECT a.id, t.key, t.scenario, t.title, t.outcome
        FROM signed_threats t, assessments a JOIN participants p ON p.id = a.participant_id
        WHERE t.assessment_id = :record_id AND t.key = :key AND p.session_id = :session_id
        AND a.kind = 'record' AND a.signed_utc_s IS NOT NULL AND NOT a.superseded
        ON CONFLICT DO NOTHING
    """)
    connection.execute(statement, {"session_id": session_id, "record_id": record_id, "key": key})
