"""The balanced bet: an e-value for any network. Chapter 15 has the theorem.

A bet wins g on each example, and can lose at most ℓ there. Each object gets a multiplier r > 0,
and r̃ is the product of the multipliers of an example's objects. The log wealth F is the least of

    G(r) = Σ g r̃ + Σ (r − 1 − ln r).

If the objects are independent and the losses ℓ are *allowed*, then E exp F ≤ exp(Σ E g). They are
allowed if there are ceilings a ≥ 1 for the multipliers with Σ ℓ r̃ ≤ a − 1 at every object, where
the sum is over its examples and r̃ is taken at the ceilings. The book's note "Inside the bets"
proves the bound at which the iteration stops.
"""

import math
from collections.abc import Callable, Iterator

import numpy as np

from .._validation import Floats

Totals = Callable[[Floats], tuple[float, Floats]]
"""A bet, as a function from each object's ln r to Σ g r̃: over all examples, and by object."""

MOST_SWEEPS = 300


def boldest_stake(
    weights: Totals, loads: Floats, most: int, enough: float = 0.93
) -> tuple[float, Floats]:
    """Return a θ for which the losses θw are allowed, and ln of the ceilings that prove it.

    An example has at most ``most`` objects. Any ceilings prove some θ, so a search that ends
    short of the best, as it does on reaching ``enough``, costs only width.
    """
    if most == 1:
        return (1 - math.exp(-20)) / loads.max(), np.full(len(loads), 20.0)
    best, pressures = (0.0, loads), loads
    for odds in 1.4 ** np.arange(12) / (most - 1):  # the highest ceiling, less 1
        before, top = best[0], odds / (1 + odds)
        slack = top * pressures / pressures.max()  # 1 − 1/a
        for _ in range(12):
            logs = -np.log1p(-slack)
            pressures = weights(logs)[1] * (1 - slack)
            if (stake := float((slack / pressures).min())) > best[0]:
                best = stake, logs
            if stake > min(0.98 * (slack / pressures).max(), enough):
                break
            slack += 0.5 * (top * pressures / pressures.max() - slack)
        if best[0] < 1.005 * before or best[0] > enough:
            break
    return best


class BalancedBet:
    """One stake, played against one null value after another. It keeps its multipliers."""

    def __init__(self, stake: float, n_objects: int, most: int) -> None:
        self.stake, self.most = stake, most
        self.logs, self.room, self.step = np.zeros(n_objects), 1.0, 1.0

    def bounds(self, totals: Totals, used: float) -> Iterator[tuple[float, float]]:
        """Yield ever closer bounds on F, from below and from above. Only the lower is an e-value.

        ``totals`` is for a stake of 1. The worst losses at this stake must still be allowed after
        dividing by ``used``, which is under 1. If they differ between calls, one call's must be
        the largest on every example.
        """
        self.room, goal = min(self.room, 1 - used), math.inf
        for _ in range(MOST_SWEEPS):
            total, sums = totals(self.logs)
            r = np.exp(self.logs)
            upper = self.stake * total + float((r - 1 - self.logs).sum())
            slopes = self.stake * sums + r - 1
            # All the objects move at once, and may overshoot. A step of 1/most never does.
            if upper > goal:
                self.step = max(self.step / 1.5, 1 / self.most)
            moves = np.log1p(slopes)  # ln r less this is the best reply to the other multipliers
            goal = upper - 0.2 * self.step * float((slopes - moves).sum()) + 1e-9
            self.logs = self.logs - self.step * moves
            yield upper - _most_left(slopes, self.room * r), upper


def _most_left(slopes: Floats, curvatures: Floats) -> float:
    """How much further G can fall, given that G − room · Σ r is convex in ln r."""
    u = slopes / curvatures
    return float(curvatures @ (u + (1 - u) * np.log1p(-u))) if u.max() < 1 else math.inf
