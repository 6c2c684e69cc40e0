"""What notebook 01 says about its figures and cells."""

import re

import numpy as np
import pytest
from scipy import stats

from companion import explorers
from tests.content.notebooks.summaries import at

SEEDS = range(3)


@pytest.fixture(scope="module", params=SEEDS)
def seed(request):
    return request.param


@pytest.fixture(scope="module")
def bell(seed):
    view = explorers.gaussian(seed=seed)
    yield view
    view.close()


@pytest.fixture(scope="module")
def pair(seed):
    view = explorers.bivariate_gaussian(seed=seed)
    yield view
    view.close()


def moving_lines(view, panel):
    lines = view._canvas.figure.axes[panel].lines
    return [line.get_xydata().copy() for line in lines if line.get_animated()]


def test_the_three_sigma_rules(bell):
    for k, share in {1: "68.3%", 2: "95.4%", 3: "99.7%"}.items():
        assert f"{2 * stats.norm.cdf(k) - 1:.1%}" == share
        assert at(bell, f"Within {k}σ").startswith(share)


def test_twice_as_wide_answers_the_prediction(bell):
    assert re.match(r"68\.3% .* from [-−]2\.00 to 2\.00", at(bell, "Twice as wide"))


def test_mu_and_sigma_move_the_bell_and_leave_the_shares_alone(bell):
    at(bell)
    shares = moving_lines(bell, 1)
    at(bell, mu=-2, sigma=2.5)
    np.testing.assert_equal(moving_lines(bell, 1), shares)
    x, density = moving_lines(bell, 0)[1].T
    np.testing.assert_allclose(density, stats.norm.pdf(x, -2, 2.5))


def test_a_larger_sample_resembles_the_density_more(bell):
    gaps = []
    for n in (10, 200, 10_000):
        at(bell, n=n, sigma=2)
        k, share = moving_lines(bell, 1)[0].T
        gaps.append(np.abs(share - (2 * stats.norm.cdf(k) - 1)).max())
        x, height = moving_lines(bell, 0)[0].T
        assert np.trapezoid(height, x) == pytest.approx(1)
    assert gaps[0] > gaps[1] > gaps[2]
    assert gaps[2] < 0.02


def test_the_variance_of_the_sum(pair):
    for preset, variance in {"Σ = I": 2, "ρ = 0.9": 3.8, "ρ = −0.9": 0.2}.items():
        assert f"X₁ + X₂ has {variance:.2f}" in at(pair, preset)
        assert moving_lines(pair, 0)[0].sum(axis=1).var() == pytest.approx(variance, rel=0.25)


def test_the_correlation_does_not_show_in_x1_alone(pair):
    at(pair)
    alone, x1 = moving_lines(pair, 1), moving_lines(pair, 0)[0][:, 0]
    at(pair, rho=0.9)
    np.testing.assert_equal(moving_lines(pair, 1), alone)
    np.testing.assert_allclose(moving_lines(pair, 0)[0][:, 0], x1)


@pytest.mark.parametrize("rho", [0, -0.6])
def test_contours_are_level_and_only_the_covariance_tilts_them(pair, rho):
    at(pair, rho=rho, sigma1=1.5, sigma2=0.8)
    contours = moving_lines(pair, 0)[1]
    rings = contours[~np.isnan(contours[:, 0])].reshape(3, -1, 2)
    covariance = np.array([[1.5**2, rho * 1.2], [rho * 1.2, 0.8**2]])
    for ring in rings:
        assert np.ptp(stats.multivariate_normal(cov=covariance).logpdf(ring)) < 1e-9
        assert np.corrcoef(ring[:-1].T)[0, 1] == pytest.approx(rho)
    texts = pair._canvas.figure.axes[2].texts
    shown = [float(text.get_text().replace("−", "-")) for text in texts if text.get_animated()]
    np.testing.assert_allclose(shown, covariance.ravel())


def test_the_numbers_of_the_die():
    die = stats.randint(1, 7)
    assert (die.mean(), die.mean() ** 2, round(die.std(), 1)) == (3.5, 12.25, 1.7)


def test_copied_rolls_scatter_five_times_as_widely(seed):
    separate = np.random.default_rng(seed).integers(1, 7, size=(10_000, 100))
    copied = np.repeat(separate[:, :4], 25, axis=1)
    assert copied.mean() == pytest.approx(3.5, abs=0.04)
    assert copied.mean(axis=1).std() / separate.mean(axis=1).std() == pytest.approx(5, rel=0.04)
