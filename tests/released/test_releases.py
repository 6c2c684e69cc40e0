"""A program, a notebook or a deck file written against a release keeps working."""

import json
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

from companion import exercises, explorers
from companion._course import notebooks
from companion._course.slides import decks
from tests.released import surface

RELEASES = {
    path.stem: json.loads(path.read_text()) for path in Path(__file__).parent.glob("*.json")
}


def each(part):
    found = {
        f"{commit}-{name}": (name, released)
        for commit, release in sorted(RELEASES.items())
        for name, released in release[part].items()
    }
    return pytest.mark.parametrize(("name", "released"), found.values(), ids=list(found))


def assert_takes(now, released):
    """Every call that the released arguments allowed is still allowed, and means the same."""
    positional = [name for name, kind, _ in released if kind == "POSITIONAL_OR_KEYWORD"]
    by_name = {name: (kind, default) for name, kind, default in now}
    assert list(by_name)[: len(positional)] == positional, "released arguments keep their order"
    for name, kind, default in released:
        assert name in by_name, f"the released argument {name} must stay"
        kind_now, default_now = by_name.pop(name)
        assert kind_now in (kind, "POSITIONAL_OR_KEYWORD"), f"{name} must be passed as before"
        assert default in (None, default_now), f"{name} must keep its default {default}"
    for name, (kind, default) in by_name.items():
        assert default or kind.startswith("VAR_"), f"the new argument {name} needs a default"


@each("names")
def test_a_public_name_keeps_its_arguments(name, released):
    short, _, name = name.rpartition(".")
    module = import_module(f"companion.{short}")
    assert name in module.__all__
    now = surface.describe(getattr(module, name))
    if "arguments" in released:
        assert_takes(now["arguments"], released["arguments"])
    for member, arguments in released.get("members", {}).items():
        assert member in now["members"]
        if arguments is not None:
            assert_takes(now["members"][member], arguments)


@pytest.mark.parametrize(
    "changed",
    [
        lambda y, x, *, seed=0: None,
        lambda x, *, y, seed=0: None,
        lambda x, y: None,
        lambda x, y, *, seed=1: None,
        lambda x, y, *, seed=0, new: None,
    ],
)
def test_a_broken_signature_is_noticed(changed):
    released = surface.arguments(lambda x, y, *, seed=0: None)
    assert_takes(surface.arguments(lambda x, y, seed=0, *, new=None: None), released)
    with pytest.raises(AssertionError):
        assert_takes(surface.arguments(changed), released)


@each("commands")
def test_a_command_keeps_its_flags(name, released):
    assert set(released) <= set(surface.commands()[name])


@pytest.mark.house_style
@each("explorers")
def test_an_explorer_keeps_its_keywords(name, released):
    rule = "a released explorer keeps its keywords and controls, and takes the same values"
    assert name in explorers.CATALOG, rule
    now = surface.keywords(explorers.CATALOG[name])
    for keyword, control in released.items():
        assert keyword in now and (control is None or now[keyword] is not None), (rule, keyword)
        if control and "ends" in control:
            (low, high), (least, most) = control["ends"], now[keyword]["ends"]
            assert least <= low and high <= most, (rule, keyword)
        if control and "options" in control:
            assert set(control["options"]) <= set(now[keyword]["options"]), (rule, keyword)


def unpacked(value):
    if isinstance(value, dict):
        return np.array(value["array"])
    return [unpacked(item) for item in value] if isinstance(value, list) else value


@pytest.mark.house_style
@each("exercises")
def test_an_exercise_keeps_its_answer(name, released):
    rule = "a released question stands in students' notebooks: a changed one needs a new name"
    assert name in exercises.CATALOG, rule
    exercise = exercises.CATALOG[name]
    if "answer" in released:
        assert exercise.check(released["answer"]).correct, rule
    if "parameters" in released:
        assert surface.answer(name, exercise)["parameters"] == released["parameters"], rule
        for case, result in released["calls"]:
            now, then = exercise.answer(*unpacked(case)), unpacked(result)
            pairs = zip(now, then, strict=True) if isinstance(then, list) else [(now, then)]
            for part, released_part in pairs:
                np.testing.assert_allclose(part, released_part, atol=1e-9, err_msg=rule)


@pytest.mark.house_style
@each("headings")
def test_a_deck_file_finds_every_heading(name, released, tmp_path):
    rule = "a released notebook keeps its name, and a renamed heading lists its old one"
    assert (notebooks.folder() / name).is_file(), rule
    entries = [
        f"{{ notebook = {int(name[:2])}, section = {json.dumps(section)}, without = {without} }}"
        for section, titles in released.items()
        for without in ("[]", json.dumps(titles))
    ]
    deck = tmp_path / "deck.toml"
    deck.write_text(f'title = "Released"\nsections = [{", ".join(entries)}]')
    assert len(decks.load(deck, notebooks.folder()).slides) > len(released), rule
