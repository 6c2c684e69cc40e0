from math import comb

import numpy as np
import pytest
from sklearn.preprocessing import PolynomialFeatures

from companion import features


@pytest.mark.parametrize(("p", "degree"), [(1, 5), (2, 2), (3, 4), (10, 3), (4, 0)])
def test_monomials_are_scikit_learns(p, degree):
    X = np.random.default_rng(0).normal(size=(7, p))
    ours = features.monomials(X, degree)
    assert ours == pytest.approx(PolynomialFeatures(degree).fit_transform(X))
    assert ours.shape[1] == len(set(features.monomial_names(p, degree))) == comb(p + degree, p)


def test_names_say_what_the_columns_hold():
    named = dict(
        zip(features.monomial_names(3, 3), features.monomials([[2, 3, 5]], 3)[0], strict=True)
    )
    assert (named["1"], named["x₁²x₃"], named["x₁x₂x₃"], named["x₂³"]) == (1, 20, 30, 27)
    assert features.monomial_names(1, 2) == ["1", "x", "x²"]


def test_integers_do_not_overflow():
    assert features.monomials(np.array([2020], np.int16), 8)[0, -1] == pytest.approx(2020.0**8)


@pytest.mark.parametrize(
    ("X", "degree", "message"),
    [
        ([1, np.nan], 2, "row 2"),
        ([], 2, "a row for each example"),
        (np.ones((1, 100)), 10, "46,897,636,623,981 monomials"),
        (np.ones((10_000, 10)), 6, "limit"),
        ([1e20], 30, "overflow"),
        ([1], -1, "from 0 to 30"),
    ],
)
def test_bad_input_is_named(X, degree, message):
    with pytest.raises(ValueError, match=message):
        features.monomials(X, degree)
