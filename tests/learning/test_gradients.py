"""The gradient of each learner's bound, against central differences."""

import numpy as np
import pytest

from netlearn_lite.learning import pairs
from netlearn_lite.learning.finite import finite_parts
from netlearn_lite.learning.gaussian import ClassificationRisk
from netlearn_lite.learning.objective import bound_and_gradient, gaussian_parts
from netlearn_lite.learning.per_set import mixture_parts
from netlearn_lite.learning.ranking import gaussian_kernel, orthonormal_basis, risk_of_mean

RNG = np.random.default_rng(0)
X, WEIGHTS, PRIORS = RNG.normal(size=(40, 3)), RNG.random(40), RNG.normal(size=(2, 3))
SIGNS = np.sign(X[:, 0] + RNG.normal(size=40))


def assert_gradient(parts, size):
    for point in np.random.default_rng(1).normal(size=(3, size)):
        bound, gradient = bound_and_gradient(point, parts, 60, 5)
        assert bound < 0.99
        values = [
            [bound_and_gradient(point + sign * step, parts, 60, 5)[0] for sign in (1, -1)]
            for step in 1e-5 * np.eye(size)
        ]
        assert gradient == pytest.approx(np.dot(values, [1, -1]) / 2e-5, rel=1e-5, abs=1e-9)


def test_finite_class():
    assert_gradient(finite_parts(WEIGHTS / 2, np.full(40, 1 / 40)), 1)


def test_linear_classifier():
    assert_gradient(gaussian_parts(ClassificationRisk(X, SIGNS, WEIGHTS), PRIORS[0]), 3)


def test_mixture():
    risks = [ClassificationRisk(X[s], SIGNS[s], WEIGHTS[s]) for s in (slice(10), slice(10, 40))]
    assert_gradient(mixture_parts(risks, PRIORS, np.array([0.25, 0.75]), np.array([0.5, 0.5])), 6)


@pytest.mark.parametrize("width", [None, 1.5])
def test_ranker_across_several_blocks(width, monkeypatch):
    monkeypatch.setattr(pairs, "BLOCK", 70)
    monkeypatch.setattr(pairs, "REMEMBERED", 0)
    coordinates = X
    if width:
        coordinates = gaussian_kernel(X, X[:3], width) @ orthonormal_basis(X[:3], width)
    risk = risk_of_mean(pairs.PairRisk(X, SIGNS, width), coordinates)
    assert_gradient(gaussian_parts(risk, PRIORS[0]), 3)
