"""Run notebook 13 on simulated tables, changing only its one cell, and judge it by the truth.

`python -m tests.content.notebooks.projects 200` measures the coverage over 200 tables of each kind.
"""

import contextlib
import io
import sys
import warnings
from collections import Counter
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


def run(rows=None, *, until="## Exercises", draw=False, **settings):
    """Run the cells. Give their variables, with what they printed and what they warned of."""
    names = {}
    cells = takewhile(lambda cell: until not in cell.source, NOTEBOOKS["13_a_project"].cells)
    with (
        warnings.catch_warnings(record=True) as caught,
        contextlib.redirect_stdout(io.StringIO()) as out,
    ):
        warnings.simplefilter("always")
        for cell in cells:
            if cell.cell_type == "code" and (draw or "plt.subplots" not in cell.source):
                exec(cell.source.replace("plt.show()", "plt.close()"), names)
            if cell.source.startswith("table = "):
                own = {"table": rows, "TARGET": "y", "FEATURES": FEATURES, "POSITIVE": "ill"}
                names |= (own if rows is not None else {}) | settings
    return names | {"printed": out.getvalue(), "warned": [str(w.message) for w in caught]}


def claims(kind, seed, draw=False):
    """Each interval that the notebook states, with the truth on many new rows; and its variables."""
    source, n, settings = KINDS[kind]
    rng = np.random.default_rng([seed, list(KINDS).index(kind)])
    names = run(source(rng, n), draw=draw, **settings)
    new = source(rng, 70_000).dropna(subset="y")
    x, y = new[FEATURES].to_numpy(), new["y"].to_numpy()
    losses, alarms = {}, {}
    for name, model in names["models"].items():
        if names["TASK"] == "yes/no":
            ill, threshold = y == "ill", names["thresholds"].get(name, 0.5)
            alarms[name] = alarm = model.predict_proba(x)[:, 1] >= threshold
            losses[name] = names["MISS"] * (ill & ~alarm) + names["FALSE_ALARM"] * (alarm & ~ill)
        else:
            guess = model.predict(x)
            losses[name] = guess != y if names["TASK"] == "classes" else (guess - y) ** 2
    best, risk = names["best"], {name: loss.mean() for name, loss in losses.items()}
    found = {
        "error": (names["report"].intervals[best], risk[best]),
        "difference": (names["differences"]["baseline"], risk[best] - risk["baseline"]),
    }
    if alarms:
        found["recall"] = names["rates"]["recall"], alarms[best][ill].mean()
        found["false alarms"] = names["rates"]["false positive rate"], alarms[best][~ill].mean()
    return found, names


def coverage(kind, tables):
    """Count how often each interval holds, how often it misses unwarned, and the stops."""
    tally = Counter()
    for seed in range(tables):
        try:
            found, names = claims(kind, seed)
        except ValueError as error:
            tally[f"stopped: {str(error)[:40]}"] += 1
            continue
        tally["warned"] += bool(names["warned"])
        for claim, ((low, high), truth) in found.items():
            tally[claim] += bool(low <= truth <= high)
            tally[f"{claim} missed unwarned"] += not (low <= truth <= high or names["warned"])
    return dict(tally)


if __name__ == "__main__":
    for kind in sys.argv[2:] or KINDS:
        print(kind, coverage(kind, int(sys.argv[1])), flush=True)
