"""Covers are proper, exact and as light as enumeration says that they can be."""

import os
import subprocess
import sys

import networkx as nx
import numpy as np
import pytest
from pytest import approx

import netlearn_lite as nl

from . import oracles


def as_network(graph):
    """A network with the given dependency graph: an object for each edge and for each node."""
    return nl.Network([node, *map(frozenset, graph.edges(node))] for node in sorted(graph))


@pytest.mark.parametrize("seed", range(80))
def test_cover_of_a_network_matches_enumeration(seed):
    net = oracles.small_network(seed)
    cover = nl.fractional_cover(net)
    oracles.assert_proper_and_exact(cover, net)
    chi = oracles.chi_star(oracles.overlap_graph(net))
    assert (cover.total, cover.lower_bound) == approx((chi, chi), rel=1e-7)


@pytest.mark.parametrize("seed", range(20))
def test_cover_of_a_graph_matches_enumeration_and_lies_between_clique_and_colouring(seed):
    graph = nx.gnp_random_graph(8 + seed // 2, [0.15, 0.3, 0.5, 0.8][seed % 4], seed=seed)
    cover = nl.fractional_cover(dependency_graph=graph)
    oracles.assert_proper_and_exact(cover, as_network(graph))
    assert cover.is_optimal and cover.total == approx(oracles.chi_star(graph), rel=1e-7)
    clique = max(map(len, nx.find_cliques(graph)))
    colours = max(nx.greedy_color(graph).values()) + 1
    assert clique - 1e-7 <= cover.total <= colours + 1e-7
    assert colours <= max(degree for _, degree in graph.degree) + 1


def test_a_cover_splits_any_sum():
    cover = nl.fractional_cover(nl.families.cycle(7))
    t = np.random.default_rng(0).normal(size=7)
    assert cover.weights @ [t[rows].sum() for rows in cover.sets] == approx(t.sum())
    sizes = [len(rows) for rows in cover.sets]
    assert cover.weights @ sizes == approx(7) and sum(sizes) > 7


@pytest.mark.parametrize("seed", range(10))
def test_two_part_data_needs_only_as_many_sets_as_the_largest_degree(seed):
    net = nl.random_network({"a": 4 + 3 * seed, "b": 15}, 400, skew=seed % 2, rng=seed)
    cover = nl.fractional_cover(net, time_limit=0)
    oracles.assert_proper_and_exact(cover, net)
    assert len(cover.sets) == cover.lower_bound == net.max_degree


def test_intervals_in_any_order_need_no_search():
    rng = np.random.default_rng(0)
    starts, lengths = rng.integers(500, size=600), rng.integers(1, 20, 600)
    net = nl.Network(map(range, starts, starts + lengths))
    cover = nl.fractional_cover(net, time_limit=0)
    oracles.assert_proper_and_exact(cover, net)
    assert cover.is_optimal and cover.total == net.max_degree


def test_components_are_covered_side_by_side():
    parts = [nx.cycle_graph(5), nx.cycle_graph(7), nx.path_graph(6), nx.cycle_graph(9)]
    net = nl.Network.from_graph(nx.disjoint_union_all(parts))
    cover = nl.fractional_cover(net)
    oracles.assert_proper_and_exact(cover, net)
    assert cover.total == approx(2.5)


def test_repeating_every_example_multiplies_the_chromatic_number():
    net = nl.Network(nl.families.cycle(5).examples * 41)
    cover = nl.fractional_cover(net)
    oracles.assert_proper_and_exact(cover, net)
    assert cover.total == approx(102.5)


def test_graphs_with_too_many_independent_sets_to_list():
    karate = nx.karate_club_graph()
    cover = nl.fractional_cover(dependency_graph=nx.line_graph(karate))
    assert cover.is_optimal and cover.total == approx(max(d for _, d in karate.degree))
    # A ring of 101 in which each node meets the two on either side: vertex-transitive, α = 33.
    ring = nx.circulant_graph(101, [1, 2])
    assert nl.fractional_chromatic_number(dependency_graph=ring) == approx(101 / 33, rel=1e-7)


def test_rows_of_a_graph_are_its_numbers_or_else_its_order():
    for edges, middle in [([(2, 0), (0, 1)], 0), ([("c", "a"), ("a", "b")], 1)]:
        for kind in (nx.Graph, nx.DiGraph, nx.MultiGraph):
            cover = nl.fractional_cover(dependency_graph=kind(edges))
            assert [middle] in [rows.tolist() for rows in cover.sets]


def test_when_time_runs_out_the_answer_is_safe_and_says_so():
    graph = nx.mycielski_graph(5)
    cover = nl.fractional_cover(dependency_graph=graph, time_limit=0)
    oracles.assert_proper_and_exact(cover, as_network(graph))
    assert cover.lower_bound < 941 / 290 < cover.total and "not proved" in repr(cover)
    weighting = nl.chromatic_weighting(dependency_graph=graph, time_limit=0)
    assert weighting.effective_size < 23 / (941 / 290) < weighting.upper_bound
    assert not cover.is_optimal and not weighting.is_optimal
    with pytest.raises(TimeoutError, match="between 2 and 5"):
        nl.fractional_chromatic_number(dependency_graph=graph, time_limit=0)


def test_an_optimal_cover_is_the_same_on_every_run():
    script = (
        "import networkx as nx, netlearn_lite as nl;"
        "graph = nx.relabel_nodes(nx.mycielski_graph(4), str);"
        "cover = nl.fractional_cover(dependency_graph=graph);"
        "print(cover.sets, cover.weights.tolist())"
    )
    first, second = (
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | hashing)
        for hashing in ({"PYTHONHASHSEED": "1"}, {"PYTHONHASHSEED": "2"})
    )
    assert first == second


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({}, TypeError, "either net or"),
        ({"net": nl.families.star(2), "dependency_graph": nx.Graph()}, TypeError, "not both"),
        ({"dependency_graph": nl.families.star(2)}, TypeError, "got Network"),
        ({"dependency_graph": nx.Graph()}, ValueError, "no nodes"),
        ({"net": nl.families.star(2), "time_limit": -1}, ValueError, "time_limit"),
    ],
)
@pytest.mark.parametrize(
    "function", [nl.fractional_cover, nl.fractional_chromatic_number, nl.chromatic_weighting]
)
def test_bad_arguments(function, arguments, error, message):
    with pytest.raises(error, match=message):
        function(**arguments)
