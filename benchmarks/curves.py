"""ROC curve, PR curve, AUC and average precision: one sort beside scikit-learn's four calls."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import sklearn.metrics

from companion import metrics
from companion._inputs.checks import Floats, Ints


def ours(y: Ints, scores: Floats) -> tuple[Any, ...]:
    ranking = metrics.rank(y, scores)
    fpr, tpr, _ = ranking.roc_curve()
    return fpr, tpr, *ranking.pr_curve(), ranking.auc, ranking.average_precision


def peer(y: Ints, scores: Floats) -> tuple[Any, ...]:
    fpr, tpr, _ = sklearn.metrics.roc_curve(y, scores, drop_intermediate=False)
    precision, recall, thresholds = sklearn.metrics.precision_recall_curve(y, scores)
    auc = sklearn.metrics.roc_auc_score(y, scores)
    average_precision = sklearn.metrics.average_precision_score(y, scores)
    # Its PR curve runs the other way, and ends on a point that no threshold gives.
    return fpr, tpr, precision[-2::-1], recall[-2::-1], thresholds[::-1], auc, average_precision


def cases() -> Iterator[tuple[Any, ...]]:
    rng = np.random.default_rng(0)
    for m, target in [(1_000, 15), (1_000_000, 5)]:
        y = np.where(rng.random(m) < 0.3, 1, -1)
        scores = rng.normal(size=m) + y / 2
        name = f"ROC, PR, AUC and average precision, {m:,} scores"
        yield name, target, partial(ours, y, scores), partial(peer, y, scores)
