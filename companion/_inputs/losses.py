"""The error of a fitted model on one held-out fold."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from companion import _inputs, metrics
from companion._inputs import checks
from companion._inputs.checks import Ints

Loss = str | Callable[[NDArray[Any], NDArray[Any]], ArrayLike]
FoldError = Callable[[Any, Any, Ints], float]  # of the model, the fold's X and the fold's rows

NAMES = ("squared", "absolute", "zero_one", "1-auc")
_PREDICTION = "Within the fold, the model's prediction"


def default(model: Any, y: NDArray[Any]) -> str:
    """Count mistakes where the task is plainly classification, and square them otherwise."""
    classifier = hasattr(model, "predict_proba") or hasattr(model, "decision_function")
    if classifier or y.dtype.kind not in "iuf" or _inputs.labels.classes(y) == [-1, 1]:
        return "zero_one"
    return "squared"


def fold_error(loss: Loss, y: NDArray[Any], pos_label: Any) -> FoldError:
    """Check that the loss suits y, before any model is trained."""
    if not callable(loss):
        checks.one_of(loss, "loss, unless it is a function of (y, prediction),", NAMES)
    if loss == "1-auc":
        return _pairs_out_of_order(y, pos_label)
    if pos_label is not None:
        raise ValueError('pos_label matters only with loss="1-auc". Leave it out.')
    if callable(loss):
        return _mean_of(loss, y)
    if loss == "zero_one":
        return _share_wrong(y)
    power = 2 if loss == "squared" else 1
    name = f'For loss="{loss}" (labels need loss="zero_one"), y'
    return _mean_of(
        lambda y, prediction: np.abs(y - checks.numbers(prediction, _PREDICTION)) ** power,
        checks.numbers(y, name),
    )


def _mean_of(loss: Callable[..., ArrayLike], y: NDArray[Any]) -> FoldError:
    def error(model: Any, X: Any, test: Ints) -> float:
        name = f"The loss on a fold of {len(test):,} rows"
        losses = checks.numbers(loss(y[test], _one_a_row(model.predict(X), X, test)), name)
        if losses.shape not in ((), test.shape):
            raise ValueError(f"{name} has shape {losses.shape}. Return one number, or one a row.")
        return float(losses.mean())

    return error


def _share_wrong(y: NDArray[Any]) -> FoldError:
    labels = _inputs.labels.classes(y)
    known = set(labels)

    def mistakes(y: NDArray[Any], prediction: NDArray[Any]) -> ArrayLike:
        for stray in set(prediction.tolist()) - known:
            raise ValueError(
                f"The model predicted {stray!r}, which is none of the labels "
                f"{_inputs.labels.listing(labels)}. Make predict return labels, or choose "
                'loss="1-auc" for scores or loss="squared" for measurements.'
            )
        return y.astype(object) != prediction.astype(object)

    return _mean_of(mistakes, y)


def _pairs_out_of_order(y: NDArray[Any], pos_label: Any) -> FoldError:
    labels = _inputs.labels.classes(y)
    _inputs.labels.positives(y, labels[-1] if pos_label is None else pos_label, name="y")

    def error(model: Any, X: Any, test: Ints) -> float:
        if len(_inputs.labels.classes(y[test])) < 2:
            raise ValueError(
                f"AUC needs both classes in every fold, but a fold of size {len(test):,} has one. "
                "Pooling the folds is no cure: it can give AUC 0 to a learner that knows nothing. "
                "Use splits.KFold(K, stratify=True), with K at most the size of the rarer class."
            )
        # scikit-learn's scores point to the last of classes_, whichever the caller calls positive.
        positive = model.classes_[-1] if hasattr(model, "classes_") else pos_label
        if hasattr(model, "decision_function"):
            scores = model.decision_function(X)
        elif hasattr(model, "predict_proba") and hasattr(model, "classes_"):
            scores = np.asarray(model.predict_proba(X))[:, -1]
        else:
            scores, positive = model.predict(X), pos_label
        is_positive = _inputs.labels.positives(y[test], positive, name="y")
        return 1 - metrics.rank(is_positive, _one_a_row(scores, X, test)).auc

    return error


def _one_a_row(values: Any, X: Any, test: Ints) -> NDArray[Any]:
    result = checks.array(values, _PREDICTION)
    if result.shape not in ((len(test),), (len(test), 1)):
        raise ValueError(
            f"predict must return one value for each row, but for {len(test):,} rows it returned "
            + ("None." if values is None else f"shape {result.shape}.")
        )
    if hasattr(values, "iloc") and hasattr(X, "iloc") and not values.index.equals(X.index):
        renumbered = list(values.index) == list(range(len(test)))
        if not renumbered and set(values.index) == set(X.index):
            raise ValueError(
                "predict returned the rows in another order than it was given them, as a sort or "
                "a groupby does. End it with .loc[X.index]."
            )
    return result.reshape(-1)
