"""Confidence intervals for a mean, valid for any safe weights and any sample size."""

import math
from typing import Any

import numpy as np

from .._validation import check_number
from ..structure import Weighting
from .design import METHODS, Design, discounted, merged
from .ranges import Allow, checked_range, on_unit_scale, range_note, unscaled
from .result import Interval
from .search import last_rejected

MEAN_METHODS = (*METHODS, "kl", "hoeffding")

MOST_SELECTION = 1e6


def mean_interval(
    values: Any,
    weighting: Weighting,
    *,
    value_range: tuple[float, float] | None = None,
    delta: float = 0.05,
    method: str = "adaptive",
    selection: float = 1,
    allow: Allow = (),
) -> Interval:
    """A two-sided confidence interval for the expected value of a networked example.

    The interval misses with probability at most ``delta``, at any sample size. If the examples
    have different expectations, it is an interval for their weighted average.

    Parameters
    ----------
    values : array or column
        One number for each example, in the order of the network's rows.
    weighting : Weighting
        Safe weights, chosen without looking at the values.
    value_range : (float, float)
        The limits of the scale, known in advance. The sample's extremes are not such limits, and
        are refused. Yes/no values need no range, and nor does ``"approximate"``.
    delta : float
        The probability of a miss. Half is spent on each side.
    method : {"adaptive", "betting", "approximate", "kl", "hoeffding"}
        ``"adaptive"`` adds balanced bets to the bets on rows, and is usually the narrowest proved.
        ``"betting"`` bets on rows alone, and needs only safe weights. It gains from a small
        variance, and is a little wider than ``"kl"`` on yes/no values. ``"kl"`` is never wider
        than ``"hoeffding"``. ``"approximate"`` is the cluster-robust interval, which has **no
        guarantee**. Choose before you look: the narrowest of several has none either.
    selection : float
        Γ ≥ 1, for the two betting methods. The interval then holds even if **whole objects** took
        part or stayed away, independently, in a way that made one kind of example up to Γ times
        as likely as another. It is not proved for a choice of single rows by their values.
    allow : list of str
        ``["sample-range"]`` asserts that a range which the sample just reaches was known before.

    Returns
    -------
    Interval

    Raises
    ------
    ValueError
        If a value is missing or outside ``value_range``, the range is missing or is the sample's
        own, or the values do not match the rows.
    TypeError
        If ``weighting`` is a bare array.

    Examples
    --------
    Forty students each rate the same fifty lecturers.

    >>> import netlearn_lite as nl
    >>> net = nl.Network([(f"s{i}", f"l{j}") for i in range(40) for j in range(50)])
    >>> ratings = [3, 4] * 1000
    >>> nl.mean_interval(ratings, nl.equal_weighting(net), value_range=(1, 5), method="kl")
    Interval(3.500, 95% from 2.645 to 4.238, effective size 40)
    """
    design = Design(weighting, method, delta, MEAN_METHODS)
    gamma = check_number(selection, "selection", 1, MOST_SELECTION)
    if gamma > 1:
        _require_bets(method)
    numbers = design.column(values, "values")
    limits = checked_range(numbers, value_range, name="values", method=method, allow=allow)
    notes = [
        f"allowing for selection of whole objects up to Γ = {gamma:g}" if gamma > 1 else "",
        range_note(numbers, limits, name="values", method=method, allow=allow),
    ]
    ends = unscaled(design.ends(on_unit_scale(numbers, *limits), gamma=gamma), *limits)
    note = "; ".join(filter(None, notes))
    return Interval(weighting.mean(numbers), *ends, design.size, design.delta, method, note)


def selection_needed(
    values: Any,
    weighting: Weighting,
    threshold: float,
    *,
    value_range: tuple[float, float] | None = None,
    delta: float = 0.05,
    method: str = "adaptive",
    allow: Allow = (),
) -> float:
    """How much self-selection would it take to explain away a mean's distance from a threshold?

    The answer is the smallest Γ at which ``mean_interval(..., selection=Γ)`` reaches
    ``threshold``, rounded down. It is 1 if the ordinary interval already does, and infinite if no
    Γ up to a million would. It says how robust a claim is, not how much selection there was: the
    table cannot show that. As in :func:`mean_interval`, whose other arguments it shares, the
    selection is of whole objects, and not of single rows.

    Examples
    --------
    >>> import netlearn_lite as nl
    >>> weighting = nl.equal_weighting(nl.families.disjoint(2000))
    >>> round(nl.selection_needed([1, 1, 1, 0] * 500, weighting, 0.5), 1)
    2.6
    """
    _require_bets(method)
    design = Design(weighting, method, delta)
    numbers = design.column(values, "values")
    low, high = checked_range(numbers, value_range, name="values", method=method, allow=allow)
    scores = on_unit_scale(numbers, low, high)
    c = (check_number(threshold, "threshold", low, high) - low) / (high - low)
    if weighting.mean(scores) < c:
        scores, c = 1 - scores, 1 - c
    c = max(c, 1e-12)  # A claim that a mean is above this is a stronger one.
    few, _, weights = merged(scores, None, design.weights)
    gains, losses = (float(weights @ np.maximum(sign * (few - c), 0)) for sign in (1, -1))
    if gains <= losses:
        return 1.0
    wealth, needed = design.gambler.start(), design.gambler.needed

    def log_wealth(log_gamma: float) -> float:
        gamma = math.exp(log_gamma)
        return wealth(
            c,
            discounted(few - c, gamma),
            weights,
            lambda: design.bet(discounted(scores - c, gamma), c),
        )

    if gains > MOST_SELECTION * losses and log_wealth(math.log(MOST_SELECTION)) >= needed:
        return math.inf
    top = math.log(gains / max(losses, gains / MOST_SELECTION))  # Here the total excess is 0.
    return math.exp(last_rejected(log_wealth, needed, 0.0, top, math.sqrt(needed / design.size)))


def _require_bets(method: str) -> None:
    if method not in ("adaptive", "betting"):
        raise ValueError(f"selection needs method='adaptive' or 'betting', but got {method!r}.")
