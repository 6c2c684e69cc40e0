"""What a cell is. Slides, export and refresh all ask here, and its code is parsed once."""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from nbformat import NotebookNode

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"

_HEADING = re.compile(r"\s*(#{1,6})[ \t]+(.+?)(?:[ \t]+#+)?[ \t]*(?:\n|$)")
_MAKERS = {"explorer": "explorer", "Prediction": "prediction"}  # in companion.authoring
_QUESTIONS = {"Number", "Choice", "Prediction", "code"}
_CATALOGUES = {"explorers", "exercises"}


def split_heading(cell: NotebookNode) -> tuple[int, str, str]:
    """The level and text of the heading that opens a cell, or 0 and "", and the rest."""
    match = _HEADING.match(cell.source) if cell.cell_type == "markdown" else None
    return (len(match[1]), match[2], cell.source[match.end() :]) if match else (0, "", cell.source)


def formerly(cell: NotebookNode) -> list[str]:
    """The headings that a cell has replaced."""
    names = cell.metadata.get("companion", {}).get("formerly", [])
    return [names] if isinstance(names, str) else list(map(str, names))


def slide_type(cell: NotebookNode) -> str:
    return cell.metadata.get("slideshow", {}).get("slide_type") or ""


def tagged(cell: NotebookNode, *tags: str) -> bool:
    return any(str(tag).replace("_", "-") in tags for tag in cell.metadata.get("tags", []))


def hides(cell: NotebookNode, part: str) -> bool:
    """Whether a cell's "input" or "output" is collapsed, tagged as hidden, or in the notes."""
    collapsed = {"input": "source_hidden", "output": "outputs_hidden"}[part]
    old_way = part == "output" and cell.metadata.get("collapsed")
    by_tag = tagged(cell, f"hide-{part}", f"remove-{part}", "hide-cell", "remove-cell")
    in_notes = slide_type(cell) == "notes"
    return bool(by_tag or in_notes or old_way or cell.metadata.get("jupyter", {}).get(collapsed))


def is_private(cell: NotebookNode) -> bool:
    """Whether none of it is for an audience."""
    return hides(cell, "input") and (cell.cell_type != "code" or hides(cell, "output"))


def mark(output: NotebookNode) -> dict[str, Any]:
    """What one of the course's own objects has said about its output."""
    return output.get("metadata", {}).get("companion", {})


def shown_by(output: NotebookNode) -> str:
    """Whether an output is an "explorer", a "still", a "prediction", or else "text"."""
    if 'class="companion-prediction"' in output.get("data", {}).get("text/html", ""):
        return "prediction"
    return next((kind for kind in ("explorer", "still") if kind in mark(output)), "text")


def explorers_in(cell: NotebookNode) -> list[NotebookNode]:
    return [output for output in cell.get("outputs", []) if shown_by(output) == "explorer"]


def strip_widgets(notebook: Mapping[str, Any]) -> None:
    """Keep only each widget's still or text: the rest shows as an error once its kernel is gone."""
    notebook.get("metadata", {}).pop("widgets", None)
    for output in (o for cell in notebook.get("cells", []) for o in cell.get("outputs", [])):
        output.get("data", {}).pop(WIDGET_VIEW, None)


def statements(cell: NotebookNode) -> list[ast.stmt]:
    """A cell's code without its magics. Of code with a syntax error, the lines that are whole."""
    return _parse(cell.source)[0] if cell.cell_type == "code" else []


@lru_cache(maxsize=2048)
def _parse(source: str) -> tuple[list[ast.stmt], bool]:
    untimed = re.sub(r"(?m)^(\s*)%+time(?:it)? +", r"\1", source)
    for code in (source, re.sub(r"(?m)^(\s*)[%!].*", r"\1pass", untimed)):
        with suppress(SyntaxError, ValueError):
            return ast.parse(code.strip()).body, True
    found = []
    for line in source.splitlines():
        with suppress(SyntaxError, ValueError):
            found += ast.parse(line.strip()).body
    return found, False


def _nodes(cell: NotebookNode) -> Iterator[ast.AST]:
    return (node for statement in statements(cell) for node in ast.walk(statement))


def _last_name(node: ast.AST) -> str:
    """The c of a.b.c, or of a.b["c"]."""
    match node:
        case ast.Name(name) | ast.Attribute(_, name) | ast.Subscript(_, ast.Constant(str(name))):
            return name
    return ""


def defines_question(cell: NotebookNode) -> bool:
    """Whether a cell calls for a question, under whatever name, and so holds its answer."""
    if cell.cell_type == "code" and not _parse(cell.source)[1]:  # a broken cell holds it too
        words = set(re.findall(r"\w+(?=\s*=(?!=))", cell.source))
        return {"hint", "explanation"} <= words or {"right", "wrong"} <= words
    for call in (node for node in _nodes(cell) if isinstance(node, ast.Call)):
        given = {keyword.arg: keyword.value for keyword in call.keywords}
        options = len(call.args) == 2 or isinstance(given.get("right"), ast.Dict)
        ours = _last_name(call.func) in _QUESTIONS
        if {"hint", "explanation"} <= given.keys() or (ours and None in given):
            return True
        if {"right", "wrong"} <= given.keys() and (ours or options):
            return True
    return False


def _exercises_used(cell: NotebookNode) -> dict[str, str]:
    """Each name that is used as an exercise would be, and what its check is given."""
    found: dict[str, str] = {}
    for node in _nodes(cell):
        match node:
            case ast.Attribute(owner, "check" | "hint" | "solution" | "answer"):
                found.setdefault(_last_name(owner), "")
            case ast.Call(ast.Attribute(owner, "check"), arguments, keywords):
                given = "".join(map(ast.unparse, [*arguments, *(k.value for k in keywords)][:1]))
                found[_last_name(owner)] = re.sub(r"^(?:float|int|round)\((\w+).*", r"\1", given)
    if cell.cell_type == "code" and not _parse(cell.source)[1]:
        found = dict.fromkeys(re.findall(r"(\w+)\W*\.check\(", cell.source), "") | found
    return found


def bindings(cell: NotebookNode) -> dict[str, ast.AST]:
    """The names that a cell assigns or defines, each with its value, or its decorator."""
    found: dict[str, ast.AST] = {}
    if cell.cell_type == "code" and not _parse(cell.source)[1]:
        found = dict.fromkeys(re.findall(r"(?m)^(?:def )?(\w+) *[=(]", cell.source), ast.Pass())
    for statement in statements(cell):
        match statement:
            case ast.FunctionDef(name=name, decorator_list=decorators):
                found[name] = [*decorators, statement][0]
            case ast.Assign(value=v) | ast.AugAssign(value=v) | ast.AnnAssign(value=v) if v:
                targets = (n for n in ast.walk(statement) if isinstance(n, ast.Name))
                found |= {n.id: v for n in targets if isinstance(n.ctx, ast.Store)}
    return found


def attempts(
    cells: Sequence[NotebookNode], known: Iterable[str]
) -> Iterator[tuple[NotebookNode, list[str], dict[str, NotebookNode]]]:
    """Each cell, the `known` exercises that it uses, and the cell that sets each name it checks."""
    called, homes = {name: name for name in known}, {}
    for cell in cells:
        for name, value in bindings(cell).items():
            homes[name] = cell
            if _last_name(value) in called:  # task = exercises.slow_requests
                called[name] = called[_last_name(value)]
        used = _exercises_used(cell)
        answers = {name: homes[name] for name in used.values() if name in homes}
        yield cell, [called[name] for name in used if name in called], answers


def first_line(cell: NotebookNode, function: str) -> str:
    """The `def` with which a cell defines this function, if it does."""
    found = re.search(rf"(?ms)^def {function}\(.*?\)(\s*->[^:]*)?:", cell.source)
    return found[0] if found else ""


def imports(cell: NotebookNode) -> set[str]:
    """Each part of each dotted name in a cell's imports."""
    lines = [node for node in _nodes(cell) if isinstance(node, ast.Import | ast.ImportFrom)]
    return {word for line in lines for word in re.findall(r"[\w*]+", ast.unparse(line))}


def own_names(cells: Sequence[NotebookNode]) -> dict[str, str]:
    """The explorers and predictions that a notebook defines: name -> kind."""
    bound = (item for cell in cells for item in bindings(cell).items())
    return {name: kind for name, value in bound if (kind := _made(value))}


def _made(value: ast.AST) -> str | None:
    return _MAKERS.get(_last_name(value.func)) if isinstance(value, ast.Call) else None


def kind_of(cell: NotebookNode, own: Mapping[str, str]) -> str:
    """Before it runs: whether a cell ends in an explorer, a still or a prediction, or is text."""

    def kind(name: ast.expr) -> str | None:
        match name:
            case ast.Attribute(value=ast.Name(id="explorers")):
                return "explorer"
            case ast.Attribute(value=ast.Name(id="exercises"), attr=attr) if "predict_" in attr:
                return "prediction"
        return own.get(getattr(name, "id", ""))

    match statements(cell)[-1:]:
        case [ast.Expr(value=ast.Call(func=ast.Attribute(value=shown, attr="still")))]:
            return "still" if kind(shown) == "explorer" else "text"
        case [ast.Expr(value=ast.Call(func=shown) as call)]:
            return "explorer" if kind(shown) == "explorer" else _made(call) or "text"
        case [ast.Expr(value=shown)] if kind(shown) == "prediction":
            return "prediction"
    return "text"


def only_prepares(cell: NotebookNode) -> bool:
    """Whether a cell has nothing for the room: it only defines a question or, unless it was given
    a slide type, only imports or defines an explorer."""
    lines = [line for line in statements(cell) if not isinstance(line, ast.Pass)]
    if not lines or isinstance(lines[-1], ast.Expr):
        return False
    routine = all(isinstance(line, ast.Import | ast.ImportFrom) for line in lines)
    return defines_question(cell) or (bool(routine or own_names([cell])) and not slide_type(cell))


def stands_alone(cell: NotebookNode) -> bool:
    """Whether a cell is one expression that needs only the course's two catalogues."""
    one = [type(line) for line in statements(cell)] == [ast.Expr] and _parse(cell.source)[1]
    names = {node.id for node in _nodes(cell) if isinstance(node, ast.Name)}
    return one and bool(names) and names <= _CATALOGUES


def needed(cells: Sequence[NotebookNode], wanted: Iterable[Any]) -> Iterator[tuple[int, Any]]:
    """The wanted code and the code that it may need, in order, each with its cell's number.

    A cell that stands alone needs just the imports, and no other cell needs it.
    """
    code = [(n, cell) for n, cell in enumerate(cells, 1) if cell.cell_type == "code"]
    chosen = set(map(id, wanted))  # two cells with the same text are equal, and yet are two
    last = max((n for n, cell in code if id(cell) in chosen), default=0)
    dependent = max((n for n, c in code if id(c) in chosen and not stands_alone(c)), default=0)
    for n, cell in code:
        names = imports(cell) if n < last else set()
        ours = "companion" in names and ("from" not in names or names & {*_CATALOGUES, "*"})
        if id(cell) in chosen or ours or (n < dependent and not stands_alone(cell)):
            yield n, cell
