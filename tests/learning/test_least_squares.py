"""Weighted least squares, against scikit-learn and a general optimiser."""

import numpy as np
import pytest
from scipy.optimize import minimize
from sklearn.linear_model import LinearRegression, Ridge

import netlearn_lite as nl


@pytest.fixture
def problem():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(80, 4))
    weighting = nl.Weighting.feasible(nl.families.disjoint(80), rng.random(80))
    return x, x @ [2, -1, 0, 1] + rng.normal(size=80), weighting


def test_plain_and_ridge_match_scikit_learn(problem):
    x, y, weighting = problem
    plain = LinearRegression(fit_intercept=False)
    ridge = Ridge(0.3 * weighting.effective_size, fit_intercept=False)
    for peer, strength in [(plain, 0), (ridge, 0.3)]:
        peer.fit(x, y, sample_weight=np.asarray(weighting))
        fit = nl.fit_least_squares(x, y, weighting, ridge=strength)
        assert fit.coefficients == pytest.approx(peer.coef_)
        assert fit.empirical_risk == pytest.approx(weighting.mean((peer.predict(x) - y) ** 2))


@pytest.mark.parametrize("radius", [0.01, 1, 100])
def test_ball_matches_a_constrained_optimiser(problem, radius):
    x, y, weighting = problem
    peer = minimize(
        lambda beta: weighting.mean((x @ beta - y) ** 2),
        np.zeros(4),
        constraints={"type": "ineq", "fun": lambda beta: 1 - beta @ beta / radius**2},
        tol=1e-12,
    )
    fit = nl.fit_least_squares(x, y, weighting, radius=radius)
    assert np.linalg.norm(fit.coefficients) <= radius
    assert fit.coefficients == pytest.approx(peer.x, abs=1e-5)


def test_of_several_minimisers_the_shortest_is_returned():
    assert nl.fit_least_squares([[1, 1], [2, 2]], [2, 4]).coefficients == pytest.approx([1, 1])
    assert nl.fit_least_squares([[0], [0]], [1, 2], radius=1).coefficients.tolist() == [0]


@pytest.mark.parametrize(
    ("x", "y", "options", "message"),
    [
        ([1, 2], [1, 2], {}, r"x\[:, None\]"),
        ([[1], [2]], [1, np.nan], {}, "targets .* row 1"),
        ([[1], [2]], [1], {}, "lengths differ"),
        ([[1], [2]], [1, 2], {"radius": 0}, "radius"),
        ([[1], [2]], [1, 2], {"ridge": -1}, "ridge"),
    ],
)
def test_bad_input_is_named(x, y, options, message):
    with pytest.raises(ValueError, match=message):
        nl.fit_least_squares(x, y, **options)
