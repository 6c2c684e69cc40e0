"""Keep answers off the site.

No stored output is trusted to show that a cell is untouched: an answer may have been typed after
the cell last ran. Of an exercise's cell, only the first line of its function is ever published.
"""

import ast
from collections.abc import Callable, Mapping, Sequence

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from companion import exercises
from companion._course import cells
from companion.authoring._questions.exercise import folded

Help = tuple[str, str]  # the hint and the solution, in Markdown


def without_answers(
    found: Sequence[NotebookNode], own: Mapping[str, Help], solve: bool, say: Callable[[str], None]
) -> list[NotebookNode]:
    """The cells to publish: each exercise as its stub and hint and, if asked for, its solution."""
    known = {name: (e.hint(), e.solution()) for name, e in exercises.CATALOG.items()}
    for cell in filter(cells.defines_question, found):  # a plain hint needs no kernel
        for name, value in cells.bindings(cell).items():
            hints = [k.value for k in getattr(value, "keywords", []) if k.arg == "hint"]
            known[name] = "".join(str(h.value) for h in hints if isinstance(h, ast.Constant)), ""
    known |= own
    kept: list[NotebookNode] = []
    for cell, used, homes in list(cells.attempts(found, known)):
        asked, outputs = [known[name] for name in used], cell.get("outputs", [])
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
