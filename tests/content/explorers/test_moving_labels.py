"""Labels stand where they are put, look like Matplotlib's, and keep out of each other's way."""

from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure

from companion.authoring import theme
from companion.explorers._moving_labels import moving_label, stacked_labels


def test_a_label_is_as_wide_as_a_text_and_ends_where_it_is_put():
    axes = Figure(dpi=200).subplots()
    place = moving_label(axes, "", theme.TRUTH, ha="right", va="top")
    place(0.7, 0.4, "mean + 1/n, μ")
    ground, words = (patch.get_window_extent() for patch in axes.patches)
    text = axes.text(0, 0, "mean + 1/n, μ", size=theme.RC["font.size"], family="DejaVu Sans")
    assert words.width == pytest.approx(text.get_window_extent().width, rel=0.04)
    assert ground.p1 == pytest.approx(axes.transData.transform((0.7, 0.4)))
    assert ground.contains(*words.p0) and ground.contains(*words.p1)
    place(0.7, 0.4)
    assert not any(patch.get_visible() for patch in axes.patches)


@settings(max_examples=6)
@given(st.lists(st.floats(1e-3, 1e3), min_size=4, max_size=4), st.sampled_from(["linear", "log"]))
def test_stacked_labels_stay_apart_and_inside(heights, scale):
    axes = Figure(theme.SIZE).subplots()
    axes.set(yscale=scale, ylim=(0.1, 10))
    stacked_labels(axes, dict.fromkeys("abcd", theme.TRUTH))(0.5, heights)
    boxes = [ground.get_window_extent() for ground in axes.patches[::2]]
    assert all(axes.bbox.y0 <= box.y0 and box.y1 <= axes.bbox.y1 for box in boxes)
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
