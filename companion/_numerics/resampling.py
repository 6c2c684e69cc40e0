"""Drawing test sets from a test set, one at a time, so that memory does not grow with them."""

from collections.abc import Callable

import numpy as np

from companion._inputs.checks import Ints


def rows_of(group: Ints) -> Callable[[Ints], Ints]:
    """A function that lists the rows of some groups. A group named twice gives its rows twice."""
    order, sizes = np.argsort(group, kind="stable"), np.bincount(group)
    if len(sizes) == len(group):
        return (lambda drawn: drawn) if (order[1:] > order[:-1]).all() else order.take
    ends = sizes.cumsum()

    def rows(drawn: Ints) -> Ints:
        filled = sizes[drawn].cumsum()
        return order[np.arange(filled[-1]) + np.repeat(ends[drawn] - filled, sizes[drawn])]

    return rows
