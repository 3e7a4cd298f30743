"""A client that stops sending or reading affects no other client, and its connection is closed."""

import socket
import time
from contextlib import ExitStack

import psutil
import pytest

from tests.support.prerequisites import REPOSITORY
from tests.support.rigs import RigClient, build_stream
from tests.support.server import Server, assert_success, wait_until

IDLE_TIMEOUT_S = 3
STALLED_UPLOAD_COUNT = 60  # the shared thread pool has 40 threads


@pytest.fixture(scope="module")
def short_timeout_server(tmp_path_factory):
    # The directory name contains each character that has a meaning in a broker URL.
    data_directory = tmp_path_factory.mktemp("slow") / "data;a?b=%25 #ü"
    with Server(data_directory, idle_timeout_s=IDLE_TIMEOUT_S) as server:
        yield server


def connect_socket(server):
    return socket.create_connection(("127.0.0.1", server.port), timeout=120)


def start_request(server, method, path, content_length=0):
    connection = connect_socket(server)
    connection.sendall(
        f"{method} {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {server.admin.token}\r\n"
        f"Content-Type: application/json\r\nContent-Length: {content_length}\r\n\r\n".encode()
    )
    return connection


def read_until_closed(connection):
    with connection, connection.makefile("rb") as response:
        return response.read()


def list_partial_files(server):
    return list(server.data_dir.rglob("*.partial"))


def test_stalled_uploads_block_no_other_request(server):
    session, rig = server.admin.create_session(), RigClient(server)
    files_path = f"/sessions/{session['id']}/files"
    with ExitStack() as connections:
        for _ in range(STALLED_UPLOAD_COUNT):
            connections.enter_context(start_request(server, "POST", f"/api/v1{files_path}?name=a.csv", 1000))
        wait_until(
            lambda: len(list_partial_files(server)) >= STALLED_UPLOAD_COUNT, "the uploads to start", 50
        )
        assert rig.push_samples(build_stream("hr", time.time(), 70))["duplicate"] is False
        assert_success(server.admin.get("/ready"))
        assert_success(server.admin.post(files_path, params={"name": "b.csv"}, content=b"a,b\n1,2\n"))
        assert len(list_partial_files(server)) >= STALLED_UPLOAD_COUNT
    wait_until(lambda: not list_partial_files(server), "the partial files to be removed")


def test_stalled_requests_time_out(short_timeout_server):
    server = short_timeout_server
    paths = [
        f"/api/v1/sessions/{server.admin.create_session()['id']}/files?name=a.csv",
        "/api/v1/workload/archives",
        "/api/v1/rig/samples",
        "/api/v1/sessions",
        "/_dash-update-component",
    ]
    stalled_bodies = [start_request(server, "POST", path, 1000) for path in paths]
    silent_connection, stalled_headers = connect_socket(server), connect_socket(server)
    stalled_headers.sendall(b"GET /api/v1/health HTTP/1.1\r\nHo")
    for connection in stalled_bodies:
        assert read_until_closed(connection).startswith(b"HTTP/1.1 408")
    assert read_until_closed(silent_connection) == read_until_closed(stalled_headers) == b""
    assert not list_partial_files(server)
    assert "Traceback" not in server.output


def test_slow_upload_and_long_response_outlast_the_timeout(short_timeout_server):
    server, byte_count = short_timeout_server, 8 * IDLE_TIMEOUT_S
    path = f"/api/v1/sessions/{server.admin.create_session()['id']}/files?name=a.csv"
    with (
        RigClient(server).stream("GET", "/advice", params={"for_s": IDLE_TIMEOUT_S + 1}) as advice,
        start_request(server, "POST", path, byte_count) as upload,
    ):
        for _ in range(byte_count):
            time.sleep(0.15)
            upload.sendall(b"a")
        assert upload.recv(100).startswith(b"HTTP/1.1 201")
        assert advice.read().startswith(b"data: ")


def test_stalled_download_releases_its_file(short_timeout_server):
    server = short_timeout_server
    files_path = f"/sessions/{server.admin.create_session()['id']}/files"
    file = assert_success(
        server.admin.post(files_path, params={"name": "a.bin"}, content=bytes(32 * 1024**2))
    )
    web_process = psutil.Process(server.process.pid)
    with start_request(server, "GET", f"/api/v1{files_path}/{file['id']}/original") as download:
        assert download.recv(100).startswith(b"HTTP/1.1 200")
        wait_until(
            lambda: all(file["id"] not in open_file.path for open_file in web_process.open_files()),
            "the close",
        )
    assert "Traceback" not in server.output


def test_jobs_run_in_a_data_directory_with_url_characters(short_timeout_server):
    server = short_timeout_server
    session = server.admin.create_session()
    server.admin.upload_file(session, REPOSITORY / "app/demo/event-log.csv")
    assert {job["state"] for job in server.admin.wait_for_jobs(session)} == {"done"}
    assert [path for path in server.data_dir.parent.iterdir() if path.suffix != ".log"] == [server.data_dir]


def test_archive_upload_may_exceed_the_limit_of_other_bodies(server):
    run = assert_success(server.admin.post("/workload/archives", content=bytes(17 * 1024**2)))
    assert_success(server.admin.delete(f"/workload/runs/{run['id']}"))
