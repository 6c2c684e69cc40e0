"""Polynomials that are orthonormal on given inputs: a QR factorisation of [1, x, x², ...].

High powers of x are so alike that rounding cannot tell them apart, so they are never formed.
Each new polynomial is x times the last one, made orthogonal to all before it (Gram-Schmidt).
The first k + 1 span the polynomials of degree k, so one factorisation serves every degree.

Arrays hold the degree on their first axis, examples on their last, and data sets in between.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.polynomial import Polynomial

from companion._inputs.checks import Bools, Floats

_LOST = 1e-13  # what is left of a polynomial this small is rounding error


class Basis(NamedTuple):
    """The rule b[k+1] q[k+1] = (u - a[k]) q[k] - b[k] q[k-1], in u = (x - centre) / radius."""

    centre: Floats
    radius: Floats
    a: Floats
    b: Floats
    pinned: tuple[Floats, Floats] | None = None  # a few inputs, in order, and Q at them

    def at(self, x: Any) -> Iterator[Any]:
        """Yield the values of q[0], q[1], ... at x."""
        if self.pinned is None:
            return self._recur(x)
        inputs, values = self.pinned
        place = np.searchsorted(inputs, x).clip(max=inputs.size - 1)
        hit = inputs[place] == x
        return (np.where(hit, v[place], q) for v, q in zip(values, self._recur(x), strict=True))

    def _recur(self, x: Any) -> Iterator[Any]:
        u = (x - self.centre) / self.radius
        before, q = 0, u**0 / self.b[0]
        yield q
        for a, b, b_next in zip(self.a, self.b, self.b[1:], strict=False):
            before, q = q, ((u - a) * q - b * before) / b_next
            yield q


def factorise(x: Floats, degree: int, used: Bools) -> tuple[Basis, Floats]:
    """The basis for the used inputs, and its values Q at them (0 at the others).

    Both are NaN from the first degree that the inputs do not determine.
    """
    x, used = np.broadcast_arrays(x, used)
    ordered = np.sort(np.where(used, x, np.nan))  # NaN goes last
    low, high = ordered[..., :1], np.fmax.reduce(ordered, axis=-1, keepdims=True)
    distinct = 1 + (ordered[..., 1:] > ordered[..., :-1]).sum(axis=-1, keepdims=True)
    centre, radius = low / 2 + high / 2, np.where(high > low, high / 2 - low / 2, 1)
    u = (np.where(used, x, centre) - centre) / radius

    q = np.empty((degree + 1, *x.shape))
    a, b = np.empty((2, degree + 1, *centre.shape))
    b[0] = np.sqrt(used.sum(axis=-1, keepdims=True))
    q[0] = used / b[0]
    for k in range(degree):
        new = u * q[k]
        a[k] = dot(new, q[k])
        new -= a[k] * q[k] + (b[k] * q[k - 1] if k else 0)
        # In exact arithmetic it is now orthogonal to all the earlier ones. Make it so in ours.
        earlier = np.moveaxis(q[: k + 1], 0, -2)
        new -= (new[..., np.newaxis, :] @ earlier.mT @ earlier)[..., 0, :]
        length = np.sqrt(dot(new, new))
        b[k + 1] = np.where((distinct > k + 1) & (length > _LOST), length, np.nan)
        q[k + 1] = new / b[k + 1]
    basis = Basis(centre, radius, a[:-1], b)
    if centre.size == 1:
        basis = _pin(basis, x.ravel(), used.ravel(), q.reshape(degree + 1, -1))
    return basis, q


def _pin(basis: Basis, x: Floats, used: Bools, q: Floats) -> Basis:
    """Remember Q at the inputs where the rule cannot find it again.

    Through an input far from all the others, a fit of high degree passes so steeply that
    rounding that input in its last digit changes the value entirely.
    """
    lost = np.zeros(x.size, bool)
    for known, found in zip(q, basis.at(x), strict=True):
        lost |= np.abs(found.ravel() - known) > 1e-10
    places = np.flatnonzero(lost & used)
    inputs, first = np.unique(x[places], return_index=True)
    return basis._replace(pinned=(inputs, q[:, places[first]])) if inputs.size else basis


def powers_about(basis: Basis, weights: Floats, origin: float) -> Floats:
    """One fit's coefficients of 1, t, t², ..., where t = x - origin.

    They come from running the basis's rule on the polynomial origin + t instead of on numbers.
    """
    centre, radius, a, b = (part[..., 0].tolist() for part in basis[:4])
    terms = Basis(centre, radius, a, b).at(Polynomial([origin, 1]))
    result = np.zeros(len(weights))
    for w, q in zip(weights, terms, strict=True):
        result[: q.coef.size] += w * q.coef
    return result


def dot(u: Floats, v: Floats) -> Floats:
    """Sum the products over the examples, and keep that axis for broadcasting."""
    return np.einsum("...i,...i->...", u, v)[..., np.newaxis]
