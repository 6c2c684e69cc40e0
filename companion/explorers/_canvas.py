"""One figure whose background is drawn once, and whose moving artists are drawn for each frame."""

import io
import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from typing import Any, TypeVar

import matplotlib
import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.text import Text
from PIL import Image

from companion.explorers import _theme as theme
from companion.explorers._encoding import encode

T = TypeVar("T")
FORMATS = ("png", "svg", "pdf")


def _themed() -> AbstractContextManager[None]:
    """The course's look, whatever style the reader has chosen for their own figures."""
    return matplotlib.style.context(theme.RC, after_reset=True)


class Canvas:
    """The picture of one explorer."""

    def __init__(self) -> None:
        dpi = int(os.environ.get("COMPANION_DPI", 150))  # slides ask for more
        with _themed():
            self.figure = Figure(theme.SIZE, dpi=dpi)
        self._agg: Any = FigureCanvasAgg(self.figure)
        self._background: Any = None
        self._overlays: list[Any] = []

    def stage(self, build: Callable[[Figure], T]) -> T:
        """Let `build` fill the empty figure, and remember the pixels of all that stands still."""
        with _themed():
            self.figure.clear()
            self.figure.set_layout_engine("constrained")
            result = build(self.figure)
            for artist in self._moving():
                artist.set_in_layout(False)
            self._agg.draw()
            self.figure.set_layout_engine("none")
        self._background = self._agg.copy_from_bbox(self.figure.bbox)
        self._overlays = [self._agg.copy_from_bbox(box) for box in self._boxes_on_top()]
        return result

    def frame(self, *, moving: bool = True) -> bytes:
        """The current frame, encoded."""
        self._agg.restore_region(self._background)
        if moving:
            renderer = self._agg.get_renderer()
            for artist in sorted(self._moving(), key=Artist.get_zorder):
                artist.draw(renderer)
            for overlay in self._overlays:
                self._agg.restore_region(overlay)
        size = self._agg.get_width_height()
        return encode(Image.frombuffer("RGBA", size, self._agg.buffer_rgba(), "raw", "RGBA", 0, 1))

    def export(self, file_format: str, *, moving: bool = True) -> bytes:
        """The current frame as a file for someone's own slides."""
        hidden = [] if moving else [artist for artist in self._moving() if artist.get_visible()]
        file = io.BytesIO()
        for artist in hidden:
            artist.set_visible(False)
        try:
            with _themed():
                self.figure.savefig(file, format=file_format, dpi=200)
        finally:
            for artist in hidden:
                artist.set_visible(True)
        return file.getvalue()

    def _artists(self) -> Iterator[Artist]:
        yield from self.figure.legends
        for axes in self.figure.axes:
            if axes.get_visible():
                yield from axes.get_children()

    def _moving(self) -> list[Artist]:
        return [artist for artist in self._artists() if artist.get_animated()]

    def _boxes_on_top(self) -> Iterator[Any]:
        for artist in self._artists():
            if artist.get_animated() or not artist.get_visible():
                continue
            if isinstance(artist, Legend):
                artist.set_zorder(theme.ON_TOP)
                yield artist.get_window_extent()
            elif isinstance(artist, Text) and artist.get_zorder() >= theme.ON_TOP:
                yield (artist.get_bbox_patch() or artist).get_window_extent()
