"""xlsx workbooks, read row by row so that the limits can stop them early."""

import io
import warnings
import zipfile
from typing import Any

import numpy as np

from companion._tables.grid import (
    SURE_POINT,
    TEXT,
    Grid,
    Progress,
    few_enough,
    quoted,
    small_enough,
)

_DAMAGED = "The workbook is damaged. Open it in a spreadsheet and save it again, as xlsx or CSV."


def read(data: bytes, sheet: str | None, notes: list[str], progress: Progress) -> Grid:
    """The cells of the named sheet, or of the first visible one that holds a table."""
    import openpyxl

    _check_archive(data)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions, which hold no data
        try:
            book = openpyxl.load_workbook(
                io.BytesIO(data), read_only=True, data_only=True, keep_links=False
            )
        except Exception:  # zip, XML and openpyxl each have errors of their own
            raise ValueError(_DAMAGED) from None
        try:
            return _first_table(book.worksheets, sheet, notes, progress)
        finally:
            book.close()


def _check_archive(data: bytes) -> None:
    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
    except (zipfile.BadZipFile, NotImplementedError, UnicodeError):
        raise ValueError(_DAMAGED) from None
    if not any(part.filename == "xl/workbook.xml" for part in parts):
        raise ValueError(
            "The file is an archive or a document, not an xlsx workbook. "
            "Unpack it, or save its table as CSV or xlsx."
        )
    small_enough(sum(part.file_size for part in parts), "Unpacked, the workbook")


def _first_table(sheets: list[Any], name: str | None, notes: list[str], progress: Progress) -> Grid:
    if name is not None:
        for sheet in sheets:
            if sheet.title.strip().casefold() == str(name).strip().casefold():
                return _cells(sheet, progress)
        titles = ", ".join(quoted(sheet.title) for sheet in sheets)
        raise ValueError(f"The workbook has no sheet {quoted(str(name))}. Choose from: {titles}.")
    visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
    best: Grid = np.empty((0, 0), TEXT)
    title, size = "", 0
    for sheet in visible:
        grid = _cells(sheet, progress)
        filled = grid != ""
        is_table = (filled.sum(axis=1) > 1).sum() > 1  # and not a cover page
        if is_table or filled.sum() > size:
            best, title, size = grid, sheet.title, filled.sum()
        if is_table:
            break
    if len(visible) > 1 and size:
        notes.append(f"Of the workbook's {len(visible)} sheets, {quoted(title)} was read.")
    return best


def _cells(sheet: Any, progress: Progress) -> Grid:
    sheet.reset_dimensions()  # the size that a sheet declares is often wrong
    rows: dict[int, list[str]] = {}
    width = 0
    values = sheet.iter_rows(values_only=True)
    for number in range(2**20):  # a sheet has no more rows than this
        try:
            row = next(values, None)
        except Exception:
            raise ValueError(_DAMAGED) from None
        if row is None:
            break
        if row.count(None) < len(row):
            cells = [_text(value) for value in row]
            while cells and not cells[-1]:
                cells.pop()
            rows[number], width = cells, max(width, len(cells))
            few_enough(number + 1, width)
            if len(rows) % 5_000 == 0:
                progress(f"Reading row {number + 1:,}")
    grid = np.empty((max(rows, default=-1) + 1, width), TEXT, order="F")
    for number, cells in rows.items():
        grid[number, : len(cells)] = cells
    return grid


def _text(value: Any) -> str:
    if isinstance(value, float):
        return repr(value).replace(".", SURE_POINT)
    return "" if value is None else str(value).strip()
