"""A cell's Markdown as HTML that needs no other file, and in which plain text stays text."""

import base64
import mimetypes
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from bs4 import BeautifulSoup
from mistune import HTMLRenderer
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

_TAG = re.compile(
    r"<(?P<closes>/?)(?P<name>[A-Za-z][\w-]*)[^<>]*?(?P<empty>/?)>|<!--(?!.*-->)", re.S
)
_NEED_NO_END = {"br", "hr", "img", "source", "wbr", "col", "p", "li", "tr", "td", "th"}
_SPACED_PICTURE = re.compile(r"(!\[[^\]]*\]\()([^()<>\"\n]+ [^()<>\"\n]+\.\w+)\)")
_DOLLAR = "<span>$</span>"
_REMOTE = re.compile(r"(?:https?:)?//([^/]*)")


def render(
    source: str, folder: Path, attachments: Mapping[str, Any] | None = None
) -> tuple[str, list[str]]:
    """The HTML, and a remark on each picture that could not be put into it."""
    html = MarkdownWithMath(_Renderer(source)).render(_SPACED_PICTURE.sub(r"\1<\2>)", source))
    html = html.replace(f"\\{_DOLLAR}", _DOLLAR)  # Jupyter also takes two backslashes before it
    page = BeautifulSoup(html, "html.parser")  # this closes the tags that were left open
    remarks = []
    for picture in page.select("img[src]"):
        address = str(picture["src"])
        if remote := _REMOTE.match(address):
            remarks.append(f"a picture from {remote[1]} needs the network. Save a copy of it.")
        elif embedded := _embedded(address, folder, attachments or {}):
            picture["src"] = embedded
        else:
            remarks.append(f"the picture {unquote(address)} is not in {folder}.")
            del picture["src"]
        holder = picture.parent if picture.parent and picture.parent.name == "p" else picture
        alone = holder.parent is page and not holder.get_text(strip=True)
        if alone and not {"width", "height", "style"} & set(picture.attrs):
            holder["class"] = "figure"
    return str(page), remarks


def _embedded(address: str, folder: Path, attachments: Mapping[str, Any]) -> str | None:
    if address.startswith("data:"):
        return address
    for name in (unquote(re.split("[?#]", address)[0]), address):
        for kind, encoded in attachments.get(name.removeprefix("attachment:"), {}).items():
            return f"data:{kind};base64,{encoded}"
        if os.path.isfile(folder / name):
            encoded = base64.b64encode((folder / name).read_bytes()).decode()
            return f"data:{mimetypes.guess_type(name)[0] or 'image/png'};base64,{encoded}"
    return None


class _Renderer(IPythonRenderer):
    """Jupyter's Markdown, except that a tag without its other half is text: the <script> tag."""

    def __init__(self, source: str) -> None:
        super().__init__(escape=False, exclude_anchor_links=True)
        tags = [
            (tag["name"].lower(), tag["closes"]) for tag in _TAG.finditer(source) if tag["name"]
        ]
        self._whole = _NEED_NO_END | {
            name for name, closes in tags if closes and (name, "") in tags
        }

    def text(self, text: str) -> str:
        # The formulas have been taken out by now, and MathJax must find no others.
        return super().text(text).replace("$", _DOLLAR)

    def inline_html(self, html: str) -> str:
        return _TAG.sub(self._tag, html)

    def block_html(self, html: str) -> str:
        return self.inline_html(html) + "\n"

    def image(self, text: str, url: str, title: str | None = None) -> str:
        return HTMLRenderer.image(self, text, url, title)

    def _tag(self, tag: re.Match[str]) -> str:
        is_tag = tag["empty"] or (tag["name"] or "").lower() in self._whole
        return tag[0] if is_tag else self.escape_html(tag[0])
