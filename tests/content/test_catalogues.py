"""Editors complete the names of both catalogues, without running them."""

import jedi
import pytest

from companion import exercises, explorers
from tests.contents import ROOT


@pytest.mark.house_style
@pytest.mark.parametrize("package", [explorers, exercises], ids=["explorers", "exercises"])
def test_every_name_is_listed_in_the_stub_that_editors_read(package):
    typed = f"import {package.__name__} as content\ncontent."
    script = jedi.Script(
        typed, project=jedi.Project(ROOT), environment=jedi.InterpreterEnvironment()
    )
    missing = set(package.CATALOG) - {offer.name for offer in script.complete()}
    assert not missing, "add these to the folder's __init__.pyi"
