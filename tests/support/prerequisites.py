"""External prerequisites of tests. A missing one skips the test with a reason, or fails it in CI."""

import importlib.util
import os
import shutil
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[2]
SHARED_DATA = REPOSITORY.parent / "shared" / "data"


def skip_or_fail(reason):
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def require_shared_data(relative_path=""):
    path = SHARED_DATA / relative_path
    if not path.exists():
        skip_or_fail(f"needs ../shared/data/{relative_path}")
    return path


def require_program(*names):
    executable_path = next(filter(None, map(shutil.which, names)), None)
    return executable_path or skip_or_fail(f"needs the program {names[0]}")


def require_module(name, extra):
    if importlib.util.find_spec(name) is None:
        skip_or_fail(f"needs the '{extra}' extra")
