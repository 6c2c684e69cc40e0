"""Exercises whose answer is a function, judged by what it does."""

import ast
import inspect
import textwrap
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from typing import Any

from companion.authoring._questions.exercise import (
    Exercise,
    Feedback,
    Markdown,
    is_blank,
    unanswered,
)
from companion.authoring._questions.running import PATIENCE, Outcome, Stopped, plain, run, same

Function = Callable[..., Any]
Cases = Sequence[tuple[Any, ...]]


def code(
    *,
    cases: Cases | Callable[[], Cases],
    mistakes: Mapping[str, Function],
    hint: str,
    explanation: str,
    tolerance: float = 1e-6,
    compare: Function | None = None,
) -> Callable[[Function], "Code"]:
    """Make an exercise of a function. Its own source, less this decorator, is the solution shown.

    `cases` are tuples of arguments, the smallest first: the first that fails is shown.
    `mistakes` maps each message to a function that makes that mistake. Where several results
    are right, `compare(result, *arguments)` reduces a result to what they all share.
    """
    return lambda solution: Code(solution, cases, mistakes, hint, explanation, tolerance, compare)


class Code(Exercise):
    """A function to write."""

    def __init__(
        self,
        solution: Function,
        cases: Cases | Callable[[], Cases],
        mistakes: Mapping[str, Function],
        hint: str,
        explanation: str,
        tolerance: float,
        compare: Function | None,
    ) -> None:
        super().__init__(solution.__name__, solution, dict(mistakes), hint, explanation)
        self._make_cases, self._tolerance, self._compare = cases, tolerance, compare
        self._parameters = list(inspect.signature(solution).parameters)

    def solution(self) -> str:
        return Markdown(f"{super().solution()}\n\n```python\n{self._source}```")

    @property
    def _source(self) -> str:
        try:
            source = textwrap.dedent(inspect.getsource(self.answer))
        except OSError:  # typed at a plain prompt, which keeps no source
            return "# The source of this function is not available.\n"
        return "".join(source.splitlines(True)[ast.parse(source).body[0].lineno - 1 :])

    @cached_property
    def _cases(self) -> Cases:
        return self._make_cases() if callable(self._make_cases) else self._make_cases

    def _judge(self, answer: Any) -> Feedback:
        call = f"{self._name}({', '.join(self._parameters)})"
        if is_blank(answer):
            return unanswered(f"Write the function {call}, and pass it to check.")
        if not callable(answer):
            return Feedback(
                False, f"Pass the function itself, with no brackets after it: check({self._name})."
            )
        if not _accepts(answer, self._parameters):
            return Feedback(False, f"Your function must take these arguments: {call}.")

        given = []
        for case in self._cases:
            given.append(run(answer, case))
            if isinstance(given[-1].error, Stopped | KeyboardInterrupt):
                return Feedback(False, f"{self._on(case)} {_failure(given[-1])}")
        if all(o.value is ... or isinstance(o.error, NotImplementedError) for o in given):
            return unanswered("Replace the ... with your code, and run the cell.")

        expected = self._outcomes(self.answer)
        agree = list(map(self._agree, self._cases, expected, given))
        if all(agree):
            return self._unless_input_changed(given)
        for message, mistake in self._mistakes.items():
            if all(map(self._agree, self._cases, self._outcomes(mistake), given)):
                return Feedback(False, message)
        first = agree.index(False)
        message = f"{self._on(self._cases[first])} {_difference(expected[first], given[first])}"
        if isinstance(given[0].value, float) and all(
            same(given[0].value, o.value, 0) for o in given
        ):
            message += " It returned that for every input: compute the result from the arguments."
        return Feedback(False, message)

    def _outcomes(self, function: Function) -> list[Outcome]:
        return [run(function, case) for case in self._cases]

    def _agree(self, case: tuple[Any, ...], expected: Outcome, given: Outcome) -> bool:
        if self._compare is not None and not (expected.error or given.error):
            expected = run(partial(self._compare, expected.value), case)
            given = run(partial(self._compare, given.value), case)
        if expected.error or given.error:
            return False
        return same(expected.value, given.value, self._tolerance)

    def _unless_input_changed(self, given: list[Outcome]) -> Feedback:
        for outcome in given:
            if outcome.changed is not None:
                name = self._parameters[outcome.changed]
                return Feedback(
                    False,
                    f"The results are right, but your function changed its input {name}, which "
                    f"the caller may still need. Work on a copy: {name} = {name}.copy().",
                )
        return Feedback(True, f"Your function is right on all {len(given)} inputs.")

    def _on(self, case: tuple[Any, ...]) -> str:
        pairs = zip(self._parameters, case, strict=False)
        return "For " + ", ".join(f"{name} = {_shown(plain(value))}" for name, value in pairs) + ","


def _accepts(function: Function, parameters: list[str]) -> bool:
    try:
        inspect.signature(function).bind(*parameters)
    except TypeError:
        return False
    except ValueError:  # some built-in functions do not say
        pass
    return True


def _failure(outcome: Outcome) -> str:
    error = outcome.error
    if isinstance(error, Stopped | KeyboardInterrupt):
        when = f"after {PATIENCE} seconds" if isinstance(error, Stopped) else "before it finished"
        return f"your function was stopped {when}. Look for a loop that never ends."
    place = f"\nin the line: {outcome.line}" if outcome.line else ""
    return f"your function raised {type(error).__name__}: {str(error)[:300]}{place}"


def _difference(expected: Outcome, given: Outcome) -> str:
    if given.error is not None:
        return _failure(given)
    if given.value is None or given.value is ...:
        return "your function returned nothing. End it with a return line; print is not enough."
    want, got = _shown(expected.value), _shown(given.value)
    if _form(given.value) != _form(expected.value):
        return (
            f"the result should be {_form(expected.value)}: {want}. "
            f"Yours is {_form(given.value)}: {got}."
        )
    if _has_nan(given.value) and not _has_nan(expected.value):
        return (
            f"the result should be {want}, and yours is {got}. "
            "NaN (not a number) often comes from 0/0, or from the mean of no values."
        )
    if want == got:
        want, got = _shown(expected.value, 10, 200), _shown(given.value, 10, 200)
    return f"the result should be {want}, and yours is {got}."


def _has_nan(value: Any) -> bool:
    if isinstance(value, list):
        return any(map(_has_nan, value))
    return isinstance(value, float) and value != value


def _form(value: Any) -> str:
    """The kind and shape of a plain value, in words."""
    shape = []
    while isinstance(value, list):
        shape.append(len(value))
        value = value[0] if value else 0.0
    if not isinstance(value, float):
        kind = "text" if isinstance(value, str) else f"of type {type(value).__name__}"
        return f"a sequence whose items are {kind}" if shape else kind
    if len(shape) > 1:
        return f"of shape {tuple(shape)}"
    return f"a sequence of length {shape[0]}" if shape else "one number"


def _shown(value: Any, digits: int = 4, most: int = 12) -> str:
    if isinstance(value, list):
        items = [_shown(item, digits, most) for item in value[:most]]
        return f"[{', '.join(items)}{', …' if len(value) > most else ''}]"
    if isinstance(value, float):
        whole = value.is_integer() and abs(value) < 1e12
        return f"{value:.0f}" if whole else f"{value:.{digits}g}"
    if isinstance(value, str):
        return repr(value[:80])
    return getattr(value, "__name__", None) or f"<{type(value).__name__}>"
