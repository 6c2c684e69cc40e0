"""On a shared server, closed notebooks give their memory back."""

import asyncio
from types import SimpleNamespace

import pytest

from companion._course import kernels


def ended_during(monkeypatch, *seconds):
    """Each of `seconds` maps the kernels to their connections, or to "busy"."""
    waiting, now, ended = list(seconds), {}, []

    async def tick(_):
        now.clear()
        now.update({name: state for name, state in waiting.pop(0).items() if name not in ended})

    def models():
        return [
            {
                "id": name,
                "last_activity": name,
                "connections": 0 if state == "busy" else state,
                "execution_state": "busy" if state == "busy" else "idle",
            }
            for name, state in now.items()
        ]

    manager = SimpleNamespace(
        list_kernel_ids=now.keys, list_kernels=models, shutdown_kernel=ended.append
    )
    monkeypatch.setattr(asyncio, "sleep", tick)
    with pytest.raises(IndexError):  # time has run out
        kernels.end_those_left_behind(manager).send(None)
    return ended


OPEN = {"a": 1, "b": 1, "c": 1}
CUT_OFF = dict.fromkeys(OPEN, 0)


def test_opening_a_notebook_ends_the_closed_ones_but_the_last(monkeypatch):
    later = CUT_OFF | {"d": 1}
    assert ended_during(monkeypatch, OPEN, OPEN, later, later) == ["b", "a"]


def test_open_and_busy_notebooks_keep_their_kernels(monkeypatch):
    later = {"a": 1, "b": "busy", "c": 0, "d": 1}
    assert ended_during(monkeypatch, OPEN, OPEN, later, later) == []


def test_a_lost_connection_ends_nothing(monkeypatch):
    reloading = [CUT_OFF | {"d": 1}, OPEN | {"d": 1}]
    assert ended_during(monkeypatch, OPEN, OPEN, *[CUT_OFF] * 600, *reloading) == []
