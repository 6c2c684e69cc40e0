"""Who trains and who is held out.

A splitter yields pairs of row positions, ``(train, test)``, and does nothing else. Each one
here also works as ``cv=`` in scikit-learn. A splitter gives the same pairs every time it is
asked, so that two models are compared on the same folds; for others, give another `seed`.
"""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from companion import _inputs
from companion._inputs import checks
from companion._inputs.checks import Ints, Seed

__all__ = ["BlockedKFold", "FiveByTwo", "GroupedKFold", "Holdout", "KFold", "LeaveOneOut"]

_Split = tuple[Ints, Ints]


class _Splitter(ABC):
    """A splitter says which rows are held out each time; the other rows train."""

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[_Split]:
        """Yield the positions of the training rows and of the held-out rows, both ascending.

        Parameters
        ----------
        X : array-like
            The data. Only its number of rows matters.
        y : array-like, optional
            The labels, which stratified splits need.
        groups : array-like, optional
            The group of each row, which `GroupedKFold` needs.
        """
        n = _count_rows(X, y, groups)
        if groups is not None and not isinstance(self, GroupedKFold):
            warnings.warn(
                f"{type(self).__name__} ignores groups, so one group can be on both sides of a "
                "split. Use GroupedKFold to keep each group together.",
                stacklevel=2,
            )
        return (self._pair(n, test) for test in self._held_out(n, y, groups))

    @abstractmethod
    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """Count the splits, which is the number of models to train."""

    @abstractmethod
    def _held_out(self, n: int, y: Any, groups: Any) -> Iterable[Ints]: ...

    def _pair(self, n: int, test: Ints) -> _Split:
        held_out = np.zeros(n, dtype=bool)
        held_out[test] = True
        return (~held_out).nonzero()[0], held_out.nonzero()[0]

    def __repr__(self) -> str:
        options = ", ".join(f"{name}={value!r}" for name, value in vars(self).items())
        return f"{type(self).__name__}({options})"


class Holdout(_Splitter):
    """Hold out one random share of the rows.

    Parameters
    ----------
    test_share : float
        The share held out, rounded to whole rows. Each side keeps at least one row.
    seed : int or Generator
        Decides which rows.

    Examples
    --------
    >>> [(len(train), len(test)) for train, test in Holdout(test_share=0.2).split(range(50))]
    [(40, 10)]
    """

    def __init__(self, test_share: float = 0.2, *, seed: Seed = 0) -> None:
        self.test_share = checks.share(test_share, "test_share")
        self.seed = _fixed(seed)

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return 1

    def _held_out(self, n: int, y: Any, groups: Any) -> Iterable[Ints]:
        m = min(max(round(self.test_share * n), 1), n - 1)
        return [np.random.default_rng(self.seed).permutation(n)[:m]]


class KFold(_Splitter):
    """Cut the rows into K folds, whose sizes differ by one at most, and hold out each in turn.

    Parameters
    ----------
    K : int
        The number of folds.
    shuffle : bool
        Shuffle first. Without it, sorted data give folds that are unlike each other.
    stratify : bool
        Spread each class of `y` evenly over the folds. Warns of a class too rare for that.
    seed : int or Generator
        Decides the shuffle.

    Examples
    --------
    >>> for train, test in KFold(3, shuffle=False).split(range(6)):
    ...     print(train, test)
    [2 3 4 5] [0 1]
    [0 1 4 5] [2 3]
    [0 1 2 3] [4 5]
    """

    def __init__(
        self, K: int = 5, *, shuffle: bool = True, stratify: bool = False, seed: Seed = 0
    ) -> None:
        self.K = checks.count(K, "K", low=2)
        self.shuffle = checks.one_of(shuffle, "shuffle", (True, False))
        self.stratify = checks.one_of(stratify, "stratify", (True, False))
        self.seed = _fixed(seed)

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return self.K

    def _held_out(self, n: int, y: Any, groups: Any) -> Iterable[Ints]:
        order = np.random.default_rng(self.seed).permutation(n) if self.shuffle else np.arange(n)
        return _folds(order, self.K, _classes(y, self.K) if self.stratify else None)


class LeaveOneOut(_Splitter):
    """Hold out each row in turn: K-fold with K = n.

    Examples
    --------
    >>> [test.tolist() for train, test in LeaveOneOut().split(range(3))]
    [[0], [1], [2]]
    """

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        if X is None:
            raise ValueError("Leave-one-out makes one split for each row. Pass X to count them.")
        return _count_rows(X, y, groups)

    def _held_out(self, n: int, y: Any, groups: Any) -> Iterable[Ints]:
        return np.arange(n).reshape(n, 1)


class FiveByTwo(_Splitter):
    """Run 2-fold cross-validation five times, each on a new shuffle.

    Parameters
    ----------
    stratify : bool
        Spread each class of `y` evenly over the two halves.
    seed : int or Generator
        Decides the shuffles.

    Examples
    --------
    >>> [len(train) for train, test in FiveByTwo().split(range(8))]
    [4, 4, 4, 4, 4, 4, 4, 4, 4, 4]
    """

    def __init__(self, *, stratify: bool = False, seed: Seed = 0) -> None:
        self.stratify = checks.one_of(stratify, "stratify", (True, False))
        self.seed = _fixed(seed)

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return 10

    def _held_out(self, n: int, y: Any, groups: Any) -> Iterable[Ints]:
        rng = np.random.default_rng(self.seed)
        classes = _classes(y, 2) if self.stratify else None
        return [half for _ in range(5) for half in _folds(rng.permutation(n), 2, classes)]


class BlockedKFold(_Splitter):
    """Hold out K stretches of consecutive rows, for data in which neighbours are alike.

    Parameters
    ----------
    K : int
        The number of blocks.
    gap : int
        This many rows on either side of the held-out block do not train either.

    Examples
    --------
    >>> for train, test in BlockedKFold(3, gap=1).split(range(9)):
    ...     print(train, test)
    [4 5 6 7 8] [0 1 2]
    [0 1 7 8] [3 4 5]
    [0 1 2 3 4] [6 7 8]
    """

    def __init__(self, K: int = 5, *, gap: int = 0) -> None:
        self.K = checks.count(K, "K", low=2)
        self.gap = checks.count(gap, "gap")

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return self.K

    def _held_out(self, n: int, y: Any, groups: Any) -> Iterable[Ints]:
        blocks = _folds(np.arange(n), self.K)
        if any(max(block[0], n - 1 - block[-1]) <= self.gap for block in blocks):
            raise ValueError(
                f"A gap of {self.gap:,} around one of the {self.K:,} blocks leaves none of the "
                f"{n:,} rows to train on. Use a smaller gap."
            )
        return blocks

    def _pair(self, n: int, test: Ints) -> _Split:
        rows = np.arange(n)
        return rows[(rows < test[0] - self.gap) | (rows > test[-1] + self.gap)], test


class GroupedKFold(_Splitter):
    """Cut the groups (patients, say), not the rows, into K folds, so that none is torn apart.

    Parameters
    ----------
    K : int
        The number of folds.
    seed : int or Generator
        Decides which groups share a fold.

    Examples
    --------
    >>> folds = GroupedKFold(3).split(range(5), groups=["a", "b", "a", "c", "b"])
    >>> sorted(test.tolist() for train, test in folds)
    [[0, 2], [1, 4], [3]]
    """

    def __init__(self, K: int = 5, *, seed: Seed = 0) -> None:
        self.K = checks.count(K, "K", low=2)
        self.seed = _fixed(seed)

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return self.K

    def _held_out(self, n: int, y: Any, groups: Any) -> Iterable[Ints]:
        if groups is None:
            raise ValueError("GroupedKFold needs the group of each row. Pass groups=.")
        names, group = _codes(groups, "groups")
        order = np.random.default_rng(self.seed).permutation(len(names))
        folds = _folds(order, self.K, unit="groups")
        return (np.flatnonzero(np.isin(group, fold)) for fold in folds)


def _folds(order: Ints, K: int, classes: Ints | None = None, unit: str = "rows") -> list[Ints]:
    if len(order) < K:
        raise ValueError(
            f"{len(order):,} {unit} cannot fill K = {K:,} folds. Use fewer folds or more {unit}."
        )
    if classes is None:
        return np.array_split(order, K)
    # Deal the rows out like cards, one class after the other.
    deck = order[np.argsort(classes[order], kind="stable")]
    return [deck[k::K] for k in range(K)]


def _classes(y: Any, K: int) -> Ints:
    if y is None:
        raise ValueError("A stratified split needs the labels. Pass y.")
    names, classes = _codes(y, "y")
    sizes = np.bincount(classes)
    if sizes.max() < K:
        raise ValueError(
            f"No value of y occurs K = {K:,} times, so its classes cannot be spread over the "
            "folds. Use fewer folds, or stratify=False if y is a measurement."
        )
    if sizes.min() < K:
        warnings.warn(
            f"Class {names[sizes.argmin()]!r} has only {sizes.min()} of the rows, so "
            f"{K - sizes.min()} of the {K} folds have no example of it. A rare positive class "
            "needs fewer folds or more data.",
            stacklevel=4,
        )
    return classes


def _codes(values: Any, name: str) -> tuple[list[Any], Ints]:
    """List the distinct values, and number each row by its place in that list."""
    given = _inputs.labels.read(values, name)
    if given.dtype != object:
        distinct, codes = np.unique(given, return_inverse=True)
        return distinct.tolist(), codes
    places = {label: place for place, label in enumerate(_inputs.labels.classes(given))}
    return list(places), np.array([places[label] for label in given])


def _count_rows(X: Any, y: Any = None, groups: Any = None) -> int:
    if hasattr(X, "tocsr"):  # a sparse matrix, which has no len
        X = range(X.shape[0])
    if (
        isinstance(X, str | dict | set | frozenset)
        or not hasattr(X, "__len__")
        or getattr(X, "ndim", 1) == 0
    ):
        raise ValueError(f"X must have one row for each example, but got a {type(X).__name__}.")
    checks.few_enough(len(X), "X")
    checks.paired(X=X, y=y, groups=groups)
    if len(X) < 2:
        raise ValueError(f"A split needs at least 2 rows, but got {len(X)}.")
    return len(X)


def _fixed(seed: Seed) -> int:
    """Draw from a Generator once, so that asking again gives the same splits."""
    if isinstance(seed, np.random.Generator):
        return int(seed.integers(2**63))
    return checks.count(seed, "seed")
