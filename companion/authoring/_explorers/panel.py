"""The widgets around an explorer's picture, and their layout."""

import base64
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import ipywidgets

from companion._display.text import as_html
from companion.authoring._explorers.canvas import FORMATS
from companion.authoring._explorers.screen import Screen


class Panel:
    """Controls above, then the picture, its summary and a row of buttons."""

    def __init__(
        self,
        name: str,
        controls: Mapping[str, Any],
        actions: Mapping[str, Callable[[], None]],
        export: Callable[[str], bytes],
    ) -> None:
        self._name, self._export = name, export
        ids = {control: widget.model_id for control, widget in controls.items()}
        self.screen = Screen(controls=ids, _dom_classes=["companion-screen"])
        self._link = ipywidgets.HTML()
        self.buttons = {text: _button(text, action) for text, action in actions.items()}
        self.downloads = {
            kind: _button(kind.upper(), lambda kind=kind: self._offer(kind)) for kind in FORMATS
        }
        download = [ipywidgets.Label("Download as"), *self.downloads.values(), self._link]
        self._remark = ipywidgets.HTML(_dom_classes=["companion-remark"])
        toolbar = [*self.buttons.values(), self._remark, _box("download", download)]
        parts = [_box("controls", list(controls.values())), self.screen, _box("toolbar", toolbar)]
        self.box = ipywidgets.VBox(parts, _dom_classes=["companion-explorer"])

    def show(self, image: bytes, frame: dict[str, Any]) -> None:
        """Put a frame on the screen, and take away what spoke of the one before."""
        with self.screen.hold_sync():
            self.screen.image, self.screen.frame = image, frame
        self._link.value = self._remark.value = ""
        for button in self.downloads.values():
            button.disabled = frame["alert"]

    def remark(self, text: str) -> None:
        """Show a few words beside the buttons, until the next frame."""
        self._remark.value = as_html(text)

    def close(self) -> None:
        """Close every widget: each lives, with its layout and style, until it is closed."""
        for widget in list(_family(self.box)):
            widget.close()

    def _offer(self, kind: str) -> None:
        data = base64.b64encode(self._export(kind)).decode()
        file = f"{self._name}.{kind}"
        address = f"data:application/octet-stream;base64,{data}"
        self._link.value = f'<a download="{file}" href="{address}">Save {file}</a>'


def _button(text: str, action: Callable[..., None]) -> Any:
    button = ipywidgets.Button(description=text)
    button.on_click(lambda _: action())
    return button


def _box(part: str, children: list[Any]) -> Any:
    return ipywidgets.Box(children, _dom_classes=[f"companion-{part}"])


def _family(widget: Any) -> Iterator[Any]:
    yield widget
    yield widget.layout
    if hasattr(widget, "style"):
        yield widget.style
    for child in getattr(widget, "children", ()):
        yield from _family(child)
