"""Simulations and curves, each beside the usual way to get the same numbers."""

import numpy as np

from benchmarks import cross_validation, curves, simulation
from benchmarks.measuring import Report, ms, side_by_side


def run(report: Report) -> None:
    report.table("Work", "Here", "Usual tool", "Times faster", "Target")
    for module in (cross_validation, simulation, curves):
        for name, target, ours, peer in module.cases():
            if not report.wants(name):
                continue
            results = [r if isinstance(r, tuple) else (r,) for r in (ours(), peer())]
            for a, b in zip(*results, strict=True):
                assert np.shape(a) == np.shape(b), name
                np.testing.assert_allclose(a, b, rtol=1e-5, atol=1e-8, err_msg=name)
            here, there = side_by_side(ours, peer)
            ratio = there / here
            report.row(
                name, ms(here), ms(there), f"{ratio:,.1f}", f"{target:,}", met=ratio >= target
            )
