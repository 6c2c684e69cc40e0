"""Standard errors that count groups, and how many of them an interval must reach.

`group` numbers each row's group from 0. Where each row is a group of its own, these are the
formulas of a first course: the standard error is s/√m, and Student's t has m - 1 degrees of
freedom. SciPy is imported late, to keep the first cell of a notebook quick.
"""

import numpy as np

from companion._inputs.checks import Floats, Ints


def pulls(values: Floats, group: Ints, groups: int = 0) -> Floats:
    """How far the mean moves when each group is left out (the jackknife).

    They are scaled so that their squares sum to the variance of the mean. `groups` says how many
    there are in all, if some have no row here.
    """
    sizes = np.bincount(group, minlength=groups)
    shifted = values - values[0]  # equal values then cancel exactly
    excess = np.bincount(group, shifted - shifted.mean(), minlength=groups)
    excess[np.abs(excess) <= 1e-12 * np.abs(shifted).max()] = 0
    present = np.count_nonzero(sizes)
    return excess / (len(values) - sizes) * np.sqrt((present - 1) / present)


def length(pulls: Floats) -> float:
    """√(Σ pulls²), also where the squares would overflow or vanish."""
    return float(np.hypot.reduce(pulls))


def standard_error(values: Floats, group: Ints) -> float:
    """The standard deviation of the mean from one test set to the next, estimated from one."""
    return length(pulls(values, group))


def equal_groups(group: Ints) -> float:
    """As how many groups of equal size these count: fewer, if a few hold most rows (Kish)."""
    return len(group) ** 2 / float(np.sum(np.bincount(group) ** 2))


def cutoff(delta: float, groups: float) -> float:
    """How many estimated standard errors the mean of so many groups exceeds with chance δ."""
    from scipy.special import stdtrit

    return float(-stdtrit(max(groups - 1, 1), delta / 2))


def tail(t: float, groups: float) -> float:
    """The chance of t or more estimated standard errors, on either side: `cutoff`, undone."""
    from scipy.special import stdtr

    return float(2 * stdtr(max(groups - 1, 1), -abs(t)))


def effective_size(values: Floats, group: Ints, delta: float) -> float:
    """How many independent rows these rows are worth (Korn and Graubard)."""
    m, groups = len(values), equal_groups(group)
    by_rows, by_groups = standard_error(values, np.arange(m)), standard_error(values, group)
    # Where all the values are equal, nothing shows that a group is worth more than one row.
    size = m * (by_rows / max(by_groups, by_rows)) ** 2 if by_rows else groups
    return max(size * (cutoff(delta, m) / cutoff(delta, groups)) ** 2, 1)


def skewed_reach(pulls: Floats, k: float) -> tuple[float, float]:
    """How many standard errors to go down and up from the mean: k and k, if there is no skew.

    A test set that lacks the rare large losses has too low a mean and too low a standard error,
    so the interval must reach further up. This is Hall's cubic transformation of t, inverted as a
    series, since the exact inverse leaps where its cube root passes 0. No side is shortened.
    """
    skew = np.sum((pulls / (length(pulls) or 1)) ** 3)
    u = np.array([k, -k]) - skew / 6
    down, up = np.abs(u - skew * u**2 / 3 + 5 * skew**2 * u**3 / 27)
    return max(float(down), k), max(float(up), k)
