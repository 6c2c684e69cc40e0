"""Handling someone else's model without changing it: what it is made of, how to fit and ask it."""

import copy
import inspect
import sys
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from companion._inputs import checks, labels

_PREDICTION = "Within the fold, the model's prediction"
# Their models fill a missing value, allow for it or refuse it. None computes with it unawares.
_CAREFUL = {"companion", "sklearn", "xgboost", "lightgbm", "catboost"}


def check(model: Any) -> None:
    """Refuse what cannot be trained."""
    if isinstance(model, type):
        raise ValueError(f"model is a class. Add brackets to make a model: {model.__name__}().")
    for method in ("fit", "predict"):
        if not callable(getattr(model, method, None)):
            raise ValueError(
                f"model needs the methods fit(X, y) and predict(X), but this "
                f"{type(model).__name__} has no {method}. The model comes first, then X and y."
            )


def check_fitted(model: Any) -> None:
    """Refuse what cannot predict."""
    if isinstance(model, type) or not callable(getattr(model, "predict", None)):
        cure = "Pass its .model." if hasattr(model, "validation_errors") else "Fit a model first."
        if model is None:
            cure = "If its fit returns nothing, call model.fit(X, y) first and then pass model."
        raise ValueError(
            f"A test needs a model with predict(X), but got a {type(model).__name__}. {cure}"
        )


def named(models: Any) -> list[Any]:
    """Read name -> model, and list the models."""
    if not isinstance(models, Mapping) or not models:
        raise ValueError('models must give each model a name, as in {"line": polynomial.Model(1)}.')
    return list(models.values())


def fitted_copy(model: Any, X: Any, y: NDArray[Any], groups: Any = None) -> Any:
    """Train a copy. Its `fit` may return itself, a new predictor, a part of itself, or nothing."""
    # scikit-learn's own copy also forgets an earlier fit, which may have seen the held-out rows.
    fresh = getattr(type(model), "__sklearn_clone__", copy.deepcopy)(model)
    before = _attributes(fresh)
    keyword = None if groups is None else _groups_keyword(fresh)
    returned = fresh.fit(X, y, **({keyword: groups} if keyword else {}))
    if returned is fresh or not hasattr(returned, "predict"):
        return fresh
    if any(returned is part for part in parts(fresh)):  # `return self.knn.fit(X, y)`
        return fresh
    untouched = list(map(id, before)) == list(map(id, _attributes(fresh)))
    return returned if isinstance(returned, type(fresh)) or untouched else fresh


def _groups_keyword(model: Any) -> str | None:
    """The keyword under which `fit` takes the groups, if the model splits its rows again."""
    if _library(model) == "sklearn" and hasattr(model, "steps"):
        name, last = model.steps[-1]
        inner, routed = _groups_keyword(last), sys.modules["sklearn"].get_config()
        return inner if not inner or routed["enable_metadata_routing"] else f"{name}__{inner}"
    cv = getattr(model, "cv", None)
    by_group = getattr(cv, "grouped", False) or "Group" in type(cv).__name__
    parameters = inspect.signature(model.fit).parameters
    takes_any = any(p.kind is p.VAR_KEYWORD for p in parameters.values())
    return "groups" if "groups" in parameters or (by_group and takes_any) else None


def parts(model: Any) -> Iterator[Any]:
    """Yield the model and all the models and transformers inside it."""
    waiting, seen = [model], set()
    while waiting:
        thing = waiting.pop()
        if id(thing) in seen or isinstance(thing, type):
            continue
        seen.add(id(thing))
        if isinstance(thing, list | tuple | dict):
            waiting += list(thing.values() if isinstance(thing, dict) else thing)[:100]
        elif hasattr(type(thing), "fit") or hasattr(type(thing), "predict"):
            yield thing
            waiting += _attributes(thing)


def _attributes(model: Any) -> list[Any]:
    slots = [getattr(model, name, None) for name in getattr(type(model), "__slots__", ())]
    shared = [value for name, value in vars(type(model)).items() if not name.startswith("__")]
    return [*getattr(model, "__dict__", {}).values(), *slots, *shared]


def _library(model: Any) -> str:
    return type(model).__module__.partition(".")[0]


def candidates(model: Any) -> list[Any]:
    """The models among which a `Tuned` chooses. Any other model is its own only candidate."""
    if _library(model) == "companion" and hasattr(model, "models"):
        return [found for inner in model.models.values() for found in candidates(inner)]
    return [model]


def minds_gaps(model: Any) -> bool:
    """Whether a missing value is sure to be filled, allowed for or refused."""
    found = list(parts(model))
    fills = any("Imputer" in type(part).__name__ for part in found)
    return fills or all(_library(part) in _CAREFUL for part in [model, *found])


def takes_pairs(model: Any) -> bool:
    """Whether its X is a table of kernels or distances between examples."""
    options = (getattr(part, name, None) for part in parts(model) for name in ("kernel", "metric"))
    return any(isinstance(option, str) and option == "precomputed" for option in options)


def is_classifier(model: Any) -> bool:
    """Whether the model plainly predicts classes."""
    return hasattr(model, "predict_proba") or hasattr(model, "decision_function")


def is_regressor(model: Any) -> bool:
    """Whether the model plainly predicts measurements."""
    return all(
        found.__sklearn_tags__().estimator_type == "regressor"
        if hasattr(type(found), "__sklearn_tags__")
        else type(found).__module__ == "companion.polynomial"
        for found in candidates(model)
    )


def predictions(model: Any, X: Any) -> NDArray[Any]:
    """What the model predicts, one value a row."""
    return _one_a_row(model.predict(X), X)


def score_method(model: Any, first: str = "predict_proba") -> str:
    """The method that gives the model's scores."""
    methods = (first, "predict_proba", "decision_function")
    return next((method for method in methods if hasattr(model, method)), "predict")


def scores(model: Any, X: Any, method: str, classes: list[Any], positive: Any) -> NDArray[Any]:
    """One score a row, higher for the `positive` one of the two `classes`."""
    known = list(getattr(model, "classes_", []))
    if method == "predict":
        values = predictions(model, X)
        return (values == positive) * 1.0 if set(values.tolist()) <= set(classes) else values
    values = getattr(model, method)(X)
    if known and set(known) != set(classes):
        raise ValueError(
            f"The model was trained on the labels {labels.listing(np.array(known).tolist())}, but "
            f"its scores must tell {labels.listing(classes)} apart. Every training set needs both "
            "classes: use a stratified split, or more data."
        )
    if np.shape(values)[1:] == (2,):
        table = checks.numbers(values, _PREDICTION, finite=False)
        column = known.index(positive) if known else _column(model, X, table, classes, positive)
        return _one_a_row(table[:, column], X)
    values = _one_a_row(values, X)
    if known and known[-1] != positive:  # scikit-learn's scores point to the last of classes_
        return 1 - values if method == "predict_proba" else -values
    return values


def _column(model: Any, X: Any, table: NDArray[Any], classes: list[Any], positive: Any) -> int:
    """With no classes_ to say which column is the positive class's, the predictions may."""
    predicted, decided = predictions(model, X), table[:, 0] != table[:, 1]
    agrees = ((table[:, 1] > table[:, 0]) == (predicted == positive))[decided]
    if set(predicted.tolist()) == set(classes) and agrees.size and not agrees.any():
        return 0
    if positive == classes[-1] or agrees.all():
        return 1
    if not agrees.any():
        return 0
    raise ValueError(
        f"It is unclear which column of the model's scores belongs to {positive!r}. "
        "In fit, set self.classes_ to the labels in the order of the columns."
    )


def _one_a_row(values: Any, X: Any) -> NDArray[Any]:
    result, m = checks.array(values, _PREDICTION), X.shape[0]
    if result.shape not in ((m,), (m, 1)):
        raise ValueError(
            f"predict must return one value for each row, but for {m:,} rows it returned "
            + ("None." if values is None else f"shape {result.shape}.")
        )
    if hasattr(values, "iloc") and hasattr(X, "iloc") and not values.index.equals(X.index):
        renumbered = list(values.index) == list(range(m))
        if not renumbered and set(values.index) == set(X.index):
            raise ValueError(
                "predict returned the rows in another order than it was given them, as a sort or "
                "a groupby does. End it with .loc[X.index]."
            )
    return result.reshape(-1)
