"""A k-nearest-neighbours vote with class-balanced weights."""

import numpy as np

from app.core.signal import FloatArray
from app.workload.numerics import LearnerParameters, binarise_labels, compute_squared_distances

TITLE = "Nearest neighbours"
GRID = [{"count": 7}, {"count": 3}, {"count": 15}]
STEPS = 1


def fit(x: FloatArray, load: FloatArray, count: int) -> LearnerParameters:
    rows, targets, weights = binarise_labels(x, load)
    return {"count": count, "rows": rows.tolist(), "high": targets.tolist(), "weights": weights.tolist()}


def predict(parameters: LearnerParameters, x: FloatArray) -> FloatArray:
    neighbour_indices = np.argsort(compute_squared_distances(x, np.array(parameters["rows"])), axis=1)[
        :, : parameters["count"]
    ]
    weights = np.array(parameters["weights"])[neighbour_indices]
    # Additive smoothing of 0.5 per class keeps a unanimous vote from scoring exactly 0 or 1.
    return ((weights * np.array(parameters["high"])[neighbour_indices]).sum(axis=1) + 0.5) / (
        weights.sum(axis=1) + 1
    )
