"""What notebook 11 says about its examples."""

import re

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix, roc_auc_score

from companion import bounds, datasets, explorers, metrics, polynomial, selection, splits
from companion.validation import polynomial_cv
from tests.contents import cells

TUMOURS, CARS = datasets.tumours(), datasets.cars()
MALIGNANT = TUMOURS["diagnosis"] == "malignant"


def test_the_counts_and_the_auc_are_scikit_learns():
    view = explorers.own_scores(threshold=15)
    tn, fp, fn, tp = confusion_matrix(MALIGNANT, TUMOURS["radius"] >= 15).ravel()
    assert f"TP {tp}, FP {fp}, FN {fn}, TN {tn};" in view.summary
    assert f"AUC {roc_auc_score(MALIGNANT, TUMOURS['radius']):.3f}" in view.summary
    low, high = bounds.error_interval(fp + fn, 569)
    assert f"{low:.1%} to {high:.1%}" in view.summary
    assert high - low > 0.05
    assert "569 are enough" in view.summary
    view.controls["epsilon"].value = 0.03
    assert "569 are too few" in view.summary
    view.controls["positive"].value = "benign"
    assert "AUC 0.06" in view.summary
    assert "worse than chance" in view.summary
    view.close()


def test_the_examples_are_strong_and_useless():
    assert round(metrics.rank(MALIGNANT, TUMOURS["radius"]).auc, 2) == 0.94
    assert metrics.rank(MALIGNANT, TUMOURS["concave_points"]).auc > 0.95
    low, high = metrics.rank(MALIGNANT, TUMOURS["fractal_dimension"]).auc_interval()
    assert low < 0.5 < high


def unsealed(seed):
    return selection.set_aside(CARS["horsepower"], CARS["mpg"], seed=seed)[:2]


def test_five_by_two_leans_to_lower_degrees():
    def chosen(cv, seed):
        return polynomial_cv(*unsealed(seed), range(11), cv=cv).best_degree

    gaps = np.array(
        [
            chosen(splits.KFold(5, seed=s), s) - chosen(splits.FiveByTwo(seed=s), s)
            for s in range(40)
        ]
    )
    assert gaps[0] > 0
    assert (gaps > 0).sum() > 3 * (gaps < 0).sum()


def test_the_winner_often_wobbles_and_the_fits_differ_most_at_the_edges():
    wobbles = [winner_wobbles(seed) for seed in range(6)]
    assert wobbles[0]
    assert sum(wobbles) >= 4


def winner_wobbles(seed):
    x, y = unsealed(seed)
    results = [polynomial_cv(x, y, range(11), cv=splits.KFold(K)) for K in range(2, 21)]
    winners = {result.best_degree for result in results}
    assert (results[3].mean < 1.05 * results[3].mean.min()).sum() >= 3
    grid = np.linspace(x.min(), x.max(), 200)
    spread = np.ptp([polynomial.fit(x, y, degree).predict(grid) for degree in winners], axis=0)
    assert not np.quantile(x, 0.05) < grid[spread.argmax()] < np.quantile(x, 0.95)
    return len(winners) > 1


def test_the_own_model_and_the_scikit_learn_snippet(capsys):
    names = {}
    for cell in cells("11_your_own_data", "code"):
        if not cell.source.startswith(("explorers.", "exercises.")):
            exec(cell.source, names)
    errors = [float(e) / 100 for e in re.findall(r": error +([\d.]+)%", capsys.readouterr().out)]
    assert len(errors) == 5
    assert names["high"] - names["low"] > 2 * np.ptp(errors)

    prose = "\n".join(cell.source for cell in cells("11_your_own_data", "markdown"))
    exec(re.search(r"```python\n(.*?)```", prose, re.DOTALL)[1], names)
    ours, theirs = map(float, capsys.readouterr().out.split())
    assert ours == pytest.approx(theirs, abs=0.03)
    assert not hasattr(names["model"][-1], "coef_")
