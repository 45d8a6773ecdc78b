"""The Gibbs ranking risk: exact over all pairs, but computed a block at a time.

A random scorer f from the posterior gives a pair the gap f(x⁺) - f(x⁻). That gap is normal. Its
mean is the gap in mean scores, and its standard deviation is the distance between the two points
in feature space. So the pair is misordered with probability Φ(-mean gap / distance).
"""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import ndtr

from .._validation import Floats
from .gaussian import normal_density

BLOCK = 250_000
"""The most pairs that are worked on at once, unless one positive alone has more."""

REMEMBERED = 10_000_000
"""The most pairs whose distances are kept between calls."""


class PairRisk:
    """The Gibbs ranking risk on fixed points, as a function of their mean scores.

    ``width`` is that of the Gaussian kernel, or None for linear scorers. A pair of equal points is
    a tie under every scorer, and counts as an error. So does a pair so close that rounding
    would decide it.
    """

    def __init__(self, features: Floats, signs: Floats, width: float | None) -> None:
        self.is_positive, self.width = signs > 0, width
        self.positives, self.negatives = features[signs > 0], features[signs < 0]
        self.n_pairs = len(self.positives) * len(self.negatives)
        self.kept = list(self._blocks()) if self.n_pairs <= REMEMBERED else None

    def _blocks(self) -> Iterator[tuple[slice, Floats]]:
        """For a few positives at a time, 1 / distance to each negative, or 0 for a tie."""
        step = max(BLOCK // len(self.negatives), 1)
        for start in range(0, len(self.positives), step):
            rows = slice(start, start + step)
            distances = cdist(self.positives[rows], self.negatives)
            if self.width is None:
                least = 1e-11 * np.linalg.norm(self.positives[rows], axis=1, keepdims=True)
            else:  # in a kernel's feature space, distance² = k(x, x) + k(x', x') - 2 k(x, x')
                distances = np.sqrt(-2 * np.expm1(-((distances / self.width) ** 2) / 2))
                least = 1e-6
            yield rows, 1 / np.where(distances > least, distances, np.inf)

    def __call__(self, scores: Floats) -> tuple[float, Floats]:
        """The risk, and its gradient with respect to the scores."""
        high, low = scores[self.is_positive], scores[~self.is_positive]
        errors, high_gradient, low_gradient = 0.0, np.zeros(len(high)), np.zeros(len(low))
        for rows, closeness in self.kept or self._blocks():
            margins = (high[rows, None] - low) * closeness
            ties = closeness.size - np.count_nonzero(closeness)
            errors += ndtr(-margins).sum() + ties / 2  # Φ(0) has already counted half of a tie
            pull = normal_density(margins) * closeness
            high_gradient[rows] = -pull.sum(axis=1)
            low_gradient += pull.sum(axis=0)
        gradient = np.empty(len(scores))
        gradient[self.is_positive], gradient[~self.is_positive] = high_gradient, low_gradient
        return min(float(errors) / self.n_pairs, 1.0), gradient / self.n_pairs
