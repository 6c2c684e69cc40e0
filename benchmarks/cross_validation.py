"""Cross-validating the degrees 0 to 15, beside scikit-learn's `validation_curve`."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn import model_selection
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

from companion import risk, splits, validation

DEGREES = range(16)


def ours(x: np.ndarray, y: np.ndarray, cv: Any) -> np.ndarray:
    return validation.polynomial_cv(x, y, DEGREES, cv=cv).fold_errors


def peer(x: np.ndarray, y: np.ndarray, cv: Any) -> np.ndarray:
    # With its default tolerance, LinearRegression would cut the rank and fit another polynomial.
    model = make_pipeline(PolynomialFeatures(), LinearRegression(fit_intercept=False, tol=0))
    _, scores = model_selection.validation_curve(
        model,
        x[:, np.newaxis],
        y,
        param_name="polynomialfeatures__degree",
        param_range=DEGREES,
        cv=cv,
        scoring="neg_mean_squared_error",
    )
    return -scores


def cases() -> Iterator[tuple[str, float, Callable[[], np.ndarray], Callable[[], np.ndarray]]]:
    x, y = risk.Task("sine", noise=0.3).sample(100, seed=0)
    for name, target, cv in [
        ("10-fold CV", 300, splits.KFold(10)),
        ("Leave-one-out", 10_000, splits.LeaveOneOut()),
    ]:
        title = f"{name} of degrees 0 to 15, n = 100"
        yield title, target, partial(ours, x, y, cv), partial(peer, x, y, cv)
