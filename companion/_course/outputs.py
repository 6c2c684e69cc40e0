"""The outputs stored in a notebook: stills that need no kernel."""

import asyncio
import os
import re
import sys
from collections.abc import Iterable, MutableMapping
from pathlib import Path
from typing import Any

from companion._course import notebooks

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def strip_widgets(notebook: MutableMapping[str, Any]) -> None:
    """Remove what points to a kernel's widgets, which shows as an error once the kernel is gone.

    An explorer's output keeps its picture and summary; any other widget keeps its text form.
    """
    notebook.get("metadata", {}).pop("widgets", None)
    for cell in notebook.get("cells", []):
        for output in cell.get("outputs", []):
            output.get("data", {}).pop(WIDGET_VIEW, None)


def join_streams(outputs: Iterable[Any]) -> list[Any]:
    """All that a cell printed as one output, however the kernel happened to send it.

    nbclient can do this too, but takes time that grows with the square of a line's length.
    """
    outputs = list(outputs)
    streams: dict[str, list[Any]] = {}
    for output in outputs:
        if output.output_type == "stream":
            streams.setdefault(output.name, []).append(output)
    for pieces in streams.values():
        pieces[0].text = _as_seen("".join(piece.text for piece in pieces))
    return [o for o in outputs if o.output_type != "stream" or o is streams[o.name][0]]


def _as_seen(text: str) -> str:
    """Text after a terminal has obeyed its backspaces and carriage returns."""
    kept: list[str] = []
    for character in text:
        if character == "\b" and kept and kept[-1] != "\n":
            kept.pop()
        else:
            kept.append(character)
    return "\n".join(re.split(r"\r(?=.)", line)[-1] for line in "".join(kept).split("\n"))


def refresh(paths: Iterable[Path]) -> int:
    """Run each notebook and store its outputs. One that fails is left as it was."""
    from nbclient.exceptions import CellExecutionError

    failed = False
    for path in map(Path, paths):
        try:
            changed = _refresh(path)
        except (OSError, ValueError, RuntimeError, CellExecutionError) as error:
            print(f"{path.name} was left as it was: {error}", file=sys.stderr)
            failed = True
        else:
            print(f"{path.name}: {'refreshed' if changed else 'unchanged'}", flush=True)
    return int(failed)


def _refresh(path: Path) -> bool:
    import nbformat

    before = path.read_bytes()
    notebook = notebooks.read(path)
    asyncio.run(_execute(notebook, path.parent))
    notebook.metadata.setdefault("language_info", {"name": "python"})
    strip_widgets(notebook)
    after = (nbformat.writes(notebook) + "\n").encode()
    if path.read_bytes() != before:
        raise ValueError("it was saved while it ran, and what was saved is kept. Refresh it again.")
    if after == before.replace(b"\r\n", b"\n"):
        return False
    if not os.access(path, os.W_OK):
        raise ValueError("it is read-only.")
    notebooks.write_whole(path, after)
    return True


async def _execute(notebook: Any, folder: Path) -> None:
    from nbclient import NotebookClient
    from nbclient.exceptions import DeadKernelError

    from companion._course.kernels import started

    # The client's own start of a kernel would take over Ctrl-C, and turn it into a traceback.
    async with started(folder) as manager:
        client = NotebookClient(notebook, manager, record_timing=False, store_widget_state=False)
        try:
            await client.async_start_new_kernel_client()
            for index, cell in enumerate(notebook.cells):
                await client.async_execute_cell(cell, index, client.code_cells_executed + 1)
                if cell.cell_type == "code":
                    cell.outputs = join_streams(cell.outputs)
                    _check_explorers(cell)
        except DeadKernelError:  # which is also what the client makes of Ctrl-C
            if (task := asyncio.current_task()) and task.cancelling():
                raise asyncio.CancelledError from None
            raise
        finally:
            if client.kc is not None:
                client.kc.stop_channels()


def _check_explorers(cell: Any) -> None:
    """An explorer shows its error in place of a picture, so its cell seems to have run well."""
    for output in cell.outputs:
        name = output.get("metadata", {}).get("companion", {}).get("explorer")
        crashed = name and ("image/png" not in output.data or "error" in output.metadata.companion)
        if crashed and "raises-exception" not in cell.metadata.get("tags", []):
            raise ValueError(f"the explorer {name} failed. {output.data.get('text/plain', '')}")
