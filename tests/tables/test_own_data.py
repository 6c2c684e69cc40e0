"""The two explorers that take a reader's file."""

from datetime import UTC, datetime

import numpy as np
import pytest
from matplotlib.text import Text

from companion import datasets, explorers, splits

pytestmark = pytest.mark.filterwarnings("error")

CLEAN = "café,label,score\nnorth,1,0.9\nsouth,0,0.75\neast,1,0.5\nwest,0,0.25\n"


@pytest.fixture
def scores():
    view = explorers.own_scores()
    yield view
    view.close()


@pytest.fixture
def regression():
    view = explorers.own_regression()
    yield view
    view.close()


def upload(view, content, name="mine.csv"):
    data = content.encode() if isinstance(content, str) else content
    file = {"name": name, "type": "", "size": len(data), "content": memoryview(data)}
    view.controls["upload"].value = [file | {"last_modified": datetime.now(UTC)}]
    assert view.controls["upload"].value == ()


def table(**columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def test_an_upload_and_a_path_give_the_same_frame(scores, tmp_path):
    german = CLEAN.replace(",", ";").replace(".", ",").encode("cp1252")
    upload(scores, german)
    assert "AUC 0.750" in scores.summary
    assert "θ = 0.5: TP 2, FP 1, FN 0, TN 1" in scores.summary
    assert "smaller class has only 2" in scores.summary
    uploaded = scores.summary, scores.image
    (tmp_path / "mine.csv").write_text(CLEAN, encoding="utf-8")
    scores.reset()
    scores.controls["file"].value = f'"{tmp_path / "mine.csv"}"'
    assert (scores.summary, scores.image) == uploaded
    other = explorers.own_scores(file=tmp_path / "mine.csv", label=" LABEL", score="Score")
    assert other.summary == uploaded[0]
    other.close()


def test_a_bad_file_leaves_the_data_in_place(scores):
    upload(scores, CLEAN)
    image = scores.image
    for content, cause in [
        (b"", "empty"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a table"),
        ("Dear all\nhere are my notes\n", "one column"),
        ("label,score\n1,2\n1,2\n", "Both classes are needed"),
        ("label,score\n1,2\n1,5\n", "Both classes are needed"),
        ("label,score\nill,high\nwell,low\n", "no column of numbers"),
        (bytes(50 * 2**20 + 1), "limit is 50 MB"),
    ]:
        upload(scores, content, "bad.csv")
        assert isinstance(scores.error, ValueError)
        assert cause in scores.summary
        assert scores.image == image
    scores.controls["file"].value = "nowhere.csv"
    assert "There is no file" in scores.summary
    scores.controls["threshold"].value = 0.8
    assert scores.error is None
    assert scores.summary.startswith("mine.csv: 4 rows")
    assert "TP 1, FP 0" in scores.summary


def test_a_stray_word_is_named_and_other_columns_still_work(scores):
    upload(scores, table(label=[1, 0, 1, 0], score=[0.9, "see notes", 0.5, 0.2], old=[4, 1, 3, 2]))
    assert 'Column "score" has "see notes" in row 3' in scores.summary
    scores.controls["score"].value = "old"
    assert "AUC 1.000" in scores.summary


def test_missing_values_are_counted(scores):
    upload(scores, "Title\n\n" + CLEAN + "up,,0.3\ndown,1,n/a\n")
    assert "6 rows, 2 left out for a missing value (the first is row 8)" in scores.summary
    assert "AUC 0.750" in scores.summary


def test_the_positive_class_is_asked_for(scores):
    upload(scores, table(y=["ill", "well", "ILL", "Well "], s=["inf", 1, 9, "-inf"]))
    assert scores.error is None
    assert "AUC" not in scores.summary
    assert "'ill', 'well'" in scores.summary
    scores.controls["positive"].value = "ill"
    assert "AUC 1.000" in scores.summary


def test_a_doubtful_decimal_mark_is_asked_for(scores):
    assert scores.controls["decimal"].layout.display == "none"
    upload(scores, "label;score\n1;1,250\n0;7\n")
    assert '"1,250" in row 2' in scores.summary
    assert scores.controls["decimal"].layout.display is None
    for mark, auc in [("comma", "AUC 0.000"), ("point", "AUC 1.000")]:
        scores.controls["decimal"].value = mark
        assert auc in scores.summary


@pytest.mark.parametrize(
    "values", [[1e-13, 2e-13], [-5e9, -4e9], [3, 3], [0, 0], [1e9, 1e9 + 1e-3], [False, True]]
)
def test_the_threshold_spans_scores_of_any_size(scores, values):
    upload(scores, table(label=[0, 1], score=values))
    slider = scores.controls["threshold"]
    slider.value = slider.min
    assert "TP 1, FP 1" in scores.summary
    slider.value = slider.max
    assert "FP 0" in scores.summary


def test_names_appear_as_typed(scores, regression):
    x = np.arange(12)
    for view in (scores, regression):
        upload(view, table(**{"<b>x</b>": x % 2, "$a_$": x}), "<i>.csv")
        assert view.error is None
        assert "$a_$" in view.summary
        assert "<i>" not in view._panel._summary.value
        drawn = [text for text in view._canvas.figure.findobj(Text) if text.get_text() == "$a_$"]
        assert [text.get_parse_math() for text in drawn] == [False]
    assert "<b>x</b>" in regression.summary


def test_names_that_the_font_lacks_stay_in_the_summary(scores):
    upload(scores, table(标签=["阳性", "阴性"], 分数=[2, 1]))
    scores.controls["positive"].value = "阳性"
    assert '"阳性" against "阴性" by "分数": AUC 1.000' in scores.summary


def test_the_test_set_opens_once(regression):
    cars = datasets.cars()
    train, test = next(splits.Holdout(0.2).split(cars["mpg"]))
    x, y = cars["weight"], cars["mpg"]
    error = np.mean((np.polyval(np.polyfit(x[train], y[train], 2), x[test]) - y[test]) ** 2)
    verdict = f"78 test rows that fit has a mean squared error of {error:.1f}"
    controls = regression.controls
    controls["x"].value = "weight"
    assert "test rows" not in regression.summary
    controls["opened"].click()
    assert verdict in regression.summary
    assert controls["opened"].disabled
    controls["x"].value = "year"
    assert 'spent on degree 2 from "weight"' in regression.summary
    regression.reset()
    upload(regression, datasets.CARS.read_bytes())
    controls["opened"].click()
    assert "does not open again" in regression.summary
    assert verdict in regression.summary


def test_the_test_rows_have_no_part_in_the_picture_or_the_choice(regression):
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(2, 40))
    upload(regression, table(x=x, y=y))
    before = regression.summary, regression.image
    _, test = next(splits.Holdout(0.2).split(x))
    x[test], y[test] = 50, -90
    upload(regression, table(x=x, y=y))
    assert (regression.summary, regression.image) == before


@pytest.mark.parametrize(
    ("x", "y", "says"),
    [
        (range(2000, 2024), [(t - 12) ** 2 for t in range(24)], "chooses degree 2"),
        ([4] * 12, range(12), "too few distinct x for degree 1"),
        (range(12), [7] * 12, "chooses degree 0"),
        (range(12), [1, "inf", *range(10)], '"y" has inf in row 3'),
        (range(12), [1, 2] + [""] * 10, "10 left out"),
        (range(3), range(3), "at least 10"),
    ],
)
def test_awkward_regressions(regression, x, y, says):
    upload(regression, table(x=x, y=y))
    assert says in regression.summary
    if regression.error is None:
        regression.controls["K"].value = 20
        for protocol in regression.controls["protocol"].options:
            regression.controls["protocol"].value = protocol
            assert regression.error is None


def test_large_files_show_progress(regression):
    shown = []
    regression._panel._summary.observe(lambda change: shown.append(change.new), "value")
    x = np.random.default_rng(0).random(25_000).round(4)
    upload(regression, table(x=x, y=x[::-1]))
    assert any("Reading column 2 of 2" in text for text in shown)
    assert any("3 of 5 folds" in text for text in shown)
