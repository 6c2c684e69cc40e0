"""Put a test set aside, choose a model without it, and open it once."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from companion import _inputs, splits
from companion._display import results
from companion._display.progress import counted
from companion._inputs import checks, folds, openings
from companion._inputs.checks import Ints, Seed
from companion._inputs.examples import Examples
from companion._inputs.losses import Judge, Loss
from companion.reports import Report, measure

__all__ = ["SealedTestSet", "Selection", "Tuned", "select", "set_aside"]


def set_aside(
    X: Any,
    y: ArrayLike,
    *,
    test_share: float = 0.2,
    stratify: bool = False,
    groups: ArrayLike | None = None,
    last: bool = False,
    seed: Seed = 0,
) -> tuple[Any, NDArray[Any], SealedTestSet]:
    """Seal a test set that is new to a model in the way in which its future data will be.

    A random share of the rows suits iid data only. Give at most one of the three other kinds.

    Parameters
    ----------
    X, y : one row, and one number or label, for each example.
    test_share : the share to seal, rounded to whole rows or groups. Each side keeps at least one.
    stratify : seal that share of each class.
    groups : the group (the patient, say) of each row. Seal that share of the groups, whole.
    last : seal the last rows. Sort them by time first, the oldest on top.
    seed : decides which rows.

    Returns
    -------
    X_rest, y_rest : the other rows, in their order. A DataFrame stays a DataFrame.
    test : the `SealedTestSet`. ``groups[test.rest]`` are the groups of the other rows.

    Examples
    --------
    >>> x, y, test = set_aside(range(50), range(50), test_share=0.2)
    >>> len(x), test
    (40, SealedTestSet(m=10, times_opened=0))
    >>> print(set_aside(range(10), range(10), last=True)[2].rest)
    [0 1 2 3 4 5 6 7]
    """
    folds.one_kind(stratify=stratify, groups=groups is not None, last=last)
    data = Examples.read(X, y, groups)
    n, holdout = len(data.y), _holdout(test_share, groups, seed, stratify)
    if last:
        _inputs.examples.warn_unless_in_time_order(X)
        rest, rows = np.split(np.arange(n), [n - holdout.size(n)])
    else:
        rest, rows = next(holdout.split(data.X, data.y, data.groups))
    test = SealedTestSet(data.X, data.y, rows, groups=data.groups, last=last)
    return data.rows(rest), data.y[rest], test


class SealedTestSet:
    """What `set_aside` seals. It shows no rows until it is opened, and counts each opening.

    `len` gives its size m, and `rest` the positions of the rows that were not sealed.
    """

    def __init__(
        self, X: Any, y: NDArray[Any], rows: Ints, *, groups: Any = None, last: bool = False
    ) -> None:
        self.rest = splits.hold_out(rows, len(y))[0]
        self._data = Examples(X, y, groups).part(rows)
        self._all_y = y.copy()  # a small test set may lack a label that a model predicts
        self._last, self._fingerprint = last, openings.fingerprint(X, y, rows)
        self._times_opened = 0

    @property
    def times_opened(self) -> int:
        """How often it has been opened, for one error or for a report."""
        return self._times_opened

    def open(self, model: Any, *, loss: Loss | None = None, pos_label: Any = None) -> float:
        """Give the test error of a fitted model. From the second time on, also warn.

        Parameters
        ----------
        model : a fitted model with ``predict(X)``, trained without these rows.
        loss, pos_label : as for `validation.cross_validate`.

        Examples
        --------
        >>> from companion import polynomial
        >>> x, y, test = set_aside(range(10), [3] * 10)
        >>> print(f"{test.open(polynomial.fit(x, y + 2, 0)):.1f}", test.times_opened)
        4.0 1
        """
        error = self._judge([model], loss, pos_label).error(model, np.arange(len(self)))
        self._count_opening(report=False)
        return error

    def report(
        self,
        models: Mapping[Any, Any],
        *,
        thresholds: Mapping[Any, float] | None = None,
        loss: Loss | None = None,
        pos_label: Any = None,
        delta: float = 0.05,
    ) -> Report:
        """Open the test set once, for all the finished models: errors, intervals and scores.

        A second report on these rows warns, even if they have been sealed anew.

        Parameters
        ----------
        models : name -> a fitted model, trained and chosen without these rows.
        thresholds : name -> threshold. Such a model predicts the positive class wherever its
            score reaches the threshold. Choose it on `validation.out_of_fold_scores`.
        loss : as for `validation.cross_validate`. One loss judges all the models.
        pos_label : the class that high scores point to. Scores and thresholds need it, unless
            y is ±1, 0/1 or booleans.
        delta : the accepted probability that an interval misses its model's true error.

        Examples
        --------
        >>> from companion import imbalance
        >>> x, y, test = set_aside(range(100), [-1] * 70 + [1] * 30, stratify=True)
        >>> test.report({"linear": imbalance.fit(x, y)}, thresholds={"linear": np.inf}).errors
        {'linear': 0.3}
        """
        auc_label = pos_label if loss == "1-auc" else None
        judge = self._judge(_inputs.models.named(models), loss, auc_label)
        report = measure(models, judge, thresholds, pos_label, delta, in_time=self._last)
        self._count_opening(report=True)
        return report

    def _judge(self, models: list[Any], loss: Loss | None, pos_label: Any) -> Judge:
        for model in models:
            _inputs.models.check_fitted(model)
        self._data.warn_of_gaps(models)
        return Judge(self._data, models, loss, pos_label, all_y=self._all_y)

    def _count_opening(self, *, report: bool) -> None:
        self._times_opened += 1
        openings.record(self._fingerprint, self._times_opened, report=report)

    def __len__(self) -> int:
        return len(self._data.y)

    def __repr__(self) -> str:
        return f"SealedTestSet(m={len(self)}, times_opened={self._times_opened})"


@dataclass(frozen=True, eq=False)
class Selection:
    """What `select` returns.

    Attributes
    ----------
    best : the name of the model with the least validation error; of equals, the first.
    model : a fitted copy of that model.
    validation_errors : name -> validation error. The winner's is optimistic, because it won.
    """

    best: Any
    model: Any
    validation_errors: dict[Any, float]

    def __repr__(self) -> str:
        return results.choice(f"Best model: {self.best}", "model", self.validation_errors)


def select(
    models: Mapping[Any, Any],
    X: Any,
    y: ArrayLike,
    *,
    cv: Any = None,
    groups: ArrayLike | None = None,
    validation_share: float = 0.25,
    retrain: bool = True,
    loss: Loss | None = None,
    pos_label: Any = None,
    seed: Seed = 0,
) -> Selection:
    """Validate all the models on the same rows, and keep the one that does best.

    Parameters
    ----------
    models : name -> an object with ``fit(X, y)`` and ``predict(X)``. Copies of them are trained.
    X, y : the rows that `set_aside` left. The test set takes no part in the choice.
    cv, groups : as for `validation.cross_validate`. Without `cv`, one random share of the rows
        validates, or of the groups if there are any.
    validation_share : that share.
    retrain : train the winner again, on all of these rows. With several folds it must be.
    loss, pos_label : as for `validation.cross_validate`. One loss judges all the models.
    seed : decides which rows validate, unless `cv` is a splitter with a seed of its own.

    Examples
    --------
    >>> from companion import polynomial
    >>> x, y, test = set_aside(range(20), [2 * x + 1 for x in range(20)])
    >>> choice = select({"flat": polynomial.Model(0), "line": polynomial.Model(1)}, x, y, cv=4)
    >>> print(choice.best, choice.model, f"{test.open(choice.model):.3f}")
    line 1 + 2x 0.000
    """
    learners, retrain = _inputs.models.named(models), checks.switch(retrain, "retrain")
    data = Examples.read(X, y, groups, learners)
    judge = Judge(data, learners, loss, pos_label, choosing=True)
    share = checks.share(validation_share, "validation_share")
    cv = _holdout(share, groups, seed) if cv is None else splits.splitter(cv, groups, seed)

    errors: dict[Any, list[float]] = {name: [] for name in models}
    fitted = {}
    for fold, (train, validate) in enumerate(folds.pairs(cv, data.X, data.y, groups, None)):
        if fold and not retrain:
            raise ValueError("Several folds leave no single fit to keep. Leave retrain=True.")
        for name in counted(models, len(models), "models"):
            predictor = data.fitted_copy(models[name], train)
            errors[name].append(judge.error(predictor, validate))
            fitted[name] = None if retrain else predictor
    means = {name: float(np.mean(errors[name])) for name in models}
    best = min(means, key=means.__getitem__)
    final = data.fitted_copy(models[best], np.arange(len(data.y))) if retrain else fitted[best]
    return Selection(best, final, means)


class Tuned:
    """A model whose `fit` selects. Cross-validating it is nested cross-validation.

    The choice is then made anew inside each fold, so the estimate pays for it, as the winner's
    own validation error does not.

    Parameters
    ----------
    models, cv, loss, pos_label, seed : as for `select`.

    Attributes
    ----------
    selection : after `fit`, what `select` returned. `best` and `model` are those of it.

    Examples
    --------
    >>> from companion import polynomial
    >>> tuned = Tuned({degree: polynomial.Model(degree) for degree in range(2)}, cv=3)
    >>> tuned.fit(range(9), range(9)).best
    1
    """

    def __init__(
        self,
        models: Mapping[Any, Any],
        cv: Any = 5,
        *,
        loss: Loss | None = None,
        pos_label: Any = None,
        seed: Seed = 0,
    ) -> None:
        for model in _inputs.models.named(models):
            _inputs.models.check(model)
        self.models, self.cv = dict(models), cv
        self._options = {"loss": loss, "pos_label": pos_label, "seed": folds.fixed(seed)}
        self.selection: Selection | None = None

    def fit(self, X: Any, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Select the best of the models on these rows, and train it on all of them."""
        self.selection = select(self.models, X, y, cv=self.cv, groups=groups, **self._options)
        return self

    def predict(self, X: Any) -> Any:
        """Predict with the winner."""
        if self.selection is None:
            raise ValueError("This model has not been fitted. Call .fit(X, y) first.")
        return self.selection.model.predict(X)

    def __getattr__(self, name: str) -> Any:
        """Give scores if the winner does or, before `fit`, if any of the models does."""
        if name in ("best", "model") and self.selection:
            return getattr(self.selection, name)
        if name in ("predict_proba", "decision_function", "classes_", "__sklearn_tags__"):
            for model in [self.selection.model] if self.selection else self.models.values():
                if hasattr(model, name):
                    return getattr(model, name)
        raise AttributeError(f"This Tuned has no {name}. Has it been fitted?")

    def __sklearn_clone__(self) -> Tuned:
        return Tuned(self.models, self.cv, **self._options)

    def __sklearn_is_fitted__(self) -> bool:
        return self.selection is not None

    def __repr__(self) -> str:
        return str(self.selection or f"Tuned({len(self.models)} models, cv={self.cv})")


def _holdout(share: float, groups: Any, seed: Seed, stratify: bool = False) -> splits.Holdout:
    kind = splits.Holdout if groups is None else splits.GroupedHoldout
    return kind(share, stratify=stratify, seed=seed)
