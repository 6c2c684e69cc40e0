"""What a page's text needs on the site: typeset formulas, and the files that it points to."""

import html
import re
from collections.abc import Collection
from pathlib import Path
from urllib.parse import quote

from bs4 import BeautifulSoup, NavigableString, Tag

from companion._course import markup
from companion._course.notebooks import notice
from companion._display import latex

_FORMULA = re.compile(
    r"(?<!\\)(?P<sign>\$\$?)(?P<body>(?:\\.|[^$\\])+)(?P=sign)"
    r"|\\begin\{(?P<name>[a-z]+\*?)\}.*?\\end\{(?P=name)\}|\\+\$",
    re.DOTALL,
)


def typeset(text: Tag, macros: str) -> None:
    """Replace the TeX in some HTML by MathML."""

    def formula(found: re.Match[str]) -> str:
        tex, block = html.unescape(found["body"] or found[0]), found["sign"] != "$"
        return latex.typeset(tex, block=block, macros=macros) if any(found.groups()) else "$"

    for words in text.find_all(string=_FORMULA):
        if type(words) is NavigableString and not words.find_parent(["code", "pre", "math"]):
            done = _FORMULA.sub(formula, html.escape(words, quote=False))
            words.replace_with(BeautifulSoup(done, "html.parser"))


def finish(page: Tag, notebook: Path, macros: str, course: Collection[Path]) -> dict[str, bytes]:
    """Make a notebook's page ready for the site, and return the files that it needs there."""
    files, folder = {}, notebook.parent

    def place(name: str) -> str:
        if (file := (folder / name).resolve()) in map(Path.resolve, course):
            return quote(f"{file.stem}.html")
        files[where := f"files/{markup.public(folder, name)}"] = file.read_bytes()
        return quote(where)

    for heading in page.select(".rendered_html :is(h1, h2, h3, h4, h5, h6)"):
        heading["id"] = quote(heading.get_text().replace(" ", "-"), safe="?/:@!$&'()*+,;=")
    for text in page.select(".rendered_html"):
        typeset(text, macros)
    for formula in page.select("main .not-typeset"):
        notice(notebook, f"has a formula that the site shows as typed: {formula.get_text()}")
    links = page.select(":is(.rendered_html, .output_subarea) :is(a[href], [src])")
    for remark in markup.relink(links, folder, place):
        notice(notebook, f"is not complete: {remark}")
    return files
