import subprocess
import sys

import numpy as np
from sklearn.datasets import load_breast_cancer

from companion import datasets


def test_tumours_are_those_of_scikit_learn():
    theirs = load_breast_cancer()
    ours = datasets.tumours()
    assert list(ours.pop("diagnosis")) == list(theirs.target_names[theirs.target])
    assert [f"mean {name.replace('_', ' ')}" for name in ours] == list(theirs.feature_names[:10])
    np.testing.assert_array_equal(np.column_stack(list(ours.values())), theirs.data[:, :10])


def test_cars_are_complete():
    cars = datasets.cars()
    assert all(column.shape == (392,) and np.isfinite(column).all() for column in cars.values())
    assert (cars["year"].min(), cars["year"].max()) == (1970, 1982)


def test_every_data_file_is_credited():
    folder = datasets.CARS.parent
    credits = (folder / "LICENSE.txt").read_text(encoding="utf-8")
    assert [path.name in credits for path in folder.glob("*.csv")] == [True, True]


def test_loading_does_not_import_pandas():
    script = (
        "import sys; from companion import datasets; datasets.tumours(); datasets.cars(); "
        "sys.exit('pandas' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
