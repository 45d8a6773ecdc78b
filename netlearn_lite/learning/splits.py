"""Train and test splits in which the two sides share no object."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from .._validation import check_count
from ..structure import Network, independent_weighting
from ..structure.network import require_network

Rows = NDArray[np.intp]


class NetworkSplit:
    """Cross-validation folds in which no test example shares an object with a training example.

    The objects are dealt into folds. A fold's test set is the examples that lie wholly inside it,
    and its training set is every example that shares no object with those. The examples that
    straddle the two are dropped from that split, and counted. Small connected pieces of the
    network stay whole, so nothing is dropped from them. Only the structure is used, so the split
    tells nothing about the outcomes.

    Pass it as ``cv=`` in scikit-learn, or call :meth:`split`.

    Parameters
    ----------
    net : Network
    n_splits : int
        The number of folds, at least 2.
    rng : int or numpy.random.Generator, optional
        The folds are drawn once, so every call of :meth:`split` gives the same ones.

    Attributes
    ----------
    dropped : tuple of int
        For each split, the number of examples on neither side.

    Raises
    ------
    ValueError
        If some fold would be empty, as when one object is in every example.

    Examples
    --------
    >>> import netlearn_lite as nl
    >>> folds = nl.NetworkSplit(nl.families.bipartite_pairs(4, 4), n_splits=2, rng=0)
    >>> folds
    NetworkSplit(2 splits of 16 examples; on average 4 train, 4 test, 8 dropped)
    >>> train, test = next(folds.split())
    """

    def __init__(self, net: Network, n_splits: int = 5, *, rng: Any = None) -> None:
        self.net = require_network(net)
        self.n_splits = check_count(n_splits, "n_splits", 2)
        fold_of = _deal_examples(net, self.n_splits, np.random.default_rng(rng))
        incidence = net.incidence
        self._splits: list[tuple[Rows, Rows]] = []
        for fold in range(self.n_splits):
            touching = incidence.T @ (incidence @ (fold_of == fold)) > 0
            self._splits.append((np.flatnonzero(~touching), np.flatnonzero(fold_of == fold)))
        self.dropped = tuple(len(net) - len(train) - len(test) for train, test in self._splits)

    def split(
        self, X: Any = None, y: Any = None, groups: Any = None
    ) -> Iterator[tuple[Rows, Rows]]:
        """Yield the row numbers (train, test) of each split.

        ``X`` and ``y`` are only checked against the network's rows. ``groups`` is refused,
        because a group that matters belongs in the network.
        """
        if groups is not None:
            raise ValueError("NetworkSplit does not use groups. Add them to the network's objects.")
        for name, data in (("X", X), ("y", y)):
            if data is not None:
                self.net.align(np.empty(data.shape[0]) if sparse.issparse(data) else data, name)
        return ((train.copy(), test.copy()) for train, test in self._splits)

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """The number of splits."""
        return self.n_splits

    def __repr__(self) -> str:
        train, test = np.mean([(len(train), len(test)) for train, test in self._splits], axis=0)
        return (
            f"NetworkSplit({self.n_splits} splits of {len(self.net):,} examples; on average "
            f"{train:,.0f} train, {test:,.0f} test, {np.mean(self.dropped):,.0f} dropped)"
        )


def _deal_examples(net: Network, n_splits: int, rng: np.random.Generator) -> Rows:
    """Give each example a fold, or -1, so that examples of different folds share no object."""
    by_example = net.incidence.T.tocsr()
    flat = by_example.indices.tolist()
    members = [flat[start:stop] for start, stop in pairwise(by_example.indptr.tolist())]
    order = rng.permutation(len(net)).tolist()

    # Seed the folds with groups of examples that share nothing, so that none is left empty.
    seeds = _seeds(members, order, _small_pieces(by_example, len(net) / n_splits))
    if len(seeds) < n_splits:  # a greedy choice can fall short where a careful one does not
        seeds = [[row] for row in np.flatnonzero(independent_weighting(net).weights).tolist()]
    if len(seeds) < n_splits:
        busiest = net.objects[net.degrees.argmax()]
        raise ValueError(
            f"n_splits={n_splits} would leave a fold empty: it needs {n_splits} examples that "
            f"share no object, and the most found is {len(seeds)}. The object {busiest!r} is in "
            f"{net.max_degree:,} of the {len(net):,} examples. Use fewer splits or more objects."
        )
    owner, sizes = [-1] * len(net.objects), [0] * n_splits
    for seed in sorted(seeds, key=len, reverse=True):
        fold = sizes.index(min(sizes))
        sizes[fold] += len(seed)
        for row in seed:
            for obj in members[row]:
                owner[obj] = fold

    # An example joins a fold if that is the only one with a claim on its objects.
    fold_of = np.full(len(net), -1)
    for row in rng.permutation(len(net)).tolist():
        claims = {owner[obj] for obj in members[row]} - {-1}
        if len(claims) <= 1:
            fold = claims.pop() if claims else int(rng.integers(n_splits))
            fold_of[row] = fold
            for obj in members[row]:
                owner[obj] = fold
    return fold_of


def _small_pieces(by_example: sparse.csr_array, limit: float) -> list[int]:
    """Label each example with its connected piece, or -1 if that has over ``limit`` examples."""
    graph = sparse.block_array([[None, by_example], [by_example.T, None]])
    piece = connected_components(graph, directed=False)[1][: by_example.shape[0]]
    return np.where(np.bincount(piece)[piece] <= limit, piece, -1).tolist()


def _seeds(members: list[list[int]], order: list[int], piece: list[int]) -> list[list[int]]:
    """The small pieces, whole, and single examples picked greedily from the large ones."""
    whole: dict[int, list[int]] = {}
    singles: list[list[int]] = []
    taken: set[int] = set()
    for row in order:
        if piece[row] >= 0:
            whole.setdefault(piece[row], []).append(row)
        elif taken.isdisjoint(members[row]):
            taken.update(members[row])
            singles.append([row])
    return [*whole.values(), *singles]
