"""Checks for Chapter 17."""

import numpy as np

from .checking import Attempt, exercise, expect


@exercise
def rank_ranges(attempt: Attempt) -> None:
    rng = np.random.default_rng(17)
    boards = [[7, 4], [7, 6, 4], [5, 7, 7]]
    boards += [rng.integers(10, size=k).tolist() for k in range(3, 8)]
    for board in [*boards, [5]]:
        means, k = np.array(board), len(board)
        lows = (means[:, None] - means - 2 + 2 * np.eye(k)) / 100
        if k == 6:
            lows[:, means.argmin()] = np.minimum(lows[:, means.argmin()], 0) * 4  # a noisy model
        above, below = (np.count_nonzero(lows > 0, axis) for axis in (0, 1))
        level = np.column_stack([1 + (lows >= 0).sum(axis=0), k - (lows >= 0).sum(axis=1)])
        slips = [
            (np.column_stack([1 + below, k - above]), "Rank 1 is the highest mean."),
            (np.column_stack([above, k - 1 - below]), "Ranks are counted from 1."),
            (level, "A lower end of exactly 0 proves nothing."),
        ]
        expect(attempt, (lows,), np.column_stack([1 + above, k - below]), slips=slips)


@exercise
def arm_weights(attempt: Attempt) -> None:
    rng = np.random.default_rng(17)
    cases = [([0, 0, 1, 1, 1], [1, 0, 1, 1, 0]), ([0, 1, 2, 2], [1, 0, 0, 0])]
    for m in range(5, 25, 2):
        ids = np.unique(rng.integers(m // 2, size=m), return_inverse=True)[1]
        cases.append((ids.tolist(), [0, 1, *rng.integers(2, size=m - 2).tolist()]))
    cases.append(([4, 0, 4, 2], [1, 0, 0, 0]))  # Some numbers are unused.
    for listed, arms in cases:
        objects, treated = np.array(listed), np.array(arms, dtype=bool)
        same_object, same_arm = objects[:, None] == objects, treated[:, None] == treated
        own = 1 / (same_object & same_arm).sum(axis=1)
        even = own / (same_arm @ own)
        slips = [
            (even, "Scale the weights so that the largest load is 1."),
            (own / (same_object @ own).max(), "The two arms need equal totals."),
            (even / even.max(), "A load is the sum of an object's weights, over both arms."),
        ]
        expect(attempt, (objects, treated), even / (same_object @ even).max(), slips=slips)
