"""What notebook 08 says about its figures and cells."""

import itertools
import math
import re

import numpy as np
import pytest
from scipy import stats

from companion import explorers, polynomial, risk, splits, validation
from companion.explorers import _08_learners as learners
from companion.explorers._08_folds import _errors_on_noise
from companion.explorers._08_protocols import _LEARNERS, _misses, _spreads

seeds = pytest.mark.parametrize("seed", range(3))
HOLDOUT, TWO, FIVE_BY_TWO, FIVE, TEN, LOO = range(6)


def summary(explorer, preset=None, **controls):
    view = explorer(**(explorer.presets[preset] if preset else {}), **controls)
    view.close()
    assert view.error is None
    return view.summary


def made(name, seed):
    return _LEARNERS[name](np.random.default_rng(seed))


@pytest.fixture(scope="module")
def samples():
    """The data of `folds` for 100 seeds, with the true risk of each degree."""
    task = risk.Task("sine", noise=0.3)
    data = [task.sample(30, seed=seed) for seed in range(100)]
    return [(x, y, task.true_risk(polynomial.fit_degrees(x, y, 9))) for x, y in data]


def run(samples, cv):
    return [validation.polynomial_cv(x, y, range(10), cv=cv) for x, y, _ in samples]


def test_folds_reports_the_plain_computation(samples):
    x, y, truth = samples[3]
    train, test = list(splits.KFold(4).split(x))[2]
    error = np.mean((y[test] - np.polyval(np.polyfit(x[train], y[train], 2), x[test])) ** 2)
    text = summary(explorers.folds, K=4, fold=3, degree=2, seed=3)
    assert f"on 23 examples and validates on 7: error {error:.3f}" in text
    assert f"true risk {truth[2]:.3f}" in text


def test_single_folds_scatter_more_with_30_folds_but_their_mean_does_not(samples):
    five, thirty = (
        np.array([result.fold_errors[3] for result in run(samples, K)]) for K in (5, 30)
    )
    assert (np.ptp(thirty, axis=1) > np.ptp(five, axis=1)).mean() > 0.95
    assert thirty.mean(axis=1).std() < 1.05 * five.mean(axis=1).std()


def test_the_mean_is_high_at_both_ends_and_pessimistic_at_high_degrees(samples):
    means = np.array([result.mean for result in run(samples, 5)])
    truths = np.array([truth for _, _, truth in samples])
    assert (means[:, [0, 1, 9]].min(axis=1) > means.min(axis=1)).mean() > 0.95
    assert ((means > truths)[:, 8:].mean(axis=0) > 0.6).all()
    assert (np.array([r.mean[9] for r in run(samples, splits.FiveByTwo())]) > means[:, 9]).all()


def test_the_worst_fold_of_an_overfit_usually_holds_an_edge(samples):
    held_out = [test for _, test in splits.KFold(5).split(range(30))]
    worst = [held_out[result.fold_errors[9].argmax()] for result in run(samples, 5)]
    edges = [(x.argmin(), x.argmax()) for x, _, _ in samples]
    assert np.mean([np.isin(*pair).any() for pair in zip(edges, worst, strict=True)]) > 0.75


def test_five_folds_pick_badly_less_often_than_one_split(samples):
    truths = np.array([truth for _, _, truth in samples])
    five, one = (
        truths[range(100), [result.best_degree for result in run(samples, cv)]] / truths.min(axis=1)
        for cv in (5, splits.Holdout())
    )
    assert (five > 1).any()
    assert (five > 1.5).mean() < 0.6 * (one > 1.5).mean()


def test_the_winners_error_is_optimistic_on_average(samples):
    results = zip(run(samples, 10), samples, strict=True)
    assert np.mean([r.mean.min() - truth[r.best_degree] for r, (_, _, truth) in results]) < 0


class Rule:
    """The learners, written as their docstrings describe them. A row of X is one of `terms`."""

    def __init__(self, name):
        self.name = name

    def fit(self, X, y):
        self.X = X

    def predict(self, X):
        """The loss on each row."""
        if self.name == "Gaussian classes":
            return X @ self.X.sum(axis=0) < 0
        if self.name == "straight line":
            return (X[:, 2] - np.polyval(np.polyfit(self.X[:, 1], self.X[:, 2], 1), X[:, 1])) ** 2
        if self.name == "four points":
            return (X[:, 1] - self.X[:, 1].mean()) ** 2
        vote = np.sign(self.X.sum())
        return X[:, 0] != vote if vote else np.full(len(X), 0.5)


@pytest.mark.parametrize("name", _LEARNERS)
def test_the_learners_agree_with_refitting_and_with_a_large_test_set(name):
    learner = made(name, 0)
    terms = learner.terms(20, 0.3)
    fresh = np.moveaxis(learner.terms(100, 0.3)[20:], 1, -1).reshape(-1, terms.shape[1])
    risks = learner.risk(terms.sum(axis=0), 0.3)
    for i, K in enumerate([2, 5, 10, 20]):
        X, rule = terms[..., i].astype(float), Rule(name)
        plain = validation.cross_validate(
            rule, X, np.zeros(20), cv=splits.KFold(K, shuffle=False), loss=lambda y, loss: loss
        )
        assert learner.fold_errors(terms, K)[:, i] == pytest.approx(plain.fold_errors, abs=1e-5)
        rule.fit(X, None)
        assert risks[i] == pytest.approx(rule.predict(fresh).mean(), abs=0.006)


@seeds
@pytest.mark.parametrize(
    ("task", "n", "best"), [("Gaussian classes", 40, 0.15), ("straight line", 20, 0.25)]
)
def test_the_race(task, n, best, seed):
    misses, _ = _misses(made(task, seed), n, best)
    bias, spread = misses.mean(axis=1), misses.std(axis=1)
    assert spread[HOLDOUT] > 1.3 * spread[1:].max()
    assert set(bias.argsort()[-2:]) == {TWO, FIVE_BY_TWO}
    assert bias[FIVE_BY_TWO] == pytest.approx(bias[TWO], rel=0.25)
    assert spread[FIVE_BY_TWO] < 0.95 * spread[TWO]
    assert spread[FIVE_BY_TWO] < 1.25 * spread.min()
    assert np.hypot(bias, spread)[TEN] == pytest.approx(np.hypot(bias, spread)[LOO], rel=0.06)


@seeds
def test_k_fold_estimates_the_risk_on_fewer_examples(seed):
    learner = made("Gaussian classes", seed)
    half = learner.risk(learner.terms(10, 0.15).sum(axis=0), 0.15).mean()
    estimate = learner.fold_errors(learner.terms(20, 0.15), 2).mean()
    assert estimate == pytest.approx(half, abs=0.01)


@seeds
def test_leave_one_out_gives_100_percent_on_one_close_vote_in_six(seed):
    learner = made("majority vote", seed)
    misses, truth = _misses(learner, 20, 0.5)
    tied = learner.terms(20, 0.5).sum(axis=(0, 1)) == 0
    assert (truth == 0.5).all() and (misses[LOO, tied] == 0.5).all()
    assert tied.mean() == pytest.approx(math.comb(20, 10) / 2**20, abs=0.025)
    assert round(2**20 / math.comb(20, 10)) == 6
    assert abs(misses[LOO].mean()) < 0.02


@pytest.mark.parametrize("n", [2, 4, 6, 8, 10])
def test_the_exact_correlation_of_two_folds_by_enumeration(n):
    xy = np.array(list(itertools.product([-1.0, 1.0], repeat=n))).T
    terms = np.stack([np.ones_like(xy), xy], axis=1)
    errors = learners.FourPoints(np.random.default_rng(0)).fold_errors(terms, 2)
    assert np.corrcoef(errors)[0, 1] == pytest.approx(2 * n / (3 * n - 2))
    assert _spreads(errors)[0] == pytest.approx(2 * n / (3 * n - 2))


def spreads(learner, K, n, best=0.25):
    return _spreads(learner.fold_errors(learner.terms(n, best), K))


@seeds
def test_the_naive_error_bar_misses_either_way(seed):
    points, classes = made("four points", seed), made("Gaussian classes", seed)
    rho, real, naive = spreads(points, 2, 20)
    assert rho == pytest.approx(0.69, abs=0.05) and naive < 0.5 * real
    for K in (5, 10, 20):
        rho, real, naive = spreads(points, K, 20)
        assert rho < 0 and naive > 1.05 * real
    for K in (2, 4, 5, 10, 20):
        few, many = (np.divide(*spreads(classes, K, n)[1:]) for n in (40, 100))
        assert few > 1.05 and few > many
    rho, real, naive = spreads(made("majority vote", seed), 10, 100, 0.5)
    assert 0 < rho < 0.25 and real > 1.5 * naive


def test_the_summaries_name_the_direction():
    assert summary(explorers.fold_correlation, "Four points, two folds").endswith("too small.")
    assert summary(explorers.fold_correlation, "Four points, ten folds").endswith("too large.")


def test_the_leakage_table_agrees_with_the_notebooks_loop():
    yx = np.random.default_rng(0).standard_normal((1, 5, 10, 80), dtype=np.float32)
    rows, table = yx.reshape(50, 80), _errors_on_noise(yx)
    for inside, kept in itertools.product([0, 1], [1, 7, 50]):
        errors = []
        for train, test in splits.KFold(5, shuffle=False).split(rows):
            best = np.abs((rows[train] if inside else rows).sum(axis=0)).argsort()[-kept:]
            errors.append(np.mean(rows[test][:, best] @ rows[train][:, best].sum(axis=0) < 0))
        assert table[inside, 0, kept - 1] == pytest.approx(np.mean(errors))


@seeds
def test_the_illusion_grows_with_the_features_and_only_before_the_folds(seed):
    view = explorers.leakage(features=2000, kept=20, seed=seed)

    def errors(**controls):
        for name, value in controls.items():
            view.controls[name].value = value
        return [float(number) for number in re.findall(r"(\d+\.\d)%", view.summary)]

    before, inside = np.transpose([errors(features=p) for p in (20, 50, 200, 2000)])
    assert before[0] == inside[0]
    assert stats.spearmanr(before, range(4)).statistic == pytest.approx(-1)
    assert before[-1] == pytest.approx(5, abs=2.5)
    assert inside == pytest.approx(50, abs=4.5)
    assert errors(kept=1)[0] == pytest.approx(30, abs=3)
    view.close()
