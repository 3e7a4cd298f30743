"""Gradient-boosted trees. The default settings are those of the published HRV study."""

import json

import numpy as np

from app.core.signal import FloatArray
from app.workload.numerics import LearnerParameters, binarise_labels, compute_tree_sum, flatten_trees, sigmoid

TITLE = "XGBoost"
GRID = [{"rate": 1.0}, {"rate": 0.3}, {"rate": 0.1}]
STEPS = 1


def fit(x: FloatArray, load: FloatArray, rate: float) -> LearnerParameters:
    import xgboost

    rows, targets, weights = binarise_labels(x, load)
    settings = {"objective": "binary:logistic", "eta": rate, "max_depth": 2, "base_score": 0.5, "nthread": 1}
    booster = xgboost.train(settings, xgboost.DMatrix(rows, targets, weight=weights, nthread=1), 50)
    trees = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]["model"]["trees"]
    return flatten_trees([_convert_tree(tree) for tree in trees])


def _convert_tree(xgboost_tree: LearnerParameters) -> LearnerParameters:
    """Convert `xgboost_tree` to the shared tree format.

    XGBoost splits on `<` rather than `<=`, and stores leaf values in `split_conditions`.
    """
    conditions = np.array(xgboost_tree["split_conditions"], dtype=np.float32)
    return {
        "left": xgboost_tree["left_children"],
        "right": xgboost_tree["right_children"],
        "column": xgboost_tree["split_indices"],
        "up_to": np.nextafter(conditions, np.float32(-np.inf)).tolist(),
        "value": conditions.tolist(),
    }


def predict(parameters: LearnerParameters, x: FloatArray) -> FloatArray:
    return sigmoid(compute_tree_sum(parameters, x))
