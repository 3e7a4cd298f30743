"""Stored edits: anchors of release 0.1.0 are repaired, and corrections of deleted audio are purged."""

import json
import sqlite3
from contextlib import closing

import pytest

from tests.support.annotated_flights import AnnotatedFlight
from tests.support.server import assert_success, wait_until

PHRASE = "Quokka wombat"


def execute_sql(server, statement, *parameters):
    with closing(sqlite3.connect(server.data_dir / "crosscheck.db", timeout=60)) as connection, connection:
        return connection.execute(statement, parameters).fetchall()


def create_release_edits(server, flight):
    """Return a function that stores the edits as 0.1.0 did: on the sensor file, without a verdict."""
    flight.add_entries(240)
    flight.rule_on_runway("accept", note="good call")
    utc_s = flight.get_debrief_page()["origin_utc_s"] + 240
    sensor = next(
        recording
        for recording in flight.get_json("alignment")["recordings"]
        if recording["name"] == "sensor.csv"
    )
    anchor = {"utc_s": utc_s, "recording_id": sensor["id"], "own_s": utc_s - sensor["placement"]["origin_s"]}

    def store_edits():
        statement = (
            "UPDATE edits SET body = json_remove(json_replace(body, '$.when', json(?)), '$.found_verdict')"
        )
        execute_sql(server, f"{statement} WHERE session_id = ?", json.dumps(anchor), flight.session["id"])

    return store_edits


def test_edits_of_the_first_release_are_repaired_at_startup(isolated_server, flight_paths):
    flights = [AnnotatedFlight(isolated_server.admin, flight_paths, "sensor", "log") for _ in range(3)]
    writers = [create_release_edits(isolated_server, flight) for flight in flights]
    deleted_sensor_flight, moved_sensor_flight, unchanged_flight = flights
    deleted_sensor_flight.delete_file("sensor")
    moved_sensor_flight.pair_files("sensor", "log", 45)
    isolated_server.stop()
    for store_edits in writers:
        store_edits()
    isolated_server.start()
    unchanged_flight.delete_file("sensor")
    for flight in flights:
        assert list(flight.get_entry_times().values()) == pytest.approx([240] * 4, abs=0.001)
        assert flight.get_runway_evidence()["status"] == "accepted"
    stored_verdicts = execute_sql(
        isolated_server, "SELECT body ->> 'found_verdict' FROM edits WHERE kind = 'ruling'"
    )
    assert stored_verdicts == [("called",)] * 3


def test_corrections_of_deleted_audio_are_purged_by_discarding_erasure_and_retention(
    isolated_server, flight_paths
):
    admin, trainees = isolated_server.admin, [isolated_server.create_account("trainee") for _ in range(2)]
    discarded_flight, erased_flight, expired_flight = (
        AnnotatedFlight(admin, flight_paths, trainees=crew) for crew in ((), trainees, ())
    )

    def count_phrases(flight):
        query = "SELECT count(*) FROM edits WHERE session_id = ? AND body LIKE ?"
        return execute_sql(isolated_server, query, flight.session["id"], f"%{PHRASE}%")[0][0]

    for flight in (discarded_flight, erased_flight, expired_flight):
        flight.upload_file("audio")
        flight.correct_text(12, f"{PHRASE} draft")
        flight.correct_text(12, PHRASE)
        flight.delete_file("audio")
        assert [item["text"] for item in flight.get_json("detached")] == [PHRASE]
        assert count_phrases(flight) == 1

    discarded_flight.send_request("DELETE", f"detached/{discarded_flight.get_json('detached')[0]['id']}")
    assert_success(admin.delete(f"/people/{trainees[0].id}"))
    assert [count_phrases(flight) for flight in (discarded_flight, erased_flight, expired_flight)] == [
        0,
        0,
        1,
    ]

    assert_success(admin.put("/lifetimes", json={"recordings_days": 30, "records_days": None}))
    isolated_server.stop()
    execute_sql(isolated_server, "UPDATE edits SET created_utc_s = created_utc_s - 31 * 86400")
    isolated_server.start()
    wait_until(lambda: count_phrases(expired_flight) == 0, "the purge")
    assert expired_flight.get_json("detached") == []
