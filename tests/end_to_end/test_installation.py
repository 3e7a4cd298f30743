"""Run the demo from an installation outside the checkout."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from contextlib import contextmanager

import httpx
import pytest

from tests.support import prerequisites
from tests.support.server import Server, assert_success, wait_until

PACKAGED_DIRECTORIES = {
    "app": "app",
    "workers": "workers",
    "migrations": "app/migrations",
    "static": "app/static",
}


def run_command(*command, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A copy of the working tree as a new git repository, so that builds leave no files in the checkout."""
    directory, git = tmp_path_factory.mktemp("repository"), prerequisites.require_program("git")
    for name in PACKAGED_DIRECTORIES:
        shutil.copytree(
            prerequisites.REPOSITORY / name, directory / name, ignore=shutil.ignore_patterns("__pycache__")
        )
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(prerequisites.REPOSITORY / name, directory)
    run_command(git, "init", cwd=directory)
    run_command(git, "add", ".", cwd=directory)
    run_command(
        git, "-c", "user.name=Test", "-c", "user.email=test@example.org", "commit", "-m", "All", cwd=directory
    )
    return directory


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    output_directory = tmp_path_factory.mktemp("wheel")
    run_command(
        sys.executable,
        "-m",
        "pip",
        "wheel",
        "--no-deps",
        "-w",
        output_directory,
        f"git+{repository.as_uri()}",
    )
    return next(output_directory.glob("crosscheck-*.whl"))


def test_the_wheel_contains_every_file(repository, wheel):
    expected = {
        f"{wheel_directory}/{path.relative_to(repository / name).as_posix()}"
        for name, wheel_directory in PACKAGED_DIRECTORIES.items()
        for path in (repository / name).rglob("*")
        if path.is_file()
    }
    assert expected - set(zipfile.ZipFile(wheel).namelist()) == set()


@pytest.fixture(scope="module")
def installed_command(wheel, tmp_path_factory):
    """The `crosscheck` script of a new venv that shares the dependencies but not the editable install."""
    venv = tmp_path_factory.mktemp("venv")
    run_command(sys.executable, "-m", "venv", "--without-pip", venv)
    venv_paths = sysconfig.get_paths("venv", {"base": venv, "platbase": venv})
    python = shutil.which("python", path=venv_paths["scripts"])
    run_command(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", wheel)
    (venv / venv_paths["purelib"] / "borrowed.pth").write_text(
        sysconfig.get_path("purelib"), encoding="utf-8"
    )
    return shutil.which("crosscheck", path=venv_paths["scripts"])


@contextmanager
def open_demo_client(link):
    """Yield a client that is signed in by `link`, and the id of the session that `link` opens."""
    base_url = link.partition("/link/")[0]
    with httpx.Client(base_url=base_url, trust_env=False, timeout=120, follow_redirects=True) as client:
        page = client.get(link)
        assert client.get("/static/crosscheck.css").status_code == 200
        yield client, page.url.path.removeprefix("/sessions/")


def fetch_debrief_and_jobs(client, session_id):
    url = f"/api/v1/sessions/{session_id}"
    return assert_success(client.get(f"{url}/debrief")), assert_success(client.get(f"{url}/jobs"))


def get_threat_outcomes(view):
    return {threat["id"]: threat["outcome"] for threat in view["debrief"]["threats"]}


def test_the_installed_demo_works_offline_but_for_the_transcript_and_finishes_once_online(
    installed_command, tmp_path, monkeypatch
):
    (tmp_path / "app").mkdir()  # an unrelated `app` package must not be imported
    (tmp_path / "app" / "__init__.py").write_text("raise SystemExit('the wrong app')", encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    demo = Server(tmp_path / "demo", command=(installed_command, "demo"))
    online_env = demo.env
    empty_cache_env = {
        "CROSSCHECK_MODEL_DIR": str(tmp_path / "models"),
        "HF_HUB_CACHE": str(tmp_path / "hub"),
    }
    demo.env = os.environ | empty_cache_env | {"HF_HUB_OFFLINE": "1"}
    with demo:
        wait_until(lambda: demo.output.count("The rest of the debrief is ready") == 2, "both sessions")
        first_link = demo.printed_link
        with open_demo_client(first_link) as (client, lesson_id):
            lesson_view, _ = fetch_debrief_and_jobs(client, lesson_id)
            replay = assert_success(client.get(f"/api/v1/sessions/{lesson_id}/replay"))
            _, busan = assert_success(client.get("/api/v1/sessions"))["sessions"]
            view, jobs = fetch_debrief_and_jobs(client, busan["id"])
    assert lesson_view["session"]["synthetic"]
    assert len(lesson_view["session"]["crew"]) == 2
    assert replay["approaches"]
    assert view["session"]["synthetic"]
    assert next(iter(view["physiology"].values()))["episodes"]
    assert view["media"][0]["url"]
    assert [re.search("could not be downloaded", job["error"])[0] for job in jobs if job["error"]] == [
        "could not be downloaded"
    ]

    demo.env = online_env
    demo.command += ["--session", "busan"]
    with demo:
        wait_until(lambda: "debrief is ready" in demo.output, "the demo", timeout_s=500)
        assert demo.printed_link != first_link
        with open_demo_client(demo.printed_link) as (client, busan_id):
            view, _ = fetch_debrief_and_jobs(client, busan_id)
    assert busan_id == busan["id"]
    assert get_threat_outcomes(view) == {
        "lnav": "missed",
        "wrong_runway": "late",
        "high_on_profile": "called",
    }
    assert {threat["basis"] for threat in view["debrief"]["threats"]} == {"audio"}
