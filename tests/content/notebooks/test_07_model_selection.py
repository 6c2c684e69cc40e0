"""What notebook 07 says about its figures and cells."""

import numpy as np
import pytest
from scipy import stats

from companion import explorers, risk
from companion.explorers import _07_model_selection as figures
from tests.content.notebooks.summaries import numbers

SEEDS = range(4)
TASK = risk.Task("sine", noise=0.3)


def plain_protocol(x, y, n, kept):
    """The winning degree, its validation error, and its weights before and after retraining."""
    fits = [np.polyfit(x[:n], y[:n], degree) for degree in range(9)]
    errors = [np.mean((np.polyval(w, x[n:kept]) - y[n:kept]) ** 2) for w in fits]
    best = np.argmin(errors)
    return best, errors[best], fits[best], np.polyfit(x[:kept], y[:kept], best)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_best_score_climbs_while_a_fresh_test_set_stays_at_chance(seed):
    view = explorers.burn_the_test_set(seed=seed)
    best, average, fresh = {}, {}, {}
    for preset in explorers.burn_the_test_set.presets:
        view.preset(preset)
        _, _, best[preset], average[preset], _, fresh[preset] = numbers(view)
    view.close()
    assert average["Used once"] == 50
    assert round(average["Small test set"]) == 85
    assert best["1,000 looks"] > max(best["Used once"], 60)
    assert best["Small test set"] > best["1,000 looks"] > best["Large test set"] > 52
    assert fresh["Large test set"] == pytest.approx(50, abs=3.5)


def test_the_average_best_score_is_that_of_real_coin_tossers():
    guesses = np.random.default_rng(0).random((1000, 20, 100)) < 0.5
    view = explorers.burn_the_test_set(looks=20, m=100)
    assert numbers(view)[3] == pytest.approx(100 * guesses.mean(2).max(1).mean(), abs=0.3)
    view.close()


def test_the_odds_that_the_prediction_quotes():
    one_in = 1 / stats.binom.sf([11, 16, 19], 20, 0.5)
    assert one_in == pytest.approx([4, 800, 1_000_000], rel=0.05)


def test_the_summary_follows_the_plain_protocol():
    x, y = (v[0, :60] for v in TASK.sample(90, sets=200, seed=np.random.default_rng(0)))
    view = explorers.three_way_split()
    for preset, n, kept in [("70 / 10 / 20", 42, 48), ("Thirds", 20, 40)]:
        view.preset(preset)
        best, validation, *fits = plain_protocol(x, y, n, kept)
        for retrain, w in zip((False, True), fits, strict=True):
            view.controls["retrain"].value = retrain
            assert view.summary.startswith(f"Split {n} / {kept - n} / {60 - kept}. Degree {best} ")
            test = np.mean((np.polyval(w, x[kept:]) - y[kept:]) ** 2)
            assert f"validation error {validation:.3f}" in view.summary
            assert (
                f"{test:.3f} and its true risk {TASK.true_risk(np.poly1d(w)):.3f}" in view.summary
            )
    view.close()


def test_the_batched_regrets_follow_the_plain_protocol_even_with_one_validation_example():
    xs, ys = TASK.sample(48, sets=5)
    regrets = figures._regrets(xs, ys)
    for share, n in [(0, 47), (2, 36)]:
        for i, (x, y) in enumerate(zip(xs, ys, strict=True)):
            risks = [TASK.true_risk(np.poly1d(w)) for w in plain_protocol(x, y, n, 48)[2:]]
            assert regrets[share, :, i] + 0.09 == pytest.approx(risks)


@pytest.mark.parametrize("seed", range(20))
def test_both_ends_cost_and_retraining_helps_without_a_guarantee(seed):
    x, y = TASK.sample(48, sets=figures._DATA_SETS, seed=seed)
    regrets = figures._regrets(x, y)
    median, high = np.quantile(regrets, [0.5, 0.9], axis=-1)
    small, usual, large = (figures._VALIDATION_SHARES.index(s) for s in (0.025, 0.25, 0.8))
    assert high[small, 0] > 2 * high[usual, 0]
    assert median[large, 0] > 2 * median[usual, 0]
    assert median[large, 1] < median[large, 0] / 2
    assert 0.48 < np.mean(regrets[usual, 1] < regrets[usual, 0]) < 0.72

    fits, errors = figures._candidates(x, y, 10)
    risks = TASK.true_risk(fits)
    assert np.median(risks.min(axis=0)) - 0.09 > 2 * median[usual, 0]  # even the best is poor
    assert np.median(risks[-1]) > 10
    fits, errors = figures._candidates(x, y, 36)
    winners = errors.argmin(axis=0), np.arange(len(x))
    assert errors[winners].mean() < TASK.true_risk(fits)[winners].mean()


def test_retraining_helps_six_times_in_ten():
    before, after = figures._regrets(*TASK.sample(48, sets=3000))[2]
    assert round(np.mean(after < before), 1) == 0.6


@pytest.mark.parametrize("seed", SEEDS)
def test_only_the_split_that_matches_the_data_tells_the_truth(seed):
    view = explorers.not_iid(seed=seed)
    _, random, blocked, grouped, _ = numbers(view)
    assert max(random, grouped) < 0.6
    assert blocked == pytest.approx(np.mean(2 - 2 * 0.8 ** np.arange(1, 29)), abs=0.005)
    view.preset("Independent rows")
    assert numbers(view)[:4] == [2, 2, 2, 2]
    view.preset("Blocked, with a gap")
    assert numbers(view)[2] == 2
    view.controls["correlation"].value = 0.95
    assert numbers(view)[2] < 1.7
    view.preset("Patients")
    assert numbers(view)[1:4] == [0.4, 0.4, 2]
    view.close()


def test_the_series_is_the_one_that_the_notebook_builds():
    y = np.eye(140)  # how much of each day's noise is in each day
    for day in range(1, 140):
        y[day] = 0.8 * y[day - 1] + 0.6 * y[day]
    assert np.allclose(figures._correlations(0.8, "series"), y @ y.T)
