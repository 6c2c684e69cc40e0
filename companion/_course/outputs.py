"""The outputs stored in a notebook: stills that need no kernel."""

import sys
from collections.abc import Iterable, MutableMapping
from pathlib import Path
from typing import Any

_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def strip_widgets(notebook: MutableMapping[str, Any]) -> None:
    """Remove what points to a kernel's widgets, which shows as an error once the kernel is gone.

    An explorer's output keeps its picture and summary; any other widget keeps its text form.
    """
    notebook.get("metadata", {}).pop("widgets", None)
    for cell in notebook.get("cells", []):
        for output in cell.get("outputs", []):
            output.get("data", {}).pop(_WIDGET_VIEW, None)


def refresh(paths: Iterable[Path]) -> int:
    """Run each notebook and store its outputs. One that fails is left as it was."""
    import nbformat
    from nbclient import NotebookClient
    from nbclient.exceptions import CellExecutionError, DeadKernelError

    failed = False
    for path in map(Path, paths):
        try:
            before = path.read_text(encoding="utf-8")
            notebook = nbformat.reads(before, as_version=4)
            language = notebook.metadata.get("language_info", {"name": "python"})
            NotebookClient(
                notebook,
                kernel_name="python3",
                record_timing=False,
                store_widget_state=False,
                coalesce_streams=True,
                resources={"metadata": {"path": path.parent}},
            ).execute()
        except (OSError, ValueError, CellExecutionError, DeadKernelError) as error:
            print(f"{path.name} was left as it was: {error}", file=sys.stderr)
            failed = True
            continue
        notebook.metadata.language_info = language  # the kernel's would name this Python's version
        strip_widgets(notebook)
        after = nbformat.writes(notebook) + "\n"
        if after != before:
            draft = path.with_name(f".{path.name}.new")
            draft.write_text(after, encoding="utf-8", newline="\n")
            draft.replace(path)
        print(f"{path.name}: {'unchanged' if after == before else 'refreshed'}")
    return int(failed)
