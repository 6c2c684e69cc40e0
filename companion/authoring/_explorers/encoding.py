"""From pixels to a small PNG, quickly."""

import io
import textwrap
import zlib
from functools import cache
from itertools import combinations, product
from pathlib import Path

import matplotlib
import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

from companion.authoring import theme


@cache
def _palette() -> Image.Image:
    """The theme's colours, their tints and mixtures, and a coarse grid for all the rest.

    Looking pixels up in it is several times quicker than finding a palette for each frame, and
    no colour flickers as a slider moves.
    """
    inks = np.array([ImageColor.getrgb(colour) for colour in (theme.BLACK, *theme.HUES)])

    def tints(ink: np.ndarray, strengths: np.ndarray) -> np.ndarray:
        return 255 - np.outer(strengths, 255 - ink)

    strengths = np.array([5, 10, 15, 20, 25, 30, 40, 50, 60, 70, 85, 100]) / 100
    colours = [inks[:1], tints(np.zeros(3), np.arange(1, 24) / 24)]  # black, and the greys
    colours += [tints(ink, strengths) for ink in inks[1:]]
    colours += [tints((a + b) / 2, np.array([0.3, 0.6, 1])) for a, b in combinations(inks, 2)]
    colours += [np.array(list(product([0, 100, 180, 255], repeat=3)))]
    palette = Image.new("P", (1, 1))
    palette.putpalette(np.concatenate(colours).round().astype(np.uint8).tobytes())
    return palette


def encode(picture: Image.Image) -> bytes:
    """A PNG of 256 colours, which is several times smaller and quicker than a full one."""
    indexed = picture.convert("RGB").quantize(palette=_palette(), dither=Image.Dither.NONE)
    file = io.BytesIO()
    indexed.save(file, "png", compress_level=1, compress_type=zlib.Z_RLE)
    return file.getvalue()


def captioned(frame: bytes, caption: str) -> bytes:
    """The frame with its caption beneath: a viewer with no kernel shows one picture an output."""
    picture = Image.open(io.BytesIO(frame))
    size = picture.width // 60
    path = Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")
    font = ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)
    lines = textwrap.wrap(caption, 100)
    leading = size * 7 // 5
    still = Image.new("RGB", (picture.width, picture.height + leading * (len(lines) + 1)), "white")
    still.paste(picture)
    pen = ImageDraw.Draw(still)
    for number, line in enumerate(lines):
        pen.text((size, picture.height + leading * (number + 0.4)), line, theme.BLACK, font)
    return encode(still)
