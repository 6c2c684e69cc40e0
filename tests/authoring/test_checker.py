"""The checker's messages, on exercises made for the purpose."""

import itertools
import sys
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion import exercises
from companion.authoring._questions import running
from companion.authoring._questions.code import code
from companion.authoring._questions.number import Number, readings


def number(answer, **mistakes):
    return Number("toy", answer=answer, mistakes=mistakes, hint="", explanation="")


@pytest.mark.parametrize(
    ("answer", "typed"),
    [
        *[(0.2, t) for t in ["0.2", ".2", "1/5", "20%", "20 %", "0,2", " = 2e-1 ", "1 / 5"]],
        *[
            (0.2, t)
            for t in [0.2, Fraction(1, 5), Decimal("0.2"), np.float32(0.2), np.array([0.2])]
        ],
        *[(20 / 81, t) for t in ["0.25", "0.247", "0.246", "24,7%", "0.2469", "20/81"]],
        *[(1000, t) for t in ["1000", "1,000", "1.000", "1 000", "1e3", "1'000", 1000.0]],
        *[(-0.125, t) for t in ["−0.125", "-1/8", "- 0.13", "-0,12"]],
        (1.125, "1,125"),
        (12345.6, "12,345.6"),
        (0.0, "0"),
    ],
)
def test_numbers_as_students_type_them(answer, typed):
    assert number(answer).check(typed).correct


def test_commas_typed_without_quotes():
    assert number(0.2).check(0, 2).correct
    assert number(1000).check(1, 000).correct


@pytest.mark.parametrize(
    ("answer", "typed", "message"),
    [
        (0.2, "0.21", "0.21 is too large"),
        (20 / 81, "0.24", "0.24 is too small"),
        (20 / 81, "0.2", "at least 2 significant digits"),
        (0.2, "20", "type 20%"),
        (1000, "1001", "1,001 is too large"),
        (97, "96.04", "whole number"),
        (0.2, float("nan"), "NaN"),
        (0.2, "1/0", "cannot be read"),
        (1, True, "cannot be read"),
        (0.2, "__import__('os')", "cannot be read"),
        (0.2, [0.2, 0.2], "cannot be read"),
        (0.2, None, "Type a number"),
    ],
)
def test_wrong_numbers(answer, typed, message):
    feedback = number(answer).check(typed)
    assert not feedback.correct
    assert message in feedback.message


def test_a_mistake_that_looks_like_a_rounding_is_named():
    assert number(20 / 81, quarter=0.25).check("0.25").message == "quarter"


@given(
    st.text() | st.text("0123456789.,/%-e ") | st.floats() | st.tuples(st.integers(), st.integers())
)
def test_any_typing_gets_a_message(typed):
    assert exercises.slow_requests.check(typed).message


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_a_printed_float_reads_back(value):
    assert readings(repr(value))[0] == value


@pytest.fixture
def centre():
    @code(
        cases=[(np.array([1.0, 3.0]),), (np.array([6.0, 1.0, 2.0]),)],
        mistakes={"That is the median.": lambda z: z - np.median(z)},
        hint="",
        explanation="",
    )
    def centre(z):
        return z - z.mean()

    return centre


@pytest.mark.parametrize("container", [list, tuple, iter, pd.Series, np.float32])
def test_any_container_passes(centre, container):
    assert centre.check(lambda z: container(z - z.mean())).correct


def in_place(z):
    z -= z.mean()
    return z


def raises(z):
    return z[5]


def not_implemented(z):
    raise NotImplementedError


def interrupted(z):
    raise KeyboardInterrupt


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda z: ..., "Replace the ..."),
        (not_implemented, "Replace the ..."),
        (lambda z: None, "returned nothing"),
        (lambda z: z * np.nan, "yours is [nan, nan]. NaN"),
        (lambda z: z[:, None], "a sequence of length 2: [-1, 1]. Yours is of shape (2, 1)"),
        (lambda z: 0.0, "Yours is one number: 0. It returned that for every input"),
        (lambda z: [-1, 1], "For z = [6, 1, 2],"),
        (lambda z: z, "For z = [1, 3], the result should be [-1, 1], and yours is [1, 3]."),
        (lambda z: z - z.mean() + 1e-5, "yours is [-0.99999, 1.00001]"),
        (lambda z: z - np.median(z), "That is the median."),
        (in_place, "changed its input z"),
        (raises, "raised IndexError: index 5"),
        (raises, "in the line: return z[5]"),
        (lambda z: sys.exit(), "raised SystemExit"),
        (interrupted, "stopped before it finished"),
        (lambda z: itertools.count(), "over 100,000 values"),
        (lambda: 0, "must take these arguments: centre(z)"),
        (np.array([-1, 1]), "Pass the function itself"),
    ],
)
def test_what_a_function_can_do_wrong(centre, answer, message):
    feedback = centre.check(answer)
    assert not feedback.correct
    assert message in feedback.message
    assert centre.check(centre.answer).correct


def test_an_endless_loop_is_stopped(centre, monkeypatch):
    def endless(z):
        while True:
            z = z + 1

    monkeypatch.setattr(running, "PATIENCE", 0.01)
    tracer = sys.gettrace()
    assert "loop that never ends" in centre.check(endless).message
    assert sys.gettrace() is tracer


def test_a_students_text_stays_text(centre):
    shown = centre.check(lambda z: "<b>$x$</b>")._repr_mimebundle_()[0]["text/markdown"]
    assert "&lt;b&gt;<span>&#36;</span>x" in shown


@pytest.mark.parametrize("typed", ["c", "C", "(c)", " c. "])
def test_a_letter_as_students_type_it(typed):
    assert exercises.three_sigma_alarm.check(typed).correct
