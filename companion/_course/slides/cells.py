"""What one cell is, as far as its text and metadata tell."""

import ast
import re
from collections.abc import Mapping, Sequence

from nbformat import NotebookNode

from companion._course.questions import defines_question

_HEADING = re.compile(r"\s*(#{1,6})[ \t]+(.+?)(?:[ \t]+#+)?[ \t]*(?:\n|$)")
_MAKERS = {"explorer": "explorer", "Prediction": "prediction"}  # in companion.authoring


def split_heading(cell: NotebookNode) -> tuple[int, str, str]:
    """The level and text of the heading that opens a cell, or 0 and "", and the rest."""
    match = _HEADING.match(cell.source) if cell.cell_type == "markdown" else None
    if match is None:
        return 0, "", cell.source
    return len(match[1]), match[2], cell.source[match.end() :]


def formerly(cell: NotebookNode) -> list[str]:
    """The headings that a cell has replaced."""
    names = cell.metadata.get("companion", {}).get("formerly", [])
    return [names] if isinstance(names, str) else list(map(str, names))


def slide_type(cell: NotebookNode) -> str:
    return cell.metadata.get("slideshow", {}).get("slide_type") or ""


def hides_code(cell: NotebookNode) -> bool:
    """Whether the code is collapsed in Jupyter, tagged as hidden, or holds a question's answer."""
    collapsed = cell.metadata.get("jupyter", {}).get("source_hidden", False)
    tagged = not {"hide-input", "remove-input"}.isdisjoint(cell.metadata.get("tags", []))
    return collapsed or tagged or defines_question(cell.source)


def own_names(cells: Sequence[NotebookNode]) -> dict[str, str]:
    """The explorers and predictions that a notebook defines: name -> kind."""
    return {
        name: kind
        for cell in cells
        for statement in _statements(cell)
        for name, kind in _defined(statement).items()
    }


def kind_of(cell: NotebookNode, own: Mapping[str, str] | None = None) -> str:
    """Whether a cell ends in an explorer, a still or a prediction, or else is text."""
    own = own or {}
    match _statements(cell)[-1:]:
        case [ast.Expr(value=ast.Call(func=ast.Attribute(value=shown, attr="still")))]:
            return "still" if _kind(shown, own) == "explorer" else "text"
        case [ast.Expr(value=ast.Call(func=shown) as call)]:
            return "explorer" if _kind(shown, own) == "explorer" else _made(call) or "text"
        case [ast.Expr(value=shown)] if _kind(shown, own) == "prediction":
            return "prediction"
    return "text"


def only_prepares(cell: NotebookNode) -> bool:
    """Whether a cell has nothing for the room: it only defines a question or, unless it was given
    a slide type, only imports or defines an explorer."""
    statements = _statements(cell)
    if not statements or isinstance(statements[-1], ast.Expr):
        return False
    imports = all(isinstance(line, ast.Import | ast.ImportFrom) for line in statements)
    routine = imports or any(map(_defined, statements))
    return defines_question(cell.source) or (routine and not slide_type(cell))


def stands_alone(cell: NotebookNode) -> bool:
    """Whether a cell is one expression that needs only the course's two catalogues."""
    match _statements(cell):
        case [ast.Expr(value=expression)]:
            names = {node.id for node in ast.walk(expression) if isinstance(node, ast.Name)}
            return names <= {"explorers", "exercises"}
    return False


def _statements(cell: NotebookNode) -> list[ast.stmt]:
    try:
        return ast.parse(cell.source.strip()).body if cell.cell_type == "code" else []
    except (SyntaxError, ValueError):  # a magic, say
        return []


def _kind(name: ast.expr, own: Mapping[str, str]) -> str | None:
    match name:
        case ast.Attribute(value=ast.Name(id="explorers")):
            return "explorer"
        case ast.Attribute(value=ast.Name(id="exercises"), attr=attr) if "predict_" in attr:
            return "prediction"
        case ast.Name(id=word):
            return own.get(word)
    return None


def _defined(statement: ast.stmt) -> dict[str, str]:
    match statement:
        case (
            ast.FunctionDef(name=name, decorator_list=[maker, *_])
            | ast.Assign(targets=[ast.Name(id=name)], value=maker)
        ) if kind := _made(maker):
            return {name: kind}
    return {}


def _made(expression: ast.expr) -> str | None:
    match expression:
        case ast.Call(func=ast.Name(id=maker) | ast.Attribute(attr=maker)):
            return _MAKERS.get(maker)
    return None
