"""Tail bounds: their formulas, their order, and exact probabilities that they must exceed."""

import itertools
import math

import numpy as np
import pytest
from scipy import stats

import netlearn_lite as nl


def test_formulas():
    known = {"variance": 0.2, "bound": 3}
    assert nl.hoeffding_tail(0.4, 50, value_range=(1, 5)) == pytest.approx(math.exp(-1))
    assert nl.bernstein_tail(0.1, 60, **known) == pytest.approx(math.exp(-1))
    assert nl.janson_tail(0.1, 150, 2.5, **known) == pytest.approx(math.exp(-16 / 25))
    h = 2.5 * math.log(2.5) - 1.5
    assert nl.bennett_tail(0.1, 60, **known) == pytest.approx(math.exp(-60 * 0.2 / 9 * h))


@pytest.mark.parametrize("p", [0.01, 0.2, 0.5, 0.9])
def test_bounds_are_ordered_above_the_binomial_tail(p):
    n, heads = 100, np.arange(round(100 * p) + 1, 101)
    epsilon, known = heads / n - p, {"variance": p * (1 - p), "bound": 1 - p}
    exact = stats.binom.sf(heads - 1, n, p)
    chain = [
        exact,
        nl.bennett_tail(epsilon, n, **known),
        nl.bernstein_tail(epsilon, n, **known),
        nl.janson_tail(epsilon, n, 1, **known),
    ]
    assert np.all(np.diff(chain, axis=0) >= 0)
    assert np.all(exact <= nl.hoeffding_tail(epsilon, n))


def test_tails_hold_with_the_s_value_and_fail_with_the_number_of_examples():
    net = nl.families.all_pairs(9)  # an example is 1 if both its players' coins show heads
    coins = np.array(list(itertools.product([0, 1], repeat=9)))
    means = (coins @ net.incidence == 2).mean(axis=1)
    epsilon = np.unique(means[means > 0.25]) - 0.25
    exact = (means[:, None] - 0.25 >= epsilon).mean(axis=0)
    for size, holds in [(nl.s_value(net), True), (len(net), False)]:
        assert np.all(exact <= nl.hoeffding_tail(epsilon, size)) == holds
        for tail in (nl.bernstein_tail, nl.bennett_tail):
            assert np.all(exact <= tail(epsilon, size, variance=3 / 16, bound=0.75)) == holds
    assert np.all(exact <= nl.janson_tail(epsilon, 36, 9, variance=3 / 16, bound=0.75))


@pytest.mark.parametrize("tail", [nl.bernstein_tail, nl.bennett_tail])
def test_no_deviation_and_no_variance(tail):
    assert tail(0, 10, variance=[0, 1], bound=1).tolist() == [1, 1]
    assert 0 <= tail(0.1, 10, variance=0, bound=1) < 1
    assert tail(1e-9, 1e18, variance=1, bound=1) == pytest.approx(math.exp(-0.5))


def test_turning_hoeffding_round_matches_the_closed_form():
    sizes, deltas = np.array([[1.5], [1128]]), np.array([0.05, 1e-9])
    epsilon = nl.epsilon_for(nl.hoeffding_tail, sizes, delta=deltas)
    assert epsilon == pytest.approx(np.sqrt(-np.log(deltas) / (2 * sizes)), rel=1e-12)
    assert nl.size_for(nl.hoeffding_tail, 0.1) == pytest.approx(50 * math.log(20), rel=1e-12)
    assert nl.size_for(nl.hoeffding_tail, 0) == math.inf


@pytest.mark.parametrize(
    ("tail", "extra"),
    [(nl.bernstein_tail, {}), (nl.bennett_tail, {}), (nl.janson_tail, {"chromatic_number": 3})],
)
def test_each_tail_turns_round_on_the_safe_side(tail, extra):
    known = {"variance": 0.1, "bound": 1, **extra}
    epsilon = nl.epsilon_for(tail, 300, **known)
    assert 0.05 - 1e-12 < tail(epsilon, 300, **known) <= 0.05
    assert nl.size_for(tail, epsilon, **known) == pytest.approx(300)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: nl.hoeffding_tail(-0.1, 5), "epsilon must be at least 0"),
        (lambda: nl.hoeffding_tail(0.1, 0), "effective_size must be positive"),
        (lambda: nl.hoeffding_tail(0.1, 5, value_range=(5, 1)), "low < high"),
        (lambda: nl.bernstein_tail(0.1, 5, variance=-1, bound=1), "variance"),
        (lambda: nl.bennett_tail(0.1, 5, variance=1, bound=0), "bound"),
        (lambda: nl.janson_tail(0.1, 5, 0.5, variance=1, bound=1), "chromatic_number"),
        (lambda: nl.epsilon_for(nl.hoeffding_tail, 5, delta=95), "0.05 for 95%"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
