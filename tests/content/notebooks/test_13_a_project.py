"""A recipe is a claim: notebook 13's own cells, on tables whose truth is known."""

import matplotlib
import numpy as np
import pandas as pd
import pytest

from tests.content.notebooks.projects import KINDS, Project, independent, run, series

matplotlib.use("agg")
UP_TO_THE_SEAL = r"import|^table = |def require|get_dummies|set_aside\("


def test_what_the_text_says_of_the_tumours():
    names = run()
    report, differences = names["report"], names["differences"]
    assert (names["best"], round(names["thresholds"]["linear"], 2)) == ("linear", 0.17)
    assert (len(report.y), np.sum(report.y == 1), names["baseline"].best) == (114, 42, 1)
    assert round(report.errors["baseline"], 2) == 0.63 and differences["baseline"][1] < 0
    assert report.errors["linear"] < report.errors["tree"] and differences["tree"][1] > 0
    assert "41 of 42" in " ".join(names["printed"].split()) and names["rates"]["recall"][0] < 0.88


@pytest.mark.parametrize("kind", [k for k in KINDS if "heavy" not in k and "labels" not in k])
def test_the_intervals_hold_the_truth(kind):
    project = Project(kind, seed=0)
    names = project.names
    held = pd.DataFrame(
        project.holds(found) for found in [names, *(project.again() for _ in range(11))]
    )
    assert held["error"][0] and held.mean().min() >= 0.75 and held.to_numpy().mean() >= 0.85

    rows, rest = names["rows"], names["test"].rest
    sealed = rows.drop(rows.index[rest])
    assert rows["y"].notna().all()
    if names["GROUP"]:
        assert set(sealed["patient"]).isdisjoint(rows["patient"].iloc[rest])
    if names["TIME"]:
        assert sealed["day"].min() > rows["day"].iloc[rest].max()
    if kind in ("60 patients", "pure noise"):
        assert "It is not clearly better or worse than the baseline" in " ".join(
            names["printed"].split()
        )
    if kind in ("a number", "three classes", "1% positives"):
        assert run(only="plt.subplots", skip="^$", names=names)["left"].has_data()


def test_without_its_group_the_recipe_flatters():
    project = Project("60 patients", seed=0, GROUP=None)
    assert project.names["report"].intervals[project.names["best"]][1] < 0.3
    assert project.truth["error"] == pytest.approx(0.5, abs=0.02)


class NearestMean:
    def fit(self, X, y):
        self.means = [X[y == label].mean(axis=0) for label in (-1, 1)]

    def decision_function(self, X):
        return np.subtract(*(np.linalg.norm(X - mean, axis=1) for mean in self.means))

    def predict(self, X):
        return np.where(self.decision_function(X) >= 0, 1, -1)


def test_a_model_of_ones_own_joins_in():
    names = run(only=UP_TO_THE_SEAL + "|def cost") | {"linear": {0: NearestMean()}}
    names["tree"] = {"default": NearestMean()}
    names = run(only="candidates =|thresholds|models =|def stated", skip="^$", names=names)
    assert names["differences"]["baseline"][1] < 0.1 and "recall" in names["printed"]


def up_to_the_seal(rows, **settings):
    return run(rows, only=UP_TO_THE_SEAL, **settings)


ROWS = independent(np.random.default_rng(0), 200)
DAYS = series(np.random.default_rng(0), 200)["day"].to_numpy()


def test_categories_and_their_gaps_become_columns():
    rows = ROWS.assign(b=["x", "y", None, "z"] * 50, c=ROWS["c"] > 0)
    assert up_to_the_seal(rows)["X"].shape == (160, 5)


@pytest.mark.parametrize(
    ("columns", "settings", "message"),
    [
        ({"c": np.arange(200)[::-1]}, {}, "c seems only to number the rows"),
        ({"c": 842_000 + 37 * np.arange(200)}, {}, "c seems only to number the rows"),
        ({"c": np.nan}, {}, "c is empty"),
        ({"c": [f"P{i}" for i in range(200)]}, {}, "c holds 200 different texts"),
        ({"c": pd.to_datetime(DAYS)}, {}, "the GROUP or the TIME"),
        ({"day": pd.to_datetime(DAYS).strftime("%d/%m/%Y")}, {"TIME": "day"}, "how the dates"),
        ({"day": DAYS, "who": np.arange(200) % 9}, {"TIME": "day", "GROUP": "who"}, "combined"),
        ({"y": ["ill", "well", "?", "well"] * 50}, {}, "needs two labels"),
        ({"y": ["ill"] * 3 + ["well"] * 197}, {}, "Each class needs 10 rows"),
        ({"y": ROWS["a"]}, {"TASK": "classes"}, "check TASK"),
        ({}, {"TASK": "number"}, "not all numbers"),
        ({}, {"POSITIVE": "malignant"}, "Set POSITIVE"),
        ({}, {"FEATURES": ["a", "y"]}, "what you predict"),
        ({}, {"FEATURES": ["a", "B"]}, "no column"),
    ],
)
def test_it_stops_and_says_why(columns, settings, message):
    with pytest.raises(ValueError, match=message):
        up_to_the_seal(ROWS.assign(**columns), **settings)
