"""The trainee's workflow, through the HTTP API."""

import pytest

from tests.support.flights import create_analysed_session
from tests.support.records import (
    WORKLOAD_RATINGS,
    build_grade_sheet,
    extract_pdf_text,
    get_participant_url,
    get_report,
    sign_record,
    submit_self_assessment,
)
from tests.support.server import assert_success


def test_a_solo_session_has_a_full_report_with_no_grade(instructor, trainee, head):
    session = create_analysed_session(trainee, trainee)
    url, participant_url = f"/sessions/{session['id']}", get_participant_url(session)
    submit_self_assessment(trainee, session)
    report = get_report(trainee, participant_url)
    titles = {item["key"]: item["title"] for item in report["findings"]["items"]}
    strengths, weaknesses = (
        [titles[point["key"]] for point in section["points"]] for section in report["sections"][:2]
    )
    assert strengths
    assert weaknesses[0] == "LNAV not re-engaged"
    assert {"threats", "hr", "stress"} <= {lane["kind"] for lane in report["timeline"]["lanes"]}
    assert "Heart rate averaged" in report["body"]["sentences"][0]
    assert (report["grading"], report["self_assessment"]["raw_tlx"]) == (None, 50)
    assert "What to work on" in extract_pdf_text(trainee.get(f"{participant_url}/report.pdf"))

    assert head.get(f"{participant_url}/report").status_code == 404
    assert_success(trainee.put(f"{url}/instructors/{instructor.id}"))
    assert (
        instructor.put(
            f"{participant_url}/grading", json={"sheet": build_grade_sheet(), "stamp": ""}
        ).status_code
        == 409
    )
    assert get_report(instructor, participant_url)["self_assessment"] is None


def test_grades_are_hidden_from_a_trainee_until_they_submit_a_self_assessment(instructor, trainee):
    session = instructor.create_session(trainee)
    url, participant_url = f"/sessions/{session['id']}", get_participant_url(session)
    record_id = sign_record(instructor, participant_url, 2, summary="Needs another session")
    paths = [
        f"{participant_url}/report",
        f"{url}/records",
        f"{url}/exports/grades.csv",
        "/me/progress",
        "/me/data",
    ]
    assert not any(b"Reason for" in trainee.get(path).raise_for_status().content for path in paths)
    assert "Marginal" not in extract_pdf_text(trainee.get(f"{participant_url}/report.pdf"))
    assert {
        trainee.get(f"/records/{record_id}{suffix}").status_code
        for suffix in ("", "/record.pdf", "/record.json")
    } == {403}
    progress_entry = next(
        entry
        for entry in assert_success(trainee.get("/me/progress"))["sessions"]
        if entry["session_id"] == session["id"]
    )
    assert (progress_entry["given"], progress_entry["grading_withheld"]) == (None, True)

    submit_self_assessment(trainee, session, 4)
    assert {(row["own"], row["given"]) for row in get_report(trainee, participant_url)["ratings"]} == {(4, 2)}
    draft_version = assert_success(trainee.get(f"{url}/self-assessment"))["stamp"]
    resubmission = {
        "sheet": {"grades": build_grade_sheet(2)["grades"], "workload": WORKLOAD_RATINGS},
        "stamp": draft_version,
    }
    assert trainee.put(f"{url}/self-assessment", json=resubmission).status_code == 409


@pytest.mark.parametrize(
    ("sheet", "missing_rating"),
    [
        ({"grades": build_grade_sheet()["grades"], "workload": {"mental": 50}}, "frustration"),
        ({"workload": WORKLOAD_RATINGS}, "KNO"),
    ],
)
def test_a_self_assessment_needs_every_rating(instructor, trainee, sheet, missing_rating):
    url = f"/sessions/{instructor.create_session(trainee)['id']}/self-assessment"
    draft_version = assert_success(trainee.put(url, json={"sheet": sheet, "stamp": ""}))["stamp"]
    assert (
        missing_rating in trainee.post(f"{url}/submission", json={"stamp": draft_version}).json()["message"]
    )


def test_a_self_assessment_is_visible_only_to_the_trainee_and_their_instructor(
    server, instructor, trainee, head
):
    session = instructor.create_session(trainee)
    participant_url = get_participant_url(session)
    submit_self_assessment(trainee, session, 4, next_time="Speak up sooner")
    assert get_report(instructor, participant_url)["self_assessment"] is None, "it would bias the grading"
    sign_record(instructor, participant_url, 3)
    assert_success(trainee.post(f"{participant_url}/comments", json={"text": "Fair."}))
    for viewer in (trainee, instructor):
        report = get_report(viewer, participant_url)
        assert {(row["own"], row["given"]) for row in report["ratings"]} == {(4, 3)}
        assert [comment["text"] for comment in report["comments"]] == ["Fair."]
    for viewer in (head, server.admin):
        report = get_report(viewer, participant_url)
        assert {(row["own"], row["given"]) for row in report["ratings"]} == {(None, 3)}
        assert (report["self_assessment"], report["comments"]) == (None, None)
        assert "Speak up sooner" not in extract_pdf_text(viewer.get(f"{participant_url}/report.pdf"))
        assert viewer.get(f"/sessions/{session['id']}/self-assessment").status_code == 403


def test_only_its_author_can_delete_a_comment(instructor, trainee):
    url = f"{get_participant_url(instructor.create_session(trainee))}/comments"
    assert trainee.post(url, json={"text": " \x00"}).status_code == 422
    comment = assert_success(trainee.post(url, json={"text": "I was on the radio."}))
    assert instructor.delete(f"{url}/{comment['id']}").status_code == 404
    assert_success(trainee.delete(f"{url}/{comment['id']}"))
    assert assert_success(instructor.get(url)) == []


def test_personal_data_lists_viewers_by_category_and_withdrawal_deletes_physiology(server, instructor, head):
    trainee, crewmate = server.create_account("trainee"), server.create_account("trainee", "Trainee B")
    session = create_analysed_session(instructor, trainee, crewmate)
    participant_url, instructor_name = (
        get_participant_url(session),
        assert_success(instructor.get("/me"))["name"],
    )
    submit_self_assessment(trainee, session)
    record_id = sign_record(instructor, participant_url)

    def get_viewers_by_category():
        (session_entry,) = assert_success(trainee.get("/me/data"))["sessions"]
        return {category["what"]: set(category["seen_by"]) for category in session_entry["holdings"]}

    assert (
        get_viewers_by_category()["Physiology"]
        == get_viewers_by_category()["Self-assessment"]
        == {instructor_name}
    )
    assert get_viewers_by_category()["Signed grades"] >= {instructor_name, "Head of training"}
    assert get_viewers_by_category()["Sound, transcript and simulator log"] - get_viewers_by_category()[
        "Signed grades"
    ] == {"Trainee B"}
    assert get_report(head, participant_url)["body"] is None

    record_json = trainee.get(f"/records/{record_id}/record.json").content
    assert_success(trainee.delete("/me/consents/physiology"))
    assert "Physiology" not in get_viewers_by_category()
    assert get_report(trainee, participant_url)["body"] is None
    assert assert_success(instructor.get(f"/sessions/{session['id']}/exports/signals.json")) == []
    assert trainee.get(f"/records/{record_id}/record.json").content == record_json


def test_progress_pages_start_at_the_newest_and_are_each_sorted_oldest_first(server, instructor):
    trainee = server.create_account("trainee")
    sessions = [instructor.create_session(trainee, day=f"2026-03-{day:02}") for day in range(1, 12)]
    submit_self_assessment(trainee, sessions[-1], 2)
    sign_record(instructor, get_participant_url(sessions[-1]), 4)
    latest_page, older_page = (
        assert_success(trainee.get("/me/progress", params={"page": page})) for page in (1, 2)
    )
    assert [entry["session_id"] for entry in older_page["sessions"] + latest_page["sessions"]] == [
        session["id"] for session in sessions
    ]
    assert (latest_page["sessions"][-1]["own"]["COM"], latest_page["sessions"][-1]["given"]["COM"]) == (2, 4)
    assert (latest_page["has_more"], older_page["has_more"]) == (True, False)
