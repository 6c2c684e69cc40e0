"""One figure whose background is drawn once, and whose moving artists are drawn for each frame."""

import io
import os
import textwrap
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, TypeVar

import matplotlib
import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.text import Text
from PIL import Image

from companion.authoring import theme
from companion.authoring._explorers.encoding import encode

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

    def frame(self, notice: str = "") -> bytes:
        """The current frame, encoded. A notice takes the place of all that moves."""
        renderer = self._agg.get_renderer()
        self._agg.restore_region(self._background)
        if notice:
            with self._showing(notice) as text:
                text.draw(renderer)
        else:
            for artist in sorted(self._moving(), key=Artist.get_zorder):
                artist.draw(renderer)
            for overlay in self._overlays:
                self._agg.restore_region(overlay)
        size = self._agg.get_width_height()
        return encode(Image.frombuffer("RGBA", size, self._agg.buffer_rgba(), "raw", "RGBA", 0, 1))

    def export(self, file_format: str, notice: str = "") -> bytes:
        """The current frame as a file for someone's own slides."""
        file = io.BytesIO()
        with _themed(), self._showing(notice) if notice else nullcontext():
            self.figure.savefig(file, format=file_format, dpi=200)
        return file.getvalue()

    @contextmanager
    def _showing(self, notice: str) -> Iterator[Text]:
        hidden = [artist for artist in self._moving() if artist.get_visible()]
        box = {"facecolor": "white", "edgecolor": theme.GREY, "pad": 12}
        with _themed():
            lines = textwrap.fill(notice, 64, max_lines=8)
            text = self.figure.text(0.5, 0.55, lines, ha="center", va="center", size=15, bbox=box)
        for artist in hidden:
            artist.set_visible(False)
        try:
            yield text
        finally:
            text.remove()
            for artist in hidden:
                artist.set_visible(True)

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
