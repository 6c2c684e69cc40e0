"""Cut a notebook into slides, by the standard slide type in each cell's metadata."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from nbformat import NotebookNode

_HEADING = re.compile(r"\s*(#{1,6})[ \t]+(.+?)(?:[ \t]+#+)?[ \t]*(?:\n|$)")
_IMPORTS = re.compile(r"^[ \t]*(from|import) companion\b", re.MULTILINE)


@dataclass
class Slide:
    """Cells that are on screen together. `kind` is cover, text, prediction or explorer."""

    title: str
    section: str
    kind: str
    cells: list[NotebookNode] = field(default_factory=list)
    formerly: list[str] = field(default_factory=list)  # titles that older deck files know it by


def cut(cells: Sequence[NotebookNode], name: str) -> list[Slide]:
    """The slides of a notebook. One without a heading takes its section's, or else `name`."""
    slides: list[Slide] = []
    section, shown = "", False
    section_was: list[str] = []
    for cell in cells:
        level, heading, _ = split_heading(cell)
        if level == 1:
            name, section, section_was = heading, "", []
        elif level == 2:
            section, section_was = heading, formerly(cell)
        role = _role(cell, after=slides[-1] if shown else None)
        shown = role != "skip"
        if not shown:
            continue
        if role == "slide" or not slides:
            kind = "cover" if level == 1 else "text"
            slides.append(Slide(heading or section or name, section, kind))
            slides[-1].formerly += [] if heading else section_was
        slides[-1].cells.append(cell)
        slides[-1].formerly += formerly(cell)
        if slides[-1].kind != "explorer" and kind_of(cell) != "text":
            slides[-1].kind = kind_of(cell)
    return slides


def split_heading(cell: NotebookNode) -> tuple[int, str, str]:
    """The level and text of the heading that opens a cell, or 0 and "", and the rest."""
    match = _HEADING.match(cell.source) if cell.cell_type == "markdown" else None
    if match is None:
        return 0, "", cell.source
    return len(match[1]), match[2], cell.source[match.end() :]


def formerly(cell: NotebookNode) -> list[str]:
    """The headings that a cell has replaced, from its metadata."""
    names = cell.metadata.get("companion", {}).get("formerly", [])
    return [names] if isinstance(names, str) else list(map(str, names))


def part(cells: Sequence[NotebookNode], heading: str) -> list[NotebookNode]:
    """The cells of the ## section with this heading, or else of what has taken its place.

    That runs from a cell that has or had the heading to the next ##, or to the next heading of its
    own rank that has replaced another.
    """
    wanted = heading.strip().casefold()
    headings = [split_heading(cell)[:2] for cell in cells]
    starts = (
        [n for n, (level, text) in enumerate(headings) if (level, text.casefold()) == (2, wanted)]
        or [n for n, cell in enumerate(cells) if wanted in map(str.casefold, formerly(cell))]
        or [
            n for n, (level, text) in enumerate(headings) if level > 2 and text.casefold() == wanted
        ]
    )
    found, rank = [], 0
    for n, (cell, (level, _)) in enumerate(zip(cells, headings, strict=True)):
        if n in starts:
            rank = level or 3
        elif 0 < level <= (max(rank, 2) if formerly(cell) else 2):
            rank = 0
        if rank:
            found.append(cell)
    return found


def kind_of(cell: NotebookNode) -> str:
    """Whether a cell is an explorer, a prediction, or text, which here includes all other code."""
    match _expression(cell):
        case ast.Call(func=ast.Attribute(value=ast.Name(id="explorers"))):
            return "explorer"
        case ast.Attribute(value=ast.Name(id="exercises"), attr=name) if "predict_" in name:
            return "prediction"
    return "text"


def slide_type(cell: NotebookNode) -> str:
    return cell.metadata.get("slideshow", {}).get("slide_type") or ""


def to_run(cells: Sequence[NotebookNode], slides: Sequence[Slide]) -> Iterator[NotebookNode]:
    """The cells on these slides and the code that they may need, in the notebook's order.

    A prediction, or an explorer given only plain values, needs just the imports. Skipping the
    other code is what lets a deck start quickly.
    """
    shown = {id(cell) for slide in slides for cell in slide.cells}
    code = [cell for cell in cells if cell.cell_type == "code"]
    dependent = [n for n, cell in enumerate(code) if id(cell) in shown and not _stands_alone(cell)]
    needed = {id(cell) for cell in code[: max(dependent, default=0)]}
    if any(id(cell) in shown for cell in code):
        needed |= {id(cell) for cell in code if _IMPORTS.search(cell.source)}
    return (cell for cell in cells if id(cell) in shown or id(cell) in needed)


def _stands_alone(cell: NotebookNode) -> bool:
    expression = _expression(cell)
    return expression is not None and all(
        node.id in ("explorers", "exercises")
        for node in ast.walk(expression)
        if isinstance(node, ast.Name)
    )


def _expression(cell: NotebookNode) -> ast.expr | None:
    """The one expression that a code cell consists of, if it does."""
    try:
        return (
            ast.parse(cell.source.strip(), mode="eval").body if cell.cell_type == "code" else None
        )
    except SyntaxError:
        return None


def _role(cell: NotebookNode, after: Slide | None) -> str:
    """Whether a cell starts a "slide", is "more" of the last one, or is to "skip"."""
    marked = slide_type(cell)
    if marked in ("skip", "notes") or cell.cell_type == "raw" or not cell.source.strip():
        return "skip"
    if marked in ("slide", "subslide"):
        return "slide"
    if marked in ("-", "fragment"):
        return "more"
    # Jupyter gives a new cell no type. It goes with the cell above it, where there is room.
    if split_heading(cell)[0] or kind_of(cell) != "text":
        return "slide"
    if after is None:
        return "skip"
    return "slide" if after.kind in ("explorer", "prediction") else "more"
