"""What notebook 01 says about its figures and cells."""

import re
from itertools import product

import numpy as np
import pytest
from scipy import stats

from companion import explorers
from tests.content.notebooks.summaries import reader


@pytest.fixture(scope="module", params=range(3))
def seed(request):
    return request.param


@pytest.fixture(scope="module")
def bell(seed):
    return reader(explorers.gaussian, seed)


@pytest.fixture(scope="module")
def pair(seed):
    return reader(explorers.bivariate_gaussian, seed)


def test_the_three_sigma_rules(bell):
    for k, share in {1: "68.3%", 2: "95.4%", 3: "99.7%"}.items():
        assert f"{2 * stats.norm.cdf(k) - 1:.1%}" == share
        assert bell(f"Within {k}σ").startswith(share)


def test_twice_as_wide_answers_the_prediction(bell):
    assert re.match(r"68\.3% .* from [-−]2\.00 to 2\.00", bell("Twice as wide"))


def test_mu_and_sigma_move_the_bell_and_leave_the_shares_alone(bell):
    bell()
    shares = bell.line("in the sample", 1)
    bell(mu=-2, sigma=2.5)
    np.testing.assert_equal(bell.line("in the sample", 1), shares)
    x, density = bell.line("density")
    np.testing.assert_allclose(density, stats.norm.pdf(x, -2, 2.5))


def test_a_larger_sample_resembles_the_density_more(bell):
    gaps = []
    for n in (10, 200, 10_000):
        bell(n=n, sigma=2)
        k, share = bell.line("in the sample", 1)
        gaps.append(np.abs(share - (2 * stats.norm.cdf(k) - 1)).max())
        x, height = bell.line("sample")
        assert np.trapezoid(height, x) == pytest.approx(1)
    assert gaps[0] > gaps[1] > gaps[2]
    assert gaps[2] < 0.02


def test_the_correlation_shows_in_the_sum_and_in_neither_variable_alone(pair):
    for preset, variance in {"Σ = I": 2, "ρ = 0.9": 3.8, "ρ = −0.9": 0.2}.items():
        assert f"X₁ + X₂ has {variance:.2f}" in pair(preset)
        strips = pair.line("draws", 1)[0].reshape(3, -1)
        np.testing.assert_allclose(strips, [*pair.line("draws"), pair.line("draws").sum(axis=0)])
        assert strips.var(axis=1) == pytest.approx([1, 1, variance], rel=0.25)
        assert pair.line("±2σ", 1)[0, 1::3] == pytest.approx(2 * np.sqrt([1, 1, variance]))


@pytest.mark.parametrize("rho", [0, -0.6])
def test_contours_are_level_and_only_the_covariance_tilts_them(pair, rho):
    pair(rho=rho, sigma1=1.5, sigma2=0.8)
    contours = pair.line("contours").T
    rings = contours[~np.isnan(contours[:, 0])].reshape(3, -1, 2)
    covariance = np.array([[1.5**2, rho * 1.2], [rho * 1.2, 0.8**2]])
    for ring in rings:
        assert np.ptp(stats.multivariate_normal(cov=covariance).logpdf(ring)) < 1e-9
        assert np.corrcoef(ring[:-1].T)[0, 1] == pytest.approx(rho)
    texts = pair.figure.axes[2].texts
    shown = [float(text.get_text().replace("−", "-")) for text in texts if text.get_animated()]
    np.testing.assert_allclose(shown, covariance.ravel())


def test_the_worked_cases():
    forecast = stats.rv_discrete(values=([0, 1, 6], [0.5, 0.4, 0.1]))
    assert (forecast.mean(), forecast.moment(2), forecast.var()) == pytest.approx((1, 4, 3))
    first, second = np.array(list(product([-1, 1], repeat=2))).T
    assert (first.var(), (first + first).var(), (first + second).var()) == (1, 4, 2)
    assert np.mean(first * second) == 0


def test_copied_rolls_scatter_five_times_as_widely(seed):
    separate = np.random.default_rng(seed).integers(1, 7, size=(10_000, 100))
    copied = np.repeat(separate[:, :4], 25, axis=1)
    assert copied.mean() == pytest.approx(3.5, abs=0.04)
    assert copied.mean(axis=1).std() / separate.mean(axis=1).std() == pytest.approx(5, rel=0.04)
