"""Numbers as people write them, with a decimal point or a decimal comma."""

import re

import numpy as np

from companion._inputs.checks import Floats
from companion._tables.grid import SURE_POINT

MARKS = (".", ",")
CURRENCIES = "$€£¥₹"
FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}  # as East Asian keyboards type
_SPACES = " \u00a0\u202f\u2009"
_GROUPING = "'’" + _SPACES

MISSING = frozenset({"", "na", "n/a", "#n/a", "#nv", "nan", "<na>", "null", "?"})
# Among words these can be classes, as in "+" and "-", or "none" and "severe".
MISSING_NUMBER = MISSING | {"-", "--", "–", "—", ".", "none", "missing", "n.a.", "-nan"}


def _pattern(mark: str) -> str:
    other = "," if mark == "." else "."
    whole = rf"[1-9]\d{{0,2}}(?:[{other}{_GROUPING}]\d\d\d)+|\d+"
    if mark == ".":
        whole = rf"[1-9]\d?(?:,\d\d)+,\d\d\d|{whole}"  # 12,34,567 in India
    point, space, money = f"[{mark}{SURE_POINT}]", f"[{_SPACES}]?", f"[{CURRENCIES}]"
    digits = rf"(?:(?:{whole})(?:{point}\d*)?|{point}\d+)(?:[eE][-+−]?\d{{1,4}})?"
    sign = "[-+−–]?"
    return (
        rf"{sign}(?:{digits}(?:{space}(?:%|{money}))?|{money}{space}{digits}|(?i:inf|infinity))"
        rf"|{money}{space}-{digits}"
    )


_NUMBER = {mark: re.compile(_pattern(mark)) for mark in MARKS}
_PIECE = re.compile(r"((?:.+\n){0,20000}.+)")  # whole lines, few enough to split cheaply
_OTHER_LINE = {mark: re.compile(rf"^(?!(?:{_pattern(mark)})$).+", re.M) for mark in MARKS}


def is_number(cell: str, marks: tuple[str, ...] = MARKS) -> bool:
    """Does this cell read as a number with one of these decimal marks?"""
    return any(_NUMBER[mark].fullmatch(cell) for mark in marks)


def all_numbers(lines: str, mark: str) -> bool:
    """Does every line read as a number? One search does a column far faster than a loop."""
    return _OTHER_LINE[mark].search(lines) is None


def convert(lines: str, mark: str, *, checked: bool = False) -> Floats:
    """The number on each line, and NaN where there is none."""
    if not checked:
        lines = _OTHER_LINE[mark].sub("nan", lines)
    return np.concatenate([_floats(piece[1], mark) for piece in _PIECE.finditer(lines)])


def _floats(lines: str, mark: str) -> Floats:
    cells = plain(lines, mark).split("\n")
    if "%" in lines:
        cells = [_hundredth(cell[:-1]) if cell.endswith("%") else cell for cell in cells]
    return np.array(cells, dtype=np.float64)


def plain(lines: str, mark: str) -> str:
    """The same numbers as Python writes them, but for their percent signs."""
    for unwanted in ("," if mark == "." else ".") + _GROUPING + CURRENCIES:
        lines = lines.replace(unwanted, "")
    for written, meant in ((mark, "."), (SURE_POINT, "."), ("−", "-"), ("–", "-")):
        lines = lines.replace(written, meant)
    return lines


def _hundredth(number: str) -> str:
    """Shift the exponent, since 7.1 / 100 is not the float that 0.071 is."""
    digits, _, exponent = number.lower().partition("e")
    return f"{digits}e{int(exponent or 0) - 2}"
