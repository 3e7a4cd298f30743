"""An erased person's name is gone from the data directory and from every export."""

import hashlib
import io
import re
import sqlite3
import zipfile
from contextlib import closing

from playwright.sync_api import expect

from tests.support.audio import run_ffmpeg
from tests.support.browser import open_monitored_page, sign_in
from tests.support.flights import DEMO, LOG, SENSOR
from tests.support.records import extract_pdf_text, get_participant_url, sign_record, submit_self_assessment
from tests.support.server import assert_success, wait_until

FORMER_NAME, NAME = "Zebulon Quixley", "Zebulon Varnhagen"
NAME_PATTERN = re.compile(rb"zebulon|quixley|varnhagen", re.IGNORECASE)


def collect_exports(server, instructor, trainee, session, record_id):
    """Return the content of each export and page payload by path, except record.json."""
    session_url, participant_url = f"/sessions/{session['id']}", get_participant_url(session)
    parts = ("room", "debrief", "files", "notes", "markers", "records", "alignment")
    paths = [
        *(f"{session_url}/{part}" for part in parts),
        *(f"{session_url}/exports/{subject}.csv" for subject in ("grades", "evidence", "signals")),
        *(f"{participant_url}/{part}" for part in ("report", "grading", "comments")),
        f"/records/{record_id}",
    ]
    responses = {path: instructor.get(path) for path in paths}
    responses |= {path: server.admin.get(path) for path in ("/audit", "/rigs", "/trends/exports/grades.csv")}
    assert {path: response.status_code for path, response in responses.items() if response.is_error} == {}
    contents = {path: response.content for path, response in responses.items()}
    for path in (f"/records/{record_id}/record.pdf", f"{participant_url}/report.pdf"):
        contents[path] = extract_pdf_text(instructor.get(path)).encode()
    for account in (trainee, instructor):
        archive = zipfile.ZipFile(io.BytesIO(server.admin.get(f"/people/{account.id}/export").content))
        contents |= {
            f"{account.id}/{name}": name.encode() + archive.read(name) for name in archive.namelist()
        }
    return contents


def find_name(contents):
    matches = {path: NAME_PATTERN.search(content) for path, content in contents.items()}
    return {path: m.string[max(m.start() - 60, 0) : m.end() + 60] for path, m in matches.items() if m}


def test_no_file_and_no_export_contains_an_erased_name(isolated_server):
    instructor, crewmate = (
        isolated_server.create_account("instructor"),
        isolated_server.create_account("trainee", "Ben Tan"),
    )
    erased_trainee = isolated_server.create_account("trainee", FORMER_NAME)
    session = instructor.create_session(crewmate, erased_trainee, title=f"Check of {FORMER_NAME} and Ben Tan")
    session_url, participant_url = f"/sessions/{session['id']}", get_participant_url(session)
    assert_success(
        instructor.post(f"{session_url}/microphones", json={"participant_id": session["crew"][1]["id"]})
    )
    assert_success(instructor.post(f"{session_url}/live/end"))
    assert_success(isolated_server.admin.patch(f"/people/{erased_trainee.id}", json={"name": NAME}))
    assert_success(isolated_server.admin.post("/rigs", json={"name": f"{NAME}'s laptop"}))
    instructor.upload_file(session, LOG)
    instructor.upload_file(session, SENSOR, owner=session["crew"][0], name="with_zebulon_varnhagen.csv")
    instructor.wait_for_jobs(session)
    for text in (f"{NAME} was late", "Ask Zebulon"):
        assert_success(instructor.put(f"{session_url}/notes/one", json={"t_s": 90, "text": text}))
    assert_success(
        instructor.put(f"{session_url}/markers/one", json={"kind": "discuss", "t_s": 90, "note": NAME})
    )
    assert_success(
        crewmate.post(f"{participant_url}/comments", json={"text": "ZEBULON VARNHAGEN was flying"})
    )
    submit_self_assessment(crewmate, session, went_well="I helped Zebulon")
    record_id = sign_record(instructor, participant_url, summary=f"Ben Tan corrected {NAME}")
    other_session = instructor.create_session(title=f"Observed by {NAME}")
    signed_bytes = instructor.get(f"/records/{record_id}/record.json").content
    assert find_name(collect_exports(isolated_server, instructor, crewmate, session, record_id))

    assert_success(isolated_server.admin.delete(f"/people/{erased_trainee.id}"))
    instructor.wait_for_jobs(session)

    assert (
        find_name({path: path.read_bytes() for path in isolated_server.data_dir.rglob("*") if path.is_file()})
        == {}
    )
    exports = collect_exports(isolated_server, instructor, crewmate, session, record_id)
    assert find_name(exports) == {}
    assert instructor.get(f"/records/{record_id}/record.json").content == signed_bytes
    record = assert_success(instructor.get(f"/records/{record_id}"))["record"]
    assert record["heading"]["title"] == "Check of (other pilot) and Ben Tan"
    assert record["summary"] == "Ben Tan corrected (other pilot)"
    assert b'"Ask (erased)"' in exports[f"{instructor.id}/notes.json"]
    assert (
        assert_success(instructor.get(f"/sessions/{other_session['id']}"))["title"] == "Observed by (erased)"
    )


def test_a_signed_name_is_redacted_for_display_and_the_checksum_stays_valid(isolated_server):
    instructor, crewmate = (
        isolated_server.create_account("instructor"),
        isolated_server.create_account("trainee"),
    )
    erased_trainee = isolated_server.create_account("trainee", "Ottoline Marsh")
    session = instructor.create_session(crewmate, erased_trainee, title="Check with Ottoline")
    record_id = sign_record(instructor, get_participant_url(session), summary="Helped Ottoline")
    assert_success(isolated_server.admin.delete(f"/people/{erased_trainee.id}"))
    exports = collect_exports(isolated_server, instructor, crewmate, session, record_id)
    assert [path for path, content in exports.items() if b"Ottoline" in content] == []
    record_view = assert_success(instructor.get(f"/records/{record_id}"))
    assert (record_view["record"]["summary"], "erased" in record_view["cautions"][-1][1]) == (
        "Helped (erased)",
        True,
    )
    signed_bytes = instructor.get(f"/records/{record_id}/record.json").content
    assert hashlib.sha256(signed_bytes).hexdigest() == record_view["sha256"]


def list_actions(server, about_id):
    return [
        entry["action"] for entry in assert_success(server.admin.get("/audit", params={"about_id": about_id}))
    ]


def test_a_view_of_a_cached_debrief_is_logged(isolated_server):
    session = isolated_server.admin.create_session()
    assert_success(isolated_server.admin.get(f"/sessions/{session['id']}/room"))
    with (
        closing(sqlite3.connect(isolated_server.data_dir / "crosscheck.db", timeout=60)) as database,
        database,
    ):
        database.execute("UPDATE audit SET utc_s = utc_s - 3600 WHERE target_id = ?", [session["id"]])
    assert_success(isolated_server.admin.get(f"/sessions/{session['id']}/room"))
    assert list_actions(isolated_server, session["id"]).count("viewed a debrief") == 2


def test_a_cohort_export_is_logged_for_each_trainee_in_it(isolated_server):
    graded_trainee, ungraded_trainee = (
        isolated_server.create_account("trainee"),
        isolated_server.create_account("trainee"),
    )
    sign_record(
        isolated_server.admin, get_participant_url(isolated_server.admin.create_session(graded_trainee))
    )
    for _ in range(2):
        assert_success(isolated_server.admin.get("/trends/exports/grades.csv"))
    action = "read a pilot's grades across sessions"
    assert [
        list_actions(isolated_server, trainee.id).count(action)
        for trainee in (graded_trainee, ungraded_trainee)
    ] == [1, 0]


def test_a_play_is_logged_only_when_playback_starts(isolated_server, browser, tmp_path):
    session = isolated_server.admin.create_session()
    run_ffmpeg("-i", DEMO / "cockpit.opus", "-t", "10", tmp_path / "cockpit.wav")
    isolated_server.admin.upload_file(session, tmp_path / "cockpit.wav")
    isolated_server.admin.wait_for_jobs(session)
    with open_monitored_page(browser, isolated_server.url) as page:
        sign_in(page, isolated_server.admin)
        page.goto(f"/sessions/{session['id']}")
        page.wait_for_function("() => document.querySelector('audio')?.readyState > 0")
        actions = list_actions(isolated_server, session["id"])
        assert ("loaded a recording" in actions, "played a recording" in actions) == (True, False)
        page.get_by_role("button", name="Play", exact=True).click()
        wait_until(
            lambda: "played a recording" in list_actions(isolated_server, session["id"]), "the audit entry"
        )
        page.goto("/system/audit")
        expect(page.get_by_role("cell", name="played a recording")).to_be_visible()
