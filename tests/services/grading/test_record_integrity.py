"""Signed records, reports and trends stay correct when the session or the staff change after signing."""

import pytest

from app.debrief.flight import Ruling
from app.report.findings import build_findings
from app.report.trainee import count_outcomes
from tests.support.flights import LOG, create_analysed_session
from tests.support.judging import BUSAN_THREATS, CREW, build_flight, build_utterance, get_by_id, run_judge
from tests.support.records import (
    amend_record,
    build_grade_sheet,
    extract_pdf_text,
    get_participant_url,
    get_report,
    save_grade_sheet,
    sign_record,
)
from tests.support.server import assert_success

SECOND_PILOT = {"name": "Trainee B", "seat": "left", "role": "flying"}
SHARED_CALL = "calls: [{id: gear, title: Gear, role: %s, trigger: GEAR, say: Gear down, obs: [2.5]}]"


def create_test_findings(flight, scenario="busan"):
    debrief = run_judge(flight, scenario)
    return [build_findings(flight, debrief, member.id) for member in CREW]


def get_record(viewer, record_id):
    return assert_success(viewer.get(f"/records/{record_id}"))["record"]


def delete_log(instructor, session):
    url = f"/sessions/{session['id']}/files"
    (log,) = [file for file in assert_success(instructor.get(url)) if file["name"] == LOG.name]
    assert_success(instructor.delete(f"{url}/{log['id']}"))
    instructor.wait_for_jobs(session)


def test_a_threat_counts_for_both_pilots_whatever_its_outcome():
    events = [*BUSAN_THREATS, (170, "HIGH_ON_PROFILE")]
    speech = [build_utterance(105, "LNAV not engaged", "b"), build_utterance(225, "Wrong runway", "b")]
    crewmate_findings, caller_findings = create_test_findings(build_flight(events, speech, crew=CREW))
    for findings in (crewmate_findings, caller_findings):
        assert (count_outcomes(findings).threats_called, count_outcomes(findings).threats) == (1, 3)
    crew_finding, caller_finding = (
        next(finding for finding in findings.items if finding.outcome == "called")
        for findings in (crewmate_findings, caller_findings)
    )
    assert (crew_finding.of_crew, caller_finding.of_crew) == (True, False)
    assert crew_finding.sentence == f"{caller_finding.sentence} The speaker was the other pilot."


@pytest.mark.parametrize(("role", "expected_counts"), [("any", [1, 1]), ("monitoring", [0, 1])])
@pytest.mark.parametrize(
    "speech", [[], [build_utterance(11, "Gear down", "b")], [build_utterance(11, "Gear down")]]
)
def test_whom_a_call_counts_for_does_not_depend_on_its_outcome(role, expected_counts, speech):
    flight = build_flight(
        [(0, "START"), (10, "GEAR"), (99, "END")], [build_utterance(2, "Hello", "b"), *speech], crew=CREW
    )
    assert [
        count_outcomes(findings).calls for findings in create_test_findings(flight, SHARED_CALL % role)
    ] == expected_counts


def test_a_threat_that_a_ruling_assigns_to_one_pilot_counts_only_for_that_pilot():
    key = get_by_id(run_judge(build_flight(BUSAN_THREATS, crew=CREW)).threats, "lnav").key
    flight = build_flight(BUSAN_THREATS, crew=CREW, rulings=(Ruling(key, "reclassify", participant_id="b"),))
    assert [key in {item.key for item in findings.items} for findings in create_test_findings(flight)] == [
        False,
        True,
    ]


def test_the_report_shows_signed_findings_when_only_physiology_is_left(server, instructor):
    trainee = server.create_account("trainee")
    session = create_analysed_session(instructor, trainee)
    participant_url = get_participant_url(session)
    signed_findings = get_record(instructor, sign_record(instructor, participant_url))["findings"]
    expected_tally = get_report(trainee, participant_url)["tally"]
    assert "missed" in {item["outcome"] for item in signed_findings["items"] if item["kind"] == "threat"}
    delete_log(instructor, session)

    for viewer in (instructor, trainee):
        report = get_report(viewer, participant_url)
        assert (report["findings"], report["tally"]) == (signed_findings, expected_tally)
        assert report["body"]["sentences"]
    assert (report["grading"], report["ratings"]) == (None, []), "the trainee has not self-assessed"
    assert assert_success(trainee.get("/me/progress"))["sessions"][0]["tally"] == expected_tally
    text = extract_pdf_text(trainee.get(f"{participant_url}/report.pdf"))
    assert ("findings of the signed record" in text, "nothing to work on" in text) == (True, False)
    assert get_record(instructor, amend_record(instructor, participant_url, 4))["findings"] == signed_findings

    instructor.upload_file(session, LOG)
    instructor.wait_for_jobs(session)
    assert get_report(trainee, participant_url)["source_notice"] == ""


def test_a_report_without_verdicts_states_that_nothing_could_be_judged(instructor):
    sections = get_report(instructor, get_participant_url(instructor.create_session()))["sections"]
    assert sections[1]["otherwise"] == "Nothing could be judged."


def test_a_second_grading_request_covers_a_pilot_who_is_added_later(instructor, colleague):
    url = f"/sessions/{instructor.create_session()['id']}"
    assert_success(instructor.put(f"{url}/second-graders/{colleague.id}"))
    assert_success(instructor.post(f"{url}/crew", json=SECOND_PILOT))
    participant_url = get_participant_url(assert_success(instructor.get(url)))  # the left seat comes first
    kinds = [
        get_record(grader, sign_record(grader, participant_url))["kind"] for grader in (colleague, instructor)
    ]
    assert kinds == ["second", "record"]
    (grader,) = assert_success(instructor.get(f"{url}/second-graders"))
    assert (grader["signed"], grader["pilots"]) == (1, 2)


def test_trends_use_the_date_title_and_scenario_that_were_signed(server, instructor, head):
    trainee = server.create_account("trainee")
    session = instructor.create_session(trainee, title="Check ride", day="2026-01-31")
    sign_record(instructor, get_participant_url(session))
    changes = {"title": "Renamed", "day": "2026-05-01", "scenario": "none"}
    assert_success(instructor.patch(f"/sessions/{session['id']}", json=changes))

    def get_trends(path="", **query):
        return assert_success(head.get(f"/trends{path}", params={"trainee_id": trainee.id, **query}))

    assert get_trends(scenario="busan", until="2026-01-31")["months"] == ["2026-01"]
    for (row,) in (get_trends("/records")["records"], get_trends("/exports/grades.json")):
        assert (row["day"], row["session"]) == ("2026-01-31", "Check ride")
    amend_record(instructor, get_participant_url(session), 3)
    assert get_trends(scenario="none")["months"] == ["2026-05"]


@pytest.mark.parametrize("change", [{"active": False}, {"role": "trainee"}, None], ids=str)
def test_a_record_can_be_taken_over_if_its_signer_is_deactivated_demoted_or_erased(server, head, change):
    signer = server.create_account("instructor")
    session = signer.create_session()
    participant_url, signer_url = get_participant_url(session), f"/people/{signer.id}"
    first_id = sign_record(signer, participant_url, 2)
    assert head.post(f"{participant_url}/grading/takeover").status_code == 409
    assert not assert_success(head.get(f"/sessions/{session['id']}"))["instructs"]
    assert_success(server.admin.patch(signer_url, json=change) if change else server.admin.delete(signer_url))

    assert_success(head.post(f"{participant_url}/grading/takeover"))
    assert assert_success(head.get(f"{participant_url}/grading"))["sheet"]["grades"]["COM"] == 2
    second_id = sign_record(head, participant_url, 3, amendment_reason="Appeal upheld")
    record_detail = assert_success(head.get(f"/records/{amend_record(head, participant_url, 4)}"))
    history = [
        (version["id"], version["kind"], version["superseded"]) for version in record_detail["versions"]
    ]
    assert history[:2] == [(first_id, "record", True), (second_id, "record", True)]
    assert (record_detail["record"]["version"], record_detail["record"]["instructor"]) == (
        3,
        "Head of training",
    )


def test_two_amendments_of_one_version_cannot_both_be_signed(server, colleague, head):
    signer = server.create_account("instructor")
    session = signer.create_session()
    participant_url = get_participant_url(session)
    assert_success(signer.put(f"/sessions/{session['id']}/second-graders/{colleague.id}"))
    sign_record(signer, participant_url)
    assert_success(server.admin.patch(f"/people/{signer.id}", json={"role": "trainee"}))
    assert colleague.post(f"{participant_url}/grading/takeover").status_code == 409, (
        "they must sign their grading first"
    )
    sign_record(colleague, participant_url)
    for grader in (colleague, head):
        assert_success(grader.post(f"{participant_url}/grading/takeover"))
    sign_record(colleague, participant_url, 4, amendment_reason="Appeal upheld")
    draft_version = save_grade_sheet(
        head, participant_url, build_grade_sheet(5, amendment_reason="Appeal upheld")
    )
    assert head.post(f"{participant_url}/grading/signature", json={"stamp": draft_version}).status_code == 409

    assert_success(server.admin.patch(f"/people/{signer.id}", json={"role": "instructor"}))
    assert signer.post(f"{participant_url}/grading/amendment").status_code == 409
    (participant_records,) = assert_success(colleague.get(f"/sessions/{session['id']}/records"))
    assert [(record["kind"], record["version"]) for record in participant_records["records"]] == [
        ("record", 2),
        ("second", 1),
    ]
