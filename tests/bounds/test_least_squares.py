"""The sample-error bounds of least squares, and the covering number of a ball."""

import math
from functools import partial

import numpy as np
import pytest
from scipy import stats

import netlearn_lite as nl


def test_formula_and_the_scale_of_the_cover():
    scales = []
    tail = nl.least_squares_tail(
        2.4, 850, bound=2, log_covering_number=lambda scale: scales.append(scale) or 4
    )
    assert scales == pytest.approx([0.1])
    assert tail == pytest.approx(math.exp(4 - 30), rel=1e-12, abs=0)
    assert nl.least_squares_tail(0.1, 1, bound=1, log_covering_number=1e4) == 1


@pytest.mark.parametrize(("theorem", "constant"), [(2, 300), (4, 1400 / 3), (6, 300)])
def test_printed_theorems_follow_from_the_sharper_form(theorem, constant):
    bound = np.array([1, 1.5, 4])
    known = {"bound": bound, "log_covering_number": 1}
    printed = nl.printed_least_squares_tail(0.5, 4e5, theorem=theorem, **known)
    assert np.log(printed) == pytest.approx(1 - 2e5 / (constant * bound**4))
    assert np.all(nl.least_squares_tail(0.5, 4e5, **known) < printed)


def test_printed_form_is_false_for_a_small_bound_and_is_refused():
    # The targets are ±0.005, and the best constant is 0. The sample error is the mean, squared.
    m, epsilon, bound = 100, 3.6e-7, 0.01
    heads = np.arange(m + 1)
    truth = stats.binom.pmf(heads, m, 0.5)[abs(2 * heads - m) >= 12].sum()
    assert (0.005 * 12 / m) ** 2 == pytest.approx(epsilon)
    count = math.ceil(0.005 / (epsilon / (12 * bound)))
    assert count * math.exp(-m * epsilon / (300 * bound**4)) < 0.011 < 0.27 < truth
    known = {"bound": bound, "log_covering_number": math.log(count)}
    assert nl.least_squares_tail(epsilon, m, **known) >= truth
    with pytest.raises(ValueError, match="at least 1.*can be false"):
        nl.printed_least_squares_tail(epsilon, m, **known)


def test_sharper_form_does_not_depend_on_the_units():
    def tail(unit):
        ball = partial(nl.ball_log_covering_number, dimension=2, radius=unit / 2)
        return nl.least_squares_tail(0.1 * unit**2, 2500, bound=unit, log_covering_number=ball)

    assert tail(1e-3) == pytest.approx(tail(1)) == pytest.approx(tail(50))
    assert tail(1) < 0.01


@pytest.mark.parametrize("tail", [nl.least_squares_tail, nl.printed_least_squares_tail])
def test_bounds_turn_round(tail):
    ball = partial(nl.ball_log_covering_number, dimension=3, radius=1)
    known = {"bound": 2, "log_covering_number": ball}
    epsilon = nl.epsilon_for(tail, 1e6, **known)
    assert 0.05 - 1e-10 < tail(epsilon, 1e6, **known) <= 0.05
    assert nl.size_for(tail, epsilon, **known) == pytest.approx(1e6)
    with pytest.raises(TypeError, match="function of the scale"):
        nl.epsilon_for(tail, 1e6, bound=2, log_covering_number=5)


@pytest.mark.parametrize("dimension", [1, 2, 3])
def test_a_greedy_cover_of_the_ball_is_no_larger_than_promised(dimension):
    points = np.random.default_rng(0).uniform(-1, 1, (5000, dimension))
    points, count = points[np.linalg.norm(points, axis=1) <= 1], 0
    while len(points):
        points, count = points[2 * np.linalg.norm(points - points[0], axis=1) > 0.5], count + 1
    promised = nl.ball_log_covering_number(0.5, dimension=dimension, radius=1, feature_norm=2)
    assert promised - 2.5 < math.log(count) <= promised


def test_unknown_theorem():
    with pytest.raises(ValueError, match="2, 4 or 6"):
        nl.printed_least_squares_tail(1, 1, bound=1, log_covering_number=1, theorem=3)
