"""Kriging: Gaussian process regression on the labels, thresholded at 0.5."""

import numpy as np

from app.core.signal import FloatArray
from app.workload.numerics import LearnerParameters, binarise_labels, compute_kernel_sum

TITLE = "Kriging"
GRID = [{"noise": 0.5}, {"noise": 0.1}, {"noise": 2.0}]
STEPS = 1


def fit(x: FloatArray, load: FloatArray, noise: float) -> LearnerParameters:
    from sklearn.gaussian_process import GaussianProcessRegressor
    from sklearn.gaussian_process.kernels import RBF

    rows, targets, weights = binarise_labels(x, load)
    kernel = RBF(length_scale=np.sqrt(x.shape[1]))
    model = GaussianProcessRegressor(kernel, alpha=noise / weights, optimizer=None).fit(rows, targets - 0.5)
    return {"gamma": 0.5 / x.shape[1], "rows": rows.tolist(), "weights": model.alpha_.tolist(), "bias": 0.5}


def predict(parameters: LearnerParameters, x: FloatArray) -> FloatArray:
    return np.clip(compute_kernel_sum(parameters, x), 0.01, 0.99)
