"""Live slides, as an extension of the Jupyter server: /slides/WHAT shows a notebook or a lecture.

`cutting` turns a notebook into slides, `decks` finds what a user named, and `page` has Voilà run
and draw them with the files in template/.
"""

from typing import Any


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    from jupyter_server.utils import url_path_join

    from companion._course.slides.page import SlidesHandler

    route = url_path_join(server.base_url, r"slides(?:/(.*))?")
    server.web_app.add_handlers(".*$", [(route, SlidesHandler)])
