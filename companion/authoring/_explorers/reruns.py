"""A cell that is run again closes the views that it showed before."""

import gc
from collections.abc import Callable

from companion._display.kernel import request

_shown: dict[str, tuple[str, list[Callable[[], None]]]] = {}  # cell -> (its last run, its views)


def close_on_rerun(close: Callable[[], None]) -> None:
    """Call `close` when the running cell next opens a view.

    A cell is known by its id alone, since two may hold the same text. With no id, do nothing.
    """
    cell = request().get("metadata", {}).get("cellId")
    if not cell:
        return
    run = request()["header"]["msg_id"]
    last_run, closers = _shown.get(cell, (run, []))
    if last_run != run:
        for close_earlier in closers:
            close_earlier()
        closers = []
        gc.collect()  # a figure is full of reference cycles, and holds megabytes of pixels
    _shown[cell] = (run, [*closers, close])
