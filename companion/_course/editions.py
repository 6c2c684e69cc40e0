"""Which notebooks in a student's copy are older than the course's.

A notebook that was run or edited no longer looks like any release. So each copy keeps a record of
what its notebooks were copied from.
"""

import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from companion._course import notebooks

RECORD = ".editions.json"


def record(directory: Path, originals: Iterable[Path]) -> None:
    """Note that `directory` now has copies of these files of the course."""
    if new := {p.name: _edition(p) for p in originals if p in notebooks.with_template()}:
        text = json.dumps(_recorded(directory) | new, indent=1)
        notebooks.write_whole(directory / RECORD, text.encode())


def older(directory: Path) -> list[str]:
    """The names of the notebooks in `directory` that were copied before the course last changed."""
    recorded, found = _recorded(directory), []
    for original in notebooks.with_template():
        with suppress(OSError, ValueError, LookupError, TypeError):  # for Jupyter to report
            if recorded.get(original.name) == _edition(original):
                continue
            # One that was replaced by hand lacks nothing, and nor does the course's own.
            if set(_sources(original)) - set(_sources(directory / original.name)):
                found.append(original.name)
    return found


def _recorded(directory: Path) -> dict[str, str]:
    try:
        return dict(json.loads((directory / RECORD).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def _edition(path: Path) -> str:
    return hashlib.sha256(json.dumps(_sources(path)).encode()).hexdigest()


def _sources(path: Path) -> list[str]:
    cells = json.loads(path.read_bytes())["cells"]  # nbformat's checks would delay every start
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] != "raw"]
