"""What notebook 10 says about its figures and cells."""

import re
from functools import cache
from itertools import combinations

import numpy as np
import pytest
import sklearn.metrics

from companion import datasets, explorers, metrics
from tests.content.notebooks.summaries import reader

SEEDS = range(5)
TUMOURS = datasets.tumours()
MALIGNANT = TUMOURS["diagnosis"] == "malignant"


@cache
def staged(name, seed):
    """An explorer's summary, as a function of its controls in their order."""
    explorer = explorers.CATALOG[name]
    summary = reader(explorer, seed)
    return lambda *values: summary(**dict(zip(explorer.controls, values, strict=True)))


def read(pattern, summary):
    """The numbers that stand where the pattern has a #."""
    return np.array(re.search(pattern.replace("#", r"(\d+\.?\d*)"), summary).groups(), float)


def counts(seed, theta, separation):
    summary = staged("threshold", seed)(theta, separation)
    tp, fp = read("returns # of the 300 .* and # of the 700", summary)
    return metrics.Counts(tp, fp, 300 - tp, 700 - fp)


def test_the_first_explorer_opens_on_the_scores_of_the_cells():
    y = np.repeat([1, -1], [300, 700])
    s = np.random.default_rng(0).normal(size=1000) + y * 1.5 / 2
    (tn, fp), (fn, tp) = sklearn.metrics.confusion_matrix(y == 1, s >= 0)
    assert counts(0, 0, 1.5) == (tp, fp, fn, tn)
    assert f"AUC {sklearn.metrics.roc_auc_score(y, s):.3f}" in reader(explorers.threshold)()


def test_the_worked_list_of_five():
    y, s = [1, -1, -1, 1, -1], [9, 7, 6, 4, 1]
    precision, recall, _ = metrics.rank(y, s).pr_curve()
    assert precision == pytest.approx([1, 1 / 2, 1 / 3, 1 / 2, 2 / 5])
    assert recall == pytest.approx([1 / 2, 1 / 2, 1 / 2, 1, 1])
    assert sklearn.metrics.average_precision_score(y, s) == pytest.approx(3 / 4)
    assert sklearn.metrics.roc_auc_score(y, s) == pytest.approx(2 / 3)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_dot_runs_from_nothing_to_everything(seed):
    assert "Precision is undefined, because" in staged("threshold", seed)(6, 4)
    assert counts(seed, 6, 4) == (0, 0, 300, 700)
    assert counts(seed, -6, 4) == (300, 700, 0, 0)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_higher_threshold_never_raises_a_rate_but_can_lower_precision(seed):
    steps = [counts(seed, theta, 0) for theta in np.arange(26) / 10]
    assert (np.diff([(step.recall, step.fpr) for step in steps], axis=0) <= 0).all()
    changes = np.diff(np.round([step.precision for step in steps], 2))
    assert changes.min() < 0 < changes.max()
    assert counts(seed, 1, 1.5).precision > counts(seed, -1, 1.5).precision


@pytest.mark.parametrize("seed", SEEDS)
def test_separation_lifts_both_curves_from_their_chance_levels(seed):
    update = staged("threshold", seed)
    areas = [read("AUC #, average precision #", update(0, gap)) for gap in range(5)]
    assert areas[0] == pytest.approx([0.5, 0.3], abs=0.05)
    assert (np.diff(areas, axis=0) > 0).all()


def test_the_roc_curve_and_its_dot_stay_put_while_average_precision_sinks():
    summaries = [staged("prevalence", 0)(share, 2) for share in (0.9, 0.5, 0.01, 0.001)]
    assert all("AUC is 0.921" in text and "rate is 12.3%" in text for text in summaries)
    assert (np.diff([read("average precision #", text)[0] for text in summaries]) < 0).all()


def test_about_15_in_16_alarms_are_false_in_the_town():
    (precision,) = read("and its precision #%", staged("prevalence", 0)(0.01, 2))
    assert round(100 / precision) == 16


def measured(seed, prevalence, separation):
    positive = np.arange(10_000) < round(10_000 * prevalence)
    ranking = metrics.rank(positive, np.random.default_rng(seed).normal(separation * positive))
    return np.array([ranking.auc, ranking.average_precision])


@pytest.mark.parametrize("seed", SEEDS)
def test_rare_positives_leave_the_auc_and_sink_average_precision(seed):
    even, rare = measured(seed, 0.5, 2), measured(seed, 0.01, 2)
    assert rare[0] == pytest.approx(even[0], abs=0.04)
    assert rare[1] < even[1] / 2


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("prevalence", [0.1, 0.5, 0.9])
def test_random_scores_get_a_half_and_the_prevalence(seed, prevalence):
    assert measured(seed, prevalence, 0) == pytest.approx([0.5, prevalence], abs=0.03)


def test_ten_positives_make_an_unsteady_curve():
    even, rare = (np.std([measured(s, share, 2) for s in SEEDS], axis=0) for share in (0.5, 0.001))
    assert (rare > 3 * even).all()


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("rounding", [0.01, 0.25, 1])
def test_the_auc_counts_the_cells(seed, rounding):
    summary = staged("ranked_list", seed)(20, rounding, False)
    right, tied, auc = read("# are in the right order and # tied: AUC #", summary)
    assert auc == pytest.approx((right + tied / 2) / 96, abs=6e-4)
    assert (tied > 0) == (rounding > 0.01)


@pytest.mark.parametrize("seed", SEEDS)
def test_straight_lines_flatter_a_score_that_knows_nothing(seed):
    summary = staged("ranked_list", seed)(6, 1, True)
    assert summary.startswith("A threshold cannot split a tie, so it returns 20.")
    assert "AUC 0.500. Average precision is 0.400; straight lines give 0.700" in summary


def test_two_positives_in_twenty_get_more_than_their_prevalence_by_chance():
    places = np.arange(20)
    rankings = [metrics.rank(np.isin(places, pair), places) for pair in combinations(places, 2)]
    assert round(np.mean([ranking.average_precision for ranking in rankings]), 3) == 0.223


@cache
def tumours(measurement="radius", score="as measured"):
    summary = reader(explorers.tumour_curves, measurement=measurement, score=score)
    return lambda flagged: summary(flagged=flagged)


@pytest.mark.parametrize("measurement", ["radius", "concave_points"])
def test_the_tumour_counts_are_those_of_the_threshold_shown(measurement):
    theta, tp, fp = read("from # up finds # .* flags #", tumours(measurement)(30))
    flagged = TUMOURS[measurement] >= theta
    assert (tp, fp) == (flagged[MALIGNANT].sum(), flagged[~MALIGNANT].sum())


def test_cubing_changes_only_the_threshold_and_negating_mirrors_the_auc():
    plain, cubed, negated = (tumours(score=s)(30) for s in ("as measured", "cubed", "negated"))
    assert plain != cubed
    assert plain.partition(" up ")[2] == cubed.partition(" up ")[2]
    assert read("AUC #", negated) == pytest.approx(1 - read("AUC #", plain))


def test_only_the_fractal_dimension_cannot_be_told_from_chance():
    radius, texture, fractal = (
        metrics.rank(MALIGNANT, TUMOURS[name]).auc_interval()
        for name in ("radius", "texture", "fractal_dimension")
    )
    assert fractal[0] < 0.5 < fractal[1] < texture[0] < texture[1] < radius[0]


def test_the_last_dozen_malignant_tumours_cost_most_of_the_false_alarms():
    fpr, tpr, _ = metrics.rank(MALIGNANT, TUMOURS["radius"]).roc_curve()
    assert fpr[tpr >= 200 / 212][0] < fpr[tpr == 1][0] / 2


@pytest.mark.parametrize("seed", SEEDS)
def test_the_recall_on_the_test_half_lands_within_several_points_of_the_aim(seed):
    halves = np.array_split(np.random.default_rng(seed).permutation(569), 2)
    validation, test = (metrics.rank(MALIGNANT[rows], TUMOURS["radius"][rows]) for rows in halves)
    _, tpr, thresholds = validation.roc_curve()
    assert test.at(thresholds[tpr >= 0.95][0]).recall == pytest.approx(0.95, abs=0.09)
