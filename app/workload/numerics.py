"""Numerical functions that several learners share."""

from typing import Any

import numpy as np

from app.core.signal import FloatArray

LearnerParameters = dict[str, Any]

MAX_TREE_DEPTH = 5


def sigmoid(log_odds: FloatArray) -> FloatArray:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


def logit(score: FloatArray) -> FloatArray:
    score = np.clip(score, 1e-4, 1 - 1e-4)
    return np.log(score / (1 - score))


def binarise_labels(x: FloatArray, load: FloatArray) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Return rows, 0/1 targets and class-balanced weights.

    A row with `load` 0.5 appears once with each target, at half weight.
    """
    _, class_indices, counts = np.unique(load, return_inverse=True, return_counts=True)
    class_weights = len(load) / (len(counts) * counts[class_indices])
    weights = np.concatenate([class_weights * (1 - load), class_weights * load])
    has_weight = weights > 0
    return np.vstack([x, x])[has_weight], np.repeat([0.0, 1.0], len(x))[has_weight], weights[has_weight]


def predict_linear(parameters: LearnerParameters, x: FloatArray) -> FloatArray:
    return sigmoid(x @ np.array(parameters["weights"]) + parameters["bias"])


def compute_squared_distances(x: FloatArray, rows: FloatArray) -> FloatArray:
    return np.maximum((x**2).sum(axis=1)[:, None] - 2 * x @ rows.T + (rows**2).sum(axis=1), 0)


def compute_kernel_sum(parameters: LearnerParameters, x: FloatArray) -> FloatArray:
    kernel_values = np.exp(-parameters["gamma"] * compute_squared_distances(x, np.array(parameters["rows"])))
    return kernel_values @ np.array(parameters["weights"]) + parameters["bias"]


def convert_sklearn_tree(estimator: Any, leaf_values: FloatArray) -> LearnerParameters:
    tree = estimator.tree_
    return {
        "left": tree.children_left.tolist(),
        "right": tree.children_right.tolist(),
        "column": np.maximum(tree.feature, 0).tolist(),
        "up_to": tree.threshold.tolist(),
        "value": leaf_values.tolist(),
    }


def flatten_trees(trees: list[LearnerParameters]) -> LearnerParameters:
    """Concatenate the nodes of `trees` into flat lists. A leaf is its own child, for vectorised traversal."""
    ensemble: LearnerParameters = {
        "roots": [],
        "left": [],
        "right": [],
        "column": [],
        "up_to": [],
        "value": [],
    }
    for tree in trees:
        root = len(ensemble["value"])
        ensemble["roots"].append(root)
        for side in ("left", "right"):
            ensemble[side] += [root + (node if child < 0 else child) for node, child in enumerate(tree[side])]
        for name in ("column", "up_to", "value"):
            ensemble[name] += tree[name]
    return ensemble


def compute_tree_sum(parameters: LearnerParameters, x: FloatArray) -> FloatArray:
    left, right, column, thresholds = (
        np.array(parameters[name]) for name in ("left", "right", "column", "up_to")
    )
    x = x.astype(np.float32)  # scikit-learn and XGBoost both compare in float32
    nodes = np.tile(parameters["roots"], (len(x), 1))
    for _ in range(MAX_TREE_DEPTH):
        goes_left = np.take_along_axis(x, column[nodes], axis=1) <= thresholds[nodes]
        nodes = np.where(goes_left, left[nodes], right[nodes])
    return np.array(parameters["value"])[nodes].sum(axis=1)
