import numpy as np
import pandas as pd
import pytest

from companion._inputs.labels import positives


@pytest.mark.parametrize(
    ("labels", "pos_label"),
    [
        ([1, -1, 1], None),
        ([1, 0, 1], None),
        ([1.0, 0.0, 1.0], None),
        ([True, False, True], None),
        (np.array([[1], [0], [1]], dtype=np.uint8), None),
        (np.array([np.True_, 0, 1.0], dtype=object), None),
        (pd.Series([True, False, True], dtype="boolean", index=[2, 0, 1]), None),
        ([0, 1, 0], 0),
        ([False, True, False], False),
        ([2, 1, 2], 2),
        ([2**60 + 1, 2**60, 2**60 + 1], 2**60 + 1),
        (["ill", "well", "ill"], "ill"),
        (np.array(["ill", "well", "ill"]), np.str_("ill")),
        (np.array([b"ill", b"well", b"ill"]), b"ill"),
        (pd.Series(["well", "ill", "well"], dtype="category"), "well"),
        (pd.DataFrame({"label": ["a", "b", "a"]}), "a"),
        ([1, "no", 1], 1),
    ],
    ids=repr,
)
def test_every_coding_gives_the_same_positives(labels, pos_label):
    assert positives(labels, pos_label).tolist() == [True, False, True]


@pytest.mark.parametrize(
    ("labels", "pos_label", "message"),
    [
        (["ill", "well"], None, "labels 'ill', 'well'.*pos_label"),
        ([1, 2], None, "labels 1, 2.*pos_label"),
        ([-1, 0], None, "pos_label"),
        (["0", "1"], 1, "pos_label=1 is not in y_true.*'0', '1'"),
        ([0, 1], [1], "not in y_true"),
        ([0, 1], pd.NA, "not in y_true"),
        (["ill", "ill"], "ill", "both classes are needed"),
        ([-1, 0, 1], None, "3 labels: -1, 0, 1"),
        (["ill", "Ill", "well"], "ill", "3 labels"),
        (range(1000), 1, "and 994 more"),
        ([[1, 0], [0, 1]], None, "one value a row"),
        ([{}, {}], None, "one number or one word"),
    ],
)
def test_unclear_labels_are_refused_and_listed(labels, pos_label, message):
    with pytest.raises(ValueError, match=message):
        positives(labels, pos_label)


@pytest.mark.parametrize(
    "labels",
    [
        [1, np.nan],
        [1, None],
        ["ill", np.nan],
        ["ill", " "],
        np.array(["ill", ""]),
        pd.Series(["ill", None], dtype="string"),
        pd.Series([True, None], dtype="boolean"),
        np.ma.array([1, 0], mask=[False, True]),
    ],
    ids=lambda labels: type(labels).__name__,
)
def test_a_missing_label_is_never_a_class(labels):
    with pytest.raises(ValueError, match="row 2"):
        positives(labels, labels[0])
