"""The PAC-Bayes bounds, and the moment bounds behind them, by enumeration."""

import itertools
import math

import numpy as np
import pytest
from scipy import stats
from scipy.special import gammaln, rel_entr

import netlearn_lite as nl
from netlearn_lite.bounds.chromatic import cover_shares
from netlearn_lite.bounds.pac_bayes import log_moment
from netlearn_lite.learning.finite import gibbs_posterior

SMALL_NETWORKS = [
    nl.families.triangle(),
    nl.families.cycle(5),
    nl.families.projective_plane(2),
    nl.families.star_and_disjoint(3),
    nl.families.windows(7, radius=1),
    nl.families.bipartite_pairs(4, 2),
]


def all_losses(net, rate, rule):
    """Each object tosses a coin. Return every outcome's chance, and its examples' losses."""
    coins = np.array(list(itertools.product([0, 1], repeat=len(net.objects))))
    chances = np.where(coins, rate, 1 - rate).prod(axis=1)
    return chances, rule(coins @ net.incidence / net.incidence.sum(axis=0)).astype(float)


def kl_moment(chances, losses, weights):
    n = weights.sum()
    means = np.clip(losses @ weights / n, 0, 1)
    return chances @ np.exp(n * nl.binary_kl(means, chances @ means))


def test_kl_moment_of_independent_examples():
    for m, p in itertools.product([1, 2, 5, 40, 150], [0.1, 0.5]):
        heads = np.arange(m + 1)
        moment = stats.binom.pmf(heads, m, p) @ np.exp(m * nl.binary_kl(heads / m, p))
        assert math.sqrt(m) < moment <= math.exp(log_moment(m)) + 1e-12 <= m + 1 + 1e-9


@pytest.mark.parametrize("net", SMALL_NETWORKS, ids=repr)
def test_kl_moment_by_enumeration(net):
    rules = [lambda share: share == 1, lambda share: share > 0, lambda share: share]
    for weigh in (nl.optimal_weighting, nl.chromatic_weighting, nl.independent_weighting):
        for rule, rate, shrink in itertools.product(rules, [0.1, 0.5], [1, 0.1]):
            weights = shrink * weigh(net).weights
            moment = kl_moment(*all_losses(net, rate, rule), weights)
            assert math.log(moment) <= log_moment(weights.sum()) + 1e-9


def test_unit_weights_break_the_kl_moment():
    outcomes = all_losses(nl.families.all_pairs(6), 0.5, lambda share: share == 1)
    assert kl_moment(*outcomes, np.ones(15)) > 1000 * math.exp(log_moment(15))


def test_two_root_n_holds_from_one_upwards_and_fails_below():
    n = np.geomspace(1, 1e6, 200)
    assert np.all(math.log(math.pi) / 2 + gammaln(n + 1) - gammaln(n + 0.5) <= log_moment(n) + 1e-9)
    one_coin = kl_moment(np.array([0.5, 0.5]), np.array([[0.0], [1.0]]), np.array([0.2]))
    assert 2 * math.sqrt(0.2) < one_coin <= math.exp(log_moment(0.2))


def test_change_of_measure_is_tight_for_the_tilted_prior():
    rng = np.random.default_rng(0)
    prior, gains = rng.dirichlet(np.ones(6)), rng.normal(size=6)
    tilted = gibbs_posterior(-gains, prior, 1)
    posteriors = np.vstack([tilted, rng.dirichlet(np.ones(6), 500)])
    profits = posteriors @ gains - rel_entr(posteriors, prior).sum(axis=1)
    assert profits.argmax() == 0
    assert profits[0] == pytest.approx(math.log(prior @ np.exp(gains)))


def test_each_bound_spends_exactly_its_budget():
    def spent(bound):
        return 0.1 * math.log(0.1 / bound) + 0.9 * math.log(0.9 / (1 - bound))

    for bound, n, moment in [
        (nl.pac_bayes_bound(0.1, 3, 400), 400, 40),
        (nl.chromatic_bound(0.1, 3, 400, 1), 400, 401),
        (nl.chromatic_bound(0.1, 3, 400, 2.5), 160, 161),
        (nl.ranking_bound(0.1, 3, 70, 900), 70, 71),
        (nl.ranking_bound(0.1, 3, 900, 70), 70, 71),
        (nl.window_bound(0.1, 3, 400, 2), 80, 81),
        (nl.window_bound(0.1, 3, 400, 2, memory=3), 50, 51),
        (nl.window_bound(0.1, 3, 4, 2), 1, 2),
    ]:
        assert spent(bound) == pytest.approx((3 + math.log(20 * moment)) / n)


def test_ranking_and_window_bounds_use_the_true_chromatic_number():
    for net, bound in [
        (nl.families.bipartite_pairs(9, 14), nl.ranking_bound(0, 0, 9, 14)),
        (nl.families.windows(40, 2), nl.window_bound(0, 0, 40, 2)),
    ]:
        chi = nl.fractional_chromatic_number(dependency_graph=net.dependency_graph())
        assert bound == pytest.approx(nl.chromatic_bound(0, 0, len(net), chi))


def test_a_lighter_cover_never_gives_a_worse_bound():
    totals = np.linspace(1, 500, 400)
    for delta in (1e-6, 0.05, 0.999):
        assert np.all(np.diff(nl.chromatic_bound(0.1, 0, 500, totals, delta=delta)) > 0)


def test_relaxations_and_the_chromatic_bound_are_never_smaller():
    rng = np.random.default_rng(1)
    risk, divergence, n = rng.random(500), 10 * rng.random(500), 10 ** rng.uniform(0, 5, 500)
    bound = nl.pac_bayes_bound(risk, divergence, n)
    assert np.all(risk <= bound)
    assert np.all(bound <= nl.square_root_bound(risk, divergence, n) + 1e-12)
    assert np.all(bound <= nl.chromatic_bound(risk, divergence, 3 * n, 3) + 1e-12)


def test_catoni_at_its_best_rate_is_the_kl_bound_without_the_moment_term():
    best = nl.catoni_bound(0.1, 5, 300, rate=np.geomspace(0.01, 10, 20_000)).min()
    assert best == pytest.approx(nl.kl_upper(0.1, (5 + math.log(20)) / 300), abs=1e-7)


@pytest.mark.parametrize("net", SMALL_NETWORKS, ids=repr)
def test_exact_chance_that_catoni_fails_is_at_most_delta(net):
    weighting = nl.optimal_weighting(net)
    chances, losses = all_losses(net, 0.7, lambda share: share == 1)
    risks = weighting.mean(losses.T)
    for rate in (0.5, 2, 8):
        bounds = nl.catoni_bound(risks, 0, weighting.effective_size, rate=rate, delta=0.5)
        assert chances @ (bounds < chances @ risks) <= 0.5


def uneven_cover():
    sets = tuple(np.array(rows) for rows in ([0, 1, 2], [0, 1], [2], [3]))
    return nl.Cover(sets, np.array([0.25, 0.75, 0.75, 1]), 1)


def test_cover_bound_averages_risks_by_examples_and_divergences_by_weight():
    risk = (0.75 * 0.1 + 1.5 * 0.2 + 0.75 * 0.0 + 1 * 0.3) / 4
    divergence = (0.25 * 1 + 0.75 * 0 + 0.75 * 2 + 1 * 0.5) / 2.75
    bound = nl.cover_bound([0.1, 0.2, 0, 0.3], [1, 0, 2, 0.5], uneven_cover(), delta=0.5)
    assert nl.binary_kl(risk, bound) == pytest.approx(
        2.75 / 4 * (divergence + math.log(6.75 / (0.5 * 2.75)))
    )


@pytest.mark.parametrize("net", SMALL_NETWORKS[:3] + SMALL_NETWORKS[4:], ids=repr)
def test_moment_averaged_over_a_cover_by_enumeration(net):
    cover = nl.fractional_cover(net)
    _, by_weight, m, total = cover_shares(cover)
    chances, losses = all_losses(net, 0.6, lambda share: share == 1)
    moments = [kl_moment(chances, losses[:, rows], np.ones(len(rows))) for rows in cover.sets]
    assert by_weight @ moments <= (m + total) / total + 1e-9


@pytest.mark.parametrize("power", [1, 2, 3.5])
def test_all_examples_have_smaller_moments_than_one_set_of_an_even_cover(power):
    net = nl.families.bipartite_pairs(4, 3)
    chances, losses = all_losses(net, 0.6, lambda share: share == 1)
    whole = chances @ abs(losses.mean(axis=1) - 0.36) ** power
    for rows in nl.fractional_cover(net).sets:
        assert whole < chances @ abs(losses[:, rows].mean(axis=1) - 0.36) ** power


def test_a_vacuous_bound_is_one_and_is_called_vacuous():
    assert nl.pac_bayes_bound(0.2, math.inf, 10) == nl.square_root_bound(0.2, 50, 10) == 1
    assert nl.catoni_bound(0.2, 50, 10, rate=1) == 1
    certificate = nl.Certificate(0.4, 20, 3, 0.05, nl.pac_bayes_bound(0.4, 20, 3))
    assert certificate.bound == certificate.vote_bound == 1
    assert certificate.is_vacuous
    assert "vacuous" in repr(certificate)
    assert "vacuous" in certificate._repr_html_()


def test_a_certificate_prints_its_bound_rounded_up_and_escapes_its_note():
    certificate = nl.Certificate(0.1, 2, 50, 0.05, 0.2001, "<b>")
    assert "≤ 0.201" in repr(certificate)
    assert "&lt;b&gt;" in certificate._repr_html_()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: nl.pac_bayes_bound(1.5, 1, 10), "empirical_risk"),
        (lambda: nl.pac_bayes_bound(0.1, -1, 10), "divergence"),
        (lambda: nl.pac_bayes_bound(0.1, 1, 0), "effective_size"),
        (lambda: nl.pac_bayes_bound(0.1, 1, 10, delta=2), "delta"),
        (lambda: nl.catoni_bound(0.1, 1, 10, rate=0), "rate"),
        (lambda: nl.chromatic_bound(0.1, 1, 3, 100), "at most n_examples"),
        (lambda: nl.ranking_bound(0.1, 1, 0, 100), "n_positives"),
        (lambda: nl.window_bound(0.1, 1, 100, -1), "radius"),
        (lambda: nl.cover_bound([0], [0], uneven_cover()), "4 sets"),
        (lambda: nl.cover_bound([0], [0], nl.Cover((np.arange(3),), np.ones(1) / 2, 1)), "exactly"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
