"""AdaBoost on trees with two splits. The default settings are those of the published HRV study."""

import numpy as np

from app.core.signal import FloatArray
from app.workload.numerics import (
    LearnerParameters,
    binarise_labels,
    compute_tree_sum,
    convert_sklearn_tree,
    flatten_trees,
    sigmoid,
)

TITLE = "AdaBoost"
GRID = [{"rate": 0.1}, {"rate": 0.5}]
STEPS = 1


def fit(x: FloatArray, load: FloatArray, rate: float) -> LearnerParameters:
    from sklearn.ensemble import AdaBoostClassifier
    from sklearn.tree import DecisionTreeClassifier

    base_estimator = DecisionTreeClassifier(max_leaf_nodes=3)
    model = AdaBoostClassifier(base_estimator, n_estimators=50, learning_rate=rate, random_state=0)
    model.fit(*binarise_labels(x, load))
    tree_weights = model.estimator_weights_ / model.estimator_weights_.sum()
    return flatten_trees(
        [
            convert_sklearn_tree(
                tree, np.where(tree.tree_.value[:, 0, 1] > 0.5, 2 * tree_weight, -2 * tree_weight)
            )
            # boosting stops early on a perfect fit
            for tree, tree_weight in zip(model.estimators_, tree_weights, strict=False)
        ]
    )


def predict(parameters: LearnerParameters, x: FloatArray) -> FloatArray:
    return sigmoid(compute_tree_sum(parameters, x))
