"""The difference between two arms of a study."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from .._text import listed, quoted
from ..structure import Network, Weighting, optimal_weighting
from ..structure.columns import check_column
from ..structure.network import require_network
from ..structure.schemes import even_over_time
from .contrasts import contrast_interval
from .ranges import Allow, checked_range
from .result import Interval


def difference_interval(
    values: Any,
    arms: Any,
    net: Network,
    *,
    treated: Any = None,
    value_range: tuple[float, float] | None = None,
    delta: float = 0.05,
    method: str = "adaptive",
    allow: Allow = (),
) -> Interval:
    """A confidence interval for the treated arm's mean minus the other arm's.

    Each arm gets its own optimal weights. An object that is in both arms cancels its own effect,
    so a paired design pays without being declared. The arms must have been fixed without regard
    to what the objects are like, and the difference is **causal only if they were randomised**.

    Parameters
    ----------
    values : array or column
    arms : array or column
        Each row's arm: 0/1 or booleans; or any two values, with ``treated``.
    net : Network
        The rows of both arms together.
    treated : optional
        The name of the treated arm.
    value_range, delta, allow
        As for :func:`mean_interval`.
    method : {"adaptive", "betting", "approximate"}

    Examples
    --------
    >>> import netlearn_lite as nl
    >>> tasters = nl.Network([[row // 2] for row in range(400)])
    >>> nl.difference_interval([3, 4, 1, 3] * 100, [0, 1] * 200, tasters, value_range=(1, 5))
    Interval(mean of 1 minus mean of 0: 1.500, 95% from 1.332 to 1.626, effective size 200)
    """
    is_treated, (control, treated) = _arms(arms, require_network(net), treated)
    h, own = arm_contrast(net, is_treated, lambda arm: even_over_time(optimal_weighting(arm)))
    interval = contrast_interval(
        values,
        net,
        h,
        is_treated - 0.5,
        value_range=value_range,
        delta=delta,
        method=method,
        allow=allow,
    )
    if method == "approximate" and has_lone_arm(own):
        numbers = np.asarray(values, dtype=float)
        low, high = checked_range(numbers, value_range, name="values", method=method)
        interval = replace(interval, low=low - high, high=high - low)
    return replace(interval, question=f"mean of {quoted(treated)} minus mean of {quoted(control)}")


def arm_contrast(
    net: Network, is_treated: Any, weigh: Callable[[Network], Weighting]
) -> tuple[Any, list[Weighting]]:
    """Return signed weights that add up to 1 and -1 in the arms, and each arm's own weighting."""
    h, own = np.zeros(len(net)), []
    for rows, sign in [(is_treated, 1), (~is_treated, -1)]:
        own.append(weigh(net.subset(rows)))
        h[rows] = sign * own[-1].weights / own[-1].effective_size
    return h, own


def has_lone_arm(own: list[Weighting]) -> bool:
    """Say whether an arm is worth one example, which cannot show how much the arm varies."""
    return min(weighting.effective_size for weighting in own) < 1.5


def _arms(arms: Any, net: Network, treated: Any) -> tuple[Any, list[Any]]:
    """Return which rows are treated, and the names of the other arm and of the treated one."""
    column = check_column(arms, "arms")
    net.align(arms, "arms")
    names = list(dict.fromkeys(column.tolist()))
    if len(names) != 2:
        advice = "The other arm is empty." if len(names) == 1 else "Compare two at a time."
        raise ValueError(f"arms must take two values, but takes {listed(names)}. {advice}")
    if treated is None and set(names) == {0, 1}:
        treated = 1
    if treated not in names:
        given = "" if treated is None else f", not {treated!r}"
        raise ValueError(f"Say which of the arms {listed(names)} is treated{given}, with treated=.")
    return column == treated, sorted(names, key=lambda name: bool(name == treated))
