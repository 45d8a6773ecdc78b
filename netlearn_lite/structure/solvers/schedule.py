"""A fractional cover seen as a timetable.

Lay the sets of a cover end to end along a line, each as long as its weight. Every example is
then busy for one unit of time, and no two rivals are busy at once. In this form it is easy to
trim an example that is covered too often, and to run separate components side by side.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from .matching import Integers
from .packing import Floats

Slot = tuple[int, float, float]
"""The row of an example, and the times at which it starts and stops being busy."""

INSTANT = 1e-11
"""Times closer than this, as a share of the whole timetable, differ only by rounding."""


def trimmed_slots(
    sets: Sequence[Integers], weights: Floats, copies: Sequence[Integers]
) -> list[Slot]:
    """Hand out the time of each kind of example, one unit to each of its ``copies``.

    The sets list kinds, and must give each enough time. What is left over goes unused.
    """
    waiting = [rows.tolist() for rows in copies]
    owed = [1.0] * len(copies)
    slots = []
    ends = np.cumsum(weights)
    for kinds, start, end in zip(sets, ends - weights, ends, strict=True):
        for kind in kinds.tolist():
            now = start
            while waiting[kind] and now < end:
                until = min(end, now + owed[kind])
                slots.append((waiting[kind][-1], now, until))
                owed[kind] -= until - now
                now = until
                if owed[kind] < INSTANT * ends[-1]:
                    waiting[kind].pop()
                    owed[kind] = 1.0
    return slots


def sets_of(slots: Sequence[Slot]) -> tuple[list[Integers], Floats]:
    """Cut the timetable wherever anything starts or stops, and read off who is busy."""
    rows, starts, ends = (np.array(column) for column in zip(*slots, strict=True))
    times = np.unique(np.concatenate([starts, ends]))
    times = times[np.append(np.diff(times) > INSTANT * times[-1], True)]
    first, last = np.searchsorted(times, starts).tolist(), np.searchsorted(times, ends).tolist()
    busy: list[list[int]] = [[] for _ in times[1:]]
    for row, a, b in zip(rows.tolist(), first, last, strict=True):
        for piece in range(a, b):
            busy[piece].append(row)
    lengths: dict[tuple[int, ...], float] = defaultdict(float)
    for members, length in zip(busy, np.diff(times), strict=True):
        if members:
            lengths[tuple(sorted(members))] += length
    return [np.array(members) for members in lengths], np.minimum(list(lengths.values()), 1.0)
