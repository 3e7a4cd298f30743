"""Trends and instructor agreement."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from app.report.agreement import compute_agreement
from tests.support.exports import parse_csv_rows
from tests.support.flights import create_analysed_session
from tests.support.records import (
    amend_record,
    build_grade_sheet,
    get_participant_url,
    save_grade_sheet,
    sign_record,
    submit_self_assessment,
)
from tests.support.server import assert_success

GRADES = st.integers(1, 5)


@given(st.lists(st.tuples(GRADES, GRADES), min_size=5, max_size=80).filter(lambda p: len({*sum(p, ())}) > 1))
def test_weighted_kappa_matches_scikit_learn(pairs):
    expected = cohen_kappa_score(*zip(*pairs, strict=True), labels=[1, 2, 3, 4, 5], weights="quadratic")
    assert compute_agreement(Counter(pairs)).weighted_kappa == pytest.approx(expected)


def test_insufficient_data_gives_a_reason_and_no_kappa():
    assert compute_agreement({(3, 3): 40}).no_kappa_reason.startswith("Every grade was the same")
    result = compute_agreement({(3, 3): 2, (4, 3): 1, (5, 2): 1, (None, 3): 2, (None, None): 3})
    assert (result.pairs, result.one_sided, result.exact, result.within_one, result.bias) == (
        4,
        2,
        0.5,
        0.75,
        1,
    )
    assert (result.weighted_kappa, result.no_kappa_reason) == (
        None,
        "Kappa needs 5 pairs of grades; there are 4.",
    )
    assert compute_agreement({}).exact is None


def test_trends_count_each_current_record_once(server, instructor, colleague, head):
    cohort = f"=Course {instructor.id}"
    first_trainee, second_trainee = (server.create_account("trainee", cohort=cohort) for _ in range(2))
    january_session, march_session = (
        instructor.create_session(first_trainee, day="2026-01-31"),
        create_analysed_session(instructor, first_trainee, second_trainee, day="2026-03-01"),
    )
    for session in (january_session, march_session):
        assert_success(instructor.put(f"/sessions/{session['id']}/second-graders/{colleague.id}"))
    sign_record(instructor, get_participant_url(january_session), [1, 2, 3, 3, 3, 4, 4, 5, "not_observed"])
    sign_record(colleague, get_participant_url(january_session), [2, 2, 3, 3, 4, 4, 4, 3, 3])
    amend_record(instructor, get_participant_url(january_session), [2] * 8 + ["not_observed"])
    for index in (0, 1):
        sign_record(instructor, get_participant_url(march_session, index), 4)
        sign_record(colleague, get_participant_url(march_session, index), 4 - index)
    submit_self_assessment(first_trainee, march_session, 1)
    save_grade_sheet(
        instructor, get_participant_url(instructor.create_session(second_trainee)), build_grade_sheet(1)
    )

    def request_trends(path="", **query):
        return head.get(f"/trends{path}", params={"cohort": cohort, **query})

    trends = assert_success(request_trends())
    assert (trends["records"], trends["trainees"]) == (3, 2)
    assert trends["months"] == ["2026-01", "2026-02", "2026-03"]
    knowledge, workload = trends["competencies"][0], trends["competencies"][-1]
    assert knowledge["spread"]["counts"] == [0, 1, 0, 2, 0], (
        "drafts, self-assessments, second gradings and superseded versions must be excluded"
    )
    assert {month: distribution["mean"] for month, distribution in knowledge["by_month"].items()} == {
        "2026-01": 2,
        "2026-03": 4,
    }
    assert (workload["spread"]["not_observed"], workload["by_month"]["2026-01"]["mean"]) == (1, None)
    assert [(cohort_row["cohort"], cohort_row["records"]) for cohort_row in trends["cohorts"]] == [
        (cohort, 3)
    ]
    lnav_threat = next(
        threat
        for threat in assert_success(request_trends("/threats"))["threats"]
        if threat["title"].startswith("LNAV")
    )
    assert lnav_threat["outcomes"]["counts"] == {"missed": 1}, "a threat in both pilots' records counts once"
    filters = [
        {"until": "2026-01-31"},
        {"since": "2026-02-01"},
        {"trainee_id": second_trainee.id},
        {"scenario": "none"},
    ]
    assert [assert_success(request_trends(**query))["records"] for query in filters] == [1, 2, 1, 0]

    agreement_report = assert_success(request_trends("/agreement"))
    overall = agreement_report["overall"]["agreement"]
    assert (agreement_report["overall"]["gradings"], overall["pairs"], overall["one_sided"]) == (3, 26, 1)
    assert [overall["exact"], overall["within_one"], overall["bias"]] == pytest.approx(
        [14 / 26, 25 / 26, 9 / 26]
    )
    assert sorted(
        instructor_row["agreement"]["bias"] for instructor_row in agreement_report["by_instructor"]
    ) == pytest.approx([-9 / 26, 9 / 26])

    rows = parse_csv_rows(request_trends("/exports/grades.csv").content)
    assert [(row["cohort"], row["KNO"], row["WLM"]) for row in rows][-1] == (
        f"'{cohort}",
        "2",
        "not_observed",
    )
    assert len(rows) == len(assert_success(request_trends("/records"))["records"]) == 3
    assert {row["outcome"] for row in assert_success(request_trends("/exports/threats.json"))} >= {"missed"}


def test_trends_require_a_manager_role(instructor, trainee):
    paths = ("", "/threats", "/agreement", "/records", "/exports/grades.csv")
    assert {
        account.get(f"/trends{path}").status_code for account in (instructor, trainee) for path in paths
    } == {403}


def test_a_manager_in_a_crew_gets_none_of_their_crewmates_grades(server, instructor, head):
    crewmate = server.create_account("trainee")
    record_id = sign_record(instructor, get_participant_url(instructor.create_session(crewmate, head)))
    assert head.get(f"/records/{record_id}").status_code == 404
    assert assert_success(head.get("/trends", params={"trainee_id": crewmate.id}))["records"] == 0
    assert assert_success(server.admin.get("/trends", params={"trainee_id": crewmate.id}))["records"] == 1
