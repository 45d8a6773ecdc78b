"""From a fitted model's predictions to a claim about a named population."""

import re
from collections.abc import Hashable
from dataclasses import replace
from typing import Any, Unpack

import numpy as np
import pandas as pd

from .._text import plurals
from .._validation import aligned, check_choice, check_number
from ..inference.ratios import METRICS
from ..tables.frames import as_frame, column_of
from ..tables.rows import Column
from . import scoring
from .comparison import Comparison
from .leaks import check_leaks
from .result import Report
from .study import Options, Study, question

NAMES = {
    "mae": "mean absolute error",
    "mse": "mean squared error",
    "rmse": "root mean squared error",
    "brier": "Brier score",
    "auc": "AUC",
} | {name: name.replace("f1", "F1") for name in METRICS}


@question
def evaluate(
    table: Any,
    objects: list[Any],
    truth: Any,
    prediction: Any,
    metric: str,
    *,
    trained_on: Any,
    baseline: Any = None,
    cap: float | None = None,
    positive: Any = None,
    **options: Unpack[Options],
) -> Report:
    """Put an interval on a fixed model's test score, or on its lead over a baseline.

    The listed objects are the ones that are *new*, and all else is held fixed. So
    ``["user", "film"]`` claims new users on new films, and ``["user"]`` claims new users on these
    films. ``[]`` claims new rows of these users and films, if the rows are independent draws and
    were held out at random. The split may use ids and times, but no features or outcomes.
    Predictions merged from the folds of a cross-validation are not covered, since each fold's
    model was fitted on the others.

    Parameters
    ----------
    table, objects, **options
        The test rows, and the rest as for :func:`report`. ``value_range`` holds the limits of the
        truth, and predictions are clipped to it.
    truth, prediction : column name or array
    metric : str
        "mae", "mse" or "rmse" for numbers; "brier" for probabilities; "auc" for scores; or
        "accuracy", "precision", "recall", "specificity" or "f1" for classes. An AUC compares rows
        that share no object. With one pool each of its objects counts once, whatever the weights.
    trained_on : table, list of tables, or None
        Every row that was used to fit, tune or choose the model and the baseline. None skips the
        check for leaks, and the answer then says so.
    baseline : column name, array or float, optional
        Another model's predictions. The answer is then a :class:`Comparison`, in which A is the
        model and B the baseline.
    cap : float, optional
        The most that one row can lose, fixed before you look at the test rows. For "rmse" it
        limits the squared error. With a cap, no ``value_range`` is needed.
    positive : optional
        The positive class, unless the classes are 0 and 1, or yes and no.

    Raises
    ------
    ValueError
        If a listed object, or a test row, is in ``trained_on``; or if, with ``time``, the training
        rows do not end more than a memory before the test rows begin.

    Examples
    --------
    >>> import netlearn_lite as nl
    >>> test = {"user": range(400), "stars": [2, 3, 4, 5] * 100, "guess": [3, 3, 4, 4] * 100}
    >>> past = {"user": [400, 401]}
    >>> found = nl.evaluate(test, ["user"], "stars", "guess", "mae", trained_on=past, cap=2)
    >>> found.interval.estimate
    0.5
    """
    metric = check_choice(metric.lower() if isinstance(metric, str) else metric, "metric", NAMES)
    is_loss, frame = metric in scoring.POWERS, as_frame(table)
    if cap is not None and not (is_loss and check_number(cap, "cap", 0, np.finfo(float).max)):
        raise ValueError(
            f"cap= must be above 0, and is only for the losses {list(scoring.POWERS)}."
        )
    given = {"truth": truth, "prediction": prediction} | (
        {} if baseline is None else {"baseline": baseline}
    )
    columns = {key: _named(frame, key, column) for key, column in given.items()}
    whole = frame.copy(deep=False)
    for name, column in columns.values():
        whole[name] = column
    truth, *models = (name for name, _ in columns.values())
    study = _study(whole, objects, truth, models, metric, options)
    assumed = check_leaks(
        study, frame.drop(columns=models, errors="ignore"), objects, trained_on, options
    )
    weights = study.weigh()
    score = scoring.loss if is_loss else scoring.auc if metric == "auc" else scoring.rate
    scored = score(study, weights, metric, truth, models, cap=cap, positive=positive)
    study.check_order(scored.values)
    name = NAMES[metric] + (f" with each row's loss capped at {cap:g}" if cap else "")
    fields = study.basis(weights, *assumed, scale=scored.scale, values=scored.values)
    fields |= scored.fields | {"whom": f"It is about {_population(study, frame, trained_on)}."}
    if metric == "auc":
        fields["taken_over"] = "pairs of rows"
    fields["advice"] = f"{scored.advice} {fields['advice']}".strip()
    fields["scope"] = f"{fields['whom']} {scored.scope}".strip()
    found = study.both(lambda **how: replace(scored.interval_for(**how), question=name))
    if baseline is None:
        return Report.of(found, scored.values, quantity=name, **fields)
    quantity = f"{name}, of {models[0]} (A) minus {models[1]} (B),"
    return Comparison.of(
        found, scored.values, quantity=quantity, higher_is_better=not is_loss, **fields
    )


def _named(frame: pd.DataFrame, key: str, given: Any) -> tuple[Hashable, Any]:
    """A column that was given by its name or by its values, and a name that is its alone."""
    if isinstance(given, float):
        given = np.full(len(frame), given)
    if isinstance(given, str | int):
        return (column := column_of(frame, given)).name, column
    values = aligned(given, len(frame), frame.index, key)
    if values.ndim != 1:
        raise ValueError(
            f"{key} must be one column. From predict_proba, pass the positive class's."
        )
    return f"the {key}" if key in frame else key, values


def _study(
    frame: Any, objects: Any, truth: Any, models: list[Any], metric: str, options: Any
) -> Study:
    """Read the truth and the predictions, as numbers or as classes."""
    if metric in METRICS:
        return Study(
            frame, objects, {"rows": Column(np.zeros(len(frame)))}, [(truth, *models)], **options
        )
    limits = (0.0, 1.0) if metric == "brier" else None
    predictions: Any = {
        (name,): Column(name, limits, metric == "auc", "a probability's range") for name in models
    }
    if metric in ("brier", "auc"):
        return Study(frame, objects, predictions, [truth], **options)
    return Study(frame, objects, {"truth": truth} | predictions, **options)


def _population(study: Study, frame: pd.DataFrame, trained_on: Any) -> str:
    """Whom the claim is about. Unlisted columns whose ids recur in training are held fixed."""
    new, seen = [str(pool) for pool in study.rows.ids.pools], []
    training = trained_on[0] if isinstance(trained_on, list) else trained_on
    past = None if training is None else as_frame(training)
    for name, column in study.rows.unused.items():
        # Whole numbers may be ages or counts, unless their name says that they are ids.
        kinds = "iuO" if re.search(r"(\b|_)(?i:id)$|[a-z]I[Dd]$", str(name)) else "O"
        if past is not None and name in past and column.dtype.kind in kinds:
            ids = column.head(20_000).map(str)
            if (
                20 < ids.nunique() < len(ids)
                and ids.isin(past[name].drop_duplicates().map(str)).mean() > 0.5
            ):
                seen.append(str(name))
    known = f"these same {plurals(seen[:3])}" if seen else "the same objects"
    if not new:
        return (
            "another run of these later times"
            if study.memory
            else f"new rows of {known}, and not new objects"
        )
    fixed = f", on {known}" if seen else ""
    return f"new {plurals(new)}{fixed}; whatever is not listed as an object is held fixed"
