"""Small networks whose worth is known in closed form.

Each docstring gives the independence number α, the fractional chromatic number χ* and the
s-value.
"""

from itertools import combinations, product
from math import isqrt

from .._validation import check_count
from .network import Network

__all__ = [
    "all_pairs",
    "bipartite_pairs",
    "cycle",
    "disjoint",
    "projective_plane",
    "star",
    "star_and_disjoint",
    "triangle",
    "two_stars",
    "windows",
]


def _ratings(pairs: list[tuple[int, int]]) -> Network:
    students, lecturers = zip(*pairs, strict=True)
    table = {"student": list(students), "lecturer": list(lecturers)}
    return Network.from_table(table, ["student", "lecturer"])


def disjoint(m: int) -> Network:
    """m students who each rate a different lecturer: α = s = m and χ* = 1.

    >>> disjoint(4)
    Network(4 examples, 8 objects, at most 1 example on one object)
    """
    return _ratings([(i, i) for i in range(check_count(m, "m", 1))])


def star(m: int) -> Network:
    """m students who all rate one lecturer: α = s = 1 and χ* = m.

    >>> star(4)
    Network(4 examples, 5 objects, at most 4 examples on one object)
    """
    return _ratings([(i, 0) for i in range(check_count(m, "m", 1))])


def triangle() -> Network:
    """Three players who each meet the other two: α = 1, χ* = 3 and s = 3/2.

    >>> triangle().examples
    ((0, 1), (1, 2), (2, 0))
    """
    return cycle(3)


def cycle(m: int) -> Network:
    """m players in a ring who each meet both neighbours: α = ⌊m/2⌋, χ* = m/α and s = m/2.

    >>> cycle(4).examples
    ((0, 1), (1, 2), (2, 3), (3, 0))
    """
    return Network((i, (i + 1) % m) for i in range(check_count(m, "m", 3)))


def star_and_disjoint(t: int) -> Network:
    """A star of t ratings, then t ratings that share nothing: α = s = t + 1 and χ* = t.

    >>> star_and_disjoint(3)
    Network(6 examples, 10 objects, at most 3 examples on one object)
    """
    t = check_count(t, "t", 1)
    return _ratings([(i, 0) for i in range(t)] + [(t + i, 1 + i) for i in range(t)])


def two_stars(t: int) -> Network:
    """One student with t lecturers, then one lecturer with t students: α = s = 2 and χ* = t.

    >>> two_stars(3)
    Network(6 examples, 8 objects, at most 3 examples on one object)
    """
    t = check_count(t, "t", 1)
    return _ratings([(0, i) for i in range(t)] + [(1 + i, t) for i in range(t)])


def bipartite_pairs(a: int, b: int) -> Network:
    """Each of a students with each of b lecturers: α = s = min(a, b) and χ* = max(a, b).

    Row ``i * b + j`` pairs student i with lecturer j. The pairs of a positive and b negative
    cases in a ranking problem form the same network.

    >>> bipartite_pairs(4, 2)
    Network(8 examples, 6 objects, at most 4 examples on one object)
    """
    return _ratings(list(product(range(check_count(a, "a", 1)), range(check_count(b, "b", 1)))))


def all_pairs(v: int) -> Network:
    """A round robin of v players, in m = v(v − 1)/2 games: α = ⌊v/2⌋, χ* = m/α and s = v/2.

    >>> all_pairs(3).examples
    ((0, 1), (0, 2), (1, 2))
    """
    return Network(combinations(range(check_count(v, "v", 2)), 2))


def projective_plane(q: int) -> Network:
    """The m = q² + q + 1 lines of a projective plane: α = 1, χ* = m and s = m/(q + 1).

    Any two lines meet, yet each point is on only q + 1 of them. The order q must be a prime;
    q = 2 gives the Fano plane.

    >>> projective_plane(2)
    Network(7 examples, 7 objects, at most 3 examples on one object)
    """
    q = check_count(q, "q", 2)
    if any(q % divisor == 0 for divisor in range(2, isqrt(q) + 1)):
        raise ValueError(f"q must be a prime, such as 2, 3, 5 or 7; got {q}.")
    # Points and lines are both directions in three dimensions, with arithmetic modulo q.
    directions = [(1, y, z) for y in range(q) for z in range(q)]
    directions += [(0, 1, z) for z in range(q)] + [(0, 0, 1)]
    return Network(
        [point for point, (x, y, z) in enumerate(directions) if (a * x + b * y + c * z) % q == 0]
        for a, b, c in directions
    )


def windows(m: int, radius: int) -> Network:
    """m sliding windows of width d = 2·radius + 1: α = s = ⌈m/d⌉ and χ* = min(m, d).

    Window i holds the positions i to i + 2·radius of a sequence.

    >>> windows(3, radius=1).examples
    ((0, 1, 2), (1, 2, 3), (2, 3, 4))
    """
    width = 2 * check_count(radius, "radius", 0) + 1
    return Network(range(i, i + width) for i in range(check_count(m, "m", 1)))
