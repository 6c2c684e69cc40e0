from pathlib import Path

import pytest


def pytest_collection_modifyitems(items):
    """What a notebook claims, and how it is laid out, is this course's own affair."""
    for item in items:
        if item.path.is_relative_to(Path(__file__).with_name("notebooks")):
            item.add_marker(pytest.mark.house_style)
