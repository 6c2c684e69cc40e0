"""What is hidden in Jupyter, and the paths of this computer, stay off the site."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from companion._course.cells import hides, is_private, slide_type

_USUAL_ROOTS = {"home", "Users", "root", "var", "mnt", "media", "opt", "usr", "Volumes", "scratch"}
# A drive's letter alone is not enough: $X:\Omega\to Y$ is no path.
_DRIVE = r"[A-Z]:(?=[\\/]+(?:Users\b|\w[\w .\\/-]*[\\/][\w -]+\.[A-Za-z]))"


def without_hidden(cells: Sequence[NotebookNode], say: Callable[[str], None]) -> list[NotebookNode]:
    """Only what a reader of the notebook would see, less its warnings and tracebacks."""
    left_out: Counter[str] = Counter()
    for cell in cells:
        if is_private(cell):
            kind = "cells of Slide Type Notes" if slide_type(cell) == "notes" else "hidden cells"
            left_out[kind] += 1
            continue
        if hides(cell, "input") and cell.source:
            left_out["cells of hidden code"], cell.source = left_out["cells of hidden code"] + 1, ""
        if cell.cell_type != "code":
            left_out["comments"] += cell.source.count("<!--")
            continue
        kept = [o for o in cell.outputs if not hides(cell, "output") and o.get("name") != "stderr"]
        left_out["hidden outputs or warnings"] += len(cell.outputs) - len(kept)
        cell.outputs = kept
        for error in (output for output in kept if output.output_type == "error"):
            left_out["tracebacks"] += 1  # they quote the code of other cells
            error.traceback = [f"{error.ename}: {error.evalue}"]
    for what, count in (+left_out).items():
        say(f"has {what}, which were left out: {count}.")
    return [cell for cell in cells if (cell.source or cell.get("outputs")) and not is_private(cell)]


def without_paths(cells: Any, folder: Path, say: Callable[[str], None]) -> Any:
    """Shorten each absolute path in some cells to its last name."""
    known = [folder.resolve(), Path.home()]  # which may have spaces in their names
    roots = "|".join(map(re.escape, _USUAL_ROOTS | {p for k in known for p in k.parts[1:2]}))
    ours = [re.escape(str(path)) + r"\b" for path in known if len(path.parts) > 2]
    others = rf"""(?<![^\s"'`(\[=:,;>])(?:file://)?(?:/(?:{roots})(?=/)|{_DRIVE})"""
    start = "|".join([*ours, others])
    quoted = rf"""(?<=["'])(?:{start})(?:[^"'\n<>]*[\\/])?"""
    path = re.compile(rf"""{quoted}|(?:{start})(?:[^\s"'<>]*[\\/])?""")

    def short(part: Any, key: str = "") -> Any:
        if isinstance(part, dict):
            return type(part)({k: short(value, k) for k, value in part.items()})
        if isinstance(part, str) and not re.match("image/(?!svg)", key):
            return path.sub("…/", part)
        return list(map(short, part)) if isinstance(part, list) else part

    if (public := short(cells)) != cells:
        say("has paths of this computer, which were shortened to their last name.")
    return public
