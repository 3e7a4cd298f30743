"""A ruling whose verdict has changed asks for another look, in every output."""

from dataclasses import replace

import pytest

from app.debrief.flight import Ruling
from tests.support.annotated_flights import AnnotatedFlight, write_flight_files
from tests.support.judging import BUSAN_THREATS, build_flight, build_utterance, run_judge
from tests.support.records import extract_pdf_text, get_participant_url, sign_record
from tests.support.server import assert_success

FLIGHT = build_flight(BUSAN_THREATS, [build_utterance(4, "Roger, I have control")])


def get_ruled_evidence(action, found_verdict, **fields):
    """Return the missed LNAV threat, after a ruling that was made when its verdict was `found_verdict`."""
    key = next(threat.key for threat in run_judge(FLIGHT).threats if threat.id == "lnav")
    ruling = Ruling(key, action, "Ada", "why", found_verdict=found_verdict, **fields)
    return next(item for item in run_judge(replace(FLIGHT, rulings=(ruling,))).evidence if item.key == key)


@pytest.mark.parametrize("action", ["accept", "reject", "reclassify"])
def test_an_outdated_ruling_does_not_change_the_new_verdict(action):
    evidence = get_ruled_evidence(action, "called", bearing="for")
    assert (evidence.status, evidence.outcome, evidence.bearing) == ("needs_review", "missed", "against")
    assert evidence.ruling_note.endswith("by Ada when the verdict was “Called”: why")


def test_a_decision_still_applies_and_needs_review_unless_the_verdict_now_agrees():
    differing = get_ruled_evidence("decide", "unclear", outcome="late")
    assert (differing.status, differing.outcome) == ("needs_review", "late")
    assert get_ruled_evidence("decide", "unclear", outcome="missed").status == "decided"


def test_every_output_asks_for_another_look_until_someone_rules_again(instructor, tmp_path):
    flight = AnnotatedFlight(instructor, write_flight_files(tmp_path, logged_call="Gear down."), "log")
    flight.add_runway_call()
    flight.rule_on_runway("accept", note="good call")
    flight.correct_text(12, "Flaps thirty")
    evidence = flight.get_runway_evidence()
    assert evidence["status"] == "needs_review"

    pilot, expected = get_participant_url(flight.session), "Needs another look: Accepted by"
    assert expected in instructor.get(f"{pilot}/grading").text
    record_id = sign_record(instructor, pilot)
    assert expected in instructor.get(f"{pilot}/report").text
    for path in (f"{pilot}/report.pdf", f"/records/{record_id}/record.pdf"):
        assert "another look" in extract_pdf_text(instructor.get(path))
    (row,) = [row for row in flight.get_json("exports/evidence.json") if row["key"] == evidence["key"]]
    assert row["status"] == "needs_review"
    assert row["ruling_note"].endswith("when the verdict was “Called”: good call")

    ruling = {"key": evidence["key"], "action": "accept"}
    assert (
        instructor.post(f"{flight.url}/rulings", json=[ruling | {"found_verdict": "called"}]).status_code
        == 409
    )
    assert_success(instructor.post(f"{flight.url}/rulings", json=[ruling]))
    evidence = flight.get_runway_evidence()
    assert (evidence["status"], evidence["ruling_note"]) == ("accepted", "")
    assert "another look" not in instructor.get(f"{flight.url}/debrief").text
