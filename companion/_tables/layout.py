"""Find the table in a grid: its header, its rows of data, and what only stands around them."""

import re
import unicodedata
from collections import Counter
from statistics import median_high

import numpy as np

from companion._inputs.checks import Ints
from companion._tables.grid import MAX_HEAD, SURE_POINT, Grid, few_enough, quoted
from companion._tables.numbers import MISSING_NUMBER, is_number

Row = list[str]

_TOTAL = re.compile(
    r"(grand )?(totals?|sum|mean|average|summe|gesamt|mittelwert|totale|somme|suma):?", re.I
)


def find(grid: Grid, lengths: Ints | None, notes: list[str]) -> tuple[dict[str, int], Ints]:
    """Where each named column is, and which rows hold data.

    `lengths` is the number of cells on each line of a text file; a workbook has none.
    """
    filled = grid != ""
    used = np.flatnonzero(filled.any(axis=1))
    if not used.size:
        raise ValueError("The file is empty. Save the table again, and check that it has rows.")
    head = [grid[row].tolist() for row in used[: 2 * MAX_HEAD + 1]]
    start, named = _start(head, used)
    header = head[start] if named else [""] * grid.shape[1]
    if not named:
        notes.append(f"No header was found, so row {used[start] + 1} was read as data.")
    if any(_is_data(row) and _count(row) > 2 for row in head[:start]):
        notes.append(f"The rows above row {used[start] + 1} were taken for a title and left out.")
    rows = used[start + named :]
    if named and _is_units(head[start + 1 :]):
        notes.append(f"Row {rows[0] + 1} was taken for units and left out.")
        rows = rows[1:]
    rows = _without_footer(grid, rows, _count(head[start]), notes)
    if not rows.size:
        raise ValueError(f"The file has no rows of data below row {used[start] + 1}.")
    few_enough(len(rows), 1, spare=0)
    if lengths is not None:
        _check_lengths(grid, rows, lengths, _extent(head[start]), named, notes)
    places = np.flatnonzero(filled[rows].any(axis=0) | np.array(header, dtype=bool))
    return _names(header, places.tolist()), rows


def tidy(cell: str) -> str:
    """A name or label with single spaces, and each accent joined to its letter."""
    return unicodedata.normalize("NFC", " ".join(cell.replace(SURE_POINT, ".").split()))


def key(cell: str) -> str:
    """What the spellings of one name or label share: "Not ill." and "not_ill" are the same."""
    words = unicodedata.normalize("NFKC", tidy(cell)).casefold().replace("_", " ").split()
    return " ".join(words).removesuffix(".")


def _count(row: Row) -> int:
    return len(row) - row.count("")


def _extent(row: Row) -> int:
    return max((place + 1 for place, cell in enumerate(row) if cell), default=0)


def _is_value(cell: str) -> bool:
    return is_number(cell) or cell.lower() in ("true", "false")


def _is_word(cell: str) -> bool:
    return cell.lower() not in MISSING_NUMBER and not _is_value(cell)


def _is_remark(row: Row) -> bool:
    """A comment, or a detail such as "Date:", but not a first column called "#" or "#id"."""
    first = next(filter(None, row))
    return first.startswith("# ") or (first.endswith(":") and _count(row) <= 2)


def _is_data(row: Row) -> bool:
    return any(map(_is_value, row)) and not _is_remark(row)


def _numeric_places(rows: list[Row]) -> list[int]:
    """The columns in which these rows hold more numbers than words."""
    columns = zip(*rows[:20], strict=True)
    return [
        place
        for place, cells in enumerate(columns)
        if sum(map(_is_value, cells)) > sum(map(_is_word, cells))
    ]


def _start(head: list[Row], numbers: Ints) -> tuple[int, bool]:
    """The table's first row among those with text, and whether it is a header."""
    # A title stops short of the table's right edge, which the rows lower down reveal.
    lower = head[len(head) // 2 :]
    lower = [row for row in lower if _count(row) > 1] or [max(head, key=_count)]
    count, extent = median_high(map(_count, lower)), median_high(map(_extent, lower))

    def is_full(row: Row) -> bool:
        return _extent(row) >= extent and _count(row) * 2 >= count

    data = next((i for i, row in enumerate(head) if is_full(row) and _is_data(row)), None)
    if data is None:
        full = [i for i, row in enumerate(head) if is_full(row)] or [0]
        data = next((i for i in full if not _is_remark(head[i])), full[0]) + 1
    above = [i for i in range(data) if not _is_data(head[i])]
    wide = [i for i in above if _count(head[i]) > 1 or is_full(head[i])]
    if data < len(head) and not any(is_full(head[i]) for i in wide) and _is_header(head[data:]):
        return data, True
    if not wide:
        return next((i for i in range(data) if _is_data(head[i])), data), False

    def merit(i: int) -> tuple[int, bool, int, int]:
        """Most names wins; then the last block between empty rows, and its first row."""
        names = len(set(filter(_is_word, head[i])))
        return names, not _is_remark(head[i]), numbers[i] - i, -i

    return max(wide, key=merit), True


def _is_header(rows: list[Row]) -> bool:
    """Is the first row a header although it holds numbers, as in "name, 2019" or "0, 1, 2"?"""
    first, below = rows[0], rows[1:]
    if any(_is_word(first[place]) for place in _numeric_places(below)):
        return True
    counted = [int(cell) for cell in first if cell.isdecimal() and len(cell) < 5]
    if len(counted) < 2 or not below or 0 < counted[0] < 1900:
        return False
    in_order = counted == list(range(counted[0], counted[0] + sum(map(is_number, first))))
    fractions = any(is_number(cell) and not cell.isdecimal() for cell in below[0])
    return in_order and (fractions or len(counted) > 2)


def _is_units(rows: list[Row]) -> bool:
    """Does the first row say "kg" or "[m]" where the others have numbers?"""
    if len(rows) < 2 or any(map(_is_value, rows[0])):
        return False
    units = [rows[0][place] for place in _numeric_places(rows[1:]) if rows[0][place]]
    bracketed = all(unit[0] in "([" and unit[-1] in ")]" for unit in units)
    dashes = set(rows[0]) <= {"", "-"}
    return bool(units) and (bracketed or dashes or (len(units) > 1 and any(map(_is_word, units))))


def _without_footer(grid: Grid, rows: Ints, width: int, notes: list[str]) -> Ints:
    """Leave out totals and remarks below the data."""
    for _ in range(min(MAX_HEAD, len(rows) - 1)):
        last = grid[rows[-1]].tolist()
        place, cell = next((place, cell) for place, cell in enumerate(last) if cell)
        lone = width > 1 and _count(last) == 1 and _is_word(cell)
        remark = lone and (" " in cell or cell == "```" or rows[-1] > rows[-2] + 1)
        if not (remark or _TOTAL.fullmatch(cell)) or (grid[rows[:-1], place] == cell).any():
            break  # a word that recurs in its column is a label, as "average" can be
        what = "a remark" if remark else "a summary"
        notes.append(f"Row {rows[-1] + 1:,} ({quoted(cell)}) was taken for {what} and left out.")
        rows = rows[:-1]
    return rows


def _check_lengths(
    grid: Grid, rows: Ints, lengths: Ints, width: int, named: bool, notes: list[str]
) -> None:
    """A cell too many or too few shifts its neighbours into the wrong columns."""
    spills = width < grid.shape[1] and (named or lengths[rows[0]] < grid.shape[1])
    if spills and (long := rows[grid[rows, width] != ""]).size:
        raise ValueError(
            f"Row {long[0] + 1:,} has {quoted(grid[long[0], width])} in column {width + 1}, "
            "beyond the table's last column. Give that column a name. Or, if a cell of that row "
            "holds the separator, as 0,5 does in a file with commas, put the cell in quotes."
        )
    if (short := rows[lengths[rows] < width]).size:
        others = f", as do {len(short) - 1:,} more" if len(short) > 1 else ""
        notes.append(
            f"Row {short[0] + 1:,} ends before column {lengths[short[0]] + 1}{others}. "
            "The last cells were taken to be the missing ones."
        )


def _names(header: Row, places: list[int]) -> dict[str, int]:
    names = [tidy(header[place]) or f"column {place + 1}" for place in places]
    if len(names) > 1 and not names[0].startswith(("# of ", "# Of ")):
        names[0] = names[0].removeprefix("# ")  # NumPy writes its header as a comment
    while repeated := {name for name, times in Counter(names).items() if times > 1}:
        names = [
            f"{name} (column {place + 1})" if name in repeated else name
            for name, place in zip(names, places, strict=True)
        ]
    return dict(zip(names, places, strict=True))
