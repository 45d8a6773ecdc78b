"""An experiment with two arms."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Unpack

import numpy as np

from .._text import joined, listed, quoted, titled
from ..inference import Interval, mean_interval
from ..inference.contrasts import contrast_interval
from ..inference.differences import arm_contrast, has_lone_arm
from ..structure import Weighting
from ..tables.pools import position_of
from .regressions import GIVEN, as_list, fit, study_with
from .result import Report
from .study import Options, question

ON_BASE = 0.1
"""The share of the lift's δ that is spent on the control arm's mean, by which it divides."""


@question
def compare_arms(
    table: Any,
    objects: list[Any],
    value: Any,
    arm: Hashable,
    *,
    treated: Any = None,
    controls: Sequence[Hashable] = (),
    **options: Unpack[Options],
) -> Report:
    """Estimate the treated arm's mean minus the other arm's.

    The answer's ``related`` holds each arm's mean and, for outcomes that cannot be negative, the
    relative lift. Each interval holds on its own. An object that is in both arms cancels its own
    effect. The difference is an effect only if the arms were assigned at random.

    Parameters
    ----------
    table, objects, value, **options
        As for :func:`report`. Each arm gets weights of its own.
    arm : column name
        0 and 1, or booleans; or any two values, with ``treated``.
    treated : optional
        The name of the treated arm.
    controls : list of column names
        Columns that were settled before the treatment. The answer is then the arm's slope in a
        :func:`regression` with them. They remove bias, but do not narrow a proved interval.

    Examples
    --------
    >>> import netlearn_lite as nl
    >>> table = {"page": ["old", "new"] * 1000, "bought": [0, 1, 0, 0, 1, 1, 0, 0] * 250}
    >>> found = nl.compare_arms(table, [], "bought", "page", treated="new")
    >>> found.to_frame()["estimate"].round(2).tolist()
    [0.25, 0.5, 0.25, 1.0]
    """
    controls = as_list(controls)
    study = study_with(table, objects, value, controls, [arm], options)
    (codes, names), values, net = study.rows.labels[arm], study.values, study.network
    chosen = _treated(names, treated, arm)
    is_treated, scale = codes == chosen, study.scale()
    asked: Any = {"value_range": scale, "allow": ["sample-range"]}
    (h, own), x = arm_contrast(net, is_treated, study.weigh), is_treated - 0.5
    means = [
        partial(mean_interval, values[rows], weighting, method=study.method, **asked)
        for rows, weighting in zip([is_treated, ~is_treated], own, strict=True)
    ]
    weights = Weighting(net, np.abs(h) / (net.incidence @ np.abs(h)).max())
    residuals = values - np.where(is_treated, h.clip(min=0) @ values, -h.clip(max=0) @ values)
    if controls:
        slopes = fit(study, controls, [], weights := study.weigh(), (arm, x))[1]
        (h, x), residuals = slopes.contrast(0), slopes.residuals(values)
    study.check_order(residuals)
    gap_for = partial(contrast_interval, values, net, h, x, residuals=residuals, **asked)
    interval, approximate, caution = study.both(gap_for)
    labels = [titled(arm, names[k]) for k in (chosen, 1 - chosen)]
    related = [
        (f"mean of {k}", mean(delta=study.delta)) for k, mean in zip(labels, means, strict=True)
    ]
    if has_lone_arm(own):
        approximate = replace(approximate, low=scale[0] - scale[1], high=scale[1] - scale[0])
        interval = interval if interval.proved else approximate
    if (values.min() if math.isinf(scale[0]) else scale[0]) >= 0 and related[1][1].estimate > 0:
        gap = gap_for(method=study.method, delta=(1 - ON_BASE) * study.delta)
        lift = divided(gap, means[1](delta=ON_BASE * study.delta))
        related.append(
            ("relative lift", replace(lift, low=lift.low if controls else max(lift.low, -1.0)))
        )
    named = f"mean of {quoted(names[chosen])} minus mean of {quoted(names[1 - chosen])}"
    adjusted = f", adjusted for {joined(map(str, controls))}," if controls else ""
    given = GIVEN if controls else "the independence holds given the arms"
    return Report.of(
        (replace(interval, question=named), replace(approximate, question=named), caution),
        values,
        quantity=f"difference in mean {study.name} ({labels[0]} minus {labels[1]}){adjusted}",
        related=tuple(related),
        value_range=study.limits,
        scope="It is the treatment's effect only if the arms were assigned at random.",
        **study.basis(weights, given, scale=scale, leverage=np.abs(h)),
    )


def _treated(names: list[Hashable], treated: Any, arm: Hashable) -> int:
    if len(names) != 2:
        advice = "The other arm is empty." if len(names) == 1 else "Compare two at a time."
        raise ValueError(f"column {arm!r} must hold two arms, but holds {listed(names)}. {advice}")
    is_switch = treated is None and position_of(names, 0) is not None
    if (chosen := position_of(names, 1 if is_switch else treated)) is None:
        given = "" if treated is None else f", not {treated!r}"
        raise ValueError(f"Say which of the arms {listed(names)} is treated{given}, with treated=.")
    return chosen


def divided(top: Interval, bottom: Interval) -> Interval:
    """An interval for one number over a positive one. It misses only if one of theirs does."""
    least = max(bottom.low, 0)
    low = top.low / bottom.high if top.low >= 0 else top.low / least if least else -math.inf
    high = top.high / bottom.high if top.high <= 0 else top.high / least if least else math.inf
    estimate = top.estimate / bottom.estimate if bottom.estimate else 0.0
    return replace(
        top, estimate=estimate, low=low, high=high, delta=round(top.delta + bottom.delta, 15)
    )
