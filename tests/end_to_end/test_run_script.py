"""`./run` selects the interpreter in .python-version, on a project that installs in seconds."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.support.prerequisites import REPOSITORY

CURRENT_VERSION = f"{sys.version_info.major}.{sys.version_info.minor}"
PYPROJECT = """
[build-system]
requires = ["setuptools"]
[project]
name = "example"
version = "1"
"""


@pytest.fixture
def checkout(tmp_path):
    shutil.copy(REPOSITORY / "run", tmp_path)
    (tmp_path / ".python-version").write_text(f"{CURRENT_VERSION}\n")
    (tmp_path / "pyproject.toml").write_text(PYPROJECT)
    (tmp_path / "constraints.txt").touch()
    (tmp_path / "app").mkdir()
    (tmp_path / "app" / "__init__.py").touch()
    (tmp_path / "app" / "__main__.py").write_text("import sys; print('%d.%d' % sys.version_info[:2])")
    return tmp_path


def start_run_script(checkout):
    return subprocess.run([sys.executable, checkout / "run"], capture_output=True, text=True)


def test_a_missing_interpreter_is_explained_in_one_line_and_the_venv_is_untouched(checkout):
    (checkout / ".python-version").write_text("3.99\n")
    (checkout / ".venv").mkdir()
    (checkout / ".venv" / "marker").touch()
    result = start_run_script(checkout)
    assert result.returncode == 1
    (message,) = result.stderr.splitlines()
    assert "needs Python 3.99: install it" in message
    assert (checkout / ".venv" / "marker").exists()


def test_a_venv_of_another_python_is_rebuilt_once(checkout):
    python_path = checkout / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    python_path.parent.mkdir(parents=True)
    python_path.write_text("#!/bin/sh\nexit 1\n")  # the exit status of the version check on another Python
    python_path.chmod(0o755)
    first_result, second_result = start_run_script(checkout), start_run_script(checkout)
    assert (first_result.stdout, second_result.stdout) == (f"{CURRENT_VERSION}\n",) * 2, first_result.stderr
    assert "Installing" in first_result.stderr
    assert second_result.stderr == ""
