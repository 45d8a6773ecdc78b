"""The inequality that makes weights safe, E ∏ fᵢ^wᵢ ≤ ∏ (E fᵢ)^wᵢ, by exact enumeration."""

import itertools

import networkx as nx
import numpy as np
import pytest
from pytest import approx
from scipy import optimize

import netlearn_lite as nl

from . import oracles


def outcomes(net, rng):
    """Each object is a biased coin. Return every outcome's chance, and what each example sees."""
    coins = np.array(list(itertools.product([0, 1], repeat=len(net.objects))))
    bias = rng.uniform(0.2, 0.8, len(net.objects))
    incidence = net.incidence.toarray().astype(int)
    views = coins @ (incidence * 2 ** (incidence.cumsum(axis=0) - incidence))
    return np.where(coins, bias, 1 - bias).prod(axis=1), views


def worst_ratio(net, weights, rng):
    """Search for the functions that make the left side largest against the right."""
    chance, views = outcomes(net, rng)
    rows = np.arange(len(net))

    def loss(logs):
        f = np.exp(logs.reshape(len(net), -1))[rows, views]
        product, means = chance * np.prod(f**weights, axis=1), chance @ f
        slopes = weights * (chance[:, None] * f / means - product[:, None] / product.sum())
        gradient = np.zeros((len(net), views.max() + 1))
        np.add.at(gradient, (rows, views), slopes)
        return weights @ np.log(means) - np.log(product.sum()), gradient.ravel()

    start = rng.normal(size=len(net) * (views.max() + 1))
    return np.exp(-optimize.minimize(loss, start, jac=True, bounds=[(-9, 9)] * len(start)).fun)


@pytest.mark.parametrize("method", ["equal", "independent", "chromatic", "optimal"])
@pytest.mark.parametrize("seed", range(12))
def test_no_functions_break_the_inequality_for_the_librarys_weights(method, seed):
    net = oracles.small_network(seed, most_examples=7)
    weights = getattr(nl, f"{method}_weighting")(net).weights
    # Constant functions give 1, so the search must get there, and no further.
    assert 0.99 < worst_ratio(net, weights, np.random.default_rng(seed)) <= 1 + 1e-9


@pytest.mark.parametrize("net", [nl.families.triangle(), nl.families.star(3)])
def test_the_same_search_breaks_unit_weights_and_weights_a_little_too_large(net):
    rng = np.random.default_rng(0)
    assert worst_ratio(net, np.ones(3), rng) > 2
    assert worst_ratio(net, 1.1 * nl.optimal_weighting(net).weights, rng) > 1.05


def test_a_dependency_graph_alone_does_not_allow_the_triangles_weights():
    weights = nl.chromatic_weighting(dependency_graph=nx.complete_graph(3)).weights
    rng = np.random.default_rng(0)
    assert worst_ratio(nl.families.star(3), weights, rng) == approx(1, abs=1e-3)
    assert worst_ratio(nl.families.star(3), np.full(3, 0.5), rng) > 1.1


def test_no_weighted_mean_beats_s_on_two_part_data():
    net = nl.random_network({"a": 12, "b": 12}, 25, skew=1, rng=0)
    holders = list(nl.optimal_weighting(net).bottleneck())
    assert len(holders) == nl.s_value(net)
    coin = [next(holders.index(v) for v in example if v in holders) for example in net.examples]
    same_coin = np.equal.outer(coin, coin)  # the covariance matrix, over σ²
    least_variance = 1 / np.linalg.pinv(same_coin.astype(float)).sum()
    assert least_variance == approx(1 / nl.s_value(net))
