import json
import time

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    assert_accessible,
    assert_no_horizontal_overflow,
    launch_chromium,
    open_monitored_page,
    sign_in,
)
from tests.support.cli import run_cli
from tests.support.physiology import write_rig_file, write_study, zip_study
from tests.support.records import get_participant_url
from tests.support.rigs import RigClient, build_stream
from tests.support.server import assert_success, wait_until

LOG = "Timestamp,Event_Time,Event,Content\n" + "".join(
    f"10:0{minute}:00,{60 * minute},EVENTCODE,{name}\n"
    for minute, name in ((0, "TASK_START"), (0, "STEP_1"), (3, "STEP_7"), (5, "TASK_END"))
)


def create_drilling_session(instructor, trainee, directory, resting_bpm):
    """Create a session with 180 s of low load, then 120 s of high load. The first 60 s are the baseline."""
    session = instructor.create_session(trainee, scenario="drilling")
    hr_bpm = resting_bpm * np.repeat([1, 1.2], [180, 120]) + np.random.default_rng(0).normal(0, 2, 300)
    sensor_path = write_rig_file(directory / "rig.csv", hr_bpm, np.repeat([300, 230], [180, 120]))
    (directory / "log.csv").write_text(LOG, encoding="utf-8")
    instructor.upload_file(session, sensor_path, owner=session["crew"][0])
    instructor.upload_file(session, directory / "log.csv")
    instructor.wait_for_jobs(session)
    session["start_s"] = assert_success(instructor.get(f"{get_participant_url(session)}/physiology"))[
        "start_s"
    ]
    assert_success(
        instructor.put(f"{get_participant_url(session)}/quiet", json=build_utc_span(session, 0, 60))
    )
    instructor.wait_for_jobs(session)
    return session


def build_utc_span(session, start_s, end_s):
    return {"start_utc_s": session["start_s"] + start_s, "end_utc_s": session["start_s"] + end_s}


def run_comparison(instructor, **request):
    run = assert_success(
        instructor.post("/workload/runs", json={"models": ["logistic"], "signals": ["skin"], **request})
    )

    def get_finished_run():
        current_run = assert_success(instructor.get(f"/workload/runs/{run['id']}"))
        return current_run["job"]["state"] in ("done", "failed") and current_run

    return wait_until(get_finished_run, "the comparison")


@pytest.fixture(scope="module")
def drilling_sessions(server, tmp_path_factory):
    instructor, trainees = (
        server.create_account("instructor"),
        [server.create_account("trainee") for _ in range(3)],
    )
    directory = tmp_path_factory.mktemp("school")
    return (
        instructor,
        trainees,
        [
            create_drilling_session(instructor, trainee, directory, 60 + 10 * index)
            for index, trainee in enumerate(trainees)
        ],
    )


def test_the_pages_label_a_span_compare_models_save_a_version_and_override_advice(
    server, drilling_sessions, tmp_path
):
    instructor, _, (session, *_) = drilling_sessions
    (tmp_path / "study").mkdir()
    archive = zip_study(write_study(tmp_path / "study", subject_count=3))
    with launch_chromium() as browser, open_monitored_page(browser, server.url) as page:
        sign_in(page, instructor)
        page.goto(f"/sessions/{session['id']}/physiology")
        expect(page.get_by_role("cell", name="skin response 30% over rest")).to_be_visible()
        page.get_by_label("From", exact=True).fill("3:00")
        page.get_by_label("To", exact=True).fill("5:00")
        page.get_by_label("It was").select_option(label="Only rate it with NASA-TLX")
        page.get_by_label("NASA-TLX, 0 to 100").fill("72")
        page.get_by_role("button", name="Mark", exact=True).click()
        expect(page.get_by_role("row", name="3:00 to 5:00 – 72")).to_be_visible()
        page.get_by_role("button", name="Arrow").click()
        expect(page.get_by_text("Arrow: the instructor's choice")).to_be_visible()
        assert_accessible(page)
        assert_no_horizontal_overflow(page)

        page.goto("/models")
        page.locator("input[name=archive]").set_input_files(archive)
        assert_accessible(page)
        page.get_by_role("button", name="Compare", exact=True).click()
        expect(page.get_by_role("row", name="Majority baseline 50%")).to_be_visible(timeout=300_000)
        assert_accessible(page)
        assert_no_horizontal_overflow(page)
        page.get_by_role("button", name="Keep Kriging as a version").click()
        expect(page.get_by_role("row", name="Kriging, version")).to_contain_text("Not active")
    assert not list((server.data_dir / "workbench").iterdir())


def test_stored_sessions_are_labelled_by_phase_by_instructor_or_by_clustering(server, drilling_sessions):
    instructor, _, sessions = drilling_sessions
    phase_evaluation = run_comparison(
        instructor, labels="phase", phases={"protection": "low", "drill": "high"}
    )["evaluation"]
    # The 60 s baseline span is never scored.
    assert phase_evaluation["models"][0]["confusion"] == [[6, 0], [0, 6]]
    for index, session in enumerate(sessions):
        for start_s, label, tlx in ((60, "low", 20), (180, "high", 70)):
            body = build_utc_span(session, start_s, start_s + 120) | {"label": label, "tlx": tlx + index}
            assert_success(instructor.post(f"{get_participant_url(session)}/load-labels", json=body))
    assert run_comparison(instructor, labels="instructor")["evaluation"]["labels_tlx_rho"] > 0.8
    assert (
        "clusters"
        in run_comparison(instructor, labels="clusters", signals=["heart"])["evaluation"]["notes"][-1]
    )
    assert (
        "No labelled window"
        in run_comparison(server.create_account("instructor"), labels="instructor")["job"]["error"]
    )


def test_a_manager_activates_a_version_results_name_it_and_a_withdrawal_deletes_it(server, drilling_sessions):
    instructor, trainees, (session, *_) = drilling_sessions
    run = run_comparison(instructor, labels="phase", phases={"protection": "low", "drill": "high"})
    version = assert_success(
        instructor.post(f"/workload/runs/{run['id']}/versions", json={"model": "logistic"})
    )
    assert instructor.put("/workload/active", json={"version_id": version["id"]}).status_code == 403
    assert trainees[0].get("/workload/versions").status_code == 403
    assert_success(server.admin.put("/workload/active", json={"version_id": version["id"]}))
    try:
        assert_success(
            instructor.put(f"{get_participant_url(session)}/quiet", json=build_utc_span(session, 0, 90))
        )
        instructor.wait_for_jobs(session)
        assert (
            assert_success(instructor.get(f"{get_participant_url(session)}/physiology"))["load"]["model"]
            == version["name"]
        )
        assert_success(trainees[2].delete("/me/consents/physiology"))
        latest_version = assert_success(instructor.get("/workload/versions"))[0]
        assert (latest_version["withdrawn"], latest_version["active"]) == (True, False)
        assert instructor.get(f"/workload/runs/{run['id']}").status_code == 404
    finally:
        assert_success(server.admin.put("/workload/active", json={"version_id": None}))


def test_advice_is_in_the_push_response_and_the_rig_stream_and_can_be_overridden(
    server, instructor, tmp_path
):
    trainee, crewmate = server.create_account("trainee"), server.create_account("trainee")
    session, rig = instructor.create_session(trainee, crewmate, scenario="drilling"), RigClient(server)
    (tmp_path / "profile.json").write_text('{"baseline": {"hr_bpm": 70, "gsr": 300}}', encoding="utf-8")
    instructor.upload_file(session, tmp_path / "profile.json", owner=session["crew"][0])
    instructor.wait_for_jobs(session)
    rig.assign_to_session(
        instructor, session, session["crew"][0], start_utc_s=time.time() - 100, end_utc_s=time.time() + 600
    )

    def push_high_load_samples():
        t_s = time.time() - np.arange(70)[::-1]
        response = rig.push_samples(build_stream("hr", t_s, 90), build_stream("gsr", t_s, 220))
        time.sleep(0.9)
        return {advice["action"] for advice in response["advice"]}

    assert wait_until(push_high_load_samples, "advice") == {"simplify", "slow_down"}
    assert_success(
        instructor.put(f"{get_participant_url(session)}/advice/override", json={"actions": ["arrow"]})
    )
    stream_event = json.loads(rig.get("/advice", params={"for_s": 0}).text.removeprefix("data:"))
    assert [(advice["action"], advice["rule"]) for advice in stream_event["advice"]] == [
        ("arrow", "instructor")
    ]
    history = assert_success(trainee.get(f"{get_participant_url(session)}/advice"))["history"]
    assert sorted(advice["action"] for advice in history) == ["arrow", "simplify", "slow_down"]
    assert crewmate.get(f"{get_participant_url(session)}/advice").status_code == 404
    assert instructor.put(
        f"{get_participant_url(session)}/advice/override", json={"actions": ["eject"]}
    ).status_code in (400, 422)


def test_the_reference_simulator_follows_the_stream(server, instructor):
    session, rig = instructor.create_session(scenario="drilling"), RigClient(server)
    rig.assign_to_session(instructor, session)
    assert_success(
        instructor.put(f"{get_participant_url(session)}/advice/override", json={"actions": ["simplify"]})
    )
    result = run_cli(
        "drill", "--server", server.url, "--token", rig.token, "--step-s", 0.5, "--synthetic-body"
    )
    assert result.returncode == 0, result.stderr
    messages = [line.split(maxsplit=1)[1] for line in result.stdout.splitlines()]
    assert messages.index("advice: simplify") < messages.index("DIFFICULTY_4") < messages.index("TASK_END")
