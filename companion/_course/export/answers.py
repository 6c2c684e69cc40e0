"""Keep answers and private notes off the site.

No stored output is trusted to show that a cell is untouched: an answer may have been typed after
the cell last ran. Of an exercise's cell, only the first line of its function is ever published.
"""

import ast
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from companion import exercises
from companion._course.questions import defines_question
from companion.authoring._questions.exercise import folded

_USE = re.compile(
    r"""(\w+)(?:["']\])?\s*\.\s*(?:check\s*\(\s*(?:answer\s*=\s*)?(\w*)|hint\(|solution\(|answer\b)"""
)


@dataclass
class Help:
    """What the site offers for one exercise, in Markdown."""

    hint: str
    solution: str


def without_answers(cells: Sequence[NotebookNode], *, solutions: bool) -> list[NotebookNode]:
    """The cells to publish: each exercise as its stub and hint and, if asked for, its solution."""
    known = {name: Help(e.hint(), e.solution()) for name, e in exercises.CATALOG.items()}
    kept: list[NotebookNode] = []
    for cell in cells:
        if cell.cell_type != "code":
            kept.append(cell)
            continue
        known |= _defined(cell.source, known)
        uses = _USE.findall(cell.source)
        asked = [known[name] for name in dict(uses) if name in known]
        stored = [mark["hint"] for mark in map(_mark, cell.outputs) if "hint" in mark]
        if stored and len(asked) < 2:  # only the kernel knew a computed hint, or an unusual name
            asked = [Help(stored[0], asked[0].solution if asked else "")]
        if not asked and not defines_question(cell.source):
            cell.outputs = [o for o in cell.outputs if solutions or not _mark(o).get("solution")]
            kept.append(cell)
            continue

        parts = []
        for _, name in uses:
            homes = [c for c in (*kept, cell) if c.cell_type == "code" and _binds(c.source, name)]
            if homes:
                parts += _stub(homes[-1].source, name)
                kept = [other for other in kept if other is not homes[-1]]
        for offer in asked:
            if offer.hint:
                parts.append(folded("Hint", offer.hint))
            if solutions and offer.solution:
                parts.append(folded("Solution", offer.solution))
        if shown := [output for output in cell.outputs if _is_safe(output)]:
            kept.append(NotebookNode(cell, source="", outputs=shown))
        if parts:
            kept.append(new_markdown_cell("\n\n".join(dict.fromkeys(parts))))
    return kept


def _mark(output: NotebookNode) -> dict[str, str]:
    return output.get("metadata", {}).get("companion", {})


def _is_safe(output: NotebookNode) -> bool:
    html = output.get("data", {}).get("text/html", "")
    return "explorer" in _mark(output) or 'class="companion-prediction"' in html


def _binds(source: str, name: str) -> bool:
    pattern = rf"(?m)^(def {name}\(|{name}\s*(:.*)?=(?!=))"
    return name.isidentifier() and bool(re.search(pattern, source))


def _stub(source: str, name: str) -> list[str]:
    found = re.search(rf"(?ms)^def {name}\(.*?\)(\s*->[^:]*)?:", source)
    return [f"```python\n{found[0]}\n    ...\n```"] if found else []


def _defined(source: str, known: dict[str, Help]) -> dict[str, Help]:
    """The questions to which a cell gives a name: a lecturer's own, and aliases of known ones."""
    found = {}
    for alias, name in re.findall(r"""(?m)^(\w+) *= *exercises\.(?:CATALOG\[.)?(\w+)""", source):
        if name in known:
            found[alias] = known[name]
    if defines_question(source):
        found |= dict.fromkeys(re.findall(r"(?m)^(?:def )?(\w+) *[=(]", source), Help("", ""))
        with suppress(SyntaxError):
            found |= dict(_questions(ast.parse(re.sub(r"(?m)^[%!].*", "", source))))
    return found


def _questions(cell: ast.Module) -> Iterator[tuple[str, Help]]:
    """Read hints and explanations from a cell's text, since an export runs none of its code."""
    for statement in cell.body:
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Call(keywords=keywords)):
                function = ""
            case ast.FunctionDef(name=name, decorator_list=[ast.Call(keywords=keywords)]):
                statement.decorator_list = []
                function = f"\n\n```python\n{ast.unparse(statement)}\n```"
            case _:
                continue
        given = {k.arg: k.value.value for k in keywords if isinstance(k.value, ast.Constant)}
        answer = f"The answer is {given['answer']!s}. " if "answer" in given else ""
        solution = f"{answer}{given.get('explanation', '')!s}{function}"
        yield name, Help(str(given.get("hint", "")), solution)
