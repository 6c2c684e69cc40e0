"""Where the ℓₚ loss of a linear model is least, found without gradient descent."""

from itertools import combinations

import numpy as np

from companion._inputs.checks import Floats


def minimiser(X: Floats, y: Floats, p: float) -> Floats:
    """The weights with the least ℓₚ loss, for a handful of examples in general position."""
    if p == 1:  # some best fit passes through as many examples as it has weights
        rows = np.array(list(combinations(range(y.size), X.shape[1])))
        fits = np.linalg.solve(X[rows], y[rows, np.newaxis])[..., 0]
        return fits[np.argmin(np.abs(y - fits @ X.T).mean(axis=1).round(12))]
    w = np.linalg.lstsq(X, y)[0].astype(float)
    for _ in range(60):  # least squares with weights |residual|^(p - 2), again and again
        weighted = X.T * np.maximum(np.abs(y - X @ w), 1e-9) ** (p - 2)
        change = np.linalg.solve(weighted @ X, weighted @ y) - w
        w += change / max(p - 1, 1)
        if change @ change < 1e-16:
            break
    return w


def at_minimum(X: Floats, pull: Floats) -> bool:
    """Whether the features can explain none of the examples' pull, whatever their units.

    A short gradient would not do as a test: it may only mean a flat valley.
    """
    scaled = X / np.maximum(np.abs(X).max(axis=0), np.finfo(float).tiny)
    explained = scaled @ np.linalg.lstsq(scaled, pull)[0]
    return bool(explained @ explained <= 1e-4 * (pull @ pull))
