"""Migration 0003 on records and second grading requests as release 0.1.0 stored them."""

import json
from datetime import date

import pytest
import sqlalchemy as sa

from tests.support.migrations import upgrade_schema

SCENARIO = "title: Circling\nthreats: [{id: lnav}, {id: runway}, {id: speed, role: monitoring}]"
HEADING = {"day": "2026-01-31", "title": "As signed", "scenario_title": "Circling", "scenario_version": 1}
THREATS = {
    "caller": [("lnav", "called", False), ("runway", "missed", True), ("speed", "called", False)],
    "crewmate": [("runway", "missed", True)],
}


def insert_legacy_rows(connection):
    metadata = sa.MetaData()
    metadata.reflect(connection)

    def insert_row(table_name, **values):
        """Required columns that `values` omits get their type's zero value."""
        table = metadata.tables[table_name]
        omitted_columns = [c for c in table.c if not (c.nullable or c.primary_key or c.name in values)]
        connection.execute(
            table.insert().values({c.name: c.type.python_type() for c in omitted_columns} | values)
        )

    for user_id in ("caller", "crewmate", "signer", "asked", "removed"):
        insert_row("users", id=user_id)
    insert_row("documents", id="old", kind="scenario", name="circling", version=1, body=SCENARIO)
    insert_row("documents", id="new", kind="scenario", name="other", version=1, body="title: Other")
    insert_row(
        "sessions", id="s", title="Edited", day=date(2026, 5, 1), scenario_id="new", framework_id="new"
    )
    insert_row("invitations", session_id="s", user_id="asked")
    insert_row("invitations", session_id="s", user_id="signer")
    insert_row("audit", action="asked for a second grading", target_id="s")
    for pilot, threats in THREATS.items():
        insert_row("participants", id=pilot, session_id="s", user_id=pilot, seat=pilot)
        common_values = {"participant_id": pilot, "version": 1, "sheet": {}}
        for grader in ("asked", "removed"):
            insert_row("assessments", id=pilot + grader, author_id=grader, kind="second", **common_values)
        insert_row(
            "assessments", id=pilot, author_id="signer", kind="record", signed_utc_s=1, **common_values
        )
        items = []
        for rule, outcome, of_crew in threats:
            key = f"threat:{rule}@log/1.00"
            items.append({"key": key, "of_crew": of_crew, "ruling": ""})
            insert_row("signed_threats", assessment_id=pilot, key=key, title=rule, outcome=outcome)
        body = json.dumps({"heading": HEADING, "findings": {"items": items}})
        insert_row("signed_copies", assessment_id=pilot, body=body)


@pytest.mark.parametrize("dialect", ["sqlite", "postgresql"])
def test_stored_records_are_indexed_as_signed_and_share_the_crews_threats(dialect, request):
    url = "sqlite://" if dialect == "sqlite" else request.getfixturevalue("postgresql").create_database()
    with sa.create_engine(url, poolclass=sa.NullPool).begin() as connection:

        def select_rows(query):
            return sorted(tuple(row) for row in connection.execute(sa.text(query)))

        upgrade_schema(connection, "0002")
        insert_legacy_rows(connection)
        signed_copies = select_rows("SELECT * FROM signed_copies")
        upgrade_schema(connection, "0003")

        assert select_rows("SELECT * FROM signed_copies") == signed_copies
        index_rows = select_rows(
            "SELECT CAST(session_day AS TEXT), session_title, scenario_name FROM assessments"
        )
        assert index_rows == [("2026-01-31", "As signed", "circling")] * 2
        threats = select_rows("SELECT title, outcome FROM signed_threats WHERE assessment_id = 'crewmate'")
        assert threats == [("lnav", "called"), ("runway", "missed")]
        assert select_rows("SELECT user_id FROM invitations WHERE grades_second") == [("asked",)]
