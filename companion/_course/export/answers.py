"""Keep answers off the site.

No stored output is trusted to show that a cell is untouched: an answer may have been typed after
the cell last ran. Of an exercise's cell, only the first line of its function is ever published.
"""

import ast
from collections.abc import Callable, Sequence
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from companion import exercises
from companion._course import cells
from companion.authoring._questions.exercise import folded


def without_answers(found: Sequence[Any], solve: bool, say: Callable[[str], None]) -> list[Any]:
    """The cells to publish: each exercise as its stub and hint and, if asked for, its solution."""
    known = {name: (e.hint(), e.solution()) for name, e in exercises.CATALOG.items()}
    own = [_plain_hints(cell) | cell.pop("help", {}) for cell in found]
    attempts = list(cells.attempts(found, {*known}.union(*own)))
    kept: list[NotebookNode] = []
    for (cell, used, homes), defined in zip(attempts, own, strict=True):
        known |= defined  # a name may later be given to another question
        asked, outputs = [known.get(name, ("", "")) for name in used], cell.get("outputs", [])
        stored = [cells.mark(o)["hint"] for o in outputs if "hint" in cells.mark(o)]
        if stored and len(asked) < 2:  # only the kernel knew a computed hint, or an unusual name
            asked = [(stored[0], asked[0][1] if asked else "")]
        if not asked and not cells.defines_question(cell):
            outputs[:] = [o for o in outputs if solve or not cells.mark(o).get("solution")]
            kept.append(cell)
            continue
        stubs = {name: cells.first_line(home, name) for name, home in homes.items()}
        for name, home in homes.items():
            if home.source and any(home is other for other in kept):
                pictures = [o for o in home.outputs if "image/" in str([*o.get("data", ())])]
                home.source, home.outputs = "", [] if stubs[name] else pictures
                if not stubs[name]:
                    say(f"has a cell that sets the answer {name}: only its pictures are shown.")
        if cells.is_private(cell):
            kept.append(cell)  # to be left out and counted with the other hidden cells
            continue
        seen = (stubs[name] for name, home in homes.items() if not cells.hides(home, "input"))
        parts = [f"```python\n{stub}\n    ...\n```" for stub in seen if stub]
        for hint, solution in asked:
            parts += [folded("Hint", hint)] * bool(hint)
            parts += [folded("Solution", solution)] * bool(solve and solution)
        shown = [o for o in outputs if cells.shown_by(o) in ("explorer", "prediction")]
        kept.append(NotebookNode(cell, source="", outputs=shown))
        kept.append(new_markdown_cell("\n\n".join(dict.fromkeys(parts))))
    return kept


def _plain_hints(cell: NotebookNode) -> dict[str, tuple[str, str]]:
    """The questions that a cell defines, with what is known of their help without a kernel."""
    named = cells.bindings(cell) if cells.defines_question(cell) else {}
    given = {n: {k.arg: k.value for k in getattr(v, "keywords", [])} for n, v in named.items()}
    hints = {name: keywords.get("hint") for name, keywords in given.items()}
    return {n: (str(h.value) if isinstance(h, ast.Constant) else "", "") for n, h in hints.items()}
