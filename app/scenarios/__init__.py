"""Scenario definitions and the competency framework, which specify the expected crew behaviour."""

from app.scenarios.framework import Framework, load_default_framework, parse_framework
from app.scenarios.library import load_builtin_scenarios, load_builtin_texts, load_scenario
from app.scenarios.model import Scenario
from app.scenarios.parse import parse_scenario

__all__ = [
    "Framework",
    "Scenario",
    "load_builtin_scenarios",
    "load_builtin_texts",
    "load_default_framework",
    "load_scenario",
    "parse_framework",
    "parse_scenario",
]
