"""Run notebook 13 on simulated tables, changing only its one cell, and judge it by the truth.

`python -m tests.content.notebooks.projects 9` measures the coverage over 9 tables of each kind.
"""

import contextlib
import io
import re
import sys
import warnings
from itertools import takewhile

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from tests.contents import NOTEBOOKS

FEATURES = ["a", "b", "c"]


def table(x, y, **columns):
    return pd.DataFrame(dict(zip(FEATURES, x.T, strict=True)) | {"y": y} | columns)


def words(positive):
    return np.where(positive, "ill", "well")


def independent(rng, n):
    x = rng.normal(size=(n, 3))
    return table(x, words(x[:, 0] + x[:, 1] / 2 + rng.normal(size=n) > 0.5))


def patients(rng, n):
    """Seven visits each. The features give the patient away, and the label is a coin flip."""
    patient = np.arange(n) // 7
    x = rng.normal(size=(n, 3))[patient] + rng.normal(0, 0.02, (n, 3))
    return table(x, words(rng.random(n) < 0.5)[patient], patient=patient)


def series(rng, n, memory=0.9):
    """Features and noise change slowly. The file is not sorted by time."""
    z = lfilter([np.sqrt(1 - memory**2)], [1, -memory], rng.normal(size=(n + 500, 4)), axis=0)[500:]
    days = np.datetime64("2001-01-01") + np.arange(n)
    return table(z[:, :3], z[:, 0] + z[:, 3], day=days.astype(str)).iloc[rng.permutation(n)]


def series_of_labels(rng, n):
    return series(rng, n).assign(y=lambda rows: words(rows["y"] > 0))


def rare(rng, n):
    positive = rng.random(n) < 0.01
    return table(rng.normal(size=(n, 3)) + 1.2 * positive[:, None], words(positive))


def noise(rng, n):
    return table(rng.normal(size=(n, 3)), words(rng.random(n) < 0.5))


def gaps(rng, n):
    return independent(rng, n).mask(rng.random((n, 4)) < 0.15)


def number(rng, n):
    x = rng.normal(size=(n, 3))
    return table(x, x[:, 0] + np.abs(x[:, 1]) + rng.normal(size=n))


def heavy_tail(rng, n):
    x = rng.normal(size=(n, 3))
    return table(x, np.exp(x[:, 0] / 2 + rng.normal(0, 0.6, n)))


def three_classes(rng, n):
    y = rng.integers(3, size=n)
    return table(rng.normal(size=(n, 3)) + 1.5 * np.eye(3)[y], y)


# name -> (a source of rows, how many the table has, what the one cell says)
KINDS = {
    "independent rows": (independent, 500, {}),
    "60 patients": (patients, 420, {"GROUP": "patient", "MISS": 1}),
    "a time series": (series, 1500, {"TIME": "day", "TASK": "number"}),
    "labels in time": (series_of_labels, 1500, {"TIME": "day", "MISS": 2}),
    "1% positives": (rare, 3000, {"MISS": 20}),
    "pure noise": (noise, 500, {"MISS": 1}),
    "missing values": (gaps, 500, {}),
    "a number": (number, 500, {"TASK": "number"}),
    "a heavy-tailed number": (heavy_tail, 500, {"TASK": "number"}),
    "three classes": (three_classes, 500, {"TASK": "classes"}),
}


def run(rows=None, *, only="", skip="plt.subplots", names=None, **settings):
    """Run the cells. Give their variables, with what they printed and what they warned of.

    `only` and `skip` pick cells by a pattern in their source.
    """
    names = dict(names or {})
    cells = takewhile(lambda c: "## Exercises" not in c.source, NOTEBOOKS["13_a_project"].cells)
    own = {"table": rows, "TARGET": "y", "FEATURES": FEATURES, "POSITIVE": "ill"}
    with (
        warnings.catch_warnings(record=True) as caught,
        contextlib.redirect_stdout(io.StringIO()) as out,
    ):
        warnings.simplefilter("always")
        for code in (cell.source for cell in cells if cell.cell_type == "code"):
            one_cell = code.startswith("table = ")
            if re.search(only, code) and not re.search(skip, code):
                exec(code.replace("plt.show()", "plt.close()"), names)
            if one_cell:
                names |= ({} if rows is None else own) | settings
    return names | {"printed": out.getvalue(), "warned": [str(w.message) for w in caught]}


class Project:
    """One run of the notebook on a table of some kind, and the truth about its models."""

    def __init__(self, kind, seed, **changes):
        self.source, self.n, settings = KINDS[kind]
        self.rng = np.random.default_rng([seed, list(KINDS).index(kind)])
        self.names = run(self.source(self.rng, self.n), **settings | changes)
        self.truth = self._measure(self.source(self.rng, 100_000).dropna(subset="y"))

    def _measure(self, new):
        x, y, names = new[FEATURES].to_numpy(), new["y"].to_numpy(), self.names
        risk, rates = {}, {}
        for name in ("baseline", names["best"]):
            model = names["models"][name]
            if names["TASK"] == "yes/no":
                ill = y == "ill"
                alarm = model.predict_proba(x)[:, 1] >= names["thresholds"].get(name, 0.5)
                loss = names["MISS"] * (ill & ~alarm) + names["FALSE_ALARM"] * (alarm & ~ill)
                rates = {"recall": alarm[ill].mean(), "false positive rate": alarm[~ill].mean()}
            else:
                guess = model.predict(x)
                loss = guess != y if names["TASK"] == "classes" else (guess - y) ** 2
            risk[name] = loss.mean()
        return {"error": risk[name], "difference": risk[name] - risk["baseline"]} | rates

    def again(self):
        """Seal and open the test set of a new table for the same models, which is far quicker."""
        cells = r"def require|get_dummies|set_aside\(|test\.report\(|def stated"
        return run(self.source(self.rng, self.n), only=cells, names=self.names)

    def holds(self, names):
        """Whether each interval of the results paragraph holds the truth."""
        stated = names["rates"] | {
            "error": names["report"].intervals[names["best"]],
            "difference": names["differences"]["baseline"],
        }
        return {
            claim: bool(low <= self.truth[claim] <= high) for claim, (low, high) in stated.items()
        }


def coverage(kind, tables, more=19):
    """Print how often the intervals hold: in whole runs, and with `more` test sets for each."""
    whole, results, stops = [], [], []
    for seed in range(tables):
        try:
            project = Project(kind, seed)
            whole.append(project.holds(project.names)["error"])
            for names in [project.names, *(project.again() for _ in range(more))]:
                results.append(project.holds(names) | {"warned": bool(names["warned"])})
        except ValueError as error:
            stops.append(str(error)[:50])
    found = pd.DataFrame(results)
    shares = found.mean().round(3).to_dict()
    unwarned = (~found[~found["warned"]]).sum().drop("warned").div(len(found)).round(3).to_dict()
    print(f"{kind}: stops {stops}; error held in {sum(whole)} of {len(whole)} whole runs")
    print(
        f"  of {len(found)} test sets: {shares}\n  missed with no warning: {unwarned}", flush=True
    )


if __name__ == "__main__":
    for kind in sys.argv[2:] or KINDS:
        coverage(kind, int(sys.argv[1]))
