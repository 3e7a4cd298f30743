"""A full disk is reported, and people can sign in and delete files to recover."""

import time

from tests.support.cli import run_cli
from tests.support.disks import fill_disk
from tests.support.rigs import RigClient, build_stream
from tests.support.server import Account, Server, assert_success, wait_until


def test_deleting_a_file_recovers_from_a_full_disk(small_disk, tmp_path):
    server = Server(small_disk / "data")
    server.log_path = tmp_path / "server.log"
    reserve_path = server.data_dir / "disk-reserve"
    with server:
        admin, rig = server.admin, RigClient(server)
        batch = rig.create_batch_id() | {"streams": [build_stream("hr", time.time(), 70)]}
        session = admin.create_session()
        files_path = f"/sessions/{session['id']}/files"
        file_ids = [
            assert_success(admin.post(files_path, params={"name": "a.bin"}, content=byte * 6 * 1024**2))["id"]
            for byte in (b"\0", b"\1")
        ]
        admin.wait_for_jobs(session)
        wait_until(reserve_path.exists, "the reserve file")
        filler_path = fill_disk(small_disk)

        def assert_refuses_new_data():
            for response in (
                admin.get("/ready"),
                admin.post(files_path, params={"name": "b.csv"}, content=b"a,b\n"),
                admin.post("/workload/archives", content=b"a"),
                rig.post("/samples", json=batch),
            ):
                assert response.status_code == 503
                assert "disk is full" in response.json()["message"]

        assert_refuses_new_data()
        signed_in_admin = Account(server.url, admin.email)
        assert_success(signed_in_admin.get(f"/sessions/{session['id']}/debrief"))
        assert_refuses_new_data()
        assert_success(signed_in_admin.delete(f"{files_path}/{file_ids[0]}"))
        assert_success(admin.get("/ready"))
        assert assert_success(rig.post("/samples", json=batch))["duplicate"] is False
        wait_until(reserve_path.exists, "the reserve file to be restored")

    filler_path.unlink()
    fill_disk(small_disk)
    with server:
        assert admin.get("/ready").status_code == 503
        assert_success(admin.delete(f"/sessions/{session['id']}"))
        assert_success(admin.get("/ready"))
    assert run_cli("check", "--data-dir", server.data_dir).returncode == 0
