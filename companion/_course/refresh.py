"""`companion refresh`: store a notebook's outputs, as stills that need no kernel."""

import os
from collections.abc import Iterable
from pathlib import Path

import nbformat

from companion._course import notebooks
from companion._course.cells import needed, strip_widgets, tagged
from companion._course.running import failure, runner_in, to_its_end


def refresh(paths: Iterable[Path]) -> int:
    """Run each notebook and store its outputs. One that fails is left as it was."""
    failed = False
    for path in paths:
        try:
            print(f"{path.name}: {to_its_end(_refresh(path))}", flush=True)
        except (OSError, ValueError, RuntimeError) as error:
            notebooks.notice(path, f"was left as it was: {error}")
            failed = True
    return int(failed)


async def _refresh(path: Path) -> str:
    before, notebook = path.read_bytes(), notebooks.read(path)
    async with runner_in(path.parent) as runner:
        for number, cell in needed(notebook.cells, notebook.cells):
            if (why := failure(await runner.run(cell))) and not tagged(cell, "raises-exception"):
                raise ValueError(f"in cell {number}, {why}")
            for output in cell.outputs:  # a widget keeps its first picture
                for shown in runner.still(output):
                    if picture := shown.get("data", {}).get("image/png"):
                        output.data.setdefault("image/png", picture)
    notebook.metadata.setdefault("language_info", {"name": "python"})
    strip_widgets(notebook)
    after = (nbformat.writes(notebook) + "\n").encode()
    if path.read_bytes() != before:
        raise ValueError("it was saved while it ran, and what was saved is kept. Refresh it again.")
    if after == before.replace(b"\r\n", b"\n"):
        return "unchanged"
    if not os.access(path, os.W_OK):
        raise ValueError("it is read-only.")
    notebooks.write_whole(path, after)
    return "refreshed"
