"""Read what callers pass, once, so that the subject's modules can read like their formulas."""

from companion._inputs import (
    checks,
    examples,
    folds,
    labels,
    losses,
    models,
    openings,
    scorer,
    scores,
)

__all__ = [
    "checks",
    "examples",
    "folds",
    "labels",
    "losses",
    "models",
    "openings",
    "scorer",
    "scores",
]
