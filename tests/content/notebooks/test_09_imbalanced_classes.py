"""What notebook 09 says about its figures and cells."""

import re
from functools import cache

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy import stats

from companion import explorers, imbalance, metrics
from companion.explorers._09_imbalanced_classes import _best_threshold, _examples, _measures

SEEDS = range(8)


def best(prevalence, separation):
    return _measures(_best_threshold(prevalence, separation), prevalence, separation)


@pytest.mark.parametrize(("prevalence", "separation"), [(0.01, 1.5), (0.3, 0.4), (0.001, 5)])
def test_no_threshold_is_more_accurate_than_the_one_drawn(prevalence, separation):
    x = np.linspace(-8, 8, 16001)
    recall, rejected = stats.norm.sf(x, separation / 2), stats.norm.cdf(x, -separation / 2)
    accuracy = prevalence * recall + (1 - prevalence) * rejected
    i = accuracy.argmax()
    expected = [accuracy[i], recall[i], (recall[i] + rejected[i]) / 2]
    assert best(prevalence, separation) == pytest.approx(expected, abs=2e-4)


def test_the_best_threshold_moves_right_as_positives_get_rarer():
    assert np.all(np.diff([_best_threshold(p, 1.5) for p in (0.5, 0.3, 0.1, 0.01, 0.001)]) > 0)


def test_at_one_percent_the_best_classifier_is_nearly_always_no():
    update = explorers.always_no._stage(Figure())
    assert "finds 77.3%" in update(0.5, 1.5)
    assert "finds 1.0%" in update(0.01, 1.5)
    assert "finds 94.3%" in update(0.01, 5)
    assert 0 < best(0.01, 1.5)[0] - 0.99 < 0.0001
    assert best(0.01, 3)[1] < 0.5 < best(0.01, 3.1)[1]


def test_without_separation_always_no_is_the_best():
    assert best(0.01, 0) == pytest.approx([0.99, 0, 0.5])


@cache
def remedies(seed):
    """The counts that the explorer reports, for each remedy."""
    update = explorers.remedies._stage(Figure(), np.random.default_rng(seed))

    def counts(remedy, ratio=5, k=10):
        text = update(0.01, remedy, ratio, k).replace(",", "")
        tp, fp = map(int, re.search(r"finds (\d+) of the 100 .* raises (\d+)", text).groups())
        return metrics.Counts(tp, fp, 100 - tp, 9900 - fp)

    return {
        "none": counts("none"),
        "5:1": counts("subsample"),
        "1:1": counts("subsample", ratio=1),
        "reweight": counts("reweight"),
        "top 10": counts("top k"),
        "top 2000": counts("top k", k=2000),
    }


@pytest.mark.parametrize("seed", SEEDS)
def test_the_remedies_trade_misses_for_false_alarms(seed):
    counts = remedies(seed)
    plain = counts["none"]
    assert plain.recall < 0.3 < 0.65 < counts["reweight"].recall
    for remedy in (counts["5:1"], counts["1:1"], counts["reweight"]):
        assert remedy.recall > 2 * plain.recall
        assert remedy.balanced_accuracy > plain.balanced_accuracy
        assert remedy.accuracy < plain.accuracy
        assert remedy.precision < plain.precision


@pytest.mark.parametrize("seed", SEEDS)
def test_about_five_percent_of_the_alarms_are_real_at_one_to_one(seed):
    assert 0.03 < remedies(seed)["1:1"].precision < 0.1


@pytest.mark.parametrize("seed", SEEDS)
def test_the_untreated_score_has_a_clean_top_and_can_find_most_positives(seed):
    few, many = remedies(seed)["top 10"], remedies(seed)["top 2000"]
    assert (few.tp + few.fp, many.tp + many.fp) == (10, 2000)
    assert few.precision >= 0.3
    assert many.recall > 0.75


@cache
def trained(seed):
    rng = np.random.default_rng(seed)
    X, y = _examples(rng.normal(size=(2000, 2)), 0.01)
    kept = imbalance.subsample(y, seed=rng)
    subsampled = imbalance.fit(X[kept], y[kept])
    precision = np.mean(y[kept][subsampled.predict(X[kept]) == 1] == 1)
    reweighted = imbalance.fit(X, y, weights=imbalance.class_weights(y))
    return imbalance.fit(X, y), subsampled, reweighted, precision


def test_about_85_percent_of_the_alarms_are_real_on_the_balanced_training_set():
    assert np.mean([trained(seed)[3] for seed in range(40)]) == pytest.approx(0.85, abs=0.03)


def test_the_subsampled_boundary_turns_more_than_the_reweighted_one():
    angles = [[np.arctan2(*model.w) for model in trained(seed)[1:3]] for seed in range(40)]
    subsampled, reweighted = np.std(angles, axis=0)
    assert subsampled > 1.2 * reweighted


@pytest.mark.parametrize("seed", SEEDS)
def test_a_lower_threshold_on_the_untreated_score_does_about_as_well(seed):
    X, y = _examples(np.random.default_rng(100 + seed).normal(size=(10_000, 2)), 0.01)
    plain, _, reweighted, _ = trained(seed)
    returned = reweighted.predict(X) == 1
    as_many = imbalance.top(plain.decision_function(X), returned.sum())
    assert np.sum(y[as_many] == 1) == pytest.approx(np.sum(y[returned] == 1), abs=4)
