"""What one opening of the test set tells: each model's error, and how far off it may be.

`selection.SealedTestSet.report` is the way in.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from companion import bounds, metrics
from companion._display import comparisons as wording
from companion._display import results
from companion._display.messages import warn
from companion._inputs import intervals, scorer
from companion._inputs.checks import Floats
from companion._inputs.losses import Judge, Loss
from companion._numerics import standard_errors

__all__ = ["Report"]

_BLOCKS = 10  # into which test rows that follow each other in time are cut


@dataclass(frozen=True, eq=False)
class Report:
    """The test results of several finished models. It shows as a table.

    Attributes
    ----------
    errors : name -> test error.
    intervals : name -> (low, high), which misses the true error in about `delta` of all test sets.
    y : the true labels or targets of the test rows.
    groups : what the intervals count, if not rows: the group of each test row or, for the last
        rows in time, its block of neighbours. Pass it on to `compare` and to the bootstrap.
    predictions : name -> what the model predicts for each test row, at its threshold if it has one.
    scores : name -> its score for each test row, where y has a positive class.
    loss, delta : those that were used.
    unit : "rows", "groups" or "blocks of time".
    """

    errors: dict[Any, float]
    intervals: dict[Any, tuple[float, float]]
    y: NDArray[Any]
    groups: NDArray[Any] | None
    predictions: dict[Any, NDArray[Any]]
    scores: dict[Any, Floats]
    loss: Loss
    delta: float
    unit: str

    def __repr__(self) -> str:
        return results.report_text(self)

    def _repr_html_(self) -> str:
        return results.report_html(self)


def measure(
    models: Mapping[Any, Any],
    judge: Judge,
    thresholds: Mapping[Any, float] | None,
    pos_label: Any,
    delta: float,
    *,
    in_time: bool,
) -> Report:
    """Ask each model about all the judge's rows, and give each error its interval."""
    test, delta = judge.examples, float(intervals.delta(delta))
    thresholds = scorer.thresholds(thresholds, models, judge.all_y, pos_label)
    m = len(test.y)
    rows, groups, unit = np.arange(m), test.groups, "rows" if test.groups is None else "groups"
    if in_time:  # neighbours err together, but long blocks of them are nearly independent
        groups, unit = rows * _BLOCKS // m, "blocks of time"

    errors, ends, predictions, scores = {}, {}, {}, scorer.Scores()
    for name, model in models.items():
        predictions[name] = judge.predictions(model, rows)
        if scorer.has_scores(judge.all_y, pos_label):
            asker = scorer.Scorer(test, model, pos_label, judge.all_y)
            scores[name] = asker.scores(model, rows)
            if name in thresholds:
                predictions[name] = asker.decisions(scores[name], thresholds[name])
        outputs = judge.outputs(model, rows, predictions[name])
        errors[name] = judge.error_of(outputs, test.y)
        ends[name] = _interval(judge, outputs, groups, delta)
        if in_time and _drifts(judge.row_losses(outputs, test.y)):
            warn(
                f"The errors of {name!r} rise and fall slowly over the {m:,} test rows, so these "
                "hold few independent stretches, and its interval may be too narrow. Test on a "
                "longer time, and say that the error changes with time."
            )
    if judge.loss == "squared" and _heavy_tailed(judge.all_y.astype(float), m):
        warn(
            "A few values of y lie far from all the others. Such rows can carry most of a squared "
            f"error, and {m:,} test rows may lack them, so the intervals may be too narrow. "
            'Predict the logarithm of y, or use loss="absolute".'
        )
    groups = None if groups is None else groups.copy()
    return Report(errors, ends, test.y.copy(), groups, predictions, scores, judge.loss, delta, unit)


def _interval(
    judge: Judge, outputs: NDArray[Any], groups: Any, delta: float
) -> tuple[float, float]:
    """An interval for a mean of losses, DeLong's for an AUC, and the bootstrap for all else."""
    y = judge.examples.y
    losses = judge.row_losses(outputs, y)
    if losses is not None:
        dearest = judge.dearest_mistake(outputs)
        if dearest is None or losses.min() == losses.max() > 0:
            return bounds.mean_interval(losses, groups=groups, delta=delta)
        return _cost_interval(losses, dearest, groups, delta)
    if judge.loss == "1-auc" and groups is None:
        low, high = metrics.rank(y == judge.classes[-1], outputs).auc_interval(delta)
        return 1 - high, 1 - low
    return bounds.bootstrap_interval(
        outputs, y, statistic=judge.error_of, groups=groups, delta=delta
    )


def _cost_interval(costs: Floats, dearest: float, groups: Any, delta: float) -> tuple[float, float]:
    """Fay and Feuer's interval for mistakes of unequal cost, from two gamma distributions.

    A test set may lack a rare, dear mistake by luck. So the upper end allows for one more.
    """
    from scipy.special import gammaincinv

    def quantile(mean: float, variance: float, p: float) -> float:
        return float(gammaincinv(mean**2 / variance, p) * variance / mean) if mean else 0.0

    group = intervals.group_of_each_row(groups, len(costs))
    wording.warn_if_few(group, wording.unit(groups))
    m = standard_errors.effective_size(costs, group, delta)
    mean, variance, one_more = float(costs.mean()), float(costs.var()) / m, dearest / m
    high = quantile(mean + one_more, variance + one_more**2, 1 - delta / 2)
    return quantile(mean, variance, delta / 2), min(high, dearest)


def _heavy_tailed(y: Floats, m: int) -> bool:
    """Whether y's kurtosis, which is 3 for a Gaussian, is too high for a mean of m squares."""
    squares = ((y - y.mean()) / (np.ptp(y) or 1)) ** 2
    return bool(np.mean(squares**2) > max(6, m / 100) * np.mean(squares) ** 2)


def _drifts(losses: Floats | None) -> bool:
    """Whether neighbouring quarters of a block have clearly correlated losses."""
    if losses is None:
        return False
    quarters = np.array_split(losses, min(4 * _BLOCKS, len(losses)))
    swing = np.array([quarter.mean() for quarter in quarters]) - losses.mean()
    return bool(np.ptp(swing) > 0 and swing[1:] @ swing[:-1] > 0.4 * (swing @ swing))
