"""What an exercise may forbid. These catch a shortcut; they are no defence against a cheat."""

from dataclasses import replace
from typing import Any

import numpy as np

from .checking import Attempt, Mistake, try_case
from .running import LIBRARY

__all__ = ["LIBRARY", "SOLVERS", "forbid", "within_memory", "without_all_pairs"]

SOLVERS = ("networkx", "scipy.optimize", "scipy.sparse")


def forbid(attempt: Attempt, *names: str) -> Attempt:
    """Return ``attempt``, made to fail if it calls one of these functions or packages."""
    return replace(attempt, forbidden=(*attempt.forbidden, *names))


def within_memory(attempt: Attempt, args: tuple[Any, ...], megabytes: float, advice: str) -> None:
    """Fail if ``attempt(*args)`` holds more memory than this at once."""
    if (peak := try_case(attempt, args, "memory")["megabytes"]) > megabytes:
        raise Mistake(f"{attempt.name} needed {peak:.1f} MB on a larger case. {advice}")


def without_all_pairs(attempt: Attempt) -> None:
    """Fail if a function of two arrays of scores sets every score against every other.

    Four times the scores cost such a function nearly 16 times the work, and cost a sort about 5
    times. The small case catches a loop of Python's before the large one could be slow.
    """
    rng = np.random.default_rng(0)

    def work(n: int) -> float:
        return float(try_case(attempt, (rng.random(n), rng.random(n)), "work")["work"])

    if any(work(4 * n) > 8 * work(n) for n in (50, 1000)):
        raise Mistake(
            f"{attempt.name} does work in proportion to the pairs. "
            "Sort the scores, so that you need not look at every pair."
        )
