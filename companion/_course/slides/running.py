"""Run a deck's code: each notebook once, in its own order, folder and namespace."""

from collections.abc import AsyncIterator, Iterator
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from companion._course.outputs import join_streams
from companion._course.slides.cutting import Slide
from companion._course.slides.decks import Deck

# An explorer looks up its notebook's variables whenever it draws, long after the next notebook ran.
# The last line makes a plot of Matplotlib's default size sharp on a screen 1080 pixels high.
_ENTER = """\
get_ipython().init_create_namespaces()
get_ipython().init_user_ns()
get_ipython().init_sys_modules()
__import__("os").chdir({folder!r})
get_ipython().config.InlineBackend.print_figure_kwargs = dict(dpi=220, bbox_inches="tight")
"""


async def run(deck: Deck, executor: Any) -> AsyncIterator[Slide]:
    """Each slide, as soon as its cells have their outputs. `executor` is an nbclient client."""
    waiting = enumerate(_cells(deck))
    done: set[int] = set()
    for slide in deck.slides:
        while any(cell.cell_type == "code" and id(cell) not in done for cell in slide.cells):
            number, cell = next(waiting)
            # As in JupyterLab, so that two cells with the same text are told apart.
            executor.kc.session.metadata = {"cellId": f"slides-{number}"}
            executor.nb.cells.append(cell)
            cell.outputs = []
            await executor.async_execute_cell(cell, len(executor.nb.cells) - 1, store_history=False)
            cell.outputs = join_streams(cell.outputs)
            done.add(id(cell))
        yield slide


def _cells(deck: Deck) -> Iterator[NotebookNode]:
    for path, cells in deck.code.items():
        if cells:
            yield new_code_cell(_ENTER.format(folder=str(path.parent.resolve())))
            yield from cells
