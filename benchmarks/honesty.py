"""How often does each interval hold the truth, and each test declare a winner between equals?

Run `python -m benchmarks.honesty`, or add a word to run only the rows that hold it. Each row is a
simulated problem whose truth is known. docs/comparisons.md has the results.
"""

import sys
import warnings
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.random import Generator

from companion import bounds, compare, metrics
from companion.distributions import gaussian_cutoff

# Of one test set: whether the interval holds the truth and, for a test, whether p <= 0.05.
Trial = Callable[[Generator], tuple[bool, ...]]


def holds(interval: tuple[float, float], truth: float) -> bool:
    return interval[0] <= truth <= interval[1]


def patients(rng: Generator, count: int, uneven: bool = False) -> np.ndarray:
    sizes = np.ceil(rng.lognormal(1.3, 1, count)).astype(int) if uneven else 7
    return np.repeat(np.arange(count), sizes)


def noise(rng: Generator, group: np.ndarray, alike: float = 0.5) -> np.ndarray:
    """Standard Gaussians with the correlation `alike` within a group."""
    shared = rng.normal(size=group.max() + 1)[group]
    return np.sqrt(alike) * shared + np.sqrt(1 - alike) * rng.normal(size=len(group))


def error_rate(rng, count, rate, alike=0.5, uneven=False, counted=True):
    group = patients(rng, count, uneven)
    wrong = noise(rng, group, alike) > gaussian_cutoff(rate)
    return (holds(bounds.mean_interval(wrong, groups=group if counted else None), rate),)


def squared_error(rng, m, heavy=False, grouped=False):
    group = patients(rng, m) if grouped else np.arange(m)
    misses = rng.standard_t(5, m) * np.sqrt(3 / 5) if heavy else noise(rng, group)
    return (holds(bounds.mean_interval(misses**2, groups=group if grouped else None), 1),)


def scored(rng, positives, negatives, auc, grouped=False):
    """Labels, two equally good and correlated scores, and the groups."""
    group = patients(rng, positives + negatives) if grouped else np.arange(positives + negatives)
    y = group < positives
    gap, shared = np.sqrt(2) * gaussian_cutoff(1 - auc), noise(rng, group)
    a, b = (gap * y + (shared + noise(rng, group)) / np.sqrt(2) for _ in "ab")
    return y, a, b, group if grouped else None


def resampled_auc(rng, positives, negatives, auc, grouped=False):
    y, a, _, groups = scored(rng, positives, negatives, auc, grouped)
    interval = bounds.bootstrap_interval(
        y, a, statistic=lambda y, a: metrics.rank(y, a).auc, groups=groups, resamples=400, seed=rng
    )
    return (holds(interval, auc),)


def resampled_mean(rng, m, rate=None):
    losses = rng.normal(size=m) ** 2 if rate is None else rng.random(m) < rate
    interval = bounds.bootstrap_interval(losses, statistic=np.mean, resamples=400, seed=rng)
    return (holds(interval, rate or 1),)


def verdict(result: compare.Comparison, truth: float = 0) -> tuple[bool, ...]:
    return holds(result.interval, truth), *([] if truth else [result.p_value <= 0.05])


def disagreements(rng, m, only_a, only_b):
    kind = rng.choice(3, m, p=[only_a, only_b, 1 - only_a - only_b])
    return verdict(compare.errors(kind < 0, kind == 0, kind == 1), only_a - only_b)


def grouped_mistakes(rng, count, rates=(0.2, 0.2), uneven=False, counted=True):
    group = patients(rng, count, uneven)
    a, b = (noise(rng, group) > gaussian_cutoff(rate) for rate in rates)
    result = compare.errors(group < 0, a, b, groups=group if counted else None)
    return verdict(result, rates[0] - rates[1])


def paired_squares(rng, m, worse=1.0, grouped=False):
    group = patients(rng, m) if grouped else np.arange(m)
    y, a, b = noise(rng, group), worse * noise(rng, group), noise(rng, group)
    result = compare.errors(y, a, b, "squared", groups=group if grouped else None)
    return verdict(result, worse**2 - 1)


def paired_aucs(rng, positives, negatives, auc, auc_b=None, grouped=False):
    y, a, b, groups = scored(rng, positives, negatives, auc, grouped)
    if auc_b:
        b = b + np.sqrt(2) * (gaussian_cutoff(1 - auc_b) - gaussian_cutoff(1 - auc)) * y
    return verdict(compare.aucs(y, a, b, groups=groups), auc - (auc_b or auc))


class Nearest:
    """Predict the label of the nearest class mean, or nearest row, by two of the features."""

    def __init__(self, first: int, means: bool) -> None:
        self.features, self.means = slice(first, first + 2), means

    def fit(self, X, y):
        self.X, self.y = X[:, self.features], y
        if self.means:
            self.y = np.unique(y)
            self.X = np.array([self.X[y == label].mean(axis=0) for label in self.y])

    def predict(self, X):
        return self.y[((X[:, np.newaxis, self.features] - self.X) ** 2).sum(axis=2).argmin(axis=1)]


def equal_methods(rng, n, means, grouped=False, counted=True):
    group = patients(rng, n) if grouped else np.arange(n)
    y = rng.choice([-1, 1], n)[group]
    X = np.column_stack([y / 2 + noise(rng, group) for _ in range(4)])
    groups = group if grouped and counted else None
    result = compare.methods(Nearest(0, means), Nearest(2, means), X, y, groups=groups, seed=rng)
    return np.nan, result.p_value <= 0.05


def cases() -> Iterator[tuple[str, str, int, Trial]]:
    def rows(name: str, runs: int, trial: Callable, settings: dict[str, tuple]) -> Iterator:
        for label, values in settings.items():
            yield name, label, runs, partial(lambda v, rng: trial(rng, *v), values)

    yield from rows("mean_interval", 2000, error_rate, {
        "error 20%, 60 patients, `groups=` forgotten": (60, 0.2, 0.5, False, False),
        "error 20%, 60 patients": (60, 0.2),
        "error 20%, 12 patients": (12, 0.2),
        "error 20%, 5 patients": (5, 0.2),
        "error 20%, 20 patients of very unequal size": (20, 0.2, 0.5, True),
        "error 50%, 12 patients, each all right or all wrong": (12, 0.5, 1),
        "error 2%, 30 patients": (30, 0.02),
        "error 5%, 30 patients, correlation 0.9": (30, 0.05, 0.9),
    })  # fmt: skip
    yield from rows("mean_interval", 2000, squared_error, {
        "squared loss, 20 rows": (20,),
        "squared loss, 80 rows": (80,),
        "squared loss, 80 rows, heavy tails": (80, True),
        "squared loss, 12 patients": (12, False, True),
    })  # fmt: skip
    yield from rows("bootstrap_interval", 500, resampled_auc, {
        "AUC 0.8, 100 positives of 300": (100, 200, 0.8),
        "AUC 0.8, 30 positives of 300": (30, 270, 0.8),
        "AUC 0.8, 5 positives of 300": (5, 295, 0.8),
        "AUC 0.99, 50 positives of 100": (50, 50, 0.99),
        "AUC 0.8, 20 positive patients of 40": (20, 20, 0.8, True),
        "AUC 0.8, 3 positive patients of 6": (3, 3, 0.8, True),
    })  # fmt: skip
    yield from rows("bootstrap_interval", 500, resampled_mean, {
        "squared loss, 80 rows": (80,),
        "error 1%, 200 rows": (200, 0.01),
    })  # fmt: skip
    yield from rows("errors", 2000, disagreements, {
        "400 rows, each alone errs on 5%": (400, 0.05, 0.05),
        "50 rows, each alone errs on 5%": (50, 0.05, 0.05),
        "400 rows, A alone errs on 4% and B on 1%": (400, 0.04, 0.01),
        "50 rows, A alone errs on 3% and B on 0.1%": (50, 0.03, 0.001),
    })  # fmt: skip
    yield from rows("errors", 2000, grouped_mistakes, {
        "60 patients, `groups=` forgotten": (60, (0.2, 0.2), False, False),
        "60 patients": (60,),
        "12 patients": (12,),
        "20 patients of very unequal size": (20, (0.2, 0.2), True),
        "12 patients, errors 20% and 5%": (12, (0.2, 0.05)),
    })  # fmt: skip
    yield from rows("errors", 2000, paired_squares, {
        "squared loss, 80 rows": (80,),
        "squared loss, 20 rows, A's error 2.5 times B's": (20, 2),
        "squared loss, 12 patients": (12, 1, True),
    })  # fmt: skip
    yield from rows("aucs", 2000, paired_aucs, {
        "AUC 0.8, 100 positives of 300": (100, 200, 0.8),
        "AUC 0.8, 30 positives of 300": (30, 270, 0.8),
        "AUC 0.8, 5 positives of 300": (5, 295, 0.8),
        "AUC 0.99 and 0.97, 30 positives of 300": (30, 270, 0.99, 0.97),
        "AUC 0.8, 10 positive patients of 20": (10, 10, 0.8, None, True),
        "AUC 0.8, 3 positive patients of 20": (3, 17, 0.8, None, True),
    })  # fmt: skip
    yield from rows("methods", 1000, equal_methods, {
        "nearest mean, 100 rows": (100, True),
        "one nearest neighbour, 100 rows": (100, False),
        "nearest mean, 40 patients": (40, True, True),
        "nearest mean, 40 patients, `groups=` forgotten": (40, True, True, False),
    })  # fmt: skip


def rates(trial: Trial, runs: int) -> tuple[np.ndarray, float]:
    """The share of test sets with each outcome, and with a warning."""
    rng, outcomes, warned = np.random.default_rng(0), [], 0
    for _ in range(runs):
        with warnings.catch_warnings(record=True, action="always") as caught:
            outcomes.append(trial(rng))
        warned += bool(caught)
    return np.mean(outcomes, axis=0), warned / runs


if __name__ == "__main__":
    print("| Function | Test set | Interval holds | False alarms | Warns |\n|---|---|---|---|---|")
    for name, label, runs, trial in cases():
        if " ".join(sys.argv[1:]) in f"{name} {label}":
            (hit, *alarm), warned = rates(trial, runs)
            alarms = f"{alarm[0]:.1%}" if alarm else ""
            hits = "" if np.isnan(hit) else f"{hit:.1%}"
            print(f"| `{name}` | {label} | {hits} | {alarms} | {warned:.0%} |", flush=True)
