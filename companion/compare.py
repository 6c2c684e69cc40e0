"""Is A really better than B, or was it lucky?

`errors` and `aucs` compare two fitted *models* on one test set. Both meet the same examples, so
they take differences example by example. `methods` compares two ways of *training* a model.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from companion import _inputs, splits, validation
from companion._display import comparisons as wording
from companion._display.progress import counted
from companion._inputs import intervals
from companion._inputs.checks import Bools, Floats, Ints, Seed
from companion._numerics import binomial, standard_errors
from companion.distributions import gaussian_cutoff, gaussian_tail

__all__ = ["Comparison", "aucs", "errors", "methods"]

_Interval = tuple[float, float]


@dataclass(frozen=True, repr=False)
class Comparison:
    """What a comparison returns.

    Attributes
    ----------
    a, b : the error, or the AUC, of each.
    difference : A minus B.
    p_value : if A and B were equally good, the chance of a difference this clear, either way.
        It is not the chance that they are equally good.
    interval : (low, high) for the true difference, which it misses in about `delta` of cases.
        `methods` has None.
    measure, test : the names of what was measured and of the test.
    """

    measure: str
    a: float
    b: float
    p_value: float
    test: str
    interval: _Interval | None = None
    delta: float = 0.05

    @property
    def difference(self) -> float:
        return self.a - self.b

    def __repr__(self) -> str:
        return wording.in_words(**vars(self))


def errors(
    y_true: ArrayLike,
    prediction_a: ArrayLike,
    prediction_b: ArrayLike,
    loss: _inputs.losses.Loss = "zero_one",
    *,
    groups: ArrayLike | None = None,
    delta: float = 0.05,
) -> Comparison:
    """Compare the errors of two models on one test set. A difference below 0 favours A.

    Parameters
    ----------
    y_true, prediction_a, prediction_b : one label or number for each test example.
    loss : "zero_one", "squared", "absolute", or a function of ``(y, prediction)``. The first gets
        the exact McNemar test, and the others the paired t-test.
    groups : the group (the patient, say) of each row. Groups are then the independent draws.
    delta : the accepted probability δ that the interval misses.

    Examples
    --------
    Of 400 examples, only A errs on 16, only B on 4, and both on 36.

    >>> a = [-1] * 16 + [1] * 4 + [-1] * 36 + [1] * 344
    >>> b = [1] * 16 + [-1] * 4 + [-1] * 36 + [1] * 344
    >>> errors([1] * 400, a, b)
    A minus B: 0.0300, 95% interval 0.00770 to 0.0520
    p = 0.012 (exact McNemar test)
    Error: A 0.130, B 0.100
    """
    a, b = intervals.losses(
        loss, y_true, groups, prediction_a=prediction_a, prediction_b=prediction_b
    )
    group, delta = intervals.group_of_each_row(groups, len(a)), float(intervals.delta(delta))
    unit = wording.unit(groups)
    zero_one = loss not in ("squared", "absolute") and np.isin([a, b], (0, 1)).all()
    if groups is not None or not zero_one:
        wording.warn_if_few(group, unit)
    if zero_one:
        test = "exact McNemar test"
        p, interval = _mcnemar(a - b, group), _share_interval(a - b, group, delta)
    else:
        test = "paired t-test"
        p, interval = _paired_t(a - b, group, delta, unit)
    test += wording.by_groups(groups, group)
    return Comparison("Error", float(a.mean()), float(b.mean()), p, test, interval, delta)


def _mcnemar(differences: Floats, group: Ints) -> float:
    """If A and B are equally good, a fair coin decides which of them leads in each group.

    A row on which both are right, or both wrong, has a lead of 0 and does not count.
    """
    leads = np.bincount(group, differences).astype(int)
    return binomial.coin_flip_tail(leads)


def _share_interval(differences: Floats, group: Ints, delta: float) -> _Interval:
    """The normal interval, after adding ½ to each of the four counts (Agresti and Min).

    The four are: only A errs, only B, both, and neither. Without the halves, a test set with
    hardly any disagreement would give an interval of hardly any width.
    """
    m = standard_errors.effective_size(differences, group, delta)
    only_a = (m * np.mean(differences > 0) + 1 / 2) / (m + 2)
    only_b = (m * np.mean(differences < 0) + 1 / 2) / (m + 2)
    variance = only_a + only_b - (only_a - only_b) ** 2
    reach = gaussian_cutoff(delta / 2) * math.sqrt(variance / (m + 2))
    return _around(only_a - only_b, reach, limit=1)


def _paired_t(differences: Floats, group: Ints, delta: float, unit: str) -> tuple[float, _Interval]:
    """How many of its standard errors is the mean difference away from 0?"""
    mean, pulls = float(differences.mean()), standard_errors.pulls(differences, group)
    standard_error, worth = standard_errors.length(pulls), standard_errors.equal_groups(group)
    if standard_error == 0:
        wording.warn_of_no_spread(f"A and B differ by the same amount in all {unit}")
        return _unanimous(mean, len(pulls)), (mean, mean)
    wording.warn_if_carried(pulls, unit)
    p = standard_errors.tail(mean / standard_error, worth)
    return p, _around(mean, standard_errors.cutoff(delta, worth) * standard_error)


def aucs(
    y_true: ArrayLike,
    score_a: ArrayLike,
    score_b: ArrayLike,
    pos_label: Any = None,
    *,
    groups: ArrayLike | None = None,
    delta: float = 0.05,
) -> Comparison:
    """Compare the AUCs of two models on one test set. A difference above 0 favours A.

    This is DeLong's test, a normal approximation. It warns where that is rough: with under 30
    rows or 10 groups of a class, and when a model has hardly any pairs in the wrong order.

    Parameters
    ----------
    y_true, score_a, score_b, pos_label : as for `metrics.rank`.
    groups, delta : as for `errors`.

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> y = np.repeat([1, -1], 100)
    >>> a = y / 2 + rng.normal(size=200)
    >>> aucs(y, a, a + rng.normal(size=200))
    A minus B: 0.0847, 95% interval 0.0275 to 0.142
    p = 0.0037 (paired DeLong test)
    AUC: A 0.787, B 0.702
    """
    positive, a, b = intervals.scores(y_true, score_a, score_b, pos_label, groups)
    group, delta = intervals.group_of_each_row(groups, len(a)), float(intervals.delta(delta))
    rarest = intervals.smaller_class(positive, group, wording.unit(groups))
    a, b = _pairs_in_order(positive, a), _pairs_in_order(positive, b)
    auc_a, auc_b = float(a[positive].mean()), float(b[positive].mean())

    # The difference is a mean over the positives, and also over the negatives. Both add to its
    # variance. A group can hold both, so add up what each group does before squaring.
    pulls = [
        standard_errors.pulls((a - b)[side], group[side], group.max() + 1)
        for side in (positive, ~positive)
    ]
    difference, standard_error = auc_a - auc_b, standard_errors.length(pulls[0] + pulls[1])

    if groups is not None:
        wording.warn_if_few(group, "groups")
    wording.warn_if_rare(rarest, wording.unit(groups))
    wording.warn_if_no_overlap(auc_a, auc_b, min(positive.sum(), (~positive).sum()))
    if standard_error == 0:
        wording.warn_of_no_spread("A and B differ by the same amount on every example")
        p, k = _unanimous(difference, rarest), 0.0
    elif groups is None:
        p, k = float(gaussian_tail(abs(difference) / standard_error)), gaussian_cutoff(delta / 2)
    else:
        worth = min(standard_errors.equal_groups(group[side]) for side in (positive, ~positive))
        p = standard_errors.tail(difference / standard_error, worth)
        k = standard_errors.cutoff(delta, worth)
    test = "paired DeLong test" + wording.by_groups(groups, group)
    interval = _around(difference, k * standard_error, limit=1)
    return Comparison("AUC", auc_a, auc_b, p, test, interval, delta)


def _pairs_in_order(positive: Bools, scores: NDArray[Any]) -> Floats:
    """For each example, the share of its pairs with the other class that are in the right order.

    A tie counts half. The mean over either class is the AUC.
    """

    def share_below(others: NDArray[Any], own: NDArray[Any]) -> Floats:
        others = np.sort(others)
        below, below_or_tied = others.searchsorted(own), others.searchsorted(own, "right")
        return (below + below_or_tied) / (2 * len(others))

    shares = np.empty(len(scores))
    shares[positive] = share_below(scores[~positive], scores[positive])
    shares[~positive] = 1 - share_below(scores[positive], scores[~positive])
    return shares


def methods(
    model_a: Any,
    model_b: Any,
    X: Any,
    y: ArrayLike,
    *,
    loss: _inputs.losses.Loss | None = None,
    groups: ArrayLike | None = None,
    pos_label: Any = None,
    seed: Seed = 0,
) -> Comparison:
    """Compare two learning methods by the combined 5×2 F test. A difference below 0 favours A.

    Five times over, the rows are halved at random, and both methods train on each half and are
    tested on the other. So it compares them at half of the training size. No test over folds is
    safe for every learner. At the 5% level, this one raised false alarms in 5% of data sets for a
    nearest-mean learner, but in 14% for one nearest neighbour.

    Parameters
    ----------
    model_a, model_b, X, y, loss, pos_label : as for `validation.cross_validate`. Leave the test
        set out of X and y. One loss judges both.
    groups : the group (the patient, say) of each row. The groups are then halved, not the rows.
    seed : decides the halves. Trying seeds until p is small makes p meaningless.

    Examples
    --------
    >>> from companion import polynomial
    >>> x = np.linspace(-1, 1, 60)
    >>> y = x**2 + np.random.default_rng(0).normal(0, 0.2, 60)
    >>> methods(polynomial.Model(2), polynomial.Model(1), x, y)
    A minus B: -0.102
    p = 0.0022 (5×2 F test)
    Error: A 0.0370, B 0.139
    For some learners this test raises too many false alarms.
    """
    loss = intervals.one_loss(loss, [model_a, model_b], y)
    grouped = groups is not None
    cv = splits.FiveByTwo(stratify=loss == "1-auc" and not grouped, grouped=grouped, seed=seed)
    a, b = (
        validation.cross_validate(model, X, y, cv=cv, loss=loss, groups=groups, pos_label=pos_label)
        for model in counted([model_a, model_b], 2, "methods")
    )
    group = intervals.group_of_each_row(groups, np.size(y))
    wording.warn_if_few(group, wording.unit(groups))
    differences = (a.fold_errors - b.fold_errors).reshape(5, 2)
    if differences.any() and (differences[:, 0] == differences[:, 1]).all():
        wording.warn_of_no_spread("A and B differ by the same amount on both halves of every run")
    test = "5×2 F test" + wording.by_groups(groups, group)
    return Comparison("Error", a.mean, b.mean, float(five_by_two(differences)), test)


def five_by_two(differences: Floats) -> Floats:
    """The p-value of Alpaydin's F test, from the differences of 5 runs × 2 halves (last axes).

    F is the mean square of all ten, over the variance between the two halves of a run.
    """
    from scipy.special import fdtrc

    size = np.mean(differences**2, axis=(-2, -1))
    noise = np.mean(np.var(differences, axis=-1, ddof=1), axis=-1)
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(size == 0, 1, fdtrc(10, 5, size / noise))


def _unanimous(difference: float, count: int) -> float:
    """With no spread to divide by: the chance that a coin favours one side `count` times."""
    return 2 * 0.5**count if difference else 1.0


def _around(centre: float, reach: float, limit: float = math.inf) -> _Interval:
    return float(max(centre - reach, -limit)), float(min(centre + reach, limit))
