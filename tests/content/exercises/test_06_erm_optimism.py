"""Correct answers, written differently from the solutions. test_every_exercise.py checks them."""

import numpy as np
import pytest

from companion import exercises, risk


def erm_slope(x, y):
    return np.linalg.lstsq(x[:, None], y)[0][0]


def training_and_test_error(x, y, x_test, y_test, degree):
    w = np.polyfit(x, y, degree)
    return [np.square(np.polyval(w, u) - v).mean() for u, v in [(x, y), (x_test, y_test)]]


def test_the_risk_of_the_five_points():
    task = risk.FourPoints()
    w = task.fit([1, -1, 1, 1, -1], [1, -1, -1, 1, -1])
    assert exercises.risk_of_five_points.answer == pytest.approx(task.true_risk(w))
