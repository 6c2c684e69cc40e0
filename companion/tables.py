"""Read a table as people really save it: CSV, TSV or xlsx, in any country's number format."""

import os
import warnings
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from companion._inputs import checks

if TYPE_CHECKING:
    import pandas

__all__ = ["read_table"]


def read_table(
    path: str | os.PathLike[str],
    *,
    columns: Sequence[str] | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    progress: Callable[[str], None] | None = None,
) -> "pandas.DataFrame":
    """Read a CSV, TSV or xlsx file. The file is never changed.

    The separator, the encoding, the decimal mark and the header are found for you. Titles, empty
    rows and stray spaces are left out, 75% is read as 0.75, and labels that differ only in case
    get their commonest spelling. A row with a missing value stays, with NaN in its place.

    Parameters
    ----------
    path : str or path
        A file of at most 50 MB (a workbook: unpacked), 1,000,000 rows, 1,000 columns and
        10,000,000 cells.
    columns : list of str, optional
        Return only these, spelled as here, whatever their letter case is in the file.
    decimal : "." or ",", optional
        The decimal mark of the columns that can be read both ways, as 1,234 can.
    sheet : str, optional
        The name of a workbook's sheet. The default is the first that holds a table.
    encoding : str, optional
        The encoding of a text file, such as "cp1250", if its words come out wrong.
    progress : function, optional
        Called with a sentence as the work goes on. Pass `print` for a large file.

    Returns
    -------
    pandas.DataFrame
        Columns of numbers are numeric.

    Raises
    ------
    ValueError
        If the file is no table, is beyond the limits, or is ambiguous. Messages number the rows
        as a spreadsheet does.

    Warns
    -----
    UserWarning
        If a row of totals or units was left out, or a word stands among numbers.

    Examples
    --------
    >>> from companion import datasets
    >>> read_table(datasets.CARS, columns=["Weight", "MPG"]).head(2)
       Weight   MPG
    0    3504  18.0
    1    3693  15.0
    """
    import pandas as pd

    from companion._tables.table import contents, parse

    checks.one_of(decimal, "decimal", (None, ".", ","))
    report = progress or (lambda _: None)
    table = parse(contents(path), sheet=sheet, encoding=encoding, progress=report)
    wanted = table.columns if columns is None else columns
    names = {name: table.find(name) for name in ([wanted] if isinstance(wanted, str) else wanted)}
    cure = 'Name the decimal mark: pass decimal="." or decimal=",".'
    values = {name: table.values(found, decimal, cure) for name, found in names.items()}
    chosen = [table.columns[found] for found in names.values()]
    for note in table.notes + [c.problem for c in chosen if c.numeric and c.problem]:
        warnings.warn(note, stacklevel=2)
    return pd.DataFrame(values, copy=False)
