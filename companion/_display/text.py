"""Text that stays text when a notebook shows it."""

import html


def as_html(text: str) -> str:
    """Escape tags, and part the signs between which Jupyter would typeset a formula."""
    return html.escape(text).replace("$", "<span>$</span>").replace("\\", "<span>\\</span>")
