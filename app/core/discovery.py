"""Plug-in discovery, so that adding a file format or a learner requires only one new file."""

import importlib
import pkgutil
from typing import Any


def load_plugins(package_name: str, protocol: type) -> dict[str, Any]:
    """Import every module of `package_name` and its subpackages, and return them by name, in path order.

    Raise `TypeError` if a module lacks a member of the runtime-checkable `protocol`.
    """
    plugins: dict[str, Any] = {}
    for info in pkgutil.iter_modules(importlib.import_module(package_name).__path__):
        module = importlib.import_module(f"{package_name}.{info.name}")
        if info.ispkg:
            plugins |= load_plugins(module.__name__, protocol)
        elif isinstance(module, protocol):
            plugins[info.name] = module
        else:
            raise TypeError(f"Plug-in {module.__name__} does not implement {protocol.__name__}.")
    return plugins
