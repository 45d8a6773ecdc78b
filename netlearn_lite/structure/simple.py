"""Weightings and covers by general-purpose solvers."""

from dataclasses import dataclass
import networkx as nx
import numpy as np
from scipy import optimize, sparse
from .network import require_network
from .weighting import Weighting


@dataclass(frozen=True)
class Cover:
    sets: tuple
    weights: np.ndarray
    total: float
    lower_bound: float
    is_optimal: bool


def s_value(net, *, time_limit=60):
    A = require_network(net).incidence
    return -optimize.linprog(
        -np.ones(len(net)), A_ub=A, b_ub=np.ones(A.shape[0]), method="highs-ipm"
    ).fun


def equal_weighting(net):
    net = require_network(net)
    return Weighting(
        net, np.full(len(net), 1 / net.max_degree), "equal", len(net) / net.max_degree, True
    )


def independent_weighting(net, *, time_limit=60):
    A = require_network(net).incidence
    r = optimize.milp(
        -np.ones(len(net)),
        constraints=optimize.LinearConstraint(A, ub=1),
        integrality=1,
        bounds=(0, 1),
        options={"time_limit": time_limit},
    )
    return Weighting(net, np.abs(r.x.round()), "independent", -r.mip_dual_bound, r.status == 0)


def optimal_weighting(net, *, tolerance=1e-3, time_limit=60):
    A = require_network(net).incidence
    T = A.T.tocsr()
    d = 1 / np.sqrt(net.degrees)
    y, centre = np.zeros(len(d)), np.zeros(len(net))
    for eps in [1, 0.3, 0.1, 0.03, 0.01]:

        def dual(z):
            w = np.maximum(1 - T @ (d * z), 0) / eps
            return d @ z + eps * (w @ w) / 2, d * (1 - A @ w)

        y = (
            d
            * optimize.minimize(
                dual,
                y / d,
                jac=True,
                method="L-BFGS-B",
                bounds=optimize.Bounds(0, np.inf),
                options={"ftol": 0, "gtol": 1e-10, "maxiter": 500},
            ).x
        )
    w = np.maximum(1 - T @ y, 0) / eps
    w /= np.maximum(1, np.maximum.reduceat((A @ w)[T.indices], T.indptr[:-1]))
    y = y / (T @ y).min()
    return Weighting(net, w, "optimal", y.sum(), bool(w.sum() >= (1 - tolerance) * y.sum()), y)


def fractional_cover(net=None, *, dependency_graph=None, time_limit=60):
    g = (
        require_network(net).dependency_graph()
        if dependency_graph is None
        else nx.convert_node_labels_to_integers(dependency_graph)
    )
    sets = [set(c) for c in nx.find_cliques(nx.complement(g))]
    B = sparse.csc_array(np.array([[i in c for c in sets] for i in range(len(g))], float))
    r = optimize.linprog(np.ones(len(sets)), A_ub=-B, b_ub=-np.ones(len(g)))
    parts = [[sets[j], r.x[j]] for j in np.flatnonzero(r.x > 1e-12)]
    for i in range(len(g)):
        extra = sum(w for c, w in parts if i in c) - 1
        for part in list(parts):
            if extra > 1e-10 and i in part[0]:
                cut = min(extra, part[1])
                parts.append([part[0] - {i}, cut])
                part[1] -= cut
                extra -= cut
    parts = [p for p in parts if p[1] > 1e-12]
    return Cover(
        tuple(np.array(sorted(c)) for c, _ in parts),
        np.array([w for _, w in parts]),
        r.fun,
        r.fun,
        True,
    )


def fractional_chromatic_number(net=None, *, dependency_graph=None, time_limit=60):
    if (
        dependency_graph is None
        and require_network(net).incidence.sum(axis=0).max() <= 2
        and nx.is_bipartite(nx.Graph([(e[0], e[-1]) for e in net.examples]))
    ):
        return float(net.max_degree)
    return fractional_cover(net, dependency_graph=dependency_graph).total


def chromatic_weighting(net=None, *, dependency_graph=None, time_limit=60):
    chi = fractional_chromatic_number(net, dependency_graph=dependency_graph)
    m = len(net if dependency_graph is None else dependency_graph)
    weighting = object.__new__(Weighting)
    weighting.__setstate__(
        dict(
            network=net,
            weights=np.full(m, 1 / chi),
            method="chromatic",
            upper_bound=m / chi,
            is_optimal=True,
        )
    )
    return weighting
