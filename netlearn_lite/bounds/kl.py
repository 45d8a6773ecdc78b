"""The divergence between two coins, and its two inverses."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import rel_entr, xlog1py

from .._validation import Floats, check_at_least, check_probability, unwrap

_MARGIN = 16 * np.finfo(float).eps  # several times the rounding error of the inverses
_TINY = 1e-300


def binary_kl(q: ArrayLike, p: ArrayLike) -> Any:
    r"""The Kullback–Leibler divergence from a coin of bias ``q`` to a coin of bias ``p``.

    .. math:: \mathrm{kl}(q \| p) = q \ln\frac{q}{p} + (1-q) \ln\frac{1-q}{1-p}

    It measures how surprising a share ``q`` of heads is, per toss, when the true bias is ``p``.

    Parameters
    ----------
    q, p : float or array
        Numbers from 0 to 1.

    Returns
    -------
    float or array
        The divergence in nats. It is infinite when ``p`` rules out something that ``q`` allows.

    Examples
    --------
    >>> import netlearn_lite as nl
    >>> round(nl.binary_kl(0.1, 0.5), 4)
    0.3681
    >>> nl.binary_kl(0.1, 0)
    inf
    """
    q, p = check_probability(q, "q"), check_probability(p, "p")
    return unwrap(np.maximum(_term(q, p, q - p) + _term(1 - q, 1 - p, p - q), 0))


def _term(a: Floats, b: Floats, gap: Floats) -> Floats:
    """a ln(a/b), using the accurate difference ``gap`` = a - b when the two are close."""
    with np.errstate(all="ignore"):
        return np.where(np.abs(gap) < b / 2, xlog1py(a, gap / b), rel_entr(a, b))


def kl_upper(q: ArrayLike, budget: ArrayLike) -> Any:
    """The largest ``p`` with ``binary_kl(q, p) <= budget``, rounded up.

    This turns a statement "kl(observed ‖ true) ≤ budget" into an upper bound on the truth.

    Parameters
    ----------
    q : float or array
        The observed share, from 0 to 1.
    budget : float or array
        The divergence allowed, at least 0.

    Returns
    -------
    float or array

    Examples
    --------
    >>> import netlearn_lite as nl
    >>> round(nl.kl_upper(0.1, 0.05), 4)
    0.2201
    >>> nl.kl_upper([0, 1], 0.1).round(4)
    array([0.0952, 1.    ])
    """
    q, budget = check_probability(q, "q"), check_at_least(budget, "budget", inf=True)
    p = q - (1 - q) * np.expm1(-_log_shrinkage(q, 1 - q, budget))
    return unwrap(np.where(budget == 0, q, np.minimum(p * (1 + _MARGIN), 1)))


def kl_lower(q: ArrayLike, budget: ArrayLike) -> Any:
    """The smallest ``p`` with ``binary_kl(q, p) <= budget``, rounded down.

    Parameters
    ----------
    q : float or array
        The observed share, from 0 to 1.
    budget : float or array
        The divergence allowed, at least 0.

    Returns
    -------
    float or array

    Examples
    --------
    >>> import netlearn_lite as nl
    >>> round(nl.kl_lower(0.9, 0.05), 4)
    0.7799
    """
    q, budget = check_probability(q, "q"), check_at_least(budget, "budget", inf=True)
    t = _log_shrinkage(1 - q, q, budget)  # swap heads and tails
    p = q * np.exp(-t) * (1 - _MARGIN * (1 + t))
    return unwrap(np.where(budget == 0, q, np.where(p < _TINY, 0, p)))


def _log_shrinkage(heads: Floats, tails: Floats, budget: Floats) -> Floats:
    """Solve kl(heads ‖ p) = budget for p above ``heads``; return t = ln(tails / (1 - p)).

    As a function of t the divergence is convex, with slope (p - heads) / p, and the root lies
    within a factor of two below the starting point. So Newton's method descends to it, and five
    steps reach the precision of a float. Each floor below can only widen the answer.
    """
    heads, tails = np.maximum(heads, _TINY), np.maximum(tails, _TINY)
    budget = np.clip(budget, _TINY, 800 * tails)  # exp(-800) is already 0 as a float
    ratio = budget / tails
    start = ratio + np.sqrt(2 * ratio) * np.sqrt(heads)
    t, least = start, start / 2
    for _ in range(5):
        gap = np.maximum(-tails * np.expm1(-t), _TINY)  # p - heads
        excess = tails * t - heads * np.log1p(gap / heads) - budget
        t = np.minimum(np.maximum(t - excess / gap * (heads + gap), least), start)
    return t
