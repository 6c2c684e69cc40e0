"""Live slides, as an extension of the Jupyter server: /slides/WHAT shows a notebook or a lecture.

`decks` finds what a user named, and `cutting` turns its cells into slides. `page` serves them
with template/ and Voilà's script: `running` runs their code, and `showing` says what is on each.
"""

from typing import Any


def _load_jupyter_server_extension(server: Any) -> None:
    from jupyter_server.utils import url_path_join

    from companion._course.slides.page import SlidesHandler

    route = url_path_join(server.base_url, r"slides(?:/(.*))?")
    server.web_app.add_handlers(".*$", [(route, SlidesHandler)])
