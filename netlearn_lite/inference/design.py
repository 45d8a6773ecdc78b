"""A weighting, a method and a δ, made ready to answer questions about scores in [0, 1]."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from .._validation import Floats, as_floats, check_choice, check_delta, check_finite, require
from ..bounds.balanced import Totals
from ..bounds.betting import betting_lower
from ..bounds.kl import kl_lower
from ..structure import Weighting
from ..structure.weighting import check_weighting
from .gambler import Gambler
from .layout import Layout, require_objects
from .sandwich import Sandwich, rarer_count, warn_if_unreliable
from .search import last_rejected

METHODS = ("adaptive", "betting", "approximate")

MOST_DISTINCT = 4096
"""With more distinct scores than this, the bets on rows see them spread onto a grid."""


class Design:
    """All that is fixed before the outcomes are seen. Each end may miss with chance δ/2."""

    def __init__(
        self, weighting: Weighting, method: str, delta: float, allowed: Sequence[str] = METHODS
    ) -> None:
        self.weighting, self.delta = check_weighting(weighting), check_delta(delta)
        self.method, self.weights = check_choice(method, "method", allowed), weighting.weights
        self.layout = None
        if method == "adaptive":
            self.layout = Layout(require_objects(weighting, method), self.weights)
            self.weights = self.layout.scale * self.weights
        self.size = float(self.weights.sum())
        self.gambler = Gambler(self.size, self.layout, self.delta / 2)

    @cached_property
    def sandwich(self) -> Sandwich:
        return Sandwich(require_objects(self.weighting, self.method), self.weights)

    def column(self, values: Any, name: str, infinite: bool = False) -> Floats:
        """One number for each example, which is finite unless ``infinite`` is true."""
        numbers = as_floats(values, name) if infinite else check_finite(values, name)
        advice = "Fill it in, or leave that example out from the start."
        require(~np.isnan(numbers), numbers, name, "a number and not missing", advice)
        self.weighting.align(values, name)  # Only the original still has its index to check.
        if numbers.ndim != 1:
            raise ValueError(
                f"{name} must be one column of numbers, but has shape {numbers.shape}."
            )
        return numbers

    def bet(self, excesses: Floats, c: float) -> Totals:
        """The balanced bet against the mean c, on each example's excess Z − c."""
        assert self.layout is not None
        if len(self.layout.rows) < len(excesses):
            excesses = excesses[self.layout.rows]
        return self.layout.totals(self.layout.weights * excesses / c)

    def ends(self, x: Floats, y: Floats | None = None, gamma: float = 1) -> tuple[float, float]:
        """The interval for E x / E y, where 0 ≤ x ≤ y ≤ 1. Without y, it is for the mean of x.

        An approximate interval takes any x, and its ends may lie outside [0, 1].
        """
        whole = np.ones(len(x)) if y is None else y
        if self.method != "approximate":
            return self._proved_ends(x, y, gamma)
        if not (total := self.weights @ whole):
            return 0.0, 1.0
        estimate, counted = float(self.weights @ x / total), (self.weights > 0) & (whole > 0)
        half = self.half_width((x - estimate * whole) / total, x[counted] / whole[counted])
        return estimate - half, estimate + half

    def half_width(self, residuals: Floats, outcomes: Floats) -> float:
        """The approximate half-width of the weighted sum of some residuals, with its warnings."""
        half = self.sandwich.half_width(self.weights * residuals, self.delta)
        warn_if_unreliable(half, self.sandwich.worth, rarer_count(outcomes))
        return half

    def _proved_ends(self, x: Floats, y: Floats | None, gamma: float) -> tuple[float, float]:
        """A row's excess over c is x − cy, with gains cut by Γ. The upper end uses y − x."""
        if self.gambler.purse.on_rows == 1 and y is None and gamma == 1:
            low, high = (
                on_rows_alone(z, self.weights, self.method, self.delta / 2) for z in (x, 1 - x)
            )
            return low, 1 - high
        (few_x, few_y, weights), whole = merged(x, y, self.weights), 1 if y is None else y

        def lower_end(x: Floats, few_x: Floats) -> float:
            return lowest_mean(
                self.gambler,
                float(weights @ few_x / (weights @ few_y)) if few_x.any() else 0.0,
                lambda c: (discounted(few_x - c * few_y, gamma), weights),
                lambda c: self.bet(discounted(x - c * whole, gamma), c),
            )

        return lower_end(x, few_x), 1 - lower_end(whole - x, few_y - few_x)


def lowest_mean(
    gambler: Gambler,
    estimate: float,
    rows: Callable[[float], tuple[Floats, Floats]],
    bet: Callable[[float], Totals],
) -> float:
    """The last null mean c that is rejected, from each c's weighted excesses and balanced bet."""
    wealth, top = gambler.start(), min(estimate, 1.0)
    step = math.sqrt(gambler.needed * top * max(1 - top, 1 / gambler.size) / gambler.size) / 2
    return last_rejected(
        lambda c: wealth(c, *rows(c), lambda: bet(c)), gambler.needed, 0.0, top, step
    )


def discounted(excesses: Floats, gamma: float) -> Floats:
    """Discount each gain by Γ, in case high values were that much likelier to turn up."""
    return excesses if gamma == 1 else np.minimum(excesses, excesses / gamma)


def on_rows_alone(values: Floats, weights: Floats, method: str, delta: float) -> float:
    """A lower end for a mean, by a method that needs nothing but safe weights."""
    values, weights = values[weights > 0], weights[weights > 0]
    n = weights.sum()
    mean, budget = min(weights @ values / n, 1.0), -math.log(delta) / n
    if method == "kl":
        return kl_lower(mean, budget)
    if method == "hoeffding":
        return mean - math.sqrt(budget / 2)
    values, rows = np.unique(values, return_inverse=True)  # Equal values can be treated as one.
    return betting_lower(values, np.bincount(rows, weights).astype(float), delta)


def merged(x: Floats, y: Floats | None, weights: Floats) -> tuple[Floats, Floats, Floats]:
    """Return a few pairs (x, y), and weights with which they win no more than the rows do.

    If there are many different pairs, each splits its weight among its neighbours on a grid, and
    keeps its mean. A bet's log wealth is concave, so that can only lower it.
    """
    sizes = np.ones(len(x)) if y is None else y
    shares = x if y is None else np.divide(x, y, out=np.zeros(len(x)), where=y > 0)
    steps = 1024 if y is None else 128
    share_grid, share_parts = _spread(shares, MOST_DISTINCT if y is None else steps, steps)
    size_grid, size_parts = _spread(sizes, steps, steps)
    cells = len(share_grid) * len(size_grid)
    totals: Any = sum(
        np.bincount(i * len(size_grid) + j, weights * a * b, cells)
        for i, a in share_parts
        for j, b in size_parts
    )
    i, j = np.divmod(np.flatnonzero(totals), len(size_grid))
    return share_grid[i] * size_grid[j], size_grid[j], totals[totals > 0]


def _spread(values: Floats, most: int, steps: int) -> tuple[Floats, list[tuple[Any, Any]]]:
    """Return a grid, and the places on it and the shares that stand for each value."""
    grid = np.unique(values[: 2 * most])
    if len(grid) <= most and len(grid := np.unique(values)) <= most:
        return grid, [(np.searchsorted(grid, values), 1.0)]
    grid = np.sin(np.linspace(0, np.pi / 2, steps + 1)) ** 2  # finest near 0 and 1
    below = np.minimum(np.arcsin(np.sqrt(values)) * (2 * steps / np.pi), steps - 1).astype(int)
    up = np.clip((values - grid[below]) / np.diff(grid)[below], 0, 1)
    return grid, [(below, 1 - up), (below + 1, up)]
