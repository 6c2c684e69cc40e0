"""A file's table with all that a message needs: row numbers, doubts and what was left out."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from companion._inputs.checks import Ints
from companion._tables import columns, layout, text, workbook
from companion._tables.columns import Column
from companion._tables.grid import Progress, quoted, small_enough


@dataclass(eq=False, repr=False)
class Table:
    """The columns of one file."""

    columns: dict[str, Column]
    rows: Ints  # as a spreadsheet numbers them
    notes: list[str]
    separator: str | None
    digest: bytes  # equal for equal files

    def find(self, name: Any) -> str:
        """The column of this name; failing that, the one that differs in its spelling only."""
        wanted = layout.tidy(str(name))
        alike = [found for found in self.columns if layout.key(found) == layout.key(wanted)]
        if wanted in alike or len(alike) == 1:
            return wanted if wanted in alike else alike[0]
        known = ", ".join(map(quoted, alike or list(self.columns)[:30]))
        raise ValueError(f"The table has no column {quoted(str(name))}. Choose from: {known}.")

    def values(self, name: str, decimal: str | None, cure: str) -> NDArray[Any]:
        """A column's values. If 1,234 can be read in two ways, say so and end with `cure`."""
        column = self.columns[name]
        if column.with_comma is None:
            return column.values
        decimal = decimal or self._decimal(column)
        if decimal is None:
            raise ValueError(f"{column.doubt} {cure}")
        return column.values if decimal == "." else column.with_comma

    def _decimal(self, doubtful: Column) -> str | None:
        """The decimal mark on which the rest of the file agrees."""
        marks = {column.mark for column in self.columns.values()} - {None}
        if self.separator in (",", " ") and not doubtful.has_commas:
            marks.add(".")
        return marks.pop() if len(marks) == 1 else None


def contents(path: str | os.PathLike[str]) -> bytes:
    """The bytes of a file, unless it is too large."""
    if not isinstance(path, str | os.PathLike):
        raise ValueError(f"Give the path of a file, not a value of type {type(path).__name__}.")
    file, name = Path(os.path.expanduser(path)), f'"{os.fspath(path)[:200]}"'
    try:
        if "://" in name:
            raise ValueError(f"{name} is an address. Download the file, and give its path.")
        if file.is_dir():
            raise ValueError(f"{name} is a folder. Give the path of a file in it.")
        if not file.is_file():
            raise ValueError(
                f"There is no file {name}. Check the spelling; a path starts from the notebook's "
                "folder. On Binder, upload the file first."
            )
        small_enough(file.stat().st_size)
        return file.read_bytes()
    except OSError as error:
        raise ValueError(
            f"{name} cannot be read ({error.strerror}). Close it in other programs, or copy it."
        ) from None


def parse(
    data: bytes,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    progress: Progress = lambda _: None,
) -> Table:
    """Read a table from the bytes of a file. They, and not its name, tell its format."""
    small_enough(len(data))
    notes: list[str] = []
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise ValueError(
            "The file is an old .xls workbook, or has a password. Save it as plain xlsx or CSV."
        )
    if data.startswith((b"\x1f\x8b", b"\xfd7zXZ", b"BZh91AY", b"\x28\xb5\x2f\xfd")):
        raise ValueError("The file is compressed. Unpack it first.")
    if data.startswith(b"PK\x03\x04"):
        grid, separator, lengths = workbook.read(data, sheet, notes, progress), None, None
    elif sheet is not None:
        raise ValueError("The file is not an xlsx workbook, so it has no sheets. Leave out sheet.")
    else:
        grid, separator, lengths = text.read(data, encoding, notes, progress)
    places, rows = layout.find(grid, lengths, notes)
    read = {}
    for number, (name, place) in enumerate(places.items(), 1):
        progress(f"Reading column {number:,} of {len(places):,}")
        read[name] = columns.read(name, grid[:, place].astype(object)[rows], rows + 1)
    return Table(read, rows + 1, notes, separator, hashlib.sha256(data).digest())
