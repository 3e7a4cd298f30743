"""Linear discriminant analysis, with shrinkage."""

from app.core.signal import FloatArray
from app.workload.numerics import LearnerParameters, binarise_labels, predict_linear

TITLE = "Linear discriminant"
GRID = [{"shrinkage": 0.3}, {"shrinkage": 0.05}, {"shrinkage": 0.7}]
STEPS = 1

predict = predict_linear


def fit(x: FloatArray, load: FloatArray, shrinkage: float) -> LearnerParameters:
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    rows, targets, _ = binarise_labels(x, load)
    model = LinearDiscriminantAnalysis("lsqr", shrinkage, priors=[0.5, 0.5]).fit(rows, targets)
    return {"weights": model.coef_[0].tolist(), "bias": float(model.intercept_[0])}
