"""Newton's method for logistic regression, whatever the scale of features, weights and penalty."""

import math

import numpy as np

from companion._inputs.checks import Floats, Ints

_BLOCK = 1_000_000  # numbers that are worked on at once
_HUGE = 1e300


def minimise_logistic_loss(
    X: Floats, y: Ints, weights: Floats, penalty: float
) -> tuple[Floats, float]:
    """The w and b that minimise sum(weights * log(1 + exp(-y (X w + b)))) + penalty |w|²."""
    low, high = X.min(axis=0), X.max(axis=0)
    if max(-low.min(), high.max()) > _HUGE:
        raise ValueError(f"X holds numbers beyond ±{_HUGE:g}. Rescale the features.")

    # Divide the objective by the total weight. The penalty becomes |stiffness * w|².
    largest = float(weights.max())
    total = float(np.sum(weights / largest))
    stiffness = min(math.sqrt(penalty) / math.sqrt(largest) / math.sqrt(total), _HUGE)

    # Change units, so that no feature and no penalty exceeds 1 and drowns out the offset.
    centre = np.clip(np.full(len(X), 1 / len(X)) @ X, low, high)
    scale = np.maximum(np.maximum(high - centre, centre - low), stiffness)
    signed = np.column_stack([X, np.ones(len(X))])
    signed[:, :-1] -= centre
    signed[:, :-1] /= scale
    signed *= y[:, np.newaxis]

    v = _newton(signed, weights / largest / total, np.append((stiffness / scale) ** 2, 0))
    w = v[:-1] / scale
    return w, float(v[-1] - w @ centre)


def _newton(signed: Floats, weights: Floats, penalties: Floats) -> Floats:
    """Minimise the penalised logistic loss of the margins `signed @ v`."""

    def objective(v: Floats) -> float:
        return float(weights @ np.logaddexp(0, -(signed @ v)) + penalties @ v**2)

    v = np.zeros(signed.shape[1])
    value = objective(v)
    for _ in range(200):
        doubt = np.exp(-np.logaddexp(0, signed @ v))  # the probability of the wrong label
        gradient = 2 * penalties * v - (weights * doubt) @ signed
        hessian = _weighted_gram(signed, weights * doubt * (1 - doubt)) + np.diag(2 * penalties)
        step = np.linalg.lstsq(hessian, gradient)[0]
        if gradient @ step <= 1e-12 * value:
            return v - step
        while (lower := objective(v - step)) > value:
            step /= 2
        v, value = v - step, lower
    raise ValueError("Training did not converge. Rescale the features, or raise the penalty.")


def _weighted_gram(rows: Floats, weights: Floats) -> Floats:
    """rows.T @ diag(weights) @ rows, with no second copy of the rows."""
    gram, height = np.zeros((rows.shape[1],) * 2), _BLOCK // rows.shape[1]
    for top in range(0, len(rows), height):
        block = rows[top : top + height] * np.sqrt(weights[top : top + height, np.newaxis])
        gram += block.T @ block
    return gram
