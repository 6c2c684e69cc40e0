"""Find the notebook or lecture that a user named, and gather its slides."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from companion._course import notebooks
from companion._course.slides.cutting import Slide, cut, formerly, part, split_heading, to_run

SUFFIXES = (".ipynb", ".toml")
LIVE = ("prediction", "explorer")


@dataclass
class Deck:
    """Slides, and the cells to run for them in `folder`, which include some that are not shown."""

    title: str
    slides: list[Slide]
    cells: list[NotebookNode]
    folder: Path


def lectures(folder: Path) -> list[Path]:
    """The lecture files that go with a folder of notebooks."""
    return sorted(folder.glob("lectures/*.toml"))


def find(what: str, here: Path, course: Path) -> Path:
    """The file that `what` means: a path from `here`, or a number or a name in `course`."""
    for path in (here / what, *(here / f"{what}{suffix}" for suffix in SUFFIXES)):
        if path.suffix.lower() in SUFFIXES and path.is_file():
            return path.resolve()
    known = [*notebooks.course(course), *lectures(course)]
    name = _plain(what).removesuffix("_ipynb").removesuffix("_toml")
    matches = [path for path in known if name in _names(path)]
    if not matches and name and not name.isdigit():
        matches = [path for path in known if name in _plain(path.stem)]
    if len(matches) == 1:
        return matches[0]
    problem = (
        "More than one notebook or lecture matches" if matches else "No notebook or lecture is"
    )
    listed = "".join(f"\n  {path.stem}" for path in matches or known)
    raise ValueError(
        f"{problem} {'' if matches else 'called '}{what!r}. "
        f"Give the path of a file, or the number or name of one of these:{listed}"
    )


def load(path: Path, course: Path) -> Deck:
    """The deck of a notebook, or of a lecture file."""
    if path.suffix.lower() == ".toml":
        return _lecture(path, course)
    cells = _cells(path)
    slides = cut(cells, path.stem)
    if not slides:
        raise ValueError(
            f"{path.name} has no slides. Open it in JupyterLab, and in the Property Inspector "
            "set the Slide Type of a cell to Slide."
        )
    return Deck(slides[0].title, slides, list(to_run(cells, slides)), path.parent)


def _plain(name: str) -> str:
    return re.sub(r"[-_. ]+", "_", name.strip().lower())


def _names(path: Path) -> set[str]:
    """03_tail_bounds is also 3, 03 and tail_bounds; ep-evaluating-predictors is also ep."""
    first, _, rest = _plain(path.stem).partition("_")
    return {_plain(path.stem), first, first.removeprefix("0"), rest} - {""}


def _cells(path: Path) -> list[NotebookNode]:
    try:
        return nbformat.read(path, as_version=4).cells
    except (ValueError, AttributeError, KeyError, TypeError, nbformat.ValidationError) as error:
        raise ValueError(f"{path.name} is not a notebook that Jupyter can read.") from error


def _lecture(path: Path, course: Path) -> Deck:
    try:
        plan = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        _check(plan, {"title": str, "sections": list}, {"subtitle": str})
        # The notebooks beside the file, or one folder up, are the lecturer's own edited ones.
        folder = next((up for up in path.parents[:2] if notebooks.course(up)), course)
        cover = nbformat.v4.new_markdown_cell(plan.get("subtitle", ""))
        deck = Deck(plan["title"], [Slide(plan["title"], "", "cover", [cover])], [cover], folder)
        for entry in plan["sections"]:
            required = {"notebook": str | int, "section": str}
            _check(entry, required, {"explorer": bool, "without": list})
            source = find(str(entry["notebook"]), path.parent, folder)
            cells = _cells(source)
            slides = _section(cells, source.stem, entry)
            deck.slides += slides
            deck.cells += to_run(cells, slides)
    except ValueError as error:
        raise ValueError(f"In {path.name}: {error}") from error
    return deck


def _check(table: Any, required: dict[str, Any], optional: dict[str, Any]) -> None:
    keys = f"{' and '.join(required)}, and if you wish {' and '.join(optional)}"
    if not isinstance(table, dict):
        raise ValueError(f"{table!r} must be in braces, with {keys}.")
    types = required | optional
    for key in (*table, *required):
        if key not in table or key not in types:
            raise ValueError(f"{key!r} is {'unknown' if key in table else 'missing'}. Give {keys}.")
        if not isinstance(table[key], types[key]):
            form = {bool: "true or false", list: "a list in [brackets]"}.get(
                types[key], "in quotes"
            )
            raise ValueError(f"{key} is {table[key]!r}, but must be {form}.")


def _section(cells: Sequence[NotebookNode], name: str, entry: dict[str, Any]) -> list[Slide]:
    """The slides of the section that an entry names, but for those that it leaves out."""
    slides, heading = cut(cells, name), entry["section"]
    inside = set(map(id, part(cells, heading)))
    found = [slide for slide in slides if inside & set(map(id, slide.cells))]
    if not found:
        raise ValueError(
            f"{name} has no {'slides in the ' if inside else ''}section {heading!r}. "
            + _choices(slide.section for slide in slides)
        )
    # A slide that has since moved to another section, or is now skipped, is left out already.
    known = {
        name,
        *(title for cell in cells for title in (split_heading(cell)[1], *formerly(cell))),
    }
    without = entry.get("without", [])
    for title in without:
        if not isinstance(title, str) or title not in known:
            titles = (slide.title for slide in found if slide.kind not in LIVE)
            raise ValueError(f"{heading!r} has no slide {title!r}. {_choices(titles)}")

    def is_kept(slide: Slide) -> bool:
        if slide.kind in LIVE:
            return entry.get("explorer", True)
        return {slide.title, *slide.formerly}.isdisjoint(without)

    return list(filter(is_kept, found))


def _choices(names: Iterable[str]) -> str:
    return "Choose from:" + "".join(f"\n  {name}" for name in dict.fromkeys(names) if name)
