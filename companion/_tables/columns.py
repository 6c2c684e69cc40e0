"""Decide what a column of text holds: numbers, truth values or words."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from companion._inputs.checks import Bools, Floats, Ints
from companion._tables import layout, numbers
from companion._tables.grid import SURE_POINT, quoted

MAX_LABELS = 50  # more distinct words than this are names or codes, in which case may matter


@dataclass
class Column:
    """One column, with NaN where a value is missing."""

    values: NDArray[Any]
    numeric: bool = False  # numbers were meant, though `problem` may name a cell that is none
    problem: str | None = None  # why the column cannot serve as numbers
    mark: str | None = None  # the decimal mark, if the column leaves no doubt about it
    with_comma: NDArray[Any] | None = None  # the other reading of a column of 1,234 or 1.234
    doubt: str = ""  # the first such cell, and its readings
    has_commas: bool = False


def read(name: str, cells: NDArray[Any], rows: Ints) -> Column:
    """Interpret the cells of one column. `rows` are their row numbers in the file."""
    codes, distinct = pd.factorize(cells)
    return _Reader(name, distinct, codes, rows).column()


class _Reader:
    """Works on each distinct text once, and spreads the result over the rows."""

    def __init__(self, name: str, texts: NDArray[Any], codes: Ints, rows: Ints) -> None:
        self.name, self.texts, self.codes, self.rows = name, texts, codes, rows
        self.present = self._not_among(numbers.MISSING_NUMBER)
        self.lines = "\n".join(texts[self.present])
        if self.lines.count("\n") >= self.present.sum():
            self.lines = "\n".join(text.replace("\n", "\t") for text in texts[self.present])
        if not self.lines.isascii():
            self.lines = self.lines.translate(numbers.FULL_WIDTH)

    def column(self) -> Column:
        if not self.present.any() and not self._not_among(numbers.MISSING).any():
            empty = f"Column {quoted(self.name)} has no values. Choose another."
            return Column(np.full(len(self.codes), np.nan), problem=empty)
        if not self.present.any():
            return self._words(self._stray(self._not_among(numbers.MISSING)))
        marked = any(mark in self.lines for mark in numbers.MARKS)
        marks = numbers.MARKS if marked else numbers.MARKS[:1]
        fitting = [mark for mark in marks if numbers.all_numbers(self.lines, mark)]
        if not fitting:
            return self._partly_numbers(marks)
        readings = [self._convert(mark, checked=True) for mark in fitting]
        if problem := self._mixed_units(readings[0]):
            return Column(self.texts[self.codes], numeric=True, problem=problem)
        values = self._narrow(readings[0], fitting[0])
        if len(fitting) == 1:
            return Column(values, numeric=True, mark=fitting[0] if marked else None)
        first = np.argmax(self.present & (readings[0] != readings[1]))
        doubt = f"{self._place(first)}, which may mean {readings[0][first]:g} or "
        return Column(
            values,
            numeric=True,
            with_comma=self._narrow(readings[1], ","),
            doubt=f"{doubt}{readings[1][first]:g}.",
            has_commas="," in self.lines,
        )

    def _not_among(self, words: frozenset[str]) -> Bools:
        return np.array([text.lower() not in words for text in self.texts])

    def _convert(self, mark: str, *, checked: bool = False) -> Floats:
        values = np.full(len(self.texts), np.nan)
        values[self.present] = numbers.convert(self.lines, mark, checked=checked)
        return values

    def _narrow(self, values: Floats, mark: str) -> NDArray[Any]:
        """Whole numbers become integers, whether they were written 12 or 12.0."""
        if not (values == np.round(values)).all():
            return values[self.codes]
        if np.abs(values).max() < 2**53:
            return values.astype(np.int64)[self.codes]
        try:  # long identifiers, whose last digits a float would lose
            return np.array(numbers.plain(self.lines, mark).split("\n"), np.int64)[self.codes]
        except (ValueError, OverflowError):
            return values[self.codes]

    def _place(self, text: int | np.integer) -> str:
        row = self.rows[np.argmax(self.codes == text)]
        return f"Column {quoted(self.name)} has {quoted(self.texts[text])} in row {row:,}"

    def _mixed_units(self, values: Floats) -> str | None:
        """75 among percentages may be 75% or 7,500%, and dollars are not euros."""
        signs = [sign for sign in numbers.CURRENCIES if sign in self.lines]
        if len(signs) > 1:
            place = self._place(np.argmax([signs[1] in text for text in self.texts]))
            return f"{place}, but amounts in {signs[0]} too. Convert them to one currency."
        if "%" in self.lines:
            bare = np.array(["%" not in text for text in self.texts]) & (np.abs(values) > 1)
            if bare.any():
                place = self._place(np.argmax(bare))
                return f"{place}, among percentages. Give all cells a percent sign, or none."
        return None

    def _stray(self, bad: Bools) -> str:
        first = np.argmax(bad)
        more = bad[self.codes].sum() - 1
        others = f" {more:,} more of its cells cannot be read either." if more else ""
        if numbers.is_number(self.texts[first]):
            cause = "whose decimal mark differs from the other cells'. Use one mark throughout."
        else:
            cause = "which is not a number. Correct the cell, or empty it to leave the row out."
        return f"{self._place(first)}, {cause}{others}"

    def _partly_numbers(self, marks: tuple[str, ...]) -> Column:
        times = np.bincount(self.codes)
        values = max(map(self._convert, marks), key=lambda read: times[~np.isnan(read)].sum())
        bad = self.present & np.isnan(values)
        if times[bad].sum() * 2 > times[self.present].sum():
            return self._words(self._stray(bad))
        # The bad cells alone stay text, so that whatever trips over the column names one of them.
        mixed = values.astype(object)
        mixed[bad] = [layout.tidy(text) for text in self.texts[bad]]
        return Column(mixed[self.codes], numeric=True, problem=self._stray(bad))

    def _words(self, problem: str) -> Column:
        present = self._not_among(numbers.MISSING)
        words = np.full(len(self.texts), np.nan, dtype=object)
        words[present] = [text.replace(SURE_POINT, ".") for text in self.texts[present]]
        if present.sum() > 10 * MAX_LABELS:
            return Column(words[self.codes], problem=problem)
        spellings: Counter[str] = Counter()
        for word, times in zip(words[present], np.bincount(self.codes)[present], strict=True):
            spellings[layout.tidy(word)] += times
        usual = {layout.key(word): word for word, _ in reversed(spellings.most_common())}
        if usual.keys() <= {"true", "false"}:
            words[present] = [layout.key(word) == "true" for word in words[present]]
            return Column((words.astype(bool) if present.all() else words)[self.codes])
        if len(usual) <= MAX_LABELS:
            words[present] = [usual[layout.key(word)] for word in words[present]]
        return Column(words[self.codes], problem=problem)
