"""Two small real data sets, both CC BY 4.0. The credits are in `data/LICENSE.txt`.

`TUMOURS` and `CARS` are the paths of their CSV files.
"""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

__all__ = ["CARS", "TUMOURS", "cars", "tumours"]

TUMOURS = Path(__file__).parent / "data" / "tumours.csv"
CARS = Path(__file__).parent / "data" / "cars.csv"


def tumours() -> dict[str, NDArray[Any]]:
    """Load 569 breast tumours: the Wisconsin diagnostic data of Wolberg, Mangasarian and Street.

    Returns
    -------
    dict of column name to array
        `diagnosis` is "malignant" or "benign". The other ten columns (`radius`, `texture`, ...)
        are means over the cell nuclei in an image of a needle sample. Each can serve as a score.

    Examples
    --------
    >>> print((tumours()["diagnosis"] == "malignant").sum())
    212
    """
    return _columns(TUMOURS)


def cars() -> dict[str, NDArray[Any]]:
    """Load 392 cars of 1970 to 1982: Quinlan's Auto MPG data.

    Returns
    -------
    dict of column name to array
        `mpg` is the miles driven on a gallon of fuel in town. The other columns are
        `horsepower`, `weight`, `displacement`, `acceleration` and `year`.

    Examples
    --------
    >>> print(cars()["mpg"][:3])
    [18. 15. 18.]
    """
    return _columns(CARS)


def _columns(path: Path) -> dict[str, NDArray[Any]]:
    # NumPy reads these clean files, which spares a notebook the import of pandas.
    names, *rows = np.loadtxt(path, delimiter=",", dtype=str, encoding="utf-8")
    return {
        str(name): cells if name == "diagnosis" else cells.astype(float)
        for name, cells in zip(names, np.transpose(rows), strict=True)
    }
