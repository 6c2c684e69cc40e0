"""The controls that bring a reader's file to an explorer, and choose among its columns."""

import os
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import ipywidgets
import numpy as np
from matplotlib.font_manager import findfont, get_font

from companion._inputs.checks import Floats
from companion._tables.grid import MAX_BYTES, quoted, small_enough
from companion.authoring import Menu, progress, theme
from companion.authoring._explorers.controls import Control, State, call

if TYPE_CHECKING:
    from companion._tables.table import Table

MAX_CLASSES = 20
_LARGE_FILE, _MANY_ROWS = 200_000, 20_000  # from these sizes on, progress is shown
DECIMALS = {"automatic": None, "point": ".", "comma": ","}


class Source:
    """A file and its table. It is read on first use, since that imports pandas."""

    def __init__(self, name: str, read: Callable[[], bytes], *, path: str = "") -> None:
        self.name, self.path = name, path
        self._read = [read]

    @classmethod
    def at(cls, path: str | os.PathLike[str], *, example: bool = False) -> "Source":
        def read() -> bytes:
            from companion._tables.table import contents

            return contents(path)

        return cls(Path(path).name, read, path="" if example else os.fspath(path))

    @cached_property
    def table(self) -> "Table":
        from companion._tables.table import parse

        data = self._read[0]()
        report = progress if len(data) > _LARGE_FILE else lambda _: None
        report(f"Reading {self.name}")
        table = parse(data, progress=report)
        self._read.clear()  # lets go of an upload's bytes
        return table

    @cached_property
    def numeric(self) -> list[str]:
        """The columns that are meant as numbers, or as true and false."""
        columns = self.table.columns.items()
        return [name for name, column in columns if column.numeric or not column.problem]

    @cached_property
    def classes(self) -> dict[str, list[Any]]:
        """The distinct values of each column that has few enough to be labels."""
        import pandas as pd

        found = {}
        for name, column in self.table.columns.items():
            distinct = pd.unique(column.values)
            distinct = distinct[~pd.isna(distinct)]
            if len(distinct) <= MAX_CLASSES:
                values = [
                    int(v) if isinstance(v, float) and v.is_integer() else v
                    for v in distinct.tolist()
                ]
                found[name] = sorted(values, key=lambda value: (isinstance(value, str), value))
        return found

    def report(self, text: str) -> None:
        """Show progress, if there are rows enough to keep the reader waiting."""
        if len(self.table.rows) > _MANY_ROWS:
            progress(text)

    def numbers(self, name: str, decimal: str) -> Floats:
        """A column as numbers, with NaN for the missing, or the reason why it cannot be."""
        if problem := self.table.columns[name].problem:
            raise ValueError(problem)
        cure = 'Say which it is in the menu "decimal mark".'
        return self.table.values(name, DECIMALS[decimal], cure).astype(float, copy=False)

    def account(self, *columns: Floats) -> str:
        """Say which file this is, and which of its rows were left out."""
        missing = self.table.rows[np.isnan(columns).any(axis=0)]
        text = f"{self.name}: {len(self.table.rows):,} rows"
        if len(missing):
            which = "row" if len(missing) == 1 else "the first is row"
            text += f", {len(missing):,} left out for a missing value ({which} {missing[0]:,})"
        return " ".join([f"{text}.", *self.table.notes[:4]])


@dataclass
class File(Control):
    """The file in use, by its path. `check` refuses one that the explorer can do nothing with."""

    example: Source
    check: Callable[[Source], None]

    def initial(self) -> Source:
        return self.example

    def widget(self) -> Any:
        return ipywidgets.Text(continuous_update=False)

    def accept(self, name: str, value: Any, state: State) -> Source:
        if isinstance(value, str):
            value = value.strip().strip("\"'") or self.example  # Windows copies a path in quotes
        if isinstance(value, str | os.PathLike):
            value = Source.at(value)
        if not isinstance(value, Source):
            raise ValueError(
                f"{name} must be a path, but got a value of type {type(value).__name__}. "
                'Save a DataFrame first: table.to_csv("mine.csv", index=False).'
            )
        self.check(value)
        return value

    def read(self, widget: Any) -> Source:
        return self.accept("file", widget.value, {})

    def show(self, widget: Any, value: Source, state: State) -> None:
        widget.value, widget.placeholder = value.path, value.name


@dataclass
class Upload(Control):
    """A button that hands a file from the reader's computer to the control `file`."""

    check: Callable[[Source], None]

    def initial(self) -> tuple[()]:
        return ()

    def widget(self) -> Any:
        return ipywidgets.FileUpload()

    def accept(self, name: str, value: Any, state: State) -> tuple[()]:
        if value != ():
            raise ValueError(f"{name} is a button. To open a file from code, pass file=path.")
        return ()

    def changes(self, name: str, widget: Any) -> State:
        if not widget.value:
            return {}
        upload = widget.value[0]
        widget.value = ()  # or the widget would keep the bytes
        small_enough(len(upload["content"]))
        source = Source(upload["name"], lambda: bytes(upload["content"]))
        self.check(source)
        return {"file": source}

    def show(self, widget: Any, value: Any, state: State) -> None:
        pass


@dataclass
class FileMenu(Control):
    """A menu whose options come from the data. It starts on what `guess` says, or on nothing."""

    options: Callable[..., list[Any]]
    guess: Callable[..., Any]
    _: KW_ONLY
    explain: Callable[[Source, str], str | None] = lambda file, name: None

    def initial(self) -> None:
        return None

    def widget(self) -> Any:
        return ipywidgets.Dropdown()

    def accept(self, name: str, value: Any, state: State) -> Any:
        options = call(self.options, state)
        if value is None or (np.ndim(value) == 0 and value in options):
            return value if value is None else options[options.index(value)]
        for option in options:
            if str(option).casefold() == " ".join(str(value).split()).casefold():
                return option
        known = ", ".join(quoted(str(option)) for option in options[:30])
        why = self.explain(state["file"], str(value)) or f"{name} cannot be {quoted(str(value))}."
        raise ValueError(f"{why} Choose from: {known}.")

    def settle(self, value: Any, state: State) -> Any:
        return value if value in call(self.options, state) else call(self.guess, state)

    def show(self, widget: Any, value: Any, state: State) -> None:
        options = tuple((str(option), option) for option in call(self.options, state))
        if widget.options != options:
            widget.index = None
            widget.options = options
        widget.value = value


class Decimal(Menu):
    """A question that only some files raise, and that is out of sight for the others."""

    def show(self, widget: Any, value: str, state: State) -> None:
        in_doubt = any(column.doubt for column in state["file"].table.columns.values())
        widget.value, widget.layout.display = value, None if in_doubt else "none"


def file_controls(example: Path, check: Callable[[Source], None]) -> dict[str, Any]:
    """The controls with which both explorers start."""
    return {
        "upload": Upload(check, label=f"Upload a table, up to {MAX_BYTES // 2**20} MB"),
        "file": File(Source.at(example, example=True), check, label="or give a path"),
        "decimal": Decimal(list(DECIMALS), label="decimal mark", follows=["file"]),
    }


def why_not_numbers(file: Source, name: str) -> str | None:
    """What keeps the column of this name from being numbers, if there is such a column."""
    columns = file.table.columns.items()
    return next((c.problem for found, c in columns if found.casefold() == name.casefold()), None)


def likeliest(names: list[str], hints: str) -> str | None:
    """The first column that has one of these words in its name, the earlier words first."""
    words = {name: "".join(c if c.isalnum() else " " for c in name.lower()) for name in names}
    return next((n for hint in hints.split() for n in names if hint in words[n].split()), None)


def short(name: Any, length: int, otherwise: str) -> str:
    """A reader's word, cut to fit a figure, or `otherwise` if the figure's font cannot draw it."""
    text, font = str(name), get_font(findfont(theme.RC["font.family"]))
    if not all(font.get_char_index(ord(letter)) for letter in text):
        return otherwise
    return text if len(text) <= length else f"{text[: length - 1]}…"
