"""Bounds on the sample error of weighted least squares.

The sample error is the risk of the fitted function, less the least risk in its class.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._validation import Floats, check_at_least, check_positive, require, unwrap

LogCoveringNumber = ArrayLike | Callable[[Any], ArrayLike]
_PRINTED_CONSTANTS = {2: 300, 4: 1400 / 3, 6: 300}


def least_squares_tail(
    epsilon: ArrayLike,
    effective_size: ArrayLike,
    *,
    bound: ArrayLike,
    log_covering_number: LogCoveringNumber,
) -> Any:
    r"""A bound on the chance that weighted least squares has sample error ``epsilon`` or more.

    .. math:: \mathcal{N}\Big(\mathcal{H}, \frac{\varepsilon}{12M}\Big)
              \exp\left(-\frac{n\varepsilon}{17 M^2}\right)

    The class of functions must be compact and convex, the weights safe, and the examples of one
    distribution.

    Parameters
    ----------
    epsilon : float or array
        The sample error, in squared units of the target.
    effective_size : float or array
        The sum n of the weights.
    bound : float or array
        A number M that no function of the class ever errs by more than.
    log_covering_number : float, array or function
        The logarithm of the class's covering number at the scale ε/(12M), or a function from a
        scale to that logarithm.

    Returns
    -------
    float or array
        A probability. It is 1 where the bound says nothing.

    Examples
    --------
    >>> import netlearn_lite as nl
    >>> def ball(scale):
    ...     return nl.ball_log_covering_number(scale, dimension=2, radius=0.5)
    >>> round(nl.least_squares_tail(0.1, 2500, bound=1, log_covering_number=ball), 4)
    0.006
    """
    bound = check_positive(bound, "bound")
    return _union_bound(epsilon, effective_size, bound, log_covering_number, 17 * bound**2)


def printed_least_squares_tail(
    epsilon: ArrayLike,
    effective_size: ArrayLike,
    *,
    bound: ArrayLike,
    log_covering_number: LogCoveringNumber,
    theorem: int = 6,
) -> Any:
    r"""The sample-error bounds of Wang, Ramon and Guo (2013), with their constants.

    .. math:: \mathcal{N}\Big(\mathcal{H}, \frac{\varepsilon}{12M}\Big)
              \exp\left(-\frac{n\varepsilon}{c M^4}\right)

    For M ≥ 1 they follow from :func:`least_squares_tail`, which is sharper.

    Parameters
    ----------
    epsilon, effective_size, bound, log_covering_number
        As for :func:`least_squares_tail`.
    theorem : {2, 4, 6}
        Theorem 2 is for independent examples: n = m and c = 300. Theorem 4 is for equal weights:
        n = m/χ* and c = 1400/3. Theorem 6 is for an optimal weighting: n = s and c = 300.

    Returns
    -------
    float or array

    Raises
    ------
    ValueError
        If ``bound`` is below 1, where the printed formula can be false.

    Examples
    --------
    >>> import netlearn_lite as nl
    >>> round(nl.printed_least_squares_tail(0.1, 30_000, bound=1, log_covering_number=7), 4)
    0.0498
    """
    if theorem not in _PRINTED_CONSTANTS:
        raise ValueError(f"theorem must be 2, 4 or 6, but got {theorem!r}.")
    bound = check_positive(bound, "bound")
    advice = "Below 1 the printed theorems can be false; least_squares_tail holds for every bound."
    require(bound >= 1, bound, "bound", "at least 1", advice)
    unit = _PRINTED_CONSTANTS[theorem] * bound**4
    return _union_bound(epsilon, effective_size, bound, log_covering_number, unit)


def ball_log_covering_number(
    scale: ArrayLike, *, dimension: ArrayLike, radius: ArrayLike, feature_norm: ArrayLike = 1
) -> Any:
    r"""An upper bound on the log covering number of linear functions with bounded coefficients.

    The covering number is the fewest members of a class such that every member is within
    ``scale`` of one of them, at every input. For the functions :math:`x \mapsto \beta \cdot x`
    with :math:`\|\beta\| \le r`, on inputs with :math:`\|x\| \le B` in d dimensions, comparing
    volumes shows that it is at most :math:`(1 + 2rB/\text{scale})^d`. Once the scale reaches
    rB, the zero function alone is enough.

    Parameters
    ----------
    scale : float or array
        How close the cover must come.
    dimension, radius, feature_norm : float or array
        The numbers d, r and B.

    Returns
    -------
    float or array

    Examples
    --------
    >>> import netlearn_lite as nl
    >>> round(nl.ball_log_covering_number(0.1, dimension=3, radius=1), 2)
    9.13
    """
    scale = check_positive(scale, "scale")
    dimension = check_at_least(dimension, "dimension", 1)
    reach = check_positive(radius, "radius") * check_positive(feature_norm, "feature_norm")
    return unwrap(np.where(scale >= reach, 0, dimension * np.log1p(2 * reach / scale)))


def _union_bound(
    epsilon: ArrayLike, size: ArrayLike, bound: Floats, log_count: LogCoveringNumber, unit: Floats
) -> Any:
    epsilon, n = check_positive(epsilon, "epsilon"), check_positive(size, "effective_size")
    if callable(log_count):
        log_count = log_count(unwrap(epsilon / (12 * bound)))
    log_count = check_at_least(log_count, "log_covering_number", inf=True)
    return unwrap(np.exp(np.minimum(log_count - n * epsilon / unit, 0)))
