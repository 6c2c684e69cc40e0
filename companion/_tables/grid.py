"""A file as a spreadsheet shows it, one piece of text a cell, and how large it may be."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from companion._inputs.checks import MAX_ROWS

Grid = NDArray[Any]
Progress = Callable[[str], None]

TEXT = np.dtypes.StringDType()  # 16 bytes a short cell, where Python's own strings take 60

MAX_BYTES = 50 * 2**20
MAX_COLUMNS = 1_000
MAX_CELLS = 10_000_000
MAX_HEAD = 100  # rows with text that may stand above the data

# The decimal point of a number that a workbook stores as a number, which cannot be misread.
SURE_POINT = "\ue000"


def small_enough(size: int, what: str = "The file") -> None:
    """Refuse a file by its size alone."""
    if size > MAX_BYTES:
        raise ValueError(
            f"{what} has {size / 2**20:,.1f} MB, and the limit is {MAX_BYTES // 2**20} MB. "
            "Save a copy as CSV with only the columns that you need, or a random sample of rows."
        )


def few_enough(rows: int, columns: int, *, spare: int = MAX_HEAD) -> None:
    """Refuse a grid by its shape. `spare` rows are allowed for a title and the header."""
    data_rows = rows - spare
    for found, limit, what in (
        (data_rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (data_rows * columns, MAX_CELLS, "cells"),
    ):
        if found > limit:
            raise ValueError(
                f"The table has more than {limit:,} {what}, which is the limit. Save a copy with "
                "no empty rows and only the columns that you need, or a random sample of the rows."
            )


def quoted(cell: str) -> str:
    """A cell or a name as typed, short enough for a message."""
    cell = cell.replace(SURE_POINT, ".")
    return f'"{cell}"' if len(cell) <= 60 else f'"{cell[:59]}…"'
