"""Learner plug-ins, one module per model type. Each module defines the following.

TITLE is the display name. GRID lists the hyperparameter sets to search; the first is the default.

fit(x, load, **settings) returns JSON-serialisable parameters. `load` is 0 (low), 0.5 (optimal) or 1 (high).

predict(parameters, x) returns scores from 0 to 1. It uses only numpy, so that the web process can run it.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, Protocol, runtime_checkable

from app.core.discovery import load_plugins
from app.core.signal import FloatArray
from app.workload.numerics import LearnerParameters


@runtime_checkable
class LearnerPlugin(Protocol):
    """The members of a module in this package.

    `fit(x, load, **settings)` returns JSON-serialisable parameters. `load` is 0 (low), 0.5 (optimal) or
    1 (high). `predict(fitted, x)` returns scores from 0 to 1, and uses only NumPy, so that the web process
    can run it.
    """

    TITLE: str
    GRID: list[dict[str, Any]]  # the settings that tuning tries; the first is the default
    STEPS: int  # the number of consecutive windows in one input row
    fit: Callable[..., LearnerParameters]
    predict: Callable[[LearnerParameters, FloatArray], FloatArray]


@cache
def get_learners() -> dict[str, LearnerPlugin]:
    return load_plugins(__name__, LearnerPlugin)
