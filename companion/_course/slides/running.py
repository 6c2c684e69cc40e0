"""Run a deck's code: each notebook once, in its own order, folder and namespace."""

from collections.abc import AsyncGenerator, Iterator
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from companion._course.cells import needed
from companion._course.running import connected, failure
from companion._course.slides.decks import Deck
from companion._course.slides.showing import Served, shown

# An explorer looks up its notebook's variables whenever it draws, long after the next notebook ran.
# The last line makes a plot of Matplotlib's default size sharp on a screen 1080 pixels high.
_ENTER = """\
get_ipython().init_create_namespaces()
get_ipython().init_user_ns()
get_ipython().init_sys_modules()
__import__("os").chdir({folder!r})
get_ipython().config.InlineBackend.print_figure_kwargs = dict(dpi=220, bbox_inches="tight")
"""


async def run(deck: Deck, manager: Any, served: Served) -> AsyncGenerator[tuple[str, Any], None]:
    """Each "slide" once it is ready, each cell that is "running", and each that "failed" unseen."""
    wanted = [cell for slide in deck.slides for cell in slide.cells]
    waiting, due = _code(deck, wanted), {id(cell) for cell in wanted if cell.cell_type == "code"}
    async with connected(manager) as runner:
        for slide in deck.slides:
            while not due.isdisjoint(map(id, slide.cells)):
                name, cell = next(waiting)
                yield "running", name
                if (why := failure(await runner.run(cell))) and id(cell) not in due:
                    yield "failed", f"{name}, which is on no slide, failed. {why}"
                due.discard(id(cell))
            yield "slide", shown(slide, served)


def _code(deck: Deck, wanted: list[NotebookNode]) -> Iterator[tuple[str, NotebookNode]]:
    for path, cells in deck.read.items():
        yield path.name, new_code_cell(_ENTER.format(folder=str(path.parent.resolve())))
        yield from ((f"Cell {n} of {path.name}", cell) for n, cell in needed(cells, wanted))
