import copy
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.polynomial import Legendre

from companion import polynomial
from tests.exact import exact_fit

YEARS = np.arange(2010, 2021)


@pytest.mark.parametrize(
    ("x", "degree"),
    [
        (np.arange(40) / 32, 20),
        (np.arange(21.0), 20),
        (np.arange(1990.0, 2021), 15),
        (np.r_[np.arange(15.0), 1000 + np.arange(15.0)], 12),
        (np.r_[np.arange(30.0), 1e4], 10),
        (np.repeat(np.arange(9.0), 3), 8),
    ],
    ids=["degree 20", "interpolation", "years", "two clusters", "an outlier", "ties"],
)
def test_agrees_with_exact_arithmetic(x, degree):
    y = np.random.default_rng(0).integers(-9, 10, x.size).astype(float)
    x_new = x[:12] + 1 / 128
    expected = exact_fit(x, y, degree, x_new)
    assert polynomial.fit(x, y, degree).predict(x_new) == pytest.approx(
        expected, rel=1e-8, abs=1e-8
    )


@pytest.mark.parametrize("degree", [3, 8, 15])
def test_the_fit_is_right_at_a_far_outlier_too(degree):
    x = np.r_[np.arange(30.0), 1e4, 1e4, -500]
    y = np.random.default_rng(0).integers(-9, 10, x.size).astype(float)
    expected = pytest.approx(exact_fit(x, y, degree, x[-5:]), abs=1e-7)
    assert polynomial.fit(x, y, degree).predict(x[-5:]) == expected
    assert [polynomial.fit(x, y, degree).predict(value) for value in x[-5:]] == expected
    assert polynomial.fit_degrees(x, [y, y], 15).predict(x[-5:])[degree, 1] == expected


def test_years_as_integers():
    y = ((YEARS - 2015) / 5) ** 6
    assert np.abs(polynomial.fit(YEARS, y, 6).predict(YEARS) - y).max() < 1e-10


@pytest.mark.parametrize("dtype", [np.float32, np.int16, np.uint16, object])
def test_the_type_of_x_changes_nothing(dtype):
    x, y = YEARS.astype(dtype), (YEARS - 2015) ** 2
    assert np.abs(polynomial.fit(x, y, 2).predict(x) - y).max() < 1e-8


def test_too_few_distinct_x():
    assert polynomial.fit([4, 4, 4], [1, 2, 6], 0).predict(9) == pytest.approx(3)
    with pytest.raises(ValueError, match="2 distinct values of x, but x has 1. Use degree 0"):
        polynomial.fit([4, 4, 4], [1, 2, 6], 1)
    with pytest.raises(ValueError, match="too close"):
        polynomial.fit([0, 0.3, 0.1 + 0.2], [1, 2, 6], 2)


@pytest.mark.parametrize(
    ("x", "y", "degree", "formula"),
    [
        ([2, 4, 6], [7, 13, 19], 1, "1 + 3x"),
        ([2, 4, 6], [7, 13, 19], 2, "1 + 3x"),
        ([1, 2, 3], [-1, -4, -9], 2, "-x²"),
        ([1, 2, 3], [0, 0, 0], 2, "0"),
        ([1, 2, 3], [5, 5, 5], 2, "5"),
        ([4, 4, 4], [1, 2, 6], 0, "3"),
        ([0, 1e6], [0, 2], 1, "2e-06·x"),
        (YEARS, 2 * YEARS - 4001, 1, "-4001 + 2x"),
        (YEARS, (YEARS - 2015) ** 6, 6, "(x - 2015)⁶"),
    ],
)
def test_the_formula_is_in_the_given_x(x, y, degree, formula):
    assert str(polynomial.fit(x, y, degree)) == formula


def test_a_wild_stretch_hides_no_term_that_matters_at_the_data():
    x = np.r_[np.arange(30.0), 1e4]
    assert str(polynomial.fit(x, 1 + 2 * x + np.sin(x), 4)).count("x") == 4
    fit = polynomial.fit(x, np.sin(x), 4)
    printed = str(fit).replace("(x - 5000)", "").replace("- ", "-").replace("+ ", "").split()
    w = [float(term.rstrip("·²³⁴")) for term in printed]
    assert np.polyval(w[::-1], x - 5000) == pytest.approx(fit.predict(x), abs=0.01)
    assert "too finely to print" in str(polynomial.fit(x, np.sin(x), 15))


def test_coefficients_are_numpys():
    x, y = np.random.default_rng(1).uniform(1, 4, (2, 30))
    assert polynomial.fit(x, y, 4).coefficients == pytest.approx(np.polyfit(x, y, 4)[::-1])


def test_columns_and_pandas_are_read_by_position():
    x, y = pd.Series([2, 4, 6], index=[2, 0, 1]), pd.Series([7, 13, 19], index=[2, 0, 1])
    for inputs, targets in [(x, y), (x.to_frame(), y), (x.to_numpy(), y.to_numpy()[:, None])]:
        assert polynomial.fit(inputs, targets, 1).predict(inputs) == pytest.approx([7, 13, 19])
        assert polynomial.fit_degrees(inputs, targets, 1).training_error == pytest.approx([24, 0])


@pytest.mark.parametrize("fit", [polynomial.fit, polynomial.fit_degrees])
@pytest.mark.parametrize(
    ("x", "y", "degree", "message"),
    [
        ([0, np.nan, 2], [1, 2, 3], 1, "x is missing .* row 2"),
        ([0, 1, 2], [1, 2, np.inf], 1, "y is infinite in row 3"),
        ([0, 1, 2], [1, 2], 1, "x has 3 .* y has 2"),
        ([], [], 0, "empty"),
        ([0, 1], [1, 2], 31, "from 0 to 30"),
        ([0, 1], [1, 2], 0.5, "whole number"),
        (pd.Series([0, 1]), pd.Series([1, 2], index=[1, 0]), 1, "indexes"),
    ],
)
def test_bad_input_is_named(fit, x, y, degree, message):
    with pytest.raises(ValueError, match=message):
        fit(x, y, degree)


def test_bad_batches_are_named():
    with pytest.raises(ValueError, match="data sets differ: x 2, y 3"):
        polynomial.fit_degrees(np.ones((2, 4)), np.ones((3, 4)), 0)
    with pytest.raises(ValueError, match="True or False"):
        polynomial.fit_degrees([1, 2], [1, 2], 0, used=[0, 1])
    with pytest.raises(ValueError, match="limit"):
        polynomial.fit_degrees([1, 2], np.ones((2000, 2)), 0).predict(np.ones(2000))


def test_a_model_is_copied_and_refitted():
    model = polynomial.Model(1)
    with pytest.raises(ValueError, match="not been fitted"):
        model.predict([1])
    twin = copy.deepcopy(model.fit([0, 1], [0, 1])).fit([0, 1], [0, 2])
    assert (model.predict(3), twin.predict(3)) == pytest.approx((3, 6))
    assert repr(twin) == "Model(degree=1): 2x"


@pytest.mark.parametrize("shared_inputs", [False, True])
@pytest.mark.parametrize("masked", [False, True])
def test_a_batch_equals_one_plain_fit_after_another(shared_inputs, masked):
    rng = np.random.default_rng(2)
    x, y = rng.uniform(-1, 1, 60 if shared_inputs else (4, 60)), rng.normal(size=(4, 60))
    used, x_new = rng.random((4, 60)) < (0.8 if masked else 1), rng.uniform(-1, 1, (4, 5))
    fits = polynomial.fit_degrees(x, y, 15, used=used if masked else None)
    predictions = fits.predict(x_new)
    for degree, i in np.ndindex(16, 4):
        inputs, targets = np.broadcast_to(x, y.shape)[i, used[i]], y[i, used[i]]
        plain = Legendre.fit(inputs, targets, degree)
        assert predictions[degree, i] == pytest.approx(plain(x_new[i]), rel=1e-7)
        error = np.mean((plain(inputs) - targets) ** 2)
        assert fits.training_error[degree, i] == pytest.approx(error)


def test_only_undetermined_degrees_of_a_batch_are_nan():
    fits = polynomial.fit_degrees([[0, 1, 2, 3], [0, 0, 1, 1], [5, 5, 5, 5]], [1, 2, 4, 9], 5)
    assert np.isfinite(fits.training_error).sum(axis=0).tolist() == [4, 2, 1]
    assert np.isfinite(fits.predict([0.5])[..., 0]).sum(axis=0).tolist() == [4, 2, 1]


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(0, 999), st.floats(-1e4, 1e4), st.floats(0.1, 1e6))
def test_units_and_row_order_change_no_error(seed, shift, scale):
    rng = np.random.default_rng(seed)
    (x, y), order = rng.normal(size=(2, 25)), rng.permutation(25)
    errors = polynomial.fit_degrees(x, y, 12).training_error
    moved = polynomial.fit_degrees(shift + scale * x[order], y[order], 12).training_error
    assert moved == pytest.approx(errors, rel=1e-6)
    assert (np.diff(errors) <= 1e-12).all()


def test_memory_is_one_number_a_row_and_degree():
    x = np.linspace(0, 1, 50_000)
    tracemalloc.start()
    model = polynomial.fit(x, x**30, 30)
    kept, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 45 * x.nbytes
    assert kept < x.nbytes
    assert np.abs(model.predict(x) - x**30).max() < 1e-12
