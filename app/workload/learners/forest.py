"""A random forest. The default settings are those of the published HRV study."""

import numpy as np

from app.core.signal import FloatArray
from app.workload.numerics import (
    MAX_TREE_DEPTH,
    LearnerParameters,
    binarise_labels,
    compute_tree_sum,
    convert_sklearn_tree,
    flatten_trees,
)

TITLE = "Random forest"
GRID = [{"depth": 2}, {"depth": MAX_TREE_DEPTH}]
STEPS = 1
TREE_COUNT = 300

predict = compute_tree_sum


def fit(x: FloatArray, load: FloatArray, depth: int) -> LearnerParameters:
    """Fit TREE_COUNT trees on bootstrap samples. RandomForestClassifier is mostly overhead on small sets.

    For targets of 0 and 1, a regression tree chooses the same splits as Gini impurity.
    """
    from sklearn import config_context
    from sklearn.tree import DecisionTreeRegressor

    rows, targets, weights = binarise_labels(x, load)
    rows, rng = rows.astype(np.float32), np.random.RandomState(0)
    tree = DecisionTreeRegressor(max_depth=depth, min_samples_split=8, max_features="sqrt", random_state=rng)
    trees = []
    with config_context(skip_parameter_validation=True, assume_finite=True):
        for sample_indices in rng.choice(len(rows), (TREE_COUNT, len(rows)), p=weights / weights.sum()):
            tree.fit(rows[sample_indices], targets[sample_indices], check_input=False)
            trees.append(convert_sklearn_tree(tree, tree.tree_.value[:, 0, 0] / TREE_COUNT))
    return flatten_trees(trees)
