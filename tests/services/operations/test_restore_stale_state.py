"""A restore applies neither the backup's lifetimes nor its seats to what happened later."""

import time

from tests.support.cli import restore_backup, run_cli_json
from tests.support.rigs import RigClient, build_stream
from tests.support.server import Account, Server, assert_success, wait_until


def test_a_restore_keeps_later_lifetimes_and_discloses_no_samples_of_later_seats(tmp_path):
    with Server(tmp_path / "original", "--no-workers") as server:
        admin, trainee = server.admin, server.create_account("trainee")
        seated_rig, free_rig = rigs = RigClient(server), RigClient(server)
        session = admin.create_session()
        seats_url = f"/sessions/{session['id']}/seats"
        seat = seated_rig.assign_to_session(admin, session, session["crew"][0])
        before_backup_s = time.time()
        assert_success(admin.put("/lifetimes", json={"recordings_days": 3, "records_days": None}))
        backup = run_cli_json("backup", tmp_path / "backups", "--data-dir", server.data_dir)
        assert_success(admin.put("/lifetimes", json={"recordings_days": 365, "records_days": None}))
        assert_success(admin.post(f"{seats_url}/{seat['id']}/release"))
        practice = trainee.create_session(trainee)
        for rig in rigs:
            rig.assign_to_session(trainee, practice, practice["crew"][0])
        after_backup_s = time.time()

    server = Server(tmp_path / "restored", "--no-workers")
    restore_backup(backup["path"], server)
    with server:
        admin = Account(server.url, admin.email)
        assert assert_success(admin.get("/lifetimes"))["recordings_days"] == 365
        for rig in rigs:
            rig.server, rig.base_url = server, f"{server.url}/api/v1/rig"
        seated_rig.push_samples(build_stream("hr", [before_backup_s, after_backup_s], [60, 90]))
        free_rig.push_samples(build_stream("hr", [after_backup_s, time.time()], 90))
        claim = {"rig_id": free_rig.id, "start_utc_s": after_backup_s, "end_utc_s": after_backup_s + 1}
        assert admin.post(seats_url, json=claim).status_code == 409
        wait_until(lambda: free_rig.load_stored_signal("hr") is None, "the purge of the free rig's samples")
        wait_until(
            lambda: seated_rig.load_stored_signal("hr").values.tolist() == [60],
            "the purge of the later sample",
        )
        assert free_rig.assign_to_session(admin, session, session["crew"][0])["end_utc_s"] is None
