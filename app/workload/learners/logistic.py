"""Logistic regression, with regularisation proportional to the number of inputs."""

from app.core.signal import FloatArray
from app.workload.numerics import LearnerParameters, binarise_labels, predict_linear

TITLE = "Logistic regression"
GRID = [{"freedom": 3.0}, {"freedom": 0.5}, {"freedom": 20.0}]
STEPS = 1

predict = predict_linear


def fit(x: FloatArray, load: FloatArray, freedom: float) -> LearnerParameters:
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(alpha=x.shape[1] / freedom, max_iter=1000).fit(*binarise_labels(x, load))
    return {"weights": model.coef_[0].tolist(), "bias": float(model.intercept_[0])}
