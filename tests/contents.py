"""The course's notebooks, for the tests that go through all of them."""

import re
import tomllib
from pathlib import Path

import nbformat

ROOT = Path(__file__).parents[1]
HOUSE_STYLE = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["course"][
    "house_style"
]
NOTEBOOKS = {path.stem: nbformat.read(path, 4) for path in sorted(ROOT.glob("notebooks/*.ipynb"))}


def cells(notebook, kind):
    return [cell for cell in NOTEBOOKS[notebook].cells if cell.cell_type == kind]


def names(notebook, package):
    """The explorers or exercises that a notebook's code uses, in order."""
    code = "\n".join(cell.source for cell in cells(notebook, "code"))
    return list(dict.fromkeys(re.findall(rf"\b{package}\.([a-z]\w*)", code)))


def opened(notebook):
    """The explorers that a notebook opens with their controls, not only as a still."""
    code = "\n".join(cell.source for cell in cells(notebook, "code"))
    return list(dict.fromkeys(re.findall(r"^explorers\.(\w+)\(", code, re.MULTILINE)))
