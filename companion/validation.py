"""Cross-validation: train without a fold, measure on that fold, and average over the folds.

Run it on the training and validation part only, with the test set put aside first.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from companion import splits
from companion._display import results
from companion._inputs import checks, folds
from companion._inputs.checks import Floats, Ints
from companion._inputs.examples import Examples
from companion._inputs.folds import Progress
from companion._inputs.losses import Judge, Loss
from companion._inputs.scorer import Scorer
from companion._numerics import polynomial_folds

__all__ = ["DegreeErrors", "FoldErrors", "cross_validate", "out_of_fold_scores", "polynomial_cv"]


@dataclass(frozen=True, eq=False)
class FoldErrors:
    """What `cross_validate` returns.

    Attributes
    ----------
    fold_errors : the mean loss on each held-out fold.
    mean : their mean, which is the cross-validation estimate.
    loss : the loss that was used.
    """

    fold_errors: Floats
    mean: float
    loss: Loss

    def __repr__(self) -> str:
        return results.fold_errors(self.fold_errors.tolist(), self.mean, self.loss)


@dataclass(frozen=True, eq=False)
class DegreeErrors:
    """What `polynomial_cv` returns.

    Attributes
    ----------
    degrees : the degrees, in the order given.
    fold_errors : mean squared errors, with a row for each degree and a column for each fold.
    mean : the mean over the folds, for each degree.
    best_degree : the degree with the least mean; of those that differ by rounding, the lowest.
    """

    degrees: Ints
    fold_errors: Floats
    mean: Floats
    best_degree: int

    def __repr__(self) -> str:
        errors = dict(zip(self.degrees.tolist(), self.mean.tolist(), strict=True))
        return results.choice(f"Best degree: {self.best_degree}", "degree", errors)


def cross_validate(
    model: Any,
    X: Any,
    y: ArrayLike,
    *,
    cv: Any = 5,
    loss: Loss | None = None,
    groups: ArrayLike | None = None,
    pos_label: Any = None,
    progress: Progress | None = None,
) -> FoldErrors:
    """Estimate the risk of a learning method.

    Parameters
    ----------
    model : an object with ``fit(X, y)`` and ``predict(X)``. Each fold trains a copy of it, so
        a model of your own should be new, or have a ``fit`` that starts afresh.
    X : one row for each example. A DataFrame reaches the model as a DataFrame.
    y : one number or label for each example.
    cv : a splitter of ours or of scikit-learn's, a number of shuffled folds, or a list of
        ``(train, test)`` positions. Splits times rows can be 100 million at most.
    loss : "squared", "absolute", "zero_one", "1-auc", or a function of ``(y, prediction)`` that
        returns the losses or their mean. The default is "zero_one" for words, booleans, ±1 and
        models with ``predict_proba`` or ``decision_function``, and otherwise "squared".
    groups : the group of each row, for a splitter that keeps groups together, as a number of
        folds then does. A model that splits its rows again is given their groups too.
    pos_label : for "1-auc", the class that high scores point to, where that is not plain.
    progress : called with (folds done, folds in all) after each fold. Without it, a notebook
        shows the progress of long work in a line of its own.

    Examples
    --------
    >>> from companion import polynomial
    >>> halves = splits.KFold(2, shuffle=False)
    >>> result = cross_validate(polynomial.Model(0), [1, 2, 3, 4], [0, 0, 6, 6], cv=halves)
    >>> print(result.fold_errors.round(6), round(result.mean, 6))
    [36. 36.] 36.0
    """
    data = Examples.read(X, y, groups, [model])
    judge = Judge(data, [model], loss, pos_label)

    errors = []
    for train, test in folds.pairs(splits.splitter(cv, groups), data.X, data.y, groups, progress):
        predictor = data.fitted_copy(model, train)
        errors.append(judge.error(predictor, test))
    return FoldErrors(np.array(errors), float(np.mean(errors)), judge.loss)


def out_of_fold_scores(
    model: Any,
    X: Any,
    y: ArrayLike,
    *,
    cv: Any = 5,
    groups: ArrayLike | None = None,
    pos_label: Any = None,
    progress: Progress | None = None,
) -> Floats:
    """Score each row with a copy of the model that was trained without it.

    Choose a threshold on these scores. The test set's report has scores on the same scale.

    Parameters
    ----------
    model, X, y, groups, progress : as for `cross_validate`.
    cv : as for `cross_validate`, but no row may be held out twice.
    pos_label : the class that high scores point to. Needed unless y is ±1, 0/1 or booleans.

    Returns
    -------
    The positive class's column of ``predict_proba``; for a model without one, its
    ``decision_function``, or else its prediction. NaN for a row that was never held out.

    Examples
    --------
    >>> from companion import polynomial
    >>> y, cv = [0, 1, 1, 1, 0, 0], splits.Forward(2)
    >>> print(out_of_fold_scores(polynomial.Model(0), range(6), y, cv=cv).round(2))
    [ nan  nan 0.5  0.5  0.75 0.75]
    """
    data = Examples.read(X, y, groups, [model])
    scorer = Scorer(data, model, pos_label)

    scores = np.full(len(data.y), np.nan)
    for train, test in folds.pairs(splits.splitter(cv, groups), data.X, data.y, groups, progress):
        folds.held_out_once(test, scored=~np.isnan(scores))
        predictor = data.fitted_copy(model, train)
        scores[test] = scorer.scores(predictor, test)
    return scores


def polynomial_cv(
    x: ArrayLike,
    y: ArrayLike,
    degrees: ArrayLike | Iterable[int],
    *,
    cv: Any = 5,
    groups: ArrayLike | None = None,
    progress: Progress | None = None,
) -> DegreeErrors:
    """Cross-validate least-squares polynomials of several degrees, all on the same folds.

    It gives what `cross_validate` gives for each `polynomial.Model(degree)`, far sooner.

    Parameters
    ----------
    x, y : one number for each example.
    degrees : those to compare, each from 0 to 30. Every training set needs more distinct values
        of x than the highest of them.
    cv, groups, progress : as for `cross_validate`. Leave-one-out needs no refits here, so it
        takes up to a million rows.

    Examples
    --------
    >>> x = np.arange(10)
    >>> result = polynomial_cv(x, x**2, range(5), cv=splits.LeaveOneOut())
    >>> result.fold_errors.shape, result.best_degree
    ((5, 10), 2)
    """
    n = checks.count_rows(x, y, groups)
    x, y, wanted = checks.vector(x, "x"), checks.vector(y, "y"), folds.degrees(degrees)
    size = np.abs(y).max()
    if size > 1e100 or 0 < size < 1e-100:
        raise ValueError(f"y reaches {size:.0e}, too far from 1 to square. Change its unit.")
    top, centred = int(wanted.max()), y - y.mean()  # a shift changes no error, and saves digits
    if folds.is_leave_one_out(cv) and groups is None:
        tell = progress or (lambda done, total: None)
        errors = polynomial_folds.leave_one_out(x, centred, top, lambda done: tell(done, n))
    else:
        pairs = folds.pairs(splits.splitter(cv, groups), x, y, groups, progress)
        errors = np.array(list(polynomial_folds.folds(x, centred, top, pairs))).T
    if wanted.tolist() != list(range(top + 1)):
        errors = errors[wanted]
    mean = errors.mean(axis=1)
    as_good = mean <= mean.min() * (1 + 1e-12) + (1e-14 * size) ** 2
    return DegreeErrors(wanted, errors, mean, int(wanted[as_good].min()))


def highest_degree(x: ArrayLike, cv: Any) -> int:
    """The highest degree for which every training set has enough distinct x."""
    x = checks.vector(x, "x")
    _, place, counts = np.unique(x, return_inverse=True, return_counts=True)
    if folds.is_leave_one_out(cv):
        distinct = len(counts) - int(counts.min() == 1)
    else:
        pairs = folds.pairs(splits.splitter(cv, None), x, None, None, None)
        distinct = min(int(np.count_nonzero(np.bincount(place[train]))) for train, _ in pairs)
    return min(distinct - 1, checks.MAX_DEGREE)
