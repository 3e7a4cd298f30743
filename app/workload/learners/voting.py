"""The mean score of four different learners, each with its default settings."""

import numpy as np

from app.core.signal import FloatArray
from app.workload.learners import get_learners
from app.workload.numerics import LearnerParameters

TITLE = "Voting ensemble"
GRID: list[dict[str, float]] = [{}]
STEPS = 1
MEMBER_LEARNERS = ("logistic", "svm", "neighbours", "xgboost")


def fit(x: FloatArray, load: FloatArray) -> LearnerParameters:
    return {
        name: get_learners()[name].fit(x, load, **get_learners()[name].GRID[0]) for name in MEMBER_LEARNERS
    }


def predict(parameters: LearnerParameters, x: FloatArray) -> FloatArray:
    return np.mean([get_learners()[name].predict(member, x) for name, member in parameters.items()], axis=0)
