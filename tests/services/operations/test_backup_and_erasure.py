import io
import json
import shutil
import sqlite3
import zipfile
from contextlib import closing

import pytest

from tests.support.cli import run_cli, run_cli_json
from tests.support.flights import LOG, SENSOR, create_analysed_session
from tests.support.server import Account, Server, assert_success, wait_until

ERASED_NAME = "Trainee Qx7Erased"


def get_debrief(account, session):
    return assert_success(account.get(f"/sessions/{session['id']}/debrief"))


def read_all_files(directory):
    return b"".join(path.read_bytes() for path in directory.rglob("*") if path.is_file())


class BackupHistory:
    """Creates a backup, then erases one trainee and withdraws the consent of another."""

    def __init__(self, server, backup_directory):
        self.server, self.instructor = server, server.create_account("instructor")
        self.erased_trainee = server.create_account("trainee", ERASED_NAME)
        self.crewmate, self.withdrawn_trainee = (
            server.create_account("trainee"),
            server.create_account("trainee"),
        )
        self.solo_session = create_analysed_session(self.instructor, self.erased_trainee)
        self.shared_session = create_analysed_session(
            self.instructor, self.crewmate, self.erased_trainee, title=f"Check of {ERASED_NAME}"
        )
        self.withdrawn_session = create_analysed_session(self.instructor, self.withdrawn_trainee)
        self.unaffected_session = create_analysed_session(self.instructor)
        self.export = self.erased_trainee.get("/me/export").content
        self.backup = run_cli_json("backup", backup_directory, "--data-dir", server.data_dir)["path"]
        assert_success(server.admin.delete(f"/people/{self.erased_trainee.id}"))
        assert_success(self.withdrawn_trainee.delete("/me/consents/physiology"))
        self.instructor.wait_for_jobs(self.shared_session)

    def assert_deletions_applied(self, instructor):
        assert instructor.get(f"/sessions/{self.solo_session['id']}").status_code == 404
        assert self.erased_trainee.id not in instructor.get("/people").text
        assert [
            file["name"]
            for file in assert_success(instructor.get(f"/sessions/{self.shared_session['id']}/files"))
        ] == [
            SENSOR.name,
            "profile.json",
        ]
        shared_debrief = get_debrief(instructor, self.shared_session)
        assert (shared_debrief["session"]["title"], len(shared_debrief["physiology"])) == (
            "Check of (erased)",
            1,
        )
        assert get_debrief(instructor, self.withdrawn_session)["physiology"] == {}
        assert get_debrief(instructor, self.unaffected_session) == get_debrief(
            self.instructor, self.unaffected_session
        )


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("school") / "data") as server:
        yield BackupHistory(server, tmp_path_factory.mktemp("backups"))


def test_erasure_leaves_no_personal_data_in_the_data_directory_or_the_log(history):
    history.assert_deletions_applied(history.instructor)
    stored_bytes = read_all_files(history.server.data_dir) + history.server.output.encode()
    assert ERASED_NAME.encode() not in stored_bytes
    assert history.erased_trainee.email.encode() not in stored_bytes
    assert history.server.data_dir.stat().st_mode & 0o077 == 0


def test_an_export_contains_ones_own_data_and_not_the_crewmates(history):
    archive = zipfile.ZipFile(io.BytesIO(history.export))
    assert json.loads(archive.read("account.json"))["name"] == ERASED_NAME

    def read_originals(session):
        return {
            archive.read(name)
            for name in archive.namelist()
            if name.startswith(f"sessions/{session['id']}/files/")
        }

    assert {LOG.read_bytes(), SENSOR.read_bytes()} <= read_originals(history.solo_session)
    assert read_originals(history.shared_session) == {LOG.read_bytes()}
    assert json.loads(archive.read(f"sessions/{history.shared_session['id']}/physiology.json")) == {}


@pytest.mark.parametrize("dialect", ["sqlite", "postgresql"])
def test_a_restore_recovers_all_data_except_what_was_erased_after_the_backup(
    history, tmp_path, request, dialect
):
    server_settings = (
        {"database_url": request.getfixturevalue("postgresql").create_database()}
        if dialect == "postgresql"
        else {}
    )
    restored_server = Server(tmp_path / "data", "--no-workers", **server_settings)
    result = run_cli(
        "restore", history.backup, "--data-dir", restored_server.data_dir, env=restored_server.env
    )
    assert result.returncode == 0, result.stderr
    assert ERASED_NAME.encode() not in read_all_files(restored_server.data_dir)
    with restored_server:
        instructor = Account(restored_server.url, history.instructor.email)
        history.assert_deletions_applied(instructor)
        second_backup = run_cli_json(
            "backup", tmp_path / "again.zip", "--data-dir", restored_server.data_dir, env=restored_server.env
        )
        assert second_backup["missing"] == []


def test_a_restore_is_rejected_if_it_would_lose_data_or_undo_an_erasure(history, tmp_path):
    overwrite_result = run_cli("restore", history.backup, "--data-dir", history.server.data_dir)
    assert (overwrite_result.returncode, "already holds data" in overwrite_result.stderr) == (2, True)
    backup_copy = shutil.copy(history.backup, tmp_path)
    missing_log_result = run_cli("restore", backup_copy, "--data-dir", tmp_path / "data")
    assert (missing_log_result.returncode, "would come back" in missing_log_result.stderr) == (2, True)
    (tmp_path / "cut.zip").write_bytes(read_all_files(tmp_path)[:5000])
    truncated_result = run_cli("restore", tmp_path / "cut.zip", "--data-dir", tmp_path / "data")
    assert (truncated_result.returncode, "damaged" in truncated_result.stderr) == (2, True)


def test_the_check_finds_a_changed_and_a_missing_file(history, tmp_path):
    assert run_cli("restore", history.backup, "--data-dir", tmp_path / "data").returncode == 0
    assert run_cli_json("check", "--data-dir", tmp_path / "data")["problems"] == []
    changed_path, missing_path, *_ = (tmp_path / "data").rglob("original")
    changed_path.write_bytes(b"something else")
    missing_path.unlink()
    result = run_cli("check", "--data-dir", tmp_path / "data")
    assert result.returncode == 1
    assert "has changed" in result.stdout
    assert "is missing" in result.stdout


def test_old_recordings_are_deleted_only_once_a_retention_period_is_set(history, tmp_path):
    assert run_cli("restore", history.backup, "--data-dir", tmp_path / "data").returncode == 0
    old_session_id, recent_session_id = history.unaffected_session["id"], history.withdrawn_session["id"]
    with closing(sqlite3.connect(tmp_path / "data" / "crosscheck.db")) as database, database:
        for table in ("files", "recordings"):
            database.execute(
                f"UPDATE {table} SET created_utc_s = created_utc_s - 31 * 86400 WHERE session_id = ?",
                [old_session_id],
            )
    with Server(tmp_path / "data", "--no-workers") as server:
        admin, instructor = (
            Account(server.url, email) for email in ("admin@example.org", history.instructor.email)
        )
        assert len(assert_success(instructor.get(f"/sessions/{old_session_id}/files"))) == 3
        assert_success(admin.put("/lifetimes", json={"recordings_days": 30, "records_days": None}))
        server.stop()
        server.start()
        wait_until(
            lambda: assert_success(instructor.get(f"/sessions/{old_session_id}/files")) == [], "the deletion"
        )
        assert get_debrief(instructor, history.unaffected_session)["physiology"] == {}
        assert assert_success(instructor.get(f"/sessions/{recent_session_id}/files"))
    assert read_all_files(tmp_path / "data" / "sessions" / old_session_id) == b""


def test_the_doctor_command_reports_a_misconfiguration_and_its_fix(history):
    findings = run_cli_json("doctor", "--data-dir", history.server.data_dir)["findings"]
    assert {"subject": "Backups", "state": "ok", "text": "The latest is 0 days old."} in findings
    invalid_env = history.server.env | {"CROSSCHECK_PUBLIC_URL": "http://localhost"}
    result = run_cli("doctor", "--data-dir", history.server.data_dir, env=invalid_env)
    assert (result.returncode, "TLS" in result.stdout) == (1, True)
