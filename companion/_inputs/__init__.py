"""Read what callers pass, once, so that the subject's modules can read like their formulas."""

from companion._inputs import checks, labels, losses, models, scores

__all__ = ["checks", "labels", "losses", "models", "scores"]
