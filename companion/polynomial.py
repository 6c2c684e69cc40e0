"""Least-squares polynomials in one variable: of one degree, or of all degrees at once."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Self

import numpy as np
from numpy.polynomial import Polynomial
from numpy.typing import ArrayLike

from companion._inputs import checks
from companion._inputs.checks import Bools, Floats
from companion._numerics.orthogonal import Basis, dot, factorise

__all__ = ["Fits", "Model", "fit", "fit_degrees"]

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def fit(x: ArrayLike, y: ArrayLike, degree: int) -> Model:
    """Find the polynomial of this degree with the least squared error.

    Parameters
    ----------
    x, y : one number for each example. x needs more distinct values than the degree.
    degree : from 0 to 30.

    Examples
    --------
    >>> line = fit([2, 4, 6], [7, 13, 19], 1)
    >>> print(line)
    1 + 3x
    >>> line.predict([0, 10]).round(6)
    array([ 1., 31.])
    """
    return Model(degree).fit(x, y)


class Model:
    """Polynomial regression as a model with `fit` and `predict`, as cross-validation needs it.

    Examples
    --------
    >>> model = Model(2).fit([0, 1, 2, 3], [1, 0, 1, 4])
    >>> print(model)
    1 - 2x + x²
    >>> model.coefficients.round(6)
    array([ 1., -2.,  1.])
    """

    def __init__(self, degree: int) -> None:
        self.degree = checks.count(degree, "degree", high=checks.MAX_DEGREE)
        self._fitted: tuple[Basis, Floats] | None = None

    def fit(self, x: ArrayLike, y: ArrayLike) -> Self:
        """Fit the model to these examples, and return it."""
        checks.paired(x=x, y=y)
        x, y = checks.vector(x, "x"), checks.vector(y, "y")
        fits = fit_degrees(x, y, self.degree)
        highest = int(np.isfinite(fits._weights).sum()) - 1
        if highest < self.degree:
            distinct = np.unique(x).size
            cause = f"x has {distinct}" if distinct <= self.degree else "some are too close to tell"
            raise ValueError(
                f"Degree {self.degree} needs {self.degree + 1} distinct values of x, but {cause}. "
                f"Use degree {highest} at most, or more data."
            )
        self._fitted = fits._basis, fits._weights
        return self

    def predict(self, x: ArrayLike) -> Floats:
        """The polynomial's values at x: a single number, or one for each example."""
        basis, weights = self._parts()
        x = checks.numbers(x, "x")
        inputs = checks.column(x, "x") if x.ndim else x
        values = np.asarray(sum(w * q for w, q in zip(weights, basis.at(inputs), strict=True)))
        return values if x.ndim else values[0]

    @property
    def coefficients(self) -> Floats:
        """w[0], w[1], ... of w[0] + w[1] x + w[2] x² + ..., in the x that was given.

        They are for reading. Far from x = 0 their terms cancel, so compute with `predict`.
        """
        return self._powers_about(0)

    def __repr__(self) -> str:
        return f"Model(degree={self.degree})" + (f": {self}" if self._fitted else "")

    def __str__(self) -> str:
        """The formula, with enough digits that typing it in gives the fitted curve."""
        if self._fitted is None:
            return repr(self)
        basis, weights = self._fitted
        centre, radius = basis.centre.item(), basis.radius.item()
        mean, *rest = (weights / basis.b[0]).ravel()  # the fit's mean and spread on its data
        if self.degree == 0:
            return f"{mean:.6g}"
        x = centre + radius * np.r_[np.linspace(-1, 1, 101), basis.a.ravel()]  # a: near the data
        curve = self.predict(x)
        tolerance = 3e-3 * math.hypot(*rest) + 1e-12 * abs(mean)
        # Where powers of x would need over 8 digits, as with years, use powers of x - centre.
        middle = round(centre, 1 - int(np.floor(np.log10(radius))))
        for origin, most_digits in ((0, 8), (middle, 17)):
            with np.errstate(all="ignore"):
                w = self._powers_about(origin)
                sizes = np.abs(w) * np.abs(x - origin).max() ** np.arange(w.size)
                w[sizes < 1e-6 * tolerance] = 0
                for digits in range(4, most_digits + 1):
                    shown = [f"{value:.{digits}g}" for value in w]
                    typed_in = Polynomial(np.array(shown, dtype=float))(x - origin)
                    if (np.abs(typed_in - curve) <= tolerance + 1e-3 * np.abs(curve - mean)).all():
                        return _formula(shown, origin)
        return f"a polynomial of degree {self.degree} whose terms cancel too finely to print"

    def _parts(self) -> tuple[Basis, Floats]:
        if self._fitted is None:
            raise ValueError("This model has not been fitted. Call .fit(x, y) first.")
        return self._fitted

    def _powers_about(self, origin: float) -> Floats:
        """Run the recurrence on the polynomial origin + t instead of on numbers."""
        basis, weights = self._parts()
        centre, radius, a, b = (part[..., 0].tolist() for part in basis[:4])
        terms = Basis(centre, radius, a, b).at(Polynomial([origin, 1]))
        result = np.zeros(self.degree + 1)
        for w, q in zip(weights, terms, strict=True):
            result[: q.coef.size] += w * q.coef
        return result


def _formula(coefficients: list[str], origin: float) -> str:
    x = f"(x {'-' if origin > 0 else '+'} {abs(origin):.15g})" if origin else "x"
    terms = []
    for k, w in enumerate(coefficients):
        power = "" if k == 0 else x if k == 1 else x + str(k).translate(_SUPERSCRIPTS)
        if float(w) != 0:
            factor = w[:-1] if k and abs(float(w)) == 1 else w + "·" if k and "e" in w else w
            terms.append(factor + power)
    return " + ".join(terms).replace("+ -", "- ") or "0"


def fit_degrees(
    x: ArrayLike, y: ArrayLike, max_degree: int, *, used: ArrayLike | None = None
) -> Fits:
    """Fit every degree from 0 to `max_degree`, to one data set or to many at once.

    Parameters
    ----------
    x, y : shape (n,), or (data sets, n). Data sets with the same inputs can share an x of
        shape (n,).
    max_degree : from 0 to 30. A degree that a data set has too few distinct x for gives NaN.
    used : booleans of either shape that say which examples to train on. The default is all.

    Examples
    --------
    >>> fits = fit_degrees([0, 1, 2], [[0, 1, 2], [0, 1, 4]], 2)
    >>> fits.training_error.round(2)  # a row for each degree, a column for each data set
    array([[0.67, 2.89],
           [0.  , 0.22],
           [0.  , 0.  ]])
    """
    max_degree = checks.count(max_degree, "max_degree", high=checks.MAX_DEGREE)
    if hasattr(x, "iloc") and hasattr(y, "iloc"):
        checks.paired(x=x, y=y)
    x, y = _data_sets(x, "x"), _data_sets(y, "y")
    mask = np.ones(x.shape[-1], bool) if used is None else checks.array(used, "used")
    if mask.dtype != bool or mask.ndim not in (1, 2) or not mask.any(axis=-1).all():
        raise ValueError(
            "used must hold True or False for each example, and some True in each set."
        )
    if not x.shape[-1] == y.shape[-1] == mask.shape[-1]:
        found = f"x has {x.shape[-1]:,} examples and y has {y.shape[-1]:,}"
        found += "" if used is None else f" and used has {mask.shape[-1]:,}"
        raise ValueError(f"{found}. They must have one entry for each example.")
    shape = _common_shape(x=x.shape, y=y.shape, used=mask.shape)
    return Fits(x.reshape((1,) * (len(shape) - x.ndim) + x.shape), y, max_degree, mask)


class Fits:
    """What `fit_degrees` returns. Every result has the degree on its first axis.

    Attributes
    ----------
    training_error : the mean squared error on the examples used, of shape (degrees, data sets).
    """

    def __init__(self, x: Floats, y: Floats, max_degree: int, used: Bools) -> None:
        self._basis, self._q = factorise(x, max_degree, used)
        # With orthonormal features, least squares is one dot product for each weight.
        residual, weights, errors = y * used, [], []
        for q in self._q:
            weights.append(dot(q, residual))
            residual = residual - weights[-1] * q
            errors.append(dot(residual, residual)[..., 0])
        self._weights = np.array(weights)
        self.training_error: Floats = np.array(errors) / used.sum(axis=-1)

    def predict(self, x: ArrayLike) -> Floats:
        """The values of every fit, of shape (degrees, data sets, m).

        x has shape (m,), or (data sets, m) to give each data set inputs of its own. At a
        training input that lies far from all the others, a fit of high degree is too steep to
        evaluate in a batch whose inputs differ: fit that data set alone.
        """
        x = _data_sets(x, "x")
        shape = _common_shape(x=x.shape, the_fits=self._weights.shape[1:])
        return _running_sum(self._weights, self._basis.at(x), shape)


def _running_sum(weights: Floats, features: Iterable[Floats], shape: tuple[int, ...]) -> Floats:
    """The fit of degree k is the fit of degree k - 1 plus one term."""
    result = np.empty((len(weights), *shape))
    for k, q in enumerate(features):
        np.multiply(weights[k], q, out=result[k])
        if k:
            result[k] += result[k - 1]
    return result


def _data_sets(values: ArrayLike, name: str) -> Floats:
    """Read shape (n,) or (data sets, n). A column vector is one data set."""
    result = checks.numbers(values, name)
    return result if result.ndim == 2 and result.shape[1] > 1 else checks.column(result, name)


def _common_shape(**shapes: tuple[int, ...]) -> tuple[int, ...]:
    try:
        shape = np.broadcast_shapes(*shapes.values())
    except ValueError:
        found = ", ".join(f"{name} {size[0]:,}" for name, size in shapes.items() if len(size) > 1)
        raise ValueError(
            f"The numbers of data sets differ: {found.replace('_', ' ')}. Give one row for each."
        ) from None
    checks.few_enough(int(np.prod(shape)), "The batch of data sets")
    return shape
