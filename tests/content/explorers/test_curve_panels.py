"""The ROC and PR panels draw what `metrics` computes, with few points."""

import numpy as np
import pytest
from matplotlib.figure import Figure

from companion import metrics
from companion.authoring import theme
from companion.explorers._curve_panels import CurvePanels


@pytest.fixture
def panels():
    return CurvePanels(*Figure(theme.SIZE).subplots(1, 2))


def area(axes):
    x, y = axes.lines[-1].get_data()
    return np.trapezoid(y, x)


@pytest.mark.parametrize(("m", "decimals"), [(20, 0), (500, 9), (200_000, 1), (200_000, 9)])
def test_the_areas_drawn_are_the_auc_and_the_average_precision(panels, m, decimals):
    y = np.arange(m) % 5 == 0
    ranking = metrics.rank(y, np.round(np.random.default_rng(0).normal(y), decimals))
    panels.draw(ranking)
    assert area(panels.roc) == pytest.approx(ranking.auc, abs=1e-4)
    assert area(panels.pr) == pytest.approx(ranking.average_precision, abs=1e-4)
    assert list(panels.pr.lines[0].get_ydata()) == [0.2, 0.2]
    for axes in (panels.roc, panels.pr):
        assert len(axes.lines[-1].get_xdata()) < 10_000
        assert axes.get_box_aspect() == 1
        assert not any(line.get_animated() for line in axes.lines)


@pytest.mark.parametrize("threshold", [3, 2.5, 2, 0])
def test_a_traced_curve_ends_at_the_dot(panels, threshold):
    ranking = metrics.rank([1, -1, 1, -1], [3, 2, 2, 1])
    panels.curves(theme.ESTIMATE)(ranking, threshold)
    panels.dots()(ranking.at(threshold))
    for axes in (panels.roc, panels.pr):
        curve, dot = axes.lines
        assert list(curve.get_xydata()[-1]) == list(dot.get_xydata()[0])
