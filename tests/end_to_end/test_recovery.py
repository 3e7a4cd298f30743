"""Kill real processes during a job. The job must complete automatically, exactly once."""

import subprocess
import sys
from contextlib import ExitStack, contextmanager

import psutil
import pytest

from tests.support.cli import CLI_COMMAND, run_cli
from tests.support.disks import fill_disk
from tests.support.flights import LOG
from tests.support.server import Account, Server, assert_success, wait_until
from tests.support.stack import PostgreSQL, Redis
from tests.support.synthetic.session import write_session


@pytest.fixture(scope="module")
def long_flight(tmp_path_factory):
    return write_session(tmp_path_factory.mktemp("long"), hours=8)


def list_jobs(account, session):
    response = account.get(f"/sessions/{session['id']}/jobs")
    return response.json() if response.is_success else []


def start_import(account, flight):
    """Upload the sensor file of `flight`, and return the session once a job is running."""
    session = account.create_session()
    account.upload_file(session, flight.sensor, owner=session["crew"][0])
    wait_until(
        lambda: any(job["state"] == "running" for job in list_jobs(account, session)),
        "a job",
        interval_s=0.01,
    )
    return session


def assert_finished_once(account, session):
    def are_jobs_done():
        return {(job["kind"], job["state"]) for job in list_jobs(account, session)} == {
            ("import", "done"),
            ("physiology", "done"),
        }

    wait_until(are_jobs_done, "the jobs to complete")
    (file,) = assert_success(account.get(f"/sessions/{session['id']}/files"))
    assert [len(recording["streams"]) for recording in file["recordings"]] == [2]
    (physiology,) = assert_success(account.get(f"/sessions/{session['id']}/debrief"))["physiology"].values()
    assert len(physiology["hr_bpm"]) == pytest.approx(8 * 3600, rel=0.02)


def test_a_single_host_install_loses_no_job_when_a_worker_or_the_server_is_killed(tmp_path, long_flight):
    with Server(tmp_path / "data", job_lease_s=5) as server:
        worker = server.wait_for_worker("signals")
        session = start_import(server.admin, long_flight)
        worker.kill()
        assert_finished_once(server.admin, session)
        assert "The signals worker stopped" in server.output

        workers = psutil.Process(server.process.pid).children()
        session = start_import(server.admin, long_flight)
        server.kill()
        wait_until(lambda: all(map(has_exited, workers)), "the workers to exit")
        server.start()
        assert_finished_once(server.admin, session)
        assert "/link/" not in server.output
        workers = psutil.Process(server.process.pid).children()
    assert server.process.returncode == 0
    assert workers
    assert all(map(has_exited, workers))


def has_exited(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@contextmanager
def run_workers(server, *queues):
    process = subprocess.Popen(
        [*CLI_COMMAND, "worker", *queues, "--data-dir", server.data_dir], env=server.env
    )
    try:
        yield process
    finally:
        process.terminate()
        process.wait(60)


@pytest.fixture(scope="module")
def deployment(tmp_path_factory):
    """The services of docker-compose.yml as local processes: two web processes and two signal workers."""
    with ExitStack() as exit_stack:
        database, broker = exit_stack.enter_context(PostgreSQL()), exit_stack.enter_context(Redis())
        server_settings = {
            "database_url": database.create_database(),
            "broker_url": broker.url,
            "job_lease_s": 5,
        }
        data_dir = tmp_path_factory.mktemp("school") / "data"
        second_web, web = (
            exit_stack.enter_context(Server(data_dir, "--no-workers", **server_settings)) for _ in range(2)
        )
        workers = [exit_stack.enter_context(run_workers(web, "signals")) for _ in range(2)]
        yield {"postgresql": database, "redis": broker, "web": web, "other": second_web, "workers": workers}


def test_two_web_processes_and_two_workers_share_the_work(deployment):
    first_client = deployment["web"].admin
    second_client = Account(deployment["other"].url, first_client.email)
    sessions = [account.create_session() for account in (first_client, second_client) * 4]
    for account, session in zip((second_client, first_client) * 4, sessions, strict=True):
        account.upload_file(session, LOG)
    for session in sessions:
        assert [(job["state"], job["attempt"]) for job in first_client.wait_for_jobs(session)] == [
            ("done", 1)
        ]
        first_view, second_view = (
            assert_success(account.get(f"/sessions/{session['id']}/debrief"))
            for account in (first_client, second_client)
        )
        assert first_view == second_view
    assert run_cli("ready", env=deployment["web"].env).returncode == 0


@pytest.mark.parametrize("service_name", ["redis", "postgresql", "web"])
def test_a_deployment_completes_jobs_after_a_service_is_killed(deployment, long_flight, service_name):
    admin = deployment["web"].admin
    session = start_import(admin, long_flight)
    deployment[service_name].kill()
    if service_name != "web":
        assert admin.get("/ready").status_code == 503
        assert admin.get("/health").status_code == 200
    deployment[service_name].start()
    assert_finished_once(admin, session)


def test_a_deployment_reassigns_the_job_of_a_killed_worker(deployment, long_flight):
    session = start_import(deployment["web"].admin, long_flight)
    for supervisor in deployment["workers"]:
        for worker in psutil.Process(supervisor.pid).children():
            worker.kill()
    assert_finished_once(deployment["web"].admin, session)


COMPETING_WORKER_SOURCE = """
import sys, time
from app.services.operations import startup
from app.services.jobs.runner import recover_jobs, run_job
from app.services.jobs.declarations import register_job
from app.services import registry
from app.store.database import read_transaction, write_transaction
from app.store.tables.jobs import Job

@register_job("slow", "Outlasting its lease", queue="long")
def slow(target_id, progress):
    print("ran", flush=True)
    time.sleep(6)

registry.JOB_KINDS += (slow,)
startup.open_installation()
with write_transaction() as db:
    if (job := db.query(Job).first()) is None:
        slow.enqueue(db, "once")
while True:
    recover_jobs()
    with read_transaction() as db:
        job = db.query(Job).one()
    if job.state == "done":
        break
    run_job(job.id)
    time.sleep(0.05)
"""


def test_a_job_that_outlasts_its_lease_is_not_run_twice(tmp_path):
    env = Server(tmp_path, job_lease_s=3).env | {"CROSSCHECK_DATA_DIR": str(tmp_path / "data")}
    command = [sys.executable, "-P", "-c", COMPETING_WORKER_SOURCE]
    processes = [subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    assert "".join(process.communicate(timeout=120)[0] for process in processes) == "ran\n"
    assert [process.returncode for process in processes] == [0, 0]


def test_a_full_disk_rejects_uploads_and_jobs_resume_once_space_is_freed(small_disk, long_flight, tmp_path):
    server = Server(small_disk / "data", job_lease_s=5)
    server.log_path = tmp_path / "server.log"
    with server:
        session = start_import(server.admin, long_flight)
        filler_path = fill_disk(small_disk)
        response = server.admin.post(
            f"/sessions/{session['id']}/files", params={"name": "log.csv"}, content=LOG.read_bytes()
        )
        assert response.status_code == 503
        assert "disk is full" in response.json()["message"]
        wait_until(lambda: "disk space" in server.output, "the job's disk space error")
        filler_path.unlink()
        assert_finished_once(server.admin, session)
    assert run_cli("check", "--data-dir", server.data_dir).returncode == 0
