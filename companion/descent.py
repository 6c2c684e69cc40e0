"""Gradient descent for a linear model under the squared loss, or any ℓₚ loss."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from companion._inputs import checks
from companion._inputs.checks import Floats
from companion._numerics.lp_loss import at_minimum

__all__ = ["Descent", "gradient_descent"]

_Status = Literal["converged", "descending", "bouncing", "diverged"]

_EXPLODED = 1e6  # times the first loss
_ROUNDING = 1e-12  # of the first loss
_MAX_PATH = 10_000_000  # numbers
_MAX_WORK = 10**10  # rows × features × steps


@dataclass(frozen=True, eq=False, repr=False)
class Descent:
    """What `gradient_descent` returns.

    Attributes
    ----------
    path : the weights at the start and after each step. It ends early if the loss explodes.
    losses : the mean loss at each of them.
    status : "converged" at the minimum, "descending" while the loss still falls, "bouncing" if
        the last steps overshoot, and "diverged" if the loss is growing without bound.
    """

    path: Floats
    losses: Floats
    status: _Status

    @property
    def diverged(self) -> bool:
        """Whether the steps were too large to settle."""
        return self.status == "diverged"

    @property
    def w(self) -> Floats:
        """The last weights. Those of a run that diverged mean nothing, and are refused."""
        if self.diverged:
            raise ValueError("Gradient descent diverged. Lower step_size, or scale the features.")
        return self.path[-1]

    def __repr__(self) -> str:
        first, last, steps = self.losses[0], self.losses[-1], len(self.path) - 1
        return f"{self.status} after {steps} steps: loss from {first:.3g} to {last:.3g}"


def gradient_descent(
    X: ArrayLike,
    y: ArrayLike,
    *,
    step_size: float,
    steps: int = 100,
    p: float = 2,
    start: ArrayLike | None = None,
) -> Descent:
    """Walk down the mean of |y - Xw|ᵖ by repeating w ← w - step_size · gradient.

    Parameters
    ----------
    X : features of shape (n, d). Include a column of ones for an intercept.
    y : n targets.
    step_size : above 0.
    steps : how many steps to take. Rows × features × steps may be at most 10¹⁰.
    p : at least 1. The default, 2, is the squared loss.
    start : the first weights. The default is zeros.

    Examples
    --------
    >>> X, y = [[1, 0], [1, 1], [1, 2]], [1, 4, 7]
    >>> gradient_descent(X, y, step_size=0.3).w.round(3)
    array([1., 3.])
    >>> gradient_descent(X, y, step_size=0.5).status
    'diverged'
    """
    checks.paired(X=X, y=y)
    X, y = checks.numbers(X, "X"), checks.vector(y, "y")
    X = X[:, np.newaxis] if X.ndim == 1 else X
    if X.ndim != 2 or not X.size:
        raise ValueError(f"X needs a row for each example and a column a feature: {X.shape}.")
    step_size = float(checks.positive(checks.number(step_size, "step_size"), "step_size"))
    steps = checks.count(steps, "steps", high=min(_MAX_PATH // X.shape[1], checks.MAX_ROWS))
    if steps * X.size > _MAX_WORK:
        raise ValueError(
            f"{steps:,} steps over {len(X):,} rows would take too long. Take at most "
            f"{_MAX_WORK // X.size:,} steps, or use fewer rows. For the squared loss, "
            "np.linalg.lstsq(X, y) needs no steps."
        )
    if (p := checks.number(p, "p")) < 1:
        raise ValueError(f"p must be at least 1, or the loss is not convex, but got {p:g}.")
    w = np.zeros(X.shape[1]) if start is None else checks.vector(start, "start")
    if w.size != X.shape[1]:
        raise ValueError(f"start has {w.size} weights, but X has {X.shape[1]} features.")

    path, losses = np.empty((steps + 1, w.size)), np.empty(steps + 1)
    with np.errstate(over="ignore", invalid="ignore"):
        for t in range(steps + 1):
            residuals = y - X @ w
            pull = np.sign(residuals) * np.abs(residuals) ** (p - 1)
            gradient = -p * (pull @ X) / y.size
            path[t], losses[t] = w, pull @ residuals / y.size
            # Below p = 2 the gradient grows more slowly than w, so the steps cannot run away.
            if not np.isfinite(losses[t]) or (p >= 2 and losses[t] > _EXPLODED * losses[0]):
                if t == 0:
                    raise ValueError(f"The first loss overflows at p = {p:g}. Scale y down.")
                return Descent(path[: t + 1], losses[: t + 1], "diverged")
            w = w - step_size * gradient
    return Descent(path, losses, _status(X, pull, losses, p))


def loss(X: Floats, y: Floats, w: Floats, p: float) -> Floats:
    """The mean of |y - Xw|ᵖ, for one w or for a row of weights each."""
    return np.mean(np.abs(y - w @ X.T) ** p, axis=-1)


def _status(X: Floats, pull: Floats, losses: Floats, p: float) -> _Status:
    rose = np.diff(losses) > _ROUNDING * losses[0]
    if p == 2 and rose.any():  # on a parabola, one step uphill is followed by ever larger ones
        return "diverged"
    if at_minimum(X, pull) or losses[-1] <= 1e-5**p * losses[0]:
        return "converged"
    return "bouncing" if rose[-10:].any() else "descending"
