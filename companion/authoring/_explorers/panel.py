"""The widgets around an explorer's picture, and their layout."""

import base64
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import ipywidgets

from companion._display.text import as_html
from companion.authoring._explorers.accessibility import NAMES
from companion.authoring._explorers.canvas import FORMATS

_STYLE = """<style>
.companion-explorer { max-width: 1000px; }
.companion-controls { display: grid; gap: 0 1.5em;
  grid-template-columns: repeat(auto-fill, minmax(19em, 1fr)); }
.companion-explorer .companion-controls > * { width: auto; }
.companion-explorer .companion-controls .widget-label { width: auto; min-width: 7em; flex: none; }
.companion-explorer .companion-controls .widget-readout { min-width: 3.6em; flex: none; }
.companion-explorer .companion-picture { width: 100%; height: auto; margin: 4px 0; }
.companion-explorer .companion-summary p { margin: 0; min-height: 4.2em; line-height: 1.4;
  font-size: 1.15em; color: var(--jp-content-font-color1); }
.companion-explorer .companion-summary [role=alert] { padding-left: .6em;
  border-left: 4px solid #cc4400; }
.companion-toolbar, .companion-download { flex-flow: row wrap; align-items: center; }
.companion-explorer .companion-toolbar button { width: auto; }
.companion-explorer button:focus-visible { outline: 2px solid #0072b2; }
.companion-explorer .companion-download { margin-left: auto; }
.companion-download a { color: var(--jp-content-link-color); text-decoration: underline; }
</style>"""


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
        self.picture = ipywidgets.Image(format="png").add_class("companion-picture")
        self._summary = ipywidgets.HTML().add_class("companion-summary")
        self._link = ipywidgets.HTML()
        self.buttons = {text: _button(text, action) for text, action in actions.items()}
        self.downloads = {
            kind: _button(kind.upper(), lambda kind=kind: self._offer(kind)) for kind in FORMATS
        }
        download = [ipywidgets.Label("Download as"), *self.downloads.values(), self._link]
        self._remark = ipywidgets.HTML().add_class("companion-remark")
        toolbar = [*self.buttons.values(), self._remark, _box("download", download)]
        style = ipywidgets.HTML(_STYLE + NAMES, layout={"display": "none"})
        parts = [_box("controls", list(controls.values())), self.picture, self._summary]
        self.box = ipywidgets.VBox([style, *parts, _box("toolbar", toolbar)])
        self.box.add_class("companion-explorer")

    def say(self, text: str, *, alert: bool = False) -> None:
        """Show a sentence under the picture, as plain text."""
        role = "alert" if alert else "status"
        self._summary.value = f'<p role="{role}">{as_html(text)}</p>'
        self._link.value = self._remark.value = ""
        for button in self.downloads.values():
            button.disabled = alert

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
    return ipywidgets.Box(children).add_class(f"companion-{part}")


def _family(widget: Any) -> Iterator[Any]:
    yield widget
    yield widget.layout
    if hasattr(widget, "style"):
        yield widget.style
    for child in getattr(widget, "children", ()):
        yield from _family(child)
