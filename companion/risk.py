"""Regression tasks whose true risk is known exactly."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from companion._inputs import checks
from companion._inputs.checks import Floats, Seed

__all__ = ["FourPoints", "Task"]

_CURVES: dict[str, Callable[[Floats], Floats]] = {
    "sine": lambda x: np.sin(np.pi * x),
    "line": lambda x: 1.0 * x,
    "parabola": lambda x: 2 * x**2 - 1,
    "kink": lambda x: 2 * np.abs(x) - 1,
    "step": lambda x: np.where(x < 0, -0.8, 0.8),
}

# A mean over [-1, 1] as a weighted sum (Gauss-Legendre). Each half has its own 32 nodes, so the
# sum is exact for the square of a polynomial up to degree 31, also with a kink or step at 0.
_nodes, _weights = np.polynomial.legendre.leggauss(32)
_NODES, _WEIGHTS = np.r_[_nodes - 1, _nodes + 1] / 2, np.r_[_weights, _weights] / 4


class Task:
    """x is uniform on [-1, 1], and y = f(x) + Gaussian noise. The loss is the squared error.

    Parameters
    ----------
    curve : the true function f: "sine" for sin(πx), "line", "parabola", "kink" or "step".
    noise : the noise's standard deviation σ. No predictor has a risk below σ².

    Examples
    --------
    >>> from companion import polynomial
    >>> task = Task("sine", noise=0.3)
    >>> x, y = task.sample(1000, seed=0)
    >>> print(f"{task.true_risk(polynomial.fit(x, y, 5)):.2f}")
    0.09
    """

    def __init__(self, curve: str = "sine", *, noise: float = 0.3) -> None:
        self.curve = checks.one_of(curve, "curve", _CURVES)
        self.noise = float(checks.non_negative(checks.number(noise, "noise"), "noise"))

    def __repr__(self) -> str:
        return f"Task({self.curve!r}, noise={self.noise:g})"

    def f(self, x: ArrayLike) -> Floats:
        """The true function."""
        return _CURVES[self.curve](checks.numbers(x, "x"))

    def sample(self, n: int, *, sets: int | None = None, seed: Seed = 0) -> tuple[Floats, Floats]:
        """Draw x and y for n iid examples, of shape (n,), or (sets, n) for many data sets.

        With the same whole number as seed, a larger n adds examples and keeps the earlier ones.
        """
        inputs, errors = _streams(seed)
        x = inputs.uniform(-1, 1, _shape(n, sets)).T.copy()
        return x, self.f(x) + self.noise * errors.standard_normal(x.T.shape).T

    def true_risk(self, model: Any) -> Floats:
        """R = E (y - prediction)² = σ² + the mean of (f - prediction)² over [-1, 1].

        `model` is a function of x, or has `predict`. The fits of `polynomial.fit_degrees` give a
        risk for each degree and data set. It is exact to rounding for polynomials; for a
        predictor with jumps it is an approximation from 64 inputs.
        """
        predict = getattr(model, "predict", model)
        if not callable(predict):
            raise ValueError(f"model must be a function of x or have .predict, but got {model!r}.")
        predictions = np.asarray(predict(_NODES.copy()), dtype=float)
        if predictions.shape == (_NODES.size, 1):
            predictions = predictions[:, 0]
        if predictions.ndim and predictions.shape[-1] != _NODES.size:
            raise ValueError(
                f"model must give one prediction for each input, but gave shape "
                f"{predictions.shape} for {_NODES.size} inputs."
            )
        misses = predictions - self.f(_NODES)
        return self.noise**2 + np.square(misses, out=misses) @ _WEIGHTS


class FourPoints:
    """(x, y) is uniform on the four points (±1, ±1), and the predictors are f(x) = wx.

    x says nothing about y, so the best slope is 0, with risk 1.

    Examples
    --------
    >>> task = FourPoints()
    >>> x, y = task.sample(1)
    >>> print(task.true_risk(task.fit(x, y)))
    2.0
    """

    def __repr__(self) -> str:
        return "FourPoints()"

    def sample(self, n: int, *, sets: int | None = None, seed: Seed = 0) -> tuple[Floats, Floats]:
        """Draw x and y, as `Task.sample` does."""
        x, y = (np.where(rng.random(_shape(n, sets)).T < 0.5, -1.0, 1.0) for rng in _streams(seed))
        return x, y

    def fit(self, x: ArrayLike, y: ArrayLike) -> Floats:
        """The slope with the least training error, for each data set: the mean of xy."""
        x, y = checks.numbers(x, "x"), checks.numbers(y, "y")
        if x.shape != y.shape or not x.ndim or not x.size or (np.abs([x, y]) != 1).any():
            raise ValueError("x and y must have the same shape and hold only -1 and 1.")
        return np.mean(x * y, axis=-1)

    def true_risk(self, w: ArrayLike) -> Floats:
        """R(w) = E (y - wx)² = 1 + w², since x² = y² = 1 and E xy = 0."""
        return 1 + checks.numbers(w, "w") ** 2


def _streams(seed: Seed) -> list[np.random.Generator]:
    """One source for x and one for y, so that neither depends on how many the other draws."""
    return [np.random.default_rng(key) for key in checks.generator(seed).integers(2**63, size=2)]


def _shape(n: int, sets: int | None) -> tuple[int, ...]:
    """Examples come first while drawing, so that more of them leave the earlier ones alone."""
    n = checks.count(n, "n", low=1, high=checks.MAX_ROWS)
    if sets is None:
        return (n,)
    return n, checks.count(sets, "sets", low=1, high=checks.MAX_ROWS // n)
