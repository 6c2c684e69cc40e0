"""Describe what a release offers, as plain data.

At a release, `python -m tests.released.surface > tests/released/VERSION.json` adds its snapshot,
and `test_releases.py` holds every later version to it. A snapshot is never edited.
"""

import copy
import inspect
import json
import pkgutil
from importlib import import_module

import numpy as np

import companion
from companion import cli, exercises, explorers
from companion._course import notebooks
from companion._course.slides import decks
from companion.authoring._explorers.controls import Control

CATALOGUES = ("explorers", "exercises")


def arguments(function):
    """Each parameter as [name, kind, default]. A required one has the default None."""
    return [
        [p.name, p.kind.name, None if p.default is p.empty else repr(p.default).split(" at 0x")[0]]
        for p in inspect.signature(function).parameters.values()
    ]


def members(cls):
    """A class's public attributes, with the arguments of those that are methods."""
    names = {*dir(cls), *getattr(cls, "__dataclass_fields__", ())}
    if issubclass(cls, Control):  # its methods serve the engine
        names = set(cls.__dataclass_fields__)
    found = {name: getattr(cls, name, None) for name in sorted(names) if name[0] != "_"}
    return {name: arguments(m) if inspect.isfunction(m) else None for name, m in found.items()}


def describe(thing):
    if inspect.isclass(thing):
        return {"arguments": arguments(thing.__init__), "members": members(thing)}
    return {"arguments": arguments(thing)} if inspect.isfunction(thing) else {}


def names():
    found = {}
    modules = [module.name for module in pkgutil.iter_modules(companion.__path__)]
    for short in [*modules, "authoring.marks", "authoring.theme"]:
        if short[0] != "_" and short not in CATALOGUES:
            module = import_module(f"companion.{short}")
            found |= {f"{short}.{name}": describe(getattr(module, name)) for name in module.__all__}
    return found


def commands():
    (choices,) = [action.choices for action in cli._parser()._actions if action.choices]
    return {name: sorted(parser._option_string_actions) for name, parser in choices.items()}


def keywords(explorer):
    """Each keyword, with its control's ends or options where these are fixed."""
    found = dict.fromkeys(explorer.defaults)
    for name, control in explorer.controls.items():
        if hasattr(control, "low"):
            found[name] = {"ends": [control.low, control.high]}
        elif isinstance(getattr(control, "options", None), list | tuple):
            found[name] = {"options": list(control.options)}
        else:
            found[name] = {}
    return found


def packed(value):
    """JSON that tells an array from a list."""
    if isinstance(value, np.ndarray):
        return {"array": value.tolist()}
    if isinstance(value, list | tuple):
        return [packed(item) for item in value]
    if isinstance(value, np.generic):
        return value.item()
    return value


def answer(name, exercise):
    """The right answer; for a function, its parameters and its result on each small input."""
    if name.startswith("predict_"):
        return {}  # a prediction carries its own text, so its options may be reworded
    if not callable(exercise.answer):
        return {"answer": packed(exercise.answer)}
    calls = []
    for case in exercise._cases:
        call = [packed(case), packed(exercise.answer(*copy.deepcopy(case)))]
        try:
            if len(json.dumps(call)) < 1500:
                calls.append(call)
        except TypeError:
            pass  # a function or a generator among the arguments
    return {"parameters": [name for name, *_ in arguments(exercise.answer)], "calls": calls}


def headings(path):
    """What a deck file can name: each section, and the slides that it can leave out."""
    found = {}
    for slide in decks.load(path, path.parent).slides:
        titles = found.setdefault(slide.section, [])
        if slide.kind not in ("prediction", "explorer") and slide.title not in titles:
            titles.append(slide.title)
    return {section: titles for section, titles in found.items() if section}


def surface():
    return {
        "names": names(),
        "commands": commands(),
        "explorers": {name: keywords(e) for name, e in explorers.CATALOG.items()},
        "exercises": {name: answer(name, e) for name, e in exercises.CATALOG.items()},
        "headings": {path.name: headings(path) for path in notebooks.course()},
    }


if __name__ == "__main__":
    parts = []
    for part, entries in surface().items():
        lines = [f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items()]
        parts.append(f' "{part}": {{\n' + ",\n".join(lines) + "\n }")
    print("{\n" + ",\n".join(parts) + "\n}")
