"""Serve a deck: start its kernel, have Voilà run and draw it, and end the kernel afterwards."""

import asyncio
import base64
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import nbformat
from jupyter_core.utils import ensure_async
from jupyter_server.base.handlers import JupyterHandler
from tornado import web
from tornado.ioloop import IOLoop
from tornado.iostream import StreamClosedError
from traitlets.config import Config
from voila.configuration import VoilaConfiguration
from voila.notebook_renderer import NotebookRenderer
from voila.utils import get_page_config

from companion._course import notebooks
from companion._course.slides import decks
from companion._course.slides.cutting import Slide, kind_of, slide_type, split_heading

TEMPLATE = Path(__file__).with_name("template")
DPI = "180"  # a figure is 10 inches wide, and takes up to 1800 pixels of a 1920 × 1080 screen
GRACE = 120  # seconds for which a kernel waits for a page that has vanished without a word


class SlidesHandler(JupyterHandler):
    """GET /slides/WHAT, where WHAT is a number, a name, or a path below the server's folder."""

    @web.authenticated
    async def get(self, what: str | None) -> None:
        try:
            deck = self._deck((what or "").strip("/"))
        except (ValueError, OSError) as error:
            self.set_status(404)
            self.set_header("Content-Type", "text/plain; charset=utf-8")
            self.write(str(error))
            return
        self.set_header("Cache-Control", "no-store")  # a page belongs to one kernel
        _ = self.xsrf_token  # sets the cookie with which the page may end that kernel
        environment = {"COMPANION_DPI": DPI, **os.environ}
        kernel = await self.kernel_manager.start_kernel(
            kernel_name="python3", cwd=str(deck.folder), env=environment
        )
        # After a crash, a restarted kernel would seem well and know none of the page's explorers.
        self.kernel_manager.get_kernel(kernel).stop_restarter()
        patience = 0
        try:
            await self._stream(deck, kernel)
            patience = GRACE
        except StreamClosedError:
            pass  # reloaded or closed while it was loading
        finally:
            IOLoop.current().spawn_callback(end_when_unused, self.kernel_manager, kernel, patience)

    def _deck(self, what: str) -> decks.Deck:
        root = Path(self.contents_manager.root_dir)
        if ".." in Path(what).parts or Path(what).anchor:
            raise ValueError("Give a path below the folder that Jupyter was started in.")
        places = (root, root / "notebooks")
        course = next(filter(notebooks.course, places), None) or notebooks.working_folder()
        return decks.load(decks.find(what, root, course), course)

    async def _stream(self, deck: decks.Deck, kernel: str) -> None:
        # An error stays on its own slide, and the rest of the lecture goes on.
        config = Config(VoilaExecutor={"allow_errors": True})
        voila = VoilaConfiguration(show_tracebacks=True, attempt_fix_notebook=False)
        page_config = get_page_config(self.base_url, self.settings, self.log, voila)
        # Given an address for MathJax, as it is by default, Voilà prefers that to its own copy.
        page_config |= {"fullMathjaxUrl": None, "mathjaxConfig": None}
        renderer = _Renderer(
            request_handler=self,
            voila_configuration=voila,
            traitlet_config=config,
            notebook_path="slides.ipynb",
            template_paths=[str(TEMPLATE)],
            contents_manager=_Pictures(deck.folder),
            base_url=self.base_url,
            page_config=page_config,
        )
        renderer.deck = deck
        await renderer.initialize()
        manager = self.kernel_manager.get_kernel(kernel)
        try:
            async for html, _ in renderer.generate_content_generator(kernel, manager):
                if not await ensure_async(manager.is_alive()):
                    break  # the page sees that it was cut short, and asks for a reload
                self.write(html)
                await self.flush()
        finally:
            if renderer.kernel_started:
                renderer.executor.kc.stop_channels()


async def end_when_unused(kernels: Any, kernel: str, patience: int) -> None:
    """End a kernel that has crashed, or to which no page has been connected for `patience` seconds.

    A page that closes in good order ends its own. This is for one that crashed or never loaded.
    """
    with suppress(KeyError, web.HTTPError):  # it has ended already
        alone = 0
        while alone < patience and await ensure_async(kernels.get_kernel(kernel).is_alive()):
            await asyncio.sleep(1)
            alone = 0 if kernels.kernel_model(kernel)["connections"] else alone + 1
        await ensure_async(kernels.shutdown_kernel(kernel))


def as_notebook(deck: decks.Deck) -> nbformat.NotebookNode:
    """The deck's cells, each with what the template needs to know in `metadata.slide`."""
    slide_of = {id(cell): slide for slide in deck.slides for cell in slide.cells}
    cells = [_marked(cell, slide_of.get(id(cell))) for cell in deck.cells]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    metadata = {"title": deck.title, "kernelspec": kernel}
    return nbformat.from_dict(
        {"nbformat": 4, "nbformat_minor": 4, "metadata": metadata, "cells": cells}
    )


def _marked(cell: nbformat.NotebookNode, slide: Slide | None) -> dict[str, Any]:
    marked: dict[str, Any] = {**cell, "metadata": {}}
    marked.pop("id", None)  # the notebooks of one lecture may use the same ones
    if slide is not None:
        first = cell is slide.cells[0]
        level, _, rest = split_heading(cell)
        hidden = cell.metadata.get("jupyter", {}).get("source_hidden", False)
        marked["source"] = rest if first else cell.source
        marked["metadata"]["slide"] = {
            "title": slide.title,
            "kind": slide.kind,
            "first": first,
            "last": cell is slide.cells[-1],
            "opens_section": level in (1, 2),
            "fragment": slide_type(cell) == "fragment" and not first,
            "code": kind_of(cell) == "text" and not hidden,
        }
    return marked


class _Renderer(NotebookRenderer):
    """Voilà's renderer, for a notebook that exists only in memory."""

    deck: decks.Deck

    async def load_notebook(self, path: str) -> nbformat.NotebookNode:
        return as_notebook(self.deck)


class _Pictures:
    """The files that a notebook's Markdown shows, as Voilà asks for them to put in the page."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def file_exists(self, path: str) -> bool:
        return os.path.isfile(self._folder / path)

    def get(self, path: str, **_: Any) -> dict[str, str]:
        return {"content": base64.b64encode((self._folder / path).read_bytes()).decode()}
