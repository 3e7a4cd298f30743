"""Every handler, router, command, table and page that is defined is also listed."""

import ast
import importlib
import pkgutil
import subprocess
import sys

import pytest

from app.api.routers import ROUTERS
from app.cli.main import COMMAND_GROUPS
from app.services import registry
from app.services.accounts.consent import apply_withdrawal, register_physiology_deleter
from app.services.jobs.declarations import register_job, register_periodic_task
from app.services.sessions.recording_hooks import register_recording_hook
from app.store.tables.base import Base
from tests.support.prerequisites import REPOSITORY


def import_modules(package_name):
    package = importlib.import_module(package_name)
    return [
        importlib.import_module(info.name)
        for info in pkgutil.walk_packages(package.__path__, f"{package_name}.")
    ]


def find_decorated(decorator):
    """Map the qualified name of each function in `app` that has `decorator` to its decorated value."""
    values = {}
    for path in (REPOSITORY / "app").rglob("*.py"):
        source = path.read_text(encoding="utf-8")
        if decorator.__name__ not in source:
            continue
        module_name = ".".join(path.relative_to(REPOSITORY).with_suffix("").parts)
        for node in ast.walk(ast.parse(source)):
            for expression in getattr(node, "decorator_list", ()):
                target = expression.func if isinstance(expression, ast.Call) else expression
                if ast.unparse(target).rpartition(".")[2] == decorator.__name__:
                    values[f"{module_name}.{node.name}"] = getattr(
                        importlib.import_module(module_name), node.name
                    )
    return values


@pytest.mark.parametrize(
    ("decorator", "handlers"),
    [
        (register_job, registry.JOB_KINDS),
        (register_periodic_task, registry.PERIODIC_TASKS),
        (register_recording_hook, registry.RECORDING_HOOKS),
        (register_physiology_deleter, registry.PHYSIOLOGY_DELETERS),
    ],
)
def test_every_handler_is_listed_once(decorator, handlers):
    definitions = find_decorated(decorator)
    assert definitions
    assert [name for name, handler in definitions.items() if handlers.count(handler) != 1] == []


def test_job_kinds_have_unique_names():
    assert len({kind.name for kind in registry.JOB_KINDS}) == len(registry.JOB_KINDS)


def test_withdrawal_fails_if_the_registry_is_not_loaded():
    script = f"""
from sqlalchemy import create_engine
from sqlalchemy.orm import Session
from {register_physiology_deleter.__module__} import {apply_withdrawal.__name__} as withdraw
from {Base.__module__} import {Base.__name__} as Base

engine = create_engine("sqlite://")
Base.metadata.create_all(engine)
withdraw(Session(engine), "user", "physiology")
"""
    process = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert "RuntimeError: The service registry is not loaded" in process.stderr


@pytest.mark.parametrize(
    ("package_name", "attribute", "entries"),
    [("app.api", "router", ROUTERS), ("app.cli", "commands", COMMAND_GROUPS)],
)
def test_every_router_and_command_group_is_listed(package_name, attribute, entries):
    modules = [module for module in import_modules(package_name) if hasattr(module, attribute)]
    assert {id(getattr(module, attribute)) for module in modules} == set(map(id, entries))


@pytest.mark.parametrize("package_name", ["app.store.tables", "app.dashboard.pages"])
def test_package_imports_all_its_modules(package_name):
    package = importlib.import_module(package_name)
    assert set(package.__all__) == {info.name for info in pkgutil.iter_modules(package.__path__)}
