"""How a comparison reads, and what is said where an interval or a test cannot be trusted."""

import numpy as np

from companion._display.amounts import amount
from companion._display.messages import warn
from companion._inputs.checks import Floats, Ints
from companion._numerics.standard_errors import equal_groups

FEW_GROUPS = 10
FEW_OF_A_CLASS = 30
_LOPSIDED = 0.5  # the skewness of a count whose mean is 4


def in_words(
    measure: str,
    a: float,
    b: float,
    p_value: float,
    test: str,
    interval: tuple[float, float] | None,
    delta: float,
) -> str:
    """The difference first, then its interval, the p-value and the two values."""
    sure = f", {100 * (1 - delta):.12g}% interval "
    ends = sure + " to ".join(map(_rounded, interval)) if interval else ""
    caution = "" if interval else "\nFor some learners this test raises too many false alarms."
    chance = "p < 0.0001" if p_value < 0.0001 else f"p = {amount(p_value, 2, any_unit=True)}"
    return (
        f"A minus B: {_rounded(a - b)}{ends}\n{chance} ({test})\n"
        f"{measure}: A {_rounded(a)}, B {_rounded(b)}{caution}"
    )


def _rounded(value: float) -> str:
    return amount(value, any_unit=True) if value else "0"


def unit(groups: object) -> str:
    return "rows" if groups is None else "groups"


def by_groups(groups: object, group: Ints) -> str:
    return "" if groups is None else f", by {group.max() + 1:,} groups"


def warn_if_few(group: Ints, unit: str) -> None:
    """Of so few independent units, the spread is itself a rough guess."""
    present, worth = group.max() + 1, equal_groups(group)
    if round(worth) < FEW_GROUPS:
        uneven = f", of sizes so unequal that they count as {worth:.0f}"
        uneven = uneven if round(worth) < present else ""
        warn(
            f"There are only {present:,} {unit}{uneven}, so the result "
            f"is rough and may look surer than it is. Test on at least {FEW_GROUPS} {unit}."
        )


def warn_if_rare(rarest: int | None, unit: str) -> None:
    """A rare class is a small sample, however large the test set is."""
    enough = FEW_OF_A_CLASS if unit == "rows" else FEW_GROUPS
    if rarest is not None and rarest < enough:
        warn(
            f"The rarest class occurs in only {rarest} of the {unit}, so the result is rough and "
            f"may look surer than it is. Collect at least {enough} {unit} with each class."
        )


def warn_of_no_spread(what: str) -> None:
    warn(
        f"{what}, so these data show no spread, and the uncertainty comes out as zero. That is no "
        "proof that other data would agree: do not report it."
    )


def warn_if_carried(pulls: Floats, unit: str) -> None:
    """One huge loss hints at others that the test set has missed."""
    squares = (pulls / (np.abs(pulls).max() or 1)) ** 2
    # Among a few units, the largest often carries most of the spread with no outlier in sight.
    if len(pulls) >= 30 and squares.max() > 0.8 * squares.sum():
        warn(
            f"A single one of the {len(pulls):,} {unit} carries most of the spread, so the "
            "interval is rough. Look at it, and collect more data or use a loss that grows more "
            'slowly, such as loss="absolute".'
        )


def warn_if_no_overlap(auc_a: float, auc_b: float, smaller_class: int) -> None:
    """An AUC near 1 is decided by the few examples that are out of place."""
    out_of_place = smaller_class * min(auc_a, 1 - auc_a, auc_b, 1 - auc_b)
    if smaller_class >= FEW_OF_A_CLASS and out_of_place < 2:
        warn(
            "For one of the models the classes hardly overlap, so the comparison rests on a few "
            "examples and may look surer than it is. Collect more of the smaller class."
        )


def warn_of_resamples(values: Floats, asked: int) -> None:
    """Say what the resampled values themselves give away."""
    if len(values) < asked:
        warn(
            f"The statistic is undefined on {asked - len(values):,} of the {asked:,} resamples, "
            "as when one lacks a class. They were left out, so the interval is rough. Collect "
            "more examples of the rare kind."
        )
    elif spread := np.ptp(values):
        centred = (values - values.mean()) / spread
        noise = np.sqrt(6 / asked)
        if abs(np.mean(centred**3)) > max(_LOPSIDED, 4 * noise) * centred.std() ** 3:
            warn(
                "The resampled values are lopsided, as when the statistic rests on a few examples "
                "(few errors, or an AUC near 1), so the interval may be too narrow. For an error "
                "rate use bounds.error_interval; otherwise collect more data."
            )
