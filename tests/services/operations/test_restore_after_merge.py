"""A backup from before a merge contains one person under several ids."""

from tests.support.cli import restore_backup, run_cli_json
from tests.support.server import Account, Server, assert_success


def test_an_erasure_after_merges_erases_every_duplicate_on_restore(tmp_path):
    with Server(tmp_path / "data", "--no-workers") as server:
        admin = server.admin
        first_id, second_id, third_id, other_id = (
            assert_success(admin.post("/people", json={"name": name}))["id"]
            for name in ("Ana", "Ana", "Ana", "Ben")
        )
        backup_path = run_cli_json("backup", tmp_path / "backups", "--data-dir", server.data_dir)["path"]
        assert_success(admin.post(f"/people/{second_id}/merge", json={"duplicate_id": first_id}))
        assert_success(admin.post(f"/people/{third_id}/merge", json={"duplicate_id": second_id}))
        assert_success(admin.delete(f"/people/{third_id}"))
    restored_server = Server(tmp_path / "restored", "--no-workers")
    restore_backup(backup_path, restored_server)
    with restored_server:
        trainees = assert_success(
            Account(restored_server.url, admin.email).get("/people", params={"role": "trainee"})
        )
    assert [trainee["id"] for trainee in trainees] == [other_id]
