"""A long loop says how far it has come, in one line of the running cell."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

_Item = TypeVar("_Item")
_PATIENCE, _PAUSE = 1.5, 0.3  # seconds before the line appears, and between its updates


class _Line:
    """The counts of the loops that are running, the outermost first. Two of them show."""

    def __init__(self) -> None:
        self.counts: list[str] = []
        self.due = time.monotonic() + _PATIENCE
        self.handle: Any = None

    def show(self) -> None:
        if time.monotonic() < self.due or not _someone_watches():
            return
        from IPython.display import display

        self.handle = self.handle or display({}, raw=True, display_id=True)
        self.handle.update(
            {"text/plain": "Done so far: " + ", and ".join(self.counts[:2])}, raw=True
        )
        self.due = time.monotonic() + _PAUSE


_lines: list[_Line] = []  # one entry for each running loop, all of them the same line


def counted(items: Iterable[_Item], total: int, unit: str) -> Iterator[_Item]:
    """Yield the items. If the loop takes long, show "3 of 10 folds" until it ends."""
    line = _lines[-1] if _lines else _Line()
    _lines.append(line)
    depth = len(line.counts)
    try:
        for done, item in enumerate(items):
            line.counts[depth:] = [f"{done:,} of {total:,} {unit}"]
            line.show()
            yield item
    finally:
        _lines.remove(line)
        del line.counts[depth:]
        if line.handle and not depth:
            line.handle.update({}, raw=True)


def _someone_watches() -> bool:
    """A person's front end offers a keyboard. nbval and nbclient do not, and so store no line."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    request = shell.kernel.get_parent() if shell and hasattr(shell, "kernel") else {}
    return bool(request.get("content", {}).get("allow_stdin"))
