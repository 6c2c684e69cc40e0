"""Correct answers, written differently from the solutions. test_every_exercise.py checks them."""

import numpy as np
import pytest
import sklearn.metrics

from companion import exercises, explorers, metrics


def precision_and_recall(y, s, theta):
    counts = metrics.rank(y, s).at(theta)
    return np.array([counts.precision, counts.recall])


def auc_from_pairs(y, s):
    return sklearn.metrics.roc_auc_score(y, s)


def roc_points(y, s):
    return sklearn.metrics.roc_curve(y, s, drop_intermediate=False)[:2]


def test_the_f_score_matches_scikit_learn():
    y, returned = np.repeat([[1, 0, 1], [1, 1, 0]], [30, 10, 90], axis=1)
    assert exercises.search_f_score.answer == pytest.approx(sklearn.metrics.f1_score(y, returned))


@pytest.mark.parametrize("kind", ["stable", "quicksort"])
@pytest.mark.parametrize("sign", [1, -1])
def test_the_notebooks_own_sort_is_told_that_it_splits_ties(kind, sign):
    def one_point_a_row(y, s):
        ranked = y[np.argsort(sign * s, kind=kind)[::-sign]]
        return [np.r_[0, np.cumsum(ranked == label)] / np.sum(y == label) for label in (-1, 1)]

    assert "ties" in exercises.roc_points.check(one_point_a_row).message


def test_one_score_gives_both_of_the_spam_filters_values():
    view = explorers.prevalence()
    assert "true average precision 0.92" in view.summary
    view.controls["prevalence"].value = 0.02
    assert round(float(view.summary.split("precision ")[1][:5]), 2) == 0.38
    view.close()
