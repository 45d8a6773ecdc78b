"""A mean, a quantile or a ratio, from a whole table."""

from collections.abc import Hashable, Iterable
from functools import partial
from typing import Any

import numpy as np

from .._refusals import ALLOWANCES
from .._validation import Floats, check_share, check_value_range
from .._warnings import AssumptionWarning, warn
from ..inference import Interval, mean_interval, quantile_interval
from ..inference.ranges import checked_range
from ..inference.rates import rate_interval
from ..structure import chromatic_weighting, equal_weighting, independent_weighting
from ..tables.rows import Column
from . import diagnostics
from .result import Report
from .study import Study, question


@question
def report(
    table: Any,
    objects: list[Any],
    value: Any,
    *,
    value_range: tuple[float, float] | None = None,
    quantile: float | None = None,
    per: Any = None,
    per_range: tuple[float, float] | None = None,
    selection: float = 1,
    delta: float = 0.05,
    method: str = "adaptive",
    weighting: Hashable = "optimal",
    time: Hashable = None,
    memory: Any = None,
    time_format: str | None = None,
    drop_missing: bool = False,
    allow: Iterable[str] = (),
    time_limit: float = 60,
) -> Report:
    """Estimate a column's mean, quantile or ratio, with an interval that allows for shared objects.

    The interval is for the weighted mean of the rows' expected values, and assumes that the
    objects are independent. That is the population's mean if who meets whom is unrelated to the
    outcomes. The usual approximate interval is shown beside it. A table that contradicts an
    assumption is refused, but one that passes may still break it.

    Parameters
    ----------
    table : pandas, polars or pyarrow table, or dict of columns
        Column names may be given in any letter case.
    objects : list
        The columns of ids, as in ``Network.from_table``. With none, and no ``time``, the rows are
        taken as independent.
    value : column name
        Numbers, or yes and no. An array with one number for each row will also do.
    value_range : (float, float)
        The limits of the scale, known in advance. Yes and no need none, and nor do a quantile and
        ``method="approximate"``.
    quantile : float, optional
        Ask for this quantile, such as 0.5 for the median. Values may then be infinite.
    per, per_range : column name and (float, float), optional
        Ask for the mean of ``value`` over the mean of this column, as in revenue per order.
        Neither may be negative.
    selection : float
        Γ, for a mean whose *whole objects* chose whether to take part; see :func:`mean_interval`.
        It does not cover single rows that select themselves.
    delta : float
        The probability that the interval misses.
    method : str
        As for :func:`mean_interval`.
    weighting : "optimal", "equal" or a column of objects
        The weights decide what is estimated. Optimal weights give the largest effective size, and
        may give many rows no weight. Equal weights count each row once, and a column counts each
        of its objects once. The answers differ if busy objects are unlike quiet ones.
    time, memory, time_format
        For a series or a panel, as in ``Network.from_table``. Equal weights then replace the
        optimal ones if they are worth nearly as much, since those can favour one weekday.
    drop_missing : bool
        Leave out, and count, the rows that lack an id or a value. This is safe only if going
        missing has nothing to do with the outcomes.
    allow : list of str
        The refusals to overrule, by the names that their messages give. The answer lists each
        among its assumptions.
    time_limit : float
        Seconds for all the solvers together. One that runs out gives a smaller size, marked "at
        least".

    Examples
    --------
    >>> import netlearn_lite as nl
    >>> table = {"student": ["a", "a", "b"], "lecturer": ["x", "y", "z"], "rating": [5, 5, 1]}
    >>> found = nl.report(table, ["student", "lecturer"], "rating", value_range=(1, 5))
    >>> round(found.interval.estimate, 2), round(found.interval.effective_size, 2)
    (3.0, 2.0)
    """
    if (quantile is not None) + (per is not None) + (selection != 1) > 1:
        raise ValueError("quantile=, per= and selection= ask different questions. Give one.")
    if per is None and per_range is not None:
        raise ValueError("per_range= needs per=.")
    limits = None if per_range is None else check_value_range(per_range)
    numbers = {"value": value if quantile is None else Column(value, value_range, True)}
    study = Study(
        table,
        objects,
        numbers | ({} if per is None else {"per": Column(per, limits, limits_name="per_range")}),
        value_range=value_range,
        delta=delta,
        method=method,
        weighting=weighting,
        time=time,
        memory=memory,
        time_format=time_format,
        drop_missing=drop_missing,
        allow=allow,
        time_limit=time_limit,
    )
    if quantile is not None:
        return _quantile(study, check_share(quantile, "quantile"))
    if per is not None:
        return _ratio(study, per if isinstance(per, str) else "per", limits)
    return Report(**mean_of(study, study.values, study.scale(), selection), selection=selection)


def _quantile(study: Study, q: float) -> Report:
    values = study.values
    study.check_order((values <= np.quantile(values, q, method="lower")).astype(float))
    weights = study.weigh()
    found = study.both(partial(quantile_interval, values, weights, q))
    name = "median" if q == 0.5 else f"{q:g} quantile"
    fields = study.basis(weights) | {"taken_over": "the mixture of the rows' distributions"}
    return Report.of(found, values, quantity=f"{name} of {study.name}", **fields)


def _ratio(study: Study, per: str, limits: tuple[float, float] | None) -> Report:
    x, y, scale = study.values, study.rows.numbers["per"], study.scale()
    try:
        limits = checked_range(
            y, limits, name=f"column {per!r}", method=study.method, allow=study.log.allow
        )
    except ValueError as error:
        raise ValueError(str(error).replace("value_range", "per_range")) from None
    least = [z.min() if np.isinf(low) else low for z, low in [(x, scale[0]), (y, limits[0])]]
    if min(least) < 0 or not y.any():
        raise ValueError(f"a ratio needs ranges that start at 0 or above, and a {per!r} above 0.")
    study.check_order(x - y * x.sum() / y.sum())
    weights = study.weigh()
    found = study.both(partial(rate_interval, x, y, weights, scale[1], limits[1]))
    quantity = f"total of {study.name} over the total of {per}"
    return Report.of(found, x, quantity=quantity, **study.basis(weights, scale=scale))


def mean_of(
    study: Study, values: Floats, scale: tuple[float, float], selection: float = 1, *assumed: str
) -> dict[str, Any]:
    """Return the fields of a :class:`Report` on the mean of some values."""
    study.check_order(values)
    net, clock, chosen = study.network, study.clock, study.weigh()

    def interval_for(method: str, delta: float) -> Interval:
        gamma = selection if method == study.method else 1
        options: Any = {"value_range": scale, "selection": gamma, "allow": ["sample-range"]}
        return mean_interval(values, chosen, method=method, delta=delta, **options)

    interval, approximate, caution = study.both(interval_for)
    others = [  # These are shown only for comparison, so they get little time.
        solve(net, time_limit=min(clock.limit / 10, clock.remaining()))
        for solve in (chromatic_weighting, independent_weighting)
    ]
    weightings = [others[0], equal_weighting(net), others[1], study.optimal]
    trends = diagnostics.popularity_trends(net, values)
    for warning in diagnostics.popularity_warnings(trends, study.name):
        warn(warning, AssumptionWarning)
    groupings = diagnostics.groupings(study.rows, clock)
    fields = study.basis(chosen, *assumed, scale=scale, values=values)
    return fields | {
        "values": values,
        "interval": interval,
        "approximate": approximate,
        "caution": caution,
        "value_range": None if study.limits is None and not interval.proved else scale,
        "weightings": {weighting.method: weighting for weighting in weightings},
        "bottleneck": diagnostics.bottleneck(study.optimal) if fields["n_objects"] else {},
        "trends": trends,
        "has_drift": any(ALLOWANCES[k] in fields["assumed"] for k in ("row-order", "short-memory")),
        "groupings": groupings,
    }
