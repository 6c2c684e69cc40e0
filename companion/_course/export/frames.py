"""Draw an explorer in advance: its presets, or the frames that its sliders show on the site.

A track is a set of controls, with a frame for every combination of their values. An explorer with
few states is one track. Any other has a track for each preset, of one slider, and its other
controls are only named: a second slider would have to make the first snap back.
"""

import hashlib
import io
import math
from itertools import product
from typing import Any, NamedTuple

import ipywidgets
import numpy as np
from numpy.typing import NDArray
from PIL import Image

MOST_STATES = 1000  # of an explorer that is stored whole
MOST_STEPS = 101  # of one slider

Files = dict[str, bytes]
Pixels = NDArray[np.uint32]


class _Offer(NamedTuple):
    """A control, and the values at which it is drawn."""

    name: str
    kind: str
    values: list[Any]


class _Start(NamedTuple):
    """The opening, or a preset: the explorer's state there, and the values of its controls."""

    name: str
    state: dict[str, Any]
    values: dict[str, Any]

    def besides(self, names: Any) -> str:
        return repr([value for name, value in self.state.items() if name not in names])


def of(view: Any, sliders: bool) -> dict[str, Any]:
    """A view's `stills`, the `failures` among its settings and, for sliders, its `frames`."""
    stills, failures, starts = [], [], []
    for preset in ["", *view.presets]:
        if preset:
            view.preset(preset)
        starts.append(_Start(preset, view._values, {n: c.value for n, c in view.controls.items()}))
        if view.error:
            failures.append(f"the preset {preset}")
        else:
            shown = {"summary": view.summary, "image": view.image}
            stills.append({"preset": preset, "settings": _settings(view.controls.values())} | shown)
    drawn = _frames(view, starts) | {"stills": stills[:1]} if sliders else {}
    view._show(starts[0].state)
    return {"stills": stills, "failures": failures} | drawn


def _frames(view: Any, starts: list[_Start], whole: bool = True) -> dict[str, Any]:
    """The `listing` for sliders.js, of tracks and presets; its `frames`; and their `failures`."""
    view._show(starts[0].state)
    every = [_offer(n, c, [s.values[n] for s in starts]) for n, c in view.controls.items()]
    every.sort(key=lambda offer: offer.kind == "slider")  # a menu is slow, so it changes seldom
    whole &= math.prod(len(offer.values) for offer in every) in range(1, MOST_STATES + 1)
    whole &= len({start.besides(view.controls) for start in starts}) == 1  # and so one sample
    tracks, presets, folder = dict[str, Any](), [], Files()
    for start in starts:
        view._show(start.state)
        live = [_offer(n, c, [start.values[n]]) for n, c in view.controls.items() if _applies(c)]
        offers = every if whole else [offer for offer in live if offer.kind == "slider"][:1]
        if (key := repr(offers) + start.besides([offer.name for offer in offers])) not in tracks:
            tracks[key] = _track(view, offers, folder)
        if tracks[key] is None:
            return _frames(view, starts, whole=False)
        places = [offer.values.index(start.values[offer.name]) for offer in offers]
        presets.append({"name": start.name or "Reset", "track": [*tracks].index(key), "at": places})
    failures = [f["failed"] for track in tracks.values() for f in track["frames"] if "failed" in f]
    listing = {"tracks": list(tracks.values()), "presets": presets}
    return {"listing": listing, "frames": folder, "failures": failures}


def _offer(name: str, control: Any, needed: list[Any]) -> _Offer:
    if isinstance(control, ipywidgets.Checkbox):
        return _Offer(name, "toggle", [False, True])
    if isinstance(control, ipywidgets.IntSlider | ipywidgets.FloatSlider):
        steps = math.floor((control.max - control.min) / control.step + 1e-6)
        values = [round(control.min + n * control.step, 10) for n in _spread(steps)]
        return _Offer(name, "slider", sorted({*values, *needed}))
    options = [o[1] if isinstance(o, tuple) else o for o in getattr(control, "options", ())]
    if isinstance(control, ipywidgets.SelectionSlider):
        kept = {*_spread(len(options) - 1), *map(options.index, needed)}
        return _Offer(name, "slider", [options[n] for n in sorted(kept)])
    return _Offer(name, "menu", options)  # none, for a box in which a file is named


def _spread(last: int) -> list[int]:
    return [*range(0, last, max(1, math.ceil(last / (MOST_STEPS - 1)))), last]


def _track(view: Any, offers: list[_Offer], folder: Files) -> dict[str, Any] | None:
    offered = [view.controls[offer.name] for offer in offers]
    others = [control for control in view.controls.values() if control not in offered]
    labels: list[dict[Any, str]] = [{} for _ in offers]
    frames: list[dict[str, Any]] = []
    scenes: dict[tuple[Any, ...], list[tuple[dict[str, Any], bytes]]] = {}
    for values in product(*(offer.values for offer in offers)):
        for control, value in zip(offered, values, strict=True):
            control.value = value
        if len(offers) > 1 and tuple(control.value for control in offered) != values:
            return None  # one control moved another, so they cannot be offered side by side
        for names, control, value in zip(labels, offered, values, strict=True):
            names[value] = _shown(control)
        summary = "This setting could not be drawn." if view.error else view.summary
        off = [n for n, control in enumerate(offered) if control.disabled]
        frames.append(frame := {"summary": summary, "fixed": _settings(others), "disabled": off})
        menus = tuple(v for v, offer in zip(values, offers, strict=True) if offer.kind != "slider")
        if view.error:  # the view still holds the picture of another state
            blank = _store(np.full_like(_pixels(view.image), 2**32 - 1), folder)
            frame.update(background=blank, picture=blank, failed=_settings(offered) or "a preset")
        else:
            scenes.setdefault(menus, []).append((frame, view.image))
    for scene in scenes.values():
        _store_scene(scene, folder)
    controls = [
        {"label": control.description, "kind": offer.kind, "values": list(names.values())}
        for control, offer, names in zip(offered, offers, labels, strict=True)
    ]
    return {"controls": controls, "frames": frames}


def _settings(controls: Any) -> str:
    """The controls that apply, as a line of text."""
    plain = [c for c in controls if _applies(c) and isinstance(c.value, str | int | float)]
    return " · ".join(f"{c.description}: {_shown(c)}" for c in plain if _shown(c))


def _applies(control: Any) -> bool:
    """Whether the reader can set it now. A preview or a hidden control they never can."""
    return not getattr(control, "disabled", True) and control.layout.display != "none"


def _shown(control: Any) -> str:
    """A control's value as the reader sees it."""
    if isinstance(value := control.value, bool):
        return "yes" if value else "no"
    return getattr(control, "label", "") or (value if isinstance(value, str) else f"{value:,.10g}")


def _store_scene(scene: list[tuple[dict[str, Any], bytes]], folder: Files) -> None:
    """Store what most frames share once, and of each frame only the pixels that differ from it."""
    samples = [_pixels(scene[n][1]) for n in np.linspace(0, len(scene) - 1, 5, dtype=int)]
    background = np.sort(samples, axis=0)[2]
    shared = _store(background, folder)
    names: dict[bytes, str] = {}
    for frame, png in scene:
        if png not in names:
            pixels = _pixels(png)
            names[png] = _store(pixels * (pixels != background), folder)  # 0 is transparent
        frame |= {"background": shared, "picture": names[png]}


def _pixels(png: bytes) -> Pixels:
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGBA")).view(np.uint32)


def _store(pixels: Pixels, folder: Files) -> str:
    file = io.BytesIO()
    Image.fromarray(pixels.view(np.uint8)).save(file, "webp", lossless=True, method=1, quality=50)
    name = hashlib.sha256(file.getvalue()).hexdigest()[:12]
    folder[f"frames/{name}.webp"] = file.getvalue()
    return name
