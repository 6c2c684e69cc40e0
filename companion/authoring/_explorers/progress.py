"""Long work says how far it has come, wherever the reader is looking."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from companion.authoring._explorers.reruns import kernel

_listener: ContextVar[Callable[[str], None] | None] = ContextVar("listener", default=None)


def progress(text: str) -> None:
    """Tell the reader how far a long stage or update has come.

    Decide by the size of the work, not by the clock, so that a cell's outputs are the same on
    every machine.
    """
    if say := _listener.get():
        say(text)


@contextmanager
def reporting_to(say: Callable[[str], None]) -> Iterator[None]:
    """Send progress to `say`, unless an enclosing block already listens."""
    token = _listener.set(_listener.get() or say)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def reporting_to_cell() -> Iterator[None]:
    """A view that is still opening is not on screen, so its progress shows in the cell."""
    from IPython.display import DisplayHandle

    line, shown = DisplayHandle(), False

    def say(text: str) -> None:
        nonlocal shown
        if kernel():
            (line.update if shown else line.display)({"text/plain": text}, raw=True)
            shown = True

    try:
        with reporting_to(say):
            yield
    finally:
        if shown:
            line.update({"text/plain": ""}, raw=True)
