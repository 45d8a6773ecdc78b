"""Slow, plain answers for small networks, which share no code with the library's solvers."""

import itertools

import networkx as nx
import numpy as np
from scipy import optimize

import netlearn_lite as nl


def small_network(seed, most_examples=14):
    """A random network. The seeds take turns at graphs, two parts, triples and mixed sizes."""
    rng = np.random.default_rng(seed)
    m, v = rng.integers(1, most_examples + 1), rng.integers(3, 10)
    if seed % 4 == 1:
        return nl.Network((rng.integers(v).item(), -1 - rng.integers(v).item()) for _ in range(m))
    sizes = {0: [2] * m, 2: [3] * m, 3: rng.integers(1, 5, m)}[seed % 4]
    return nl.Network(rng.integers(v, size=size).tolist() for size in sizes)


def overlap_graph(net):
    graph = nx.empty_graph(len(net))
    for (i, a), (j, b) in itertools.combinations(enumerate(net.examples), 2):
        if set(a) & set(b):
            graph.add_edge(i, j)
    return graph


def maximal_sets(graph):
    return list(nx.find_cliques(nx.complement(graph)))


def alpha(net):
    return max(map(len, maximal_sets(overlap_graph(net))))


def chi_star(graph):
    holds = np.array([[node in members for members in maximal_sets(graph)] for node in graph])
    return optimize.linprog(np.ones(holds.shape[1]), A_ub=-1.0 * holds, b_ub=[-1] * len(graph)).fun


def s_value(net):
    ones = np.ones(len(net.objects))
    return -optimize.linprog(-np.ones(len(net)), A_ub=net.incidence, b_ub=ones).fun


def distance_to_least_norm(net, weights):
    """Bound how far optimal ``weights`` are from the least-norm ones, by one linear program.

    The least-norm point u of a convex set has u·(w − u) ≥ 0, so ‖w − u‖² ≤ w·w − min w·v over v.
    """
    rows = np.vstack([net.incidence.toarray(), -np.ones(len(net))])
    limits = np.append(np.ones(len(net.objects)), -s_value(net) + 1e-11)
    return np.sqrt(max(0, weights @ weights - optimize.linprog(weights, rows, limits).fun))


def smoothed_weights(net, epsilon):
    """Project the point 1/ε onto the feasible weightings, by Lawson and Hanson's reduction."""
    a, m = net.incidence.toarray(), len(net)
    rows, limits = np.vstack([-a, np.eye(m)]), np.append(-np.ones(len(a)), np.zeros(m))
    system = np.vstack([rows.T, limits - rows.sum(axis=1) / epsilon])
    goal = np.append(np.zeros(m), 1)
    residual = system @ optimize.lsq_linear(system, goal, (0, np.inf), "bvls", 1e-14).x - goal
    return 1 / epsilon - residual[:-1] / residual[-1]


def assert_proper_and_exact(cover, net):
    covered, examples = np.zeros(len(net)), net.examples
    for rows, weight in zip(cover.sets, cover.weights, strict=True):
        objects = [v for row in rows for v in examples[row]]
        assert len(objects) == len(set(objects))
        assert 0 < weight <= 1
        covered[rows] += weight
    np.testing.assert_allclose(covered, 1, atol=1e-8)
    assert cover.lower_bound <= cover.total
