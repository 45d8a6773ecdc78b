"""Checks for Chapter 15, and for the note "Inside the bets"."""

import math
from collections import Counter
from collections.abc import Iterator

import numpy as np

from .checking import Attempt, exercise, expect
from .rules import LIBRARY, forbid
from .samples import Array, any_networks, flight_sample, pooled_ids, shares, sizes


def _two_pools(rng: np.random.Generator) -> Iterator[tuple[Array, Array, Array]]:
    """Ids, scores and feasible weights. Some cases have unused ids, no weight or only losses."""
    cases = [(pooled_ids(rng, m, 2, 2 + m // 4), shares(rng, m)) for m in sizes()]
    flights, late = flight_sample()
    losing = np.array([[5, 2], [5, 2], [7, 2], [7, 0]]), np.zeros(4)
    for ids, scores in [*cases, losing, (flights[:, :2], late)]:
        busiest = np.bincount(ids.ravel())[ids].max(axis=1)
        yield ids, scores, np.floor(100 / busiest) / 100  # short to print
    yield np.array([[0, 2], [1, 2], [1, 3]]), np.array([1, 0, 0.5]), np.array([0.5, 0.5, 0])


@exercise
def least_ceilings(attempt: Attempt) -> None:
    rng = np.random.default_rng(15)
    for A in any_networks(rng):
        # Work backwards from the answer. Ceilings 1 + Σ x this low are the least for their losses.
        x = (0.1 + shares(rng, A.shape[1])) / (2 * (A @ A.sum(axis=0)).max())
        x[3::4] = 0  # An example may have nothing to lose.
        ceilings = 1 + A @ x
        w = x / np.exp(np.log(ceilings) @ A)
        slips = [
            (1 + A @ w, "That is one round. Higher ceilings magnify the losses, so go on."),
            (1 / (1 - A @ w), "An example's loss is magnified by all of its objects."),
            (ceilings - 1, "A ceiling is 1 plus the sum."),
        ]
        expect(attempt, (A, w), ceilings, slips=slips)


@exercise
def balanced_log_wealth(attempt: Attempt) -> None:
    attempt, rng = forbid(attempt, LIBRARY), np.random.default_rng(15)
    for ids, scores, w in _two_pools(rng):
        c, stake = rng.integers(2, 5) / 10, rng.integers(3, 6) / 10
        y = stake * w * (scores - c)
        kept, paid = _balance(ids, y)
        totals = np.bincount(ids.ravel(), np.repeat(y, 2))
        repair = y.sum() - (totals - np.log1p(totals)).sum()
        slips = [
            (kept, "The opponent must pay for his multipliers."),
            (repair, "That is the obvious repair, which is no e-value. Find the multipliers."),
            (math.exp(kept + paid), "Return the logarithm of the wealth."),
        ]
        expect(attempt, (ids, scores, w, c, stake), kept + paid, slips=slips)


def _balance(ids: Array, y: Array) -> tuple[float, float]:
    """The winnings that the best multipliers leave, and what is paid for them."""
    logs = np.zeros(ids.max() + 1)
    for _ in range(80):  # All the objects reply at once, by half a step.
        scaled = y * np.exp(logs[ids].sum(axis=1))
        logs -= np.log(np.exp(logs) + np.bincount(ids.ravel(), np.repeat(scaled, 2))) / 2
    return float(scaled.sum()), float((np.expm1(logs) - logs).sum())


@exercise
def object_reaches(attempt: Attempt) -> None:
    rng = np.random.default_rng(15)
    for A in any_networks(rng):
        w, objects = shares(rng, A.shape[1]), range(len(A))
        shared = np.array([[w @ (A[u] * A[v]) for v in objects] for u in objects])
        t = np.array([shared[u, :u].sum() for u in objects])
        answer = [shared[v, v + 1 :] @ t[v + 1 :] for v in objects]
        slips = [
            (t, "That is t. The reach adds up the t of the later objects."),
            ([shared[v, v + 1 :].sum() for v in objects], "Multiply each later object by its t."),
            ([shared[v, :v] @ t[:v] for v in objects], "The reach looks at the later objects."),
        ]
        expect(attempt, (A, w), answer, slips=slips)


@exercise
def two_pool_log_wealth(attempt: Attempt) -> None:
    attempt, rng = forbid(attempt, LIBRARY), np.random.default_rng(15)
    for ids, scores, w in _two_pools(rng):
        c, stake, p = rng.integers(2, 6) / 10, rng.integers(3, 6) / 10, rng.choice([1.2, 1.25, 1.5])
        gain, last, early, plain = _account(ids, w * (scores - c), w, c, stake, p)
        slips = [
            (gain - last, "The planes must pay too."),
            (gain - last - plain, "An early object pays a surcharge for its reach."),
            (math.exp(gain - last - early), "Return the logarithm of the wealth."),
        ]
        expect(attempt, (ids, scores, w, c, stake, p), gain - last - early, slips=slips)


def _account(
    ids: Array, excess: Array, w: Array, c: float, stake: float, p: float
) -> tuple[float, float, float, float]:
    """The gain, the last objects' penalties, and the early ones' with and without surcharge."""
    sums, loads = (np.bincount(ids.ravel(), np.repeat(column, 2)) for column in (excess, w))
    reaches: Counter[int] = Counter()
    for (plane, date), weight in zip(ids, w, strict=True):
        reaches[plane] += weight * loads[date]
    last = sum(y - math.log1p(y) for y in p * stake * sums[np.unique(ids[:, 1])]) / p
    early = plain = 0.0
    for plane, reach in reaches.items():
        z = p * stake * c * loads[plane]
        a = p * stake**2 * (-z - math.log1p(-z)) / z**2
        plain += a * sums[plane] ** 2
        early += a * sums[plane] ** 2 / (1 - p / (p - 1) * reach * a / 2)
    return stake * excess.sum(), last, early, plain
