"""A support vector machine with a Gaussian kernel."""

from app.core.signal import FloatArray
from app.workload.numerics import LearnerParameters, binarise_labels, compute_kernel_sum, sigmoid

TITLE = "Support vector machine"
GRID = [{"cost": 1.0}, {"cost": 0.3}, {"cost": 5.0}]
STEPS = 1


def fit(x: FloatArray, load: FloatArray, cost: float) -> LearnerParameters:
    from sklearn.svm import SVC

    gamma = 1 / x.shape[1]
    model = SVC(C=cost, gamma=gamma).fit(*binarise_labels(x, load))
    return {
        "gamma": gamma,
        "rows": model.support_vectors_.tolist(),
        "weights": model.dual_coef_[0].tolist(),
        "bias": float(model.intercept_[0]),
    }


def predict(parameters: LearnerParameters, x: FloatArray) -> FloatArray:
    """Map the decision function to a score; the margins -1 and +1 map to 0.12 and 0.88."""
    return sigmoid(2 * compute_kernel_sum(parameters, x))
