"""What notebook 03 says about its figures and cells."""

import numpy as np
import pytest
from scipy import stats

from companion import bounds, explorers
from companion.distributions import SOCCER, Discrete, gaussian_tail
from tests.content.notebooks.summaries import after, reader
from tests.contents import cells


def summary(explorer, preset=None, **controls):
    return reader(explorer, **(explorer.presets[preset] if preset else {}))(preset, **controls)


def test_the_rectangle_covers_at_most_37_percent_for_a_waiting_time():
    k = np.linspace(0.1, 6, 60)
    assert np.argmax(k * stats.expon.sf(k)) == 9
    assert "covers 36.8%" in summary(explorers.markov, k=1)


def test_all_or_nothing_meets_markov():
    assert "covers 100.0%" in summary(explorers.markov, "All or nothing")


def test_one_percent_reach_a_tenth_of_the_mean_salary():
    text = summary(explorers.markov, "The lecture's salaries")
    assert "0.1 times its mean with probability 1.0%" in text


def test_the_table_of_the_two_rules():
    gaussian = 2 * stats.norm.sf([1, 2, 3])
    assert [f"{gaussian[0]:.0%}", f"{gaussian[1]:.1%}", f"{gaussian[2]:.1%}"] == [
        "32%",
        "4.6%",
        "0.3%",
    ]
    assert [f"{p:.0%}" for p in bounds.chebyshev(1, [1, 2, 3])] == ["100%", "25%", "11%"]


def test_soccer_opens_on_the_lectures_numbers():
    text = summary(explorers.soccer)
    assert text.startswith("20.0%")
    for part in ["σ = 0.45", "promises 4.4%", "allows at most 24.7%", "distance at most 22.2%"]:
        assert part in text


def test_chebyshev_is_exact_at_1_where_the_two_bounds_cross():
    assert summary(explorers.soccer, "Chebyshev is exact").count("20.0%") == 3
    a = np.array([0.9, 0.95, 1.05, 1.5])
    markov_wins = bounds.markov(0.2, a) < bounds.chebyshev(SOCCER.variance, a)
    assert markov_wins.tolist() == [True, True, False, False]


def test_the_cautious_team_of_the_prediction():
    text = summary(explorers.soccer, "A cautious team")
    assert text.startswith("10.0%")
    assert "σ = 0.32 promises 0.3%" in text
    assert "allows at most 11.1%" in text
    assert round(0.1 / (2 * stats.norm.sf(3))) == 37


def test_rare_extremes_meet_chebyshev_and_break_the_gaussian_rule():
    text = summary(explorers.break_the_bound, "Rare extremes")
    assert "under 0.1%: broken" in text
    assert "4.0%: met exactly" in text
    assert after("factor of", text) == pytest.approx(1 / 25 / (2 * stats.norm.sf(5)), rel=1e-3)
    assert round(after("factor of", text), -4) == 70_000


def test_that_factor_lies_inside_the_picture():
    game = reader(explorers.break_the_bound)
    game("Rare extremes")
    assert 69_000 < game.line("Gaussian", 1)[1].max() < game.figure.axes[1].get_ylim()[1]
    assert game.line("Chebyshev", 1)[1].max() == pytest.approx(1)


def test_the_limits_that_the_last_prediction_offers():
    at_3, at_4 = 2 * stats.norm.sf([3, 4])
    assert [1 / 9 / at_3, 1 / at_3, 1 / 16 / at_4] == pytest.approx([41, 370, 1000], rel=0.02)


def test_the_tails_of_a_die_add_up_to_its_mean():
    assert Discrete(range(1, 7), [1 / 6] * 6).at_least(range(1, 7)).sum() == pytest.approx(3.5)


def test_the_readers_slider_takes_the_line_that_the_text_asks_for():
    code = [cell.source for cell in cells("03_tail_bounds", "code")]
    own = next(source for source in code if "authoring.explorer" in source)
    first = 'axes.plot(epsilons, missed, label="simulated")'
    second = 'axes.plot(epsilons, bounds.chebyshev(0.2 / n, epsilons), label="bound")'
    namespace = {}
    exec(code[0], namespace)
    exec(own.replace(first, f"{first}; {second}").removesuffix("my_misses()"), namespace)
    totals = []
    for n in (10, 100, 400):
        plot = reader(namespace["my_misses"])
        plot(n=n)
        missed, bound = plot.line("simulated")[1], plot.line("bound")[1]
        assert (missed < bound).all()
        totals.append(missed.sum())
    assert totals == sorted(totals, reverse=True)


def test_one_rare_disaster_keeps_below_chebyshev():
    assert summary(explorers.break_the_bound, "One rare disaster").endswith("it holds.")


@pytest.mark.parametrize("k", [1, 1.5, 2, 5])
def test_the_three_point_distribution_meets_chebyshev(k):
    z = Discrete([-k, 0, k], [1 / (2 * k**2), 1 - 1 / k**2, 1 / (2 * k**2)])
    assert z.variance == pytest.approx(1)
    assert z.tail(k) == pytest.approx(1 / k**2)


@pytest.mark.parametrize("seed", range(5))
def test_no_random_distribution_beats_chebyshev_and_some_beat_the_gaussian(seed):
    a = np.linspace(0.5, 4, 36)
    gaussian_broken = False
    for p in np.random.default_rng(seed).dirichlet(np.full(5, 0.3), size=100):
        z = Discrete(range(-2, 3), p)
        assert (z.tail(a) <= bounds.chebyshev(z.variance, a) + 1e-12).all()
        gaussian_broken |= (z.tail(a) > gaussian_tail(a, sigma=z.variance**0.5)).any()
    assert gaussian_broken


def test_the_average_misses_less_as_n_grows_and_stays_under_its_bound():
    misses = []
    for n in [25, 100, 400]:
        total = np.polynomial.polynomial.polypow([0.1, 0.8, 0.1], n, maxpower=n)
        misses.append(total[np.abs(np.arange(-n, n + 1)) >= n / 10].sum())
        assert misses[-1] < 0.2 / n / 0.1**2
    assert misses == sorted(misses, reverse=True)
