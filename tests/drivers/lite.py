"""Serve a JupyterLite site from a folder, and open its notebooks."""

import os
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from companion._course.cells import WIDGET_VIEW
from tests.drivers.jupyterlab import PANEL

PYODIDE = os.environ.get("COMPANION_PYODIDE")  # the path of a .tar.bz2


class _Handler(SimpleHTTPRequestHandler):
    def copyfile(self, source, output):
        self.server.sent.append(output.write(source.read()))

    def log_message(self, *_):
        pass


@contextmanager
def serve(folder):
    """A plain static host with a `url`, which lists the size of each file that it has `sent`.

    The site stands below the root, as on GitHub Pages.
    """
    handler = partial(_Handler, directory=folder.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.sent, server.url = [], f"http://127.0.0.1:{server.server_port}/{folder.name}/"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def first_explorer(notebook):
    """The first explorer of a notebook that is being run, once it is live."""
    first = f"""{PANEL}.model.toJSON().cells.findIndex(cell => cell.outputs?.some(
        o => o.metadata?.companion?.explorer && o.data["{WIDGET_VIEW}"])) + 1"""
    return notebook.explorer(notebook.page.wait_for_function(first, polling=200).json_value() - 1)
