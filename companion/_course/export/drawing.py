"""Run a notebook, so that every view in it stores its frames: a lecturer's own too."""

import pickle
import tempfile
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from companion._course.export import frames
from companion._course.export.stills import Still, still_of

Drawn = tuple[Still, dict[str, bytes]]  # the opening frame, and the files of all frames


def explorers_of(cell: NotebookNode) -> list[NotebookNode]:
    """The outputs of a cell that are explorers."""
    outputs = cell.get("outputs", [])
    return [o for o in outputs if "explorer" in o.get("metadata", {}).get("companion", {})]


def draw(path: Path, cells: list[NotebookNode]) -> dict[int, Drawn]:
    """The frames of each stored explorer that opens again, by the `id` of its output."""
    from nbclient import NotebookClient

    last = max((n for n, cell in enumerate(cells) if explorers_of(cell)), default=-1)
    code = [cell for cell in cells[: last + 1] if cell.cell_type == "code" and cell.source.strip()]
    if not code:
        return {}

    def report(cell_index: int, **_: Any) -> None:
        for output in explorers_of(code[cell_index - 1]) if cell_index else ():
            print(f"  {path.name}: {output.metadata.companion.explorer}", flush=True)

    drawn = {}
    with tempfile.TemporaryDirectory() as folder:
        first = f"from {__name__} import store_each_view; store_each_view({folder!r})"
        run = new_notebook(cells=[new_code_cell(s) for s in (first, *(c.source for c in code))])
        NotebookClient(
            run,
            kernel_name="python3",
            allow_errors=True,
            store_widget_state=False,
            on_cell_executed=report,
            extra_arguments=["--IPKernelApp.log_level=ERROR"],
            resources={"metadata": {"path": path.parent}},
        ).execute()
        for number, cell in enumerate(code, start=1):
            for n, output in enumerate(explorers_of(cell)):
                place = Path(folder, f"{number}-{n}")
                if (opening := place.with_suffix(".still")).exists():
                    files = {file.name: file.read_bytes() for file in place.iterdir()}
                    drawn[id(output)] = pickle.loads(opening.read_bytes()), files
    return drawn


def store_each_view(folder: str) -> None:
    """In the kernel: from now on, a view that is shown stores its frames below `folder`."""
    from IPython import get_ipython

    from companion.authoring._explorers.view import View

    cell = shown = 0

    def next_cell(_: Any) -> None:
        nonlocal cell, shown
        cell, shown = cell + 1, 0

    # The result is a file: a cell's output can be lost among thousands of its widgets' messages.
    def show(view: View, **_: Any) -> Any:
        nonlocal shown
        place, shown = Path(folder, f"{cell}-{shown}"), shown + 1
        still = still_of(view)
        frames.store(view, place)
        place.with_suffix(".still").write_bytes(pickle.dumps(still))
        return {"text/plain": view.summary}

    get_ipython().events.register("pre_run_cell", next_cell)
    get_ipython().display_formatter.mimebundle_formatter.for_type(View, show)
