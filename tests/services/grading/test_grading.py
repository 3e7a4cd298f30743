"""Drafts, signing, amendments and blind second gradings, through the HTTP API."""

import hashlib
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.flights import create_analysed_session
from tests.support.records import (
    COMPETENCY_CODES,
    amend_record,
    build_grade_sheet,
    extract_pdf_text,
    get_participant_url,
    get_report,
    save_grade_sheet,
    sign_record,
    submit_self_assessment,
)
from tests.support.server import assert_success


@pytest.fixture
def session(instructor, trainee):
    return instructor.create_session(trainee)


@pytest.fixture
def participant_url(session):
    return get_participant_url(session)


def test_nothing_is_pre_filled_and_every_grade_has_a_word_picture(instructor, trainee):
    form = assert_success(
        instructor.get(f"{get_participant_url(create_analysed_session(instructor, trainee))}/grading")
    )
    assert form["sheet"] == {"grades": {}, "reasons": {}, "summary": "", "amendment_reason": ""}
    assert len({level["word_picture"] for code in COMPETENCY_CODES for level in form["levels"][code]}) == 45
    assert "LNAV not re-engaged" in {item["title"] for item in form["findings"]["items"]}
    assert form["context"], "physiology must be listed separately from the evidence"
    assert not any(
        ob["context"] for competency in form["findings"]["competencies"] for ob in competency["behaviors"]
    )


@pytest.mark.parametrize("grade", [1, 2, 5])
def test_a_1_2_or_5_cannot_be_signed_without_a_reason(instructor, participant_url, grade):
    draft_version = save_grade_sheet(
        instructor,
        participant_url,
        build_grade_sheet([3, 4, grade, *["not_observed"] * 6]) | {"reasons": {"COM": " \n"}},
    )
    response = instructor.post(f"{participant_url}/grading/signature", json={"stamp": draft_version})
    assert response.status_code == 422
    assert response.json()["message"].endswith(f"needs a reason for the {grade} in COM.")


def test_signing_requires_a_grade_for_every_competency(instructor, participant_url):
    draft_version = save_grade_sheet(
        instructor, participant_url, {"grades": dict.fromkeys(COMPETENCY_CODES[:7], 3)}
    )
    assert (
        "SAW, WLM"
        in instructor.post(f"{participant_url}/grading/signature", json={"stamp": draft_version}).json()[
            "message"
        ]
    )


@pytest.mark.parametrize(
    "grades", [{"COM": 0}, {"COM": 6}, {"COM": 3.5}, {"COM": True}, {"COM": "good"}, {"XYZ": 3}]
)
def test_an_invalid_grade_is_rejected(instructor, participant_url, grades):
    assert (
        instructor.put(
            f"{participant_url}/grading", json={"sheet": {"grades": grades}, "stamp": ""}
        ).status_code
        == 422
    )


def test_one_concurrent_draft_save_succeeds_and_the_others_conflict(instructor, participant_url):
    def save_draft(tab_index):
        return instructor.put(
            f"{participant_url}/grading", json={"sheet": {"summary": f"tab {tab_index}"}, "stamp": ""}
        )

    with ThreadPoolExecutor(4) as executor:
        statuses = [response.status_code for response in executor.map(save_draft, range(4))]
    assert sorted(statuses) == [200, 409, 409, 409]
    assert (
        assert_success(instructor.get(f"{participant_url}/grading"))["sheet"]["summary"]
        == f"tab {statuses.index(200)}"
    )
    assert save_draft(statuses.index(200)).status_code == 200, "a repeated save must be idempotent"


def test_a_stale_draft_version_cannot_be_signed(instructor, participant_url):
    stale_version = save_grade_sheet(instructor, participant_url, build_grade_sheet(4))
    save_grade_sheet(instructor, participant_url, build_grade_sheet(2))
    assert (
        instructor.post(f"{participant_url}/grading/signature", json={"stamp": stale_version}).status_code
        == 409
    )


def test_signing_locks_and_an_amendment_is_a_new_logged_version(server, instructor, session, participant_url):
    first_id = sign_record(instructor, participant_url, 3)
    draft_version = assert_success(instructor.get(f"{participant_url}/grading"))["stamp"]
    assert (
        instructor.put(
            f"{participant_url}/grading", json={"sheet": build_grade_sheet(4), "stamp": draft_version}
        ).status_code
        == 409
    )
    assert instructor.delete(f"{participant_url}/grading", params={"stamp": draft_version}).status_code == 409
    assert instructor.delete(f"/sessions/{session['id']}").status_code in (403, 409)

    assert_success(instructor.post(f"{participant_url}/grading/amendment"))
    draft_version = save_grade_sheet(instructor, participant_url, build_grade_sheet(4))
    assert (
        "reason for amending"
        in instructor.post(f"{participant_url}/grading/signature", json={"stamp": draft_version}).text
    )
    assert get_report(instructor, participant_url)["grading"]["record_id"] == first_id, (
        "the first version must stay current until the amendment is signed"
    )
    second_id = amend_record(instructor, participant_url, 4, "Heard the call on replay")

    first_detail, second_detail = (
        assert_success(instructor.get(f"/records/{record_id}")) for record_id in (first_id, second_id)
    )
    assert (
        first_detail["superseded"],
        {grade_entry["grade"] for grade_entry in first_detail["record"]["grades"]},
    ) == (True, {3})
    assert (
        second_detail["superseded"],
        {grade_entry["grade"] for grade_entry in second_detail["record"]["grades"]},
    ) == (False, {4})
    assert [version["amendment_reason"] for version in second_detail["versions"]] == [
        "",
        "Heard the call on replay",
    ]
    assert "superseded by an amendment" in extract_pdf_text(instructor.get(f"/records/{first_id}/record.pdf"))
    audit_entries = assert_success(server.admin.get("/audit", params={"about_id": second_id}))
    assert [(entry["action"], entry["actor_id"]) for entry in audit_entries] == [
        ("amended a record", instructor.id)
    ]


def test_a_discarded_amendment_leaves_the_signed_version(instructor, participant_url):
    record_id = sign_record(instructor, participant_url)
    assert_success(instructor.post(f"{participant_url}/grading/amendment"))
    assert_success(
        instructor.delete(
            f"{participant_url}/grading",
            params={"stamp": save_grade_sheet(instructor, participant_url, build_grade_sheet(4))},
        )
    )
    assert assert_success(instructor.get(f"{participant_url}/grading"))["record_id"] == record_id


def test_a_signed_record_is_unaffected_by_changes_to_its_session(instructor, trainee):
    session = create_analysed_session(instructor, trainee)
    url, participant_url = f"/sessions/{session['id']}", get_participant_url(session)
    record_id = sign_record(instructor, participant_url)

    def download_record_formats():
        return [
            instructor.get(f"/records/{record_id}{suffix}").content
            for suffix in ("", "/record.json", "/record.pdf")
        ]

    original_contents, record_detail = (
        download_record_formats(),
        assert_success(instructor.get(f"/records/{record_id}")),
    )
    assert hashlib.sha256(original_contents[1]).hexdigest() == record_detail["sha256"]
    lane_kinds = {lane["kind"] for lane in record_detail["record"]["timeline"]["lanes"]}
    assert "threats" in lane_kinds
    assert not lane_kinds & {"hr", "gsr", "stress", "load"}
    assert b"stress" not in original_contents[1].lower()

    threat = next(item for item in record_detail["record"]["findings"]["items"] if item["kind"] == "threat")
    assert_success(
        instructor.post(
            f"{url}/rulings", json=[{"key": threat["key"], "action": "decide", "outcome": "called"}]
        )
    )
    assert get_report(instructor, participant_url)["findings"] != record_detail["record"]["findings"]
    assert download_record_formats() == original_contents
    assert_success(instructor.patch(url, json={"title": "Renamed", "scenario": "none", "zone": "UTC"}))
    for file in assert_success(instructor.get(f"{url}/files")):
        assert_success(instructor.delete(f"{url}/files/{file['id']}"))
    assert download_record_formats() == original_contents

    amended_record = assert_success(
        instructor.get(f"/records/{amend_record(instructor, participant_url, 4)}")
    )["record"]
    assert (
        amended_record["findings"]
        == get_report(instructor, participant_url)["findings"]
        == record_detail["record"]["findings"]
    )


def test_signing_with_a_stale_evidence_digest_is_rejected(instructor, session, participant_url):
    draft_version = save_grade_sheet(instructor, participant_url, build_grade_sheet(3))
    stale_digest = assert_success(instructor.get(f"{participant_url}/grading"))["evidence_digest"]
    observation = {"t_s": 5, "text": "Briefed well", "obs": ["2.3"]}
    assert_success(instructor.put(f"/sessions/{session['id']}/observations/added-later", json=observation))
    response = instructor.post(
        f"{participant_url}/grading/signature", json={"stamp": draft_version, "evidence_digest": stale_digest}
    )
    assert (response.status_code, response.json()["code"]) == (409, "evidence_changed")


def test_a_second_grader_is_blind_until_they_sign(instructor, colleague, trainee, session, participant_url):
    url = f"/sessions/{session['id']}"
    assert_success(instructor.put(f"{url}/second-graders/{colleague.id}"))
    paths = [
        f"{participant_url}/grading",
        f"{participant_url}/comments",
        f"{url}/exports/grades.csv",
        f"{participant_url}/report.pdf",
    ]
    contents_before = [colleague.get(path).content for path in paths]
    record_id = sign_record(instructor, participant_url, 2)
    submit_self_assessment(trainee, session)
    assert_success(trainee.post(f"{participant_url}/comments", json={"text": "Why a 2?"}))
    assert [colleague.get(path).content for path in paths] == contents_before
    assert colleague.get(f"/records/{record_id}").status_code == 403
    assert (
        assert_success(colleague.get(f"{url}/records"))[0]["records"]
        == get_report(colleague, participant_url)["ratings"]
        == []
    )

    sign_record(colleague, participant_url, 3)
    (participant_records,) = assert_success(colleague.get(f"{url}/records"))
    assert [record["kind"] for record in participant_records["records"]] == ["record", "second"]
    assert [participant_records["agreement"][name] for name in ("pairs", "exact", "within_one", "bias")] == [
        9,
        0,
        1,
        -1,
    ]
    second_grader_report = get_report(colleague, participant_url)
    assert (second_grader_report["self_assessment"], second_grader_report["comments"]) == (None, None)


def test_a_second_grading_signed_first_is_hidden_and_is_not_the_record(
    instructor, colleague, session, participant_url
):
    assert_success(instructor.put(f"/sessions/{session['id']}/second-graders/{colleague.id}"))
    second_id = sign_record(colleague, participant_url, 5)
    assert instructor.get(f"/records/{second_id}").status_code == 403
    assert instructor.delete(f"/sessions/{session['id']}/second-graders/{colleague.id}").status_code == 409
    record_id = sign_record(instructor, participant_url, 3)
    assert get_report(instructor, participant_url)["grading"]["record_id"] == record_id


def test_a_manager_who_read_the_record_first_is_excluded_from_the_agreement(
    instructor, head, session, participant_url
):
    record_id = sign_record(instructor, participant_url)
    assert_success(head.get(f"/records/{record_id}"))
    assert_success(head.put(f"/sessions/{session['id']}/second-graders/{head.id}"))
    sign_record(head, participant_url)
    assert assert_success(head.get(f"/sessions/{session['id']}/records"))[0]["agreement"] is None


def test_cancelling_a_second_grading_revokes_access_to_the_session(instructor, colleague, session):
    url = f"/sessions/{session['id']}"
    assert_success(instructor.put(f"{url}/second-graders/{colleague.id}"))
    assert_success(instructor.delete(f"{url}/second-graders/{colleague.id}"))
    assert (assert_success(instructor.get(f"{url}/second-graders")), colleague.get(url).status_code) == (
        [],
        404,
    )


def test_only_the_sessions_instructors_grade(instructor, colleague, trainee, head, participant_url):
    draft = {"sheet": build_grade_sheet(5), "stamp": ""}
    statuses = [
        account.put(f"{participant_url}/grading", json=draft).status_code
        for account in (trainee, head, colleague)
    ]
    assert statuses == [403, 403, 404]
    assert colleague.get(f"/records/{sign_record(instructor, participant_url)}").status_code == 404
