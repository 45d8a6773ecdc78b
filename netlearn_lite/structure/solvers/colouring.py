"""Whole colourings: each example gets one colour, and examples on one object all differ.

The colours in use at an object are kept as the bits of one Python integer.
"""

from itertools import pairwise

import numpy as np
from scipy import sparse

from .matching import Integers


def first_fit(incidence: sparse.csr_array, order: Integers) -> Integers:
    """Give each example in turn the lowest colour that is free at all of its objects.

    On intervals taken from left to right, such as sliding windows, this uses only Δ colours.
    """
    members = incidence.T.tocsr()[order]
    objects = members.indices.tolist()
    waiting = np.diff(incidence.indptr).tolist()
    used = [0] * incidence.shape[0]
    colours = []
    for start, end in pairwise(members.indptr.tolist()):
        taken = 0
        for v in objects[start:end]:
            taken |= used[v]
        bit = ~taken & (taken + 1)
        colours.append(bit.bit_length() - 1)
        for v in objects[start:end]:
            waiting[v] -= 1
            used[v] = used[v] | bit if waiting[v] else 0  # A finished object frees its memory.
    return np.array(colours)[np.argsort(order)]


def colour_two_sided(edges: Integers) -> Integers:
    """Colour the edges of a bipartite multigraph with Δ colours, as König's theorem allows."""
    degrees = np.bincount(edges.ravel())
    delta = int(degrees.max())
    left, right = (np.unique(ends, return_inverse=True)[1] for ends in edges)
    if max(left.max(), right.max()) < delta and len(np.unique(left * delta + right)) == len(left):
        return (left - right) % delta  # All pairs, or nearly: the diagonals of a grid.

    pairs = edges.T.tolist()
    waiting = degrees.tolist()
    used = [0] * len(degrees)
    edge_at: list[dict[int, int]] = [{} for _ in degrees]  # For each object, colour → row.
    colours = [0] * len(pairs)
    palette = (1 << delta) - 1

    def free(taken: int, start: int) -> int:
        """Return the first free colour from ``start`` on, going round: this evens out the sets."""
        bits = palette & ~taken
        bits = bits >> start << start or bits
        return (bits & -bits).bit_length() - 1

    def paint(row: int, colour: int) -> None:
        colours[row] = colour
        for end in pairs[row]:
            edge_at[end][colour] = row
            used[end] = used[end] | 1 << colour if waiting[end] else 0

    for row, (u, v) in enumerate(pairs):
        a = free(used[u] | used[v], row % delta)
        if a < 0:
            # Colour a is free at u, and b at v. Swapping them along the path that leaves v by a
            # frees a at v. The path cannot reach u, as that would close an odd cycle.
            a, b = free(used[u], row % delta), free(used[v], row % delta)
            path, here, colour = [], v, a
            while colour in edge_at[here]:
                path.append(edge_at[here][colour])
                here, colour = sum(pairs[path[-1]]) - here, a + b - colour
            for step in path:
                for end in pairs[step]:
                    del edge_at[end][colours[step]]
                    used[end] &= ~(1 << colours[step])
            for step in path:
                paint(step, a + b - colours[step])
        waiting[u] -= 1
        waiting[v] -= 1
        paint(row, a)
    return np.array(colours)
