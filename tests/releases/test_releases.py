"""Data stored by any release opens without loss in this release."""

import json
import shutil
import subprocess
import sys

import pytest

from tests.releases.create_snapshot import RELEASES_DIRECTORY, read_user_data
from tests.support import prerequisites
from tests.support.cli import restore_backup, run_cli_json
from tests.support.server import Account, Server


@pytest.fixture(params=sorted(RELEASES_DIRECTORY.glob("*/seen.json")), ids=lambda path: path.parent.name)
def release(request):
    return request.param.parent


def assert_data_intact(server, release):
    expected_data = json.loads((release / "seen.json").read_text(encoding="utf-8"))
    with server:
        assert (
            read_user_data(Account(server.url, expected_data["email"]), expected_data["sessions"])
            == expected_data["sessions"]
        )


def test_a_release_data_directory_opens_and_migrates_to_the_current_schema(release, tmp_path):
    server = Server(tmp_path / "data", "--no-workers")
    shutil.unpack_archive(release / "data.zip", server.data_dir)
    assert_data_intact(server, release)
    assert run_cli_json("check", "--data-dir", server.data_dir)["problems"] == []
    env = server.env | {"CROSSCHECK_DATA_DIR": str(server.data_dir)}
    subprocess.run(
        [sys.executable, "-m", "alembic", "check"], cwd=prerequisites.REPOSITORY, env=env, check=True
    )


def test_a_release_backup_restores_onto_postgresql(release, postgresql, tmp_path):
    server = Server(tmp_path / "data", "--no-workers", database_url=postgresql.create_database())
    restore_backup(release / "backup.zip", server)
    assert_data_intact(server, release)
