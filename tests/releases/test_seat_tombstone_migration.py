"""Migration 0002 on seats that release 0.1.0 deleted."""

import pytest
import sqlalchemy as sa

from tests.support.migrations import upgrade_schema

HOUR_S = 3600


@pytest.mark.parametrize("dialect", ["sqlite", "postgresql"])
def test_only_unassigned_time_that_a_deleted_seat_may_have_covered_is_sealed(dialect, request):
    url = "sqlite://" if dialect == "sqlite" else request.getfixturevalue("postgresql").create_database()
    with sa.create_engine(url, poolclass=sa.NullPool).begin() as connection:
        upgrade_schema(connection, "0001")
        metadata = sa.MetaData()
        metadata.reflect(connection)
        connection.execute(metadata.tables["rigs"].insert().values(id="rig", name="Rig", created_utc_s=0))
        for seat_id, start_s in (("overlapping", 22 * HOUR_S), ("later", 40 * HOUR_S)):
            values = {"id": seat_id, "rig_id": "rig", "start_utc_s": start_s, "end_utc_s": start_s + HOUR_S}
            connection.execute(metadata.tables["assignments"].insert().values(headset=False, **values))
        entries = [
            {"action": "claimed a rig's data", "target_id": "deleted claim", "utc_s": HOUR_S},
            {"action": "seated a rig", "target_id": "deleted seat", "utc_s": 20 * HOUR_S},
            {"action": "seated a rig", "target_id": "later", "utc_s": 40 * HOUR_S},
        ]
        connection.execute(metadata.tables["audit"].insert(), entries)
        upgrade_schema(connection, "0002")
        query = "SELECT start_utc_s, end_utc_s FROM seat_tombstones WHERE claimant_id IS NULL ORDER BY 1"
        assert connection.execute(sa.text(query)).all() == [
            (0, 7 * HOUR_S),
            (20 * HOUR_S - 30, 22 * HOUR_S),
            (23 * HOUR_S, 26 * HOUR_S),
        ]
