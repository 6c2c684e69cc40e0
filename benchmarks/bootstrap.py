"""A bootstrap interval for the AUC, beside SciPy's bootstrap with scikit-learn's AUC."""

import time

import numpy as np
import scipy.stats
import sklearn.metrics

from benchmarks.measuring import Report, kernel, ms
from companion import bounds, metrics

_RESAMPLES, _MOST_MB = 2000, 300
_IN_A_KERNEL = """
import numpy as np
from companion import bounds, metrics
rng = np.random.default_rng(0)
y = np.where(rng.random({m}) < 0.3, 1, -1)
auc = lambda y, scores: metrics.rank(y, scores).auc
interval = bounds.bootstrap_interval(y, rng.normal(size={m}) + y / 2, statistic=auc)
"""


def ours(y: np.ndarray, scores: np.ndarray) -> tuple[float, float]:
    return bounds.bootstrap_interval(
        y, scores, statistic=lambda y, scores: metrics.rank(y, scores).auc, resamples=_RESAMPLES
    )


def peer(y: np.ndarray, scores: np.ndarray) -> tuple[float, float]:
    """Its quickest method, and in batches: all at once, 100,000 rows would take gigabytes."""
    return scipy.stats.bootstrap(
        (y, scores),
        sklearn.metrics.roc_auc_score,
        paired=True,
        vectorized=False,
        n_resamples=_RESAMPLES,
        method="percentile",
        batch=20,
        random_state=0,
    ).confidence_interval


def run(report: Report) -> None:
    report.table("Work", "Here", "SciPy", "Times faster", "Target", "Kernel's peak")
    for m, target in [(1_000, 10), (100_000, 3)]:
        name = f"Bootstrap of the AUC, {_RESAMPLES:,} resamples of {m:,} rows"
        if not report.wants(name):
            continue
        rng = np.random.default_rng(0)
        y = np.where(rng.random(m) < 0.3, 1, -1)
        scores = rng.normal(size=m) + y / 2
        seconds, ends = [], []
        for work in (ours, peer):
            start = time.process_time()
            ends.append(work(y, scores))
            seconds.append(time.process_time() - start)
        np.testing.assert_allclose(*ends, atol=0.1 * np.ptp(ends[1]))
        with kernel() as fresh:
            fresh.run(_IN_A_KERNEL.format(m=m))
            peak = fresh.peak()
        ratio = seconds[1] / seconds[0]
        cells = *map(ms, seconds), f"{ratio:.1f}", f"{target}", f"{peak:.0f} MB"
        report.row(name, *cells, met=ratio >= target and peak < _MOST_MB)
