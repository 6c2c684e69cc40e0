"""Where the course's notebooks are: beside the package in a clone, inside it in a wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
_SHIPPED = _PACKAGE / "_notebooks"

FIRST = "00_start_here.ipynb"
COPY = "evaluating-predictors"  # the folder that `companion lab` fills, unless told another


def in_clone() -> bool:
    """Whether the package runs from a clone, whose notebooks are the user's own to edit."""
    return not _SHIPPED.is_dir()


def folder() -> Path:
    """The folder of the course's notebooks."""
    return _PACKAGE.parent / "notebooks" if in_clone() else _SHIPPED


def course(directory: Path | None = None) -> list[Path]:
    """The numbered notebooks of a folder, by default the course's own, in order."""
    return sorted((directory or folder()).glob("[0-9][0-9]_*.ipynb"))


def working_folder() -> Path:
    """The notebooks that the user means: their own copy if it is at hand, else the course's."""
    places = [Path.cwd()] if in_clone() else [Path.cwd(), Path.cwd() / COPY]
    return next((place for place in places if (place / FIRST).is_file()), folder())
