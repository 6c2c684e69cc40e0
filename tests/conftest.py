import pytest
from hypothesis import settings

from companion import _sandbox

settings.register_profile("course", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("course")


def pytest_collection_modifyitems(config, items):
    if not config.getini("house_style"):
        for item in items:
            if item.get_closest_marker("house_style"):
                item.add_marker(pytest.mark.skip(reason="house_style = false in pyproject.toml"))


def pytest_addoption(parser):
    parser.addini("house_style", "hold the content to this course's rules", "bool", default=True)


@pytest.fixture
def no_sandbox(monkeypatch):
    """Check functions in this process, which saves starting another for each of hundreds."""
    monkeypatch.setattr(
        "companion.authoring._questions.code.run_apart",
        lambda function, cases: [_sandbox.run(function, case) for case in cases],
    )
