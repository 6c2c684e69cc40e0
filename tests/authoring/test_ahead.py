"""The kernel's half of fetching ahead and of grips, and states that do not depend on a path."""

import ipywidgets
import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.authoring import Slider, Steps, explorer, marks, theme
from companion.authoring._explorers import ahead
from companion.authoring._explorers.controls import Control
from companion.authoring._explorers.lines import Lines

CONTROLS = {
    "n": Steps([10, 100, 1000], label="n"),
    "K": Slider(1, 10, 5, label="K"),
    "fold": Slider(1, 10, 4, label="fold", at_most=lambda K: K),
    "p": Slider(0, 1, 0.1, step=0.01, label="p"),
    "q": Slider(0, 1, 0.8, step=0.01, label="q"),
    "r": Slider(0, 1, 0.1, step=0.01, label="r"),
}


def stage(figure):
    axes = figure.add_axes((0.1, 0.2, 0.8, 0.5), xscale="log", xlim=(1, 10_000), ylim=(0, 10))
    axes.set_axis_off()
    point = marks.points(axes, theme.TRUTH)
    marks.grip(axes, "n")
    marks.grip(axes, "K", along="y", at=lambda K: 2 * K, near=lambda n: n)

    def update(n, K, fold, p, q, r):
        if K == 7:
            raise ZeroDivisionError
        point.set_data([n], [K + p])
        return f"{n} {K} {fold} {p} {q} {r}"

    return update


toy = explorer(**CONTROLS, shares=("p", "q", "r"))(stage)
pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(autouse=True)
def small_pictures_and_time_enough(monkeypatch):
    monkeypatch.setenv("COMPANION_DPI", "30")
    monkeypatch.setattr(ahead, "BATCH", float("inf"))


def ask(view, question, slider, positions, **more):
    """The replies to what a browser would ask."""
    screen, replies = view._panel.screen, []
    screen.send = lambda reply, images=(): replies.append(reply | {"images": images})
    which = {"id": 1, "control": slider} if question == "frames" else {}
    message = {"ask": question, "line": screen.frame["lines"][slider], "positions": positions}
    screen._handle_custom_msg(message | which | more, [])
    return replies


@pytest.mark.parametrize(("slider", "positions"), [("n", [2, 1]), ("K", [2, 9]), ("q", [1, 0.3])])
def test_frames_ahead_change_nothing_and_are_those_that_a_move_gives(slider, positions):
    view = toy()
    before = view.summary, view.image, view._export("png")
    replies = ask(view, "frames", slider, positions)
    assert (view.summary, view.image, view._export("png")) == before
    assert [reply["done"] for reply in replies] == [False, True]
    for reply in replies:
        setattr(view.controls[slider], "index" if slider == "n" else "value", reply["position"])
        assert (reply["summary"], reply["images"]) == (view.summary, [view.image])
        assert view._panel.screen.frame["lines"][slider] == reply["line"]


def test_a_frame_that_fails_ahead_is_not_reported_yet():
    view = toy()
    assert [len(reply["images"]) for reply in ask(view, "frames", "K", [7, 8])] == [0, 1]
    assert view.error is None


def test_a_batch_ends_early_and_a_slow_slider_or_an_old_line_is_refused(monkeypatch):
    view = toy()
    assert ask(view, "frames", "K", [1], line="old")[0]["done"] == "refused"
    monkeypatch.setattr(ahead, "BATCH", -1)
    monkeypatch.setattr(ahead, "SLOW", -1)
    assert [reply["done"] for reply in ask(view, "frames", "K", [1, 2, 3])] == [True]
    assert ask(view, "frames", "K", [2])[0]["done"] == "refused"


def test_an_explorer_with_another_kind_of_control_is_never_drawn_ahead():
    class Path(Control):
        def initial(self):
            return ""

        def widget(self):
            return ipywidgets.Text()

    view = explorer(**CONTROLS, path=Path())(stage)()
    assert not view._panel.screen.frame["ahead"]
    assert ask(view, "frames", "K", [1]) == []
    assert ask(view, "places", "n", [0], grip=0)


def test_grips_stand_where_the_axes_put_them():
    view = toy(n=100, K=2)
    assert view._panel.screen.frame["targets"] == [
        {"control": "n", "along": "x", "place": 0.5, "span": [0.3, 0.8]},
        {"control": "K", "along": "y", "place": 0.6, "span": [0.5, 0.5]},
    ]
    assert ask(view, "places", "n", [0, 1, 2], grip=0)[0]["places"] == [0.3, 0.5, 0.7]
    view.controls["K"].value = 9  # above the frame, so at its edge
    assert view._panel.screen.frame["targets"][1]["place"] == 0.3


def test_an_overshoot_leaves_no_trace_even_after_another_slider():
    view = toy()
    for name, value in [("q", 0.99), ("K", 1), ("n", 100), ("q", 0.8), ("K", 5)]:
        view.controls[name].value = value
    assert view.summary == "100 5 4 0.1 0.8 0.1"


def test_a_browsers_rounding_is_no_move():
    view = toy()
    view.controls["q"].value = 0.99
    view.controls["r"].value += 1e-15
    view.controls["q"].value = 0.8
    assert view.summary.endswith("0.1 0.8 0.1")


MOVES = st.one_of(
    st.tuples(st.sampled_from("pqr"), st.integers(0, 100).map(lambda percent: percent / 100)),
    st.tuples(st.sampled_from(["K", "fold"]), st.integers(1, 10)),
)


@given(st.lists(MOVES, max_size=12))
def test_a_lines_name_stands_for_its_states(moves):
    lines, seen = Lines(toy, toy.defaults), {}
    for slider, value in moves:
        name = lines.name(slider)
        lines.go(lines.state(slider, {slider: value}), slider)
        assert lines.name(slider) == name
        assert sum(lines.now[share] for share in "pqr") == pytest.approx(1)
        for other, probe in [("p", 0.5), ("q", 0.07), ("K", 3), ("fold", 6)]:
            state = lines.state(other, {other: probe})
            assert seen.setdefault(lines.name(other), state) == state


def test_a_whole_slider_holds_a_value_between_its_steps():
    view = explorer(n=Slider(0, 20, 5, step=5, label="n"))(lambda figure: lambda n: str(n))(n=7)
    assert (view.controls["n"].value, view.controls["n"].step) == (7, 1)
