"""Is model A better than model B, on objects that neither has seen?"""

from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np

from .._validation import check_switch
from .analysis import mean_of
from .leaks import check_leaks
from .pages import Line
from .result import Report
from .study import Options, Study, question


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Comparison(Report):
    """A :class:`Report` on A's mean minus B's."""

    higher_is_better: bool = False

    @property
    def winner(self) -> str | None:
        """The better model, "A" or "B", or None if the interval holds 0."""
        lower, higher = "BA" if self.higher_is_better else "AB"
        return lower if self.interval.high < 0 else higher if self.interval.low > 0 else None

    def to_dict(self) -> dict[str, Any]:
        """Return the findings as plain data."""
        return super().to_dict() | {
            "winner": self.winner,
            "higher_is_better": self.higher_is_better,
        }

    @property
    def _direction(self) -> str:
        return f"{'higher' if self.higher_is_better else 'lower'} is taken as better"

    def __repr__(self) -> str:
        return f"{super().__repr__()[:-1]}; {self._direction})"

    def _lines(self) -> list[Line]:
        hedge = "" if self.interval.proved else " by an approximate interval, which proves nothing"
        verdict = f"Model {self.winner} is better{hedge}"
        tie = "These data do not show which model is better"
        scope = (
            "Two fixed models. Losses merged from the folds of a cross-validation are not covered."
        )
        return [
            ("Verdict", f"{verdict if self.winner else tie}; {self._direction}."),
            ("Scope", scope),
            *super()._lines(),
        ]


@question
def compare_models(
    table: Any,
    objects: list[Any],
    loss_a: Any,
    loss_b: Any,
    *,
    trained_on: Any,
    higher_is_better: bool,
    **options: Unpack[Options],
) -> Comparison:
    """Compare two fixed models by their losses on the same test examples.

    Losses merged from the folds of a cross-validation are not covered: each fold's model was
    fitted on the objects of the other folds. The ``options`` are those of :func:`report`, and
    ``value_range`` holds the limits of one loss.

    Parameters
    ----------
    table : table
        The test examples.
    objects : list
        The columns of ids, as in ``Network.from_table``.
    loss_a, loss_b : column name or array
        Each model's loss on each row.
    trained_on : table, list of tables, or None
        Every row that was used to fit, tune or choose either model. None skips the check, and
        the result then says so.
    higher_is_better : bool
        False for losses, and True for scores such as accuracies.

    Raises
    ------
    ValueError
        If an object is in both ``table`` and ``trained_on``, under any spelling that may be the
        same. A model that memorises it would win here, and be no better on new objects.

    Examples
    --------
    >>> import netlearn_lite as nl
    >>> test = {"patient": range(100), "a": [0] * 100, "b": [0, 1] * 50}
    >>> how = {"trained_on": {"patient": [100, 101]}, "higher_is_better": False}
    >>> nl.compare_models(test, ["patient"], "a", "b", **how).winner
    'A'
    """
    is_score = check_switch(higher_is_better, "higher_is_better")
    study = Study(table, objects, {"loss_a": loss_a, "loss_b": loss_b}, **options)
    a, b = study.rows.numbers.values()
    low, high = study.scale(np.append(a, b))
    assumed = check_leaks(study, table, objects, trained_on, options)
    study.name = f"A’s {'score' if is_score else 'loss'} − B’s"
    fields = mean_of(study, a - b, (low - high, high - low), 1, *assumed)
    return Comparison(**fields, higher_is_better=is_score)
