"""What notebook 07 says about its figures and cells."""

import numpy as np
import pytest
from scipy import stats

from companion import explorers, polynomial, risk, selection, splits
from companion.explorers import _07_model_selection as figures
from tests.content.notebooks.summaries import after, reader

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
    summary = reader(explorers.burn_the_test_set, seed)
    best, average, fresh = (
        {preset: after(words, summary(preset)) for preset in explorers.burn_the_test_set.presets}
        for words in ("best score is", "average it is", "winner scores")
    )
    assert average["Used once"] == 50
    assert round(average["Small test set"]) == 85
    assert best["1,000 looks"] > max(best["Used once"], 60)
    assert best["Small test set"] > best["1,000 looks"] > best["Large test set"] > 52
    assert fresh["Large test set"] == pytest.approx(50, abs=3.5)


def test_the_average_best_score_is_that_of_real_coin_tossers():
    guesses = np.random.default_rng(0).random((1000, 20, 100)) < 0.5
    average = after("average it is", reader(explorers.burn_the_test_set)(looks=20, m=100))
    assert average == pytest.approx(100 * guesses.mean(2).max(1).mean(), abs=0.3)


def test_the_odds_that_the_prediction_quotes():
    one_in = 1 / stats.binom.sf([11, 16, 19], 20, 0.5)
    assert one_in == pytest.approx([4, 800, 1_000_000], rel=0.05)


def test_the_summary_follows_the_plain_protocol():
    study, summary = figures._Study(np.random.default_rng(0)), reader(explorers.three_way_split)
    x, y = study.x[0, :60], study.y[0, :60]
    for preset, n, kept in [("70 / 10 / 20", 42, 48), ("Thirds", 20, 40)]:
        best, validated, *fits = plain_protocol(x, y, n, kept)
        for retrain, w in zip((False, True), fits, strict=True):
            text = summary(preset, retrain=retrain)
            assert text.startswith(f"Split {n} / {kept - n} / {60 - kept}. Degree {best} ")
            test = np.mean((np.polyval(w, x[kept:]) - y[kept:]) ** 2)
            assert f"validation error {validated:.3f}" in text
            assert f"{test:.3f} and its true risk {TASK.true_risk(np.poly1d(w)):.3f}" in text


@pytest.mark.parametrize("n", [47, 36])
def test_the_batched_regrets_follow_the_plain_protocol_even_with_one_validation_example(n):
    study = figures._Study(np.random.default_rng(0))
    for i in range(5):
        fits = plain_protocol(study.x[i], study.y[i], n, 48)[2:]
        risks = [TASK.true_risk(np.poly1d(w)) for w in fits]
        assert study.regrets(n, 48)[:, i] + 0.09 == pytest.approx(risks)


@pytest.mark.parametrize("seed", SEEDS)
def test_both_ends_cost_and_retraining_helps_most_after_a_large_validation_set(seed):
    study = figures._Study(np.random.default_rng(seed))
    small, usual, large = 0, 1, 2
    regrets = np.array([study.regrets(n, 48) for n in (47, 36, 10)])
    median, high = np.quantile(regrets, [0.5, 0.9], axis=-1)
    assert high[small, 0] > 4 * high[usual, 0]
    assert median[large, 0] > 2 * median[usual, 0]
    assert median[large, 1] < median[large, 0] / 2
    helps = np.mean(regrets[:, 1] < regrets[:, 0], axis=-1)
    assert helps[small] < helps[usual] < helps[large] < 1
    assert round(helps[usual], 1) == 0.6

    risks = TASK.true_risk(risk.validation_errors(study.x, study.y, 10, 8)[0])
    assert np.median(risks.min(axis=0)) - 0.09 > 2 * median[usual, 0]  # even the best is poor
    assert np.median(risks[-1]) > 10


def test_the_opening_sample_agrees_with_the_long_run_that_retraining_lowers_both_levels():
    summary = reader(explorers.three_way_split, show="many data sets")
    for level in ("regret is", "stay below"):
        assert after(level, summary(retrain=True)) < after(level, summary())


@pytest.mark.parametrize("seed", range(2))
def test_the_winners_validation_error_flatters_and_its_test_error_does_not(seed):
    x, y = TASK.sample(200, sets=3000, seed=seed)
    fits, errors = risk.validation_errors(x[:, :160], y[:, :160], 140, 8)
    tests = np.mean((y[:, 160:] - fits.predict(x[:, 160:])) ** 2, axis=-1)
    risks, winners = TASK.true_risk(fits), (errors.argmin(axis=0), np.arange(3000))
    assert errors[winners].mean() < risks[winners].mean() - 0.004
    assert tests[winners].mean() == pytest.approx(risks[winners].mean(), abs=0.0015)
    assert np.ptp(risks[3:].mean(axis=1)) < 0.005  # from degree 3 on, little is lost
    assert np.mean(winners[0] >= 3) > 0.99


@pytest.mark.parametrize("seed", SEEDS)
def test_only_the_split_that_matches_the_data_tells_the_truth(seed):
    def reports(text):
        return [after(words, text) for words in ("split reports", "blocked one", "grouped one")]

    series = reader(explorers.not_iid, seed)
    random, blocked, grouped = reports(series())
    assert max(random, grouped) < 0.6
    assert blocked == pytest.approx(np.mean(2 - 2 * 0.8 ** np.arange(1, 29)), abs=0.005)
    assert reports(series("Independent rows")) == [2, 2, 2]
    assert reports(series("Blocked, with a gap"))[1] == 2
    assert reports(series("Blocked, with a gap", correlation=0.95))[1] < 1.7
    assert reports(reader(explorers.not_iid, seed, data="groups")()) == [0.4, 0.4, 2]


def copied(x, y, train, test):
    """The error of copying the nearest training row. x has a row of coordinates for each."""
    distances = np.linalg.norm(x[test, np.newaxis] - x[train], axis=-1)
    return np.mean((y[test] - y[train[distances.argmin(axis=1)]]) ** 2)


@pytest.mark.parametrize(("K", "gap"), [(5, 0), (5, 10), (59, 0)])
def test_forward_tells_the_truth_about_forecasts_as_far_ahead_as_its_test_rows(K, gap):
    """A random walk moves by h in h steps, in the mean square."""
    days = np.arange(120.0)[:, np.newaxis]
    walks = np.random.default_rng(0).standard_normal((120, 2000)).cumsum(axis=0)

    def estimate(splitter):
        return np.mean([copied(days, walks, *rows) for rows in splitter.split(days)])

    truth = np.mean(gap + 1 + np.arange(120 // (K + 1)))
    assert estimate(splits.Forward(K, gap=gap)) == pytest.approx(truth, rel=0.05)
    assert estimate(splits.BlockedKFold(K + 1, gap=gap)) < 0.9 * truth  # it knows the future


def test_regions_with_a_margin_tell_the_truth_about_new_places_and_random_rows_about_gaps():
    places = np.array(list(np.ndindex(20, 20)), dtype=float)
    correlations = 0.6 ** np.linalg.norm(places[:, np.newaxis] - places, axis=-1)
    rng = np.random.default_rng(0)
    y, east = np.linalg.cholesky(correlations) @ rng.standard_normal((400, 500)), places[:, 0]
    region = copied(places, y, np.flatnonzero(east < 10), np.flatnonzero(east >= 15))
    assert region == pytest.approx(2, rel=0.07)
    random = copied(places, y, *np.split(rng.permutation(400), [320]))
    assert random == pytest.approx(2 * (1 - 0.6), rel=0.07)


class Copier:
    def fit(self, x, y):
        self.x, self.y = np.ravel(x), y

    def predict(self, x):
        return self.y[np.abs(np.reshape(x, (-1, 1)) - self.x).argmin(axis=1)]


@pytest.mark.parametrize("kind", ["sorted by time", "grouped"])
def test_the_tables_recipes_resist_the_copier_that_random_rows_pick(kind):
    """On new days or patients, answering the mean has a true risk near 1, and copying near 2."""
    data = "groups" if kind == "grouped" else "series"
    x, patients = figures._KINDS[data][:2]
    mix = np.linalg.cholesky(figures._correlations(0.8, data))
    models, results = {"mean": polynomial.Model(0), "copier": Copier()}, []
    for seed in range(100):
        y = mix @ np.random.default_rng(seed).standard_normal(x.size)
        seal = {"groups": patients} if kind == "grouped" else {"last": True}
        x_rest, y_rest, sealed = selection.set_aside(x, y, **seal, seed=seed)
        cut = {"groups": patients[sealed.rest]} if kind == "grouped" else {"cv": splits.Forward(5)}
        choice = selection.select(models, x_rest, y_rest, **cut, seed=seed)
        careless = selection.select(models, x_rest, y_rest, seed=seed)
        results.append(
            [choice.best == "mean", careless.best == "mean", sealed.open(careless.model)]
        )
    careful, careless, copiers_error = np.mean(results, axis=0)
    assert careless < 0.15 < 0.7 < careful
    assert copiers_error == pytest.approx(2 if kind == "grouped" else 1.71, abs=0.35)


def test_the_series_is_the_one_that_the_notebook_builds():
    y = np.eye(140)  # how much of each day's noise is in each day
    for day in range(1, 140):
        y[day] = 0.8 * y[day - 1] + 0.6 * y[day]
    assert np.allclose(figures._correlations(0.8, "series"), y @ y.T)
