"""Long work says how far it has come: under an open explorer's picture, or else in the cell."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, TypeVar

from companion._display.kernel import request

_Item = TypeVar("_Item")
_PATIENCE, _PAUSE = 1.5, 0.3  # seconds before a loop's count appears, and between its updates


class _Work:
    """Who listens, of whom the outermost is told, and the counts of the loops that are running."""

    def __init__(self) -> None:
        self.listeners: list[Callable[[str], None]] = []
        self.counts: list[str] = []
        self.due = 0.0


@lru_cache(maxsize=1)
def _work_of(request_id: str | None) -> _Work:
    return _Work()


def _work() -> _Work:
    """Each cell or move starts afresh, since a traceback can keep a loop open that has failed."""
    return _work_of(request().get("header", {}).get("msg_id"))


def progress(text: str) -> None:
    """Tell the reader how far a long stage or update has come."""
    if listeners := _work().listeners:
        listeners[0](text)


@contextmanager
def reporting_to(say: Callable[[str], None]) -> Iterator[None]:
    """Send progress to `say`, unless an enclosing block already listens."""
    listeners = _work().listeners
    listeners.append(say)
    try:
        yield
    finally:
        listeners.remove(say)


@contextmanager
def reporting_to_cell() -> Iterator[None]:
    """Show progress in one line of the running cell, until the block ends."""
    line: Any = None

    def say(text: str) -> None:
        nonlocal line
        # A person's front end offers a keyboard. nbval and nbclient do not, and so store no line.
        if request().get("content", {}).get("allow_stdin"):
            from IPython.display import display

            line = line or display({}, raw=True, display_id=True)
            line.update({"text/plain": text}, raw=True)

    try:
        with reporting_to(say):
            yield
    finally:
        if line:
            line.update({}, raw=True)


def counted(items: Iterable[_Item], total: int, unit: str) -> Iterator[_Item]:
    """Yield the items. If the loop takes long, report "3 of 10 folds" until it ends."""
    work = _work()
    if not (depth := len(work.counts)):
        work.due = time.monotonic() + _PATIENCE
    try:
        with reporting_to_cell():
            for done, item in enumerate(items):
                work.counts[depth:] = [f"{done:,} of {total:,} {unit}"]
                if time.monotonic() >= work.due:
                    progress("Done so far: " + ", and ".join(work.counts[:2]))
                    work.due = time.monotonic() + _PAUSE
                yield item
    finally:
        del work.counts[depth:]
