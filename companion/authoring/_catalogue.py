"""Gather a package's content from its modules that are named after a notebook."""

from importlib import import_module
from pkgutil import iter_modules
from typing import TypeVar

T = TypeVar("T")


def gather(package: str, kind: type[T]) -> dict[str, T]:
    """Each public object of this kind in modules such as _03_tail_bounds, by its name."""
    found: dict[str, T] = {}
    for module in iter_modules(import_module(package).__path__):
        if module.name[1].isdigit():
            for name, value in vars(import_module(f"{package}.{module.name}")).items():
                if isinstance(value, kind) and found.setdefault(name, value) is not value:
                    raise ValueError(f"{package} has {name!r} twice. Rename that in {module.name}.")
    return found
