"""The Gibbs risk of a Gaussian cloud of linear classifiers, in closed form.

Draw h from N(mean, I). Then y h·x / ‖x‖ is normal with variance 1, and its mean is the margin
y mean·x / ‖x‖. So h errs on the example with probability Φ(-margin).
"""

import numpy as np
from scipy.special import ndtr

from .._validation import Floats


def normal_density(z: Floats) -> Floats:
    """The slope of Φ."""
    return np.exp(-z * z / 2) / np.sqrt(2 * np.pi)


def unit_rows(features: Floats) -> Floats:
    """Each row divided by its length. A row of zeros stays as it is."""
    largest = np.abs(features).max(axis=1, keepdims=True)
    rows = features / np.where(largest > 0, largest, 1)  # so that squaring cannot overflow
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1)


class ClassificationRisk:
    """The weighted Gibbs risk on fixed examples, as a function of the posterior's mean.

    A row of zeros has the score 0 under every classifier, and so is always called negative.
    """

    def __init__(self, features: Floats, signs: Floats, weights: Floats) -> None:
        usable = features.any(axis=1)
        self.total = float(weights.sum())
        self.lost = float(weights[~usable & (signs > 0)].sum())
        used = usable & (weights > 0)
        self.directions = signs[used, None] * unit_rows(features[used])
        self.weights = weights[used]

    def __call__(self, mean: Floats) -> tuple[float, Floats]:
        """The risk, and its gradient."""
        margins = self.directions @ mean
        risk = float(self.weights @ ndtr(-margins)) + self.lost
        gradient = -(self.weights * normal_density(margins)) @ self.directions
        return min(risk / self.total, 1.0), gradient / self.total

    def starts(self, prior_mean: Floats) -> list[Floats]:
        """Where to begin a search: the prior, and a ridge fit that aims at margins of 2."""
        weighted = self.directions.T * self.weights
        curvature = weighted @ self.directions + np.eye(len(prior_mean))
        shift = np.linalg.solve(curvature, weighted @ (2 - self.directions @ prior_mean))
        return [prior_mean, prior_mean + shift]
