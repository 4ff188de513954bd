"""Logistic regression with what scikit-learn's lacks: an offset, and targets between 0 and 1."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from prosum.transforms.core.records import Floats


def best_intercept(logits: np.ndarray, targets: np.ndarray, weights: np.ndarray) -> float:
    """Annotators choose from a tenth to three quarters of a meeting. With an intercept for each
    meeting, only the order within one counts."""
    intercept = -float(np.average(logits, weights=weights))
    for _ in range(5):  # Newton's method
        chances = expit(logits + intercept)
        curvature = weights @ (chances * (1 - chances)) + 1e-3 * weights.sum()
        intercept -= float(np.clip(weights @ (chances - targets) / curvature, -1.5, 1.5))
    return intercept


def fit_logistic(
    columns: np.ndarray, targets: Floats, weights: Floats, offsets: Floats, penalty: float
) -> Floats:
    """A coefficient for each column. `penalty` is a ridge, against the weighted sum of the loss."""

    def loss_and_slopes(coefficients: Floats) -> tuple[float, Floats]:
        logits = offsets + columns @ coefficients.astype(columns.dtype)
        loss = weights @ (np.logaddexp(0, logits) - targets * logits)
        slopes = (weights * (expit(logits) - targets)).astype(columns.dtype) @ columns
        return loss + penalty * coefficients @ coefficients / 2, slopes + penalty * coefficients

    return minimize(loss_and_slopes, np.zeros(columns.shape[1]), jac=True, method="L-BFGS-B").x
