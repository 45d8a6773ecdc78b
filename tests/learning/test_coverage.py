"""Each certificate holds in a world whose true risk is known, and fails with a wrong size.

The world has finitely many kinds of example, all equally likely, so a true risk is a plain mean.
"""

import numpy as np
import pytest
from scipy import stats

import netlearn_lite as nl

RNG = np.random.default_rng(0)
X = RNG.normal(size=(60, 2))
Y = X[:, 0] + 0.8 * RNG.normal(size=60) > 0
VOTES = X @ RNG.normal(size=(2, 30)) > 0

OBJECTS, COPIES, REPEATS = 24, 50, 50


def assert_only_the_wrong_size_fails(trial, repeats=REPEATS):
    """``trial(rng)`` says whether the honest bound failed, and whether the wrong one did."""
    rng = np.random.default_rng(1)
    honest, wrong = np.sum([trial(rng) for _ in range(repeats)], axis=0)
    assert honest <= stats.binom.ppf(0.999, repeats, 0.05) < wrong


def assert_coverage_with_copies(fit, features, prepare, objects=OBJECTS, copies=COPIES):
    net = nl.Network([[row // copies] for row in range(objects * copies)])
    structures = prepare(net), prepare(nl.families.disjoint(len(net)))

    def trial(rng):
        rows = np.repeat(rng.integers(60, size=objects), copies)
        models = [fit(features[rows], Y[rows], structure) for structure in structures]
        assert not models[0].certificate.is_vacuous
        return [m.gibbs_losses(features, Y).mean() > m.certificate.bound for m in models]

    assert_only_the_wrong_size_fails(trial)


@pytest.mark.parametrize("weigh", [nl.optimal_weighting, nl.chromatic_weighting])
def test_linear_classifier(weigh):
    assert_coverage_with_copies(nl.fit_classifier, X, weigh)


def test_finite_class():
    assert_coverage_with_copies(nl.fit_finite_class, VOTES, nl.optimal_weighting)


def test_one_posterior_for_each_set():
    assert_coverage_with_copies(nl.fit_per_cover_set, X, nl.fractional_cover, objects=10, copies=25)


def test_learned_prior():
    def fit(features, labels, net):
        return nl.fit_with_learned_prior(features, labels, net, weigh=nl.equal_weighting, rng=0)

    assert_coverage_with_copies(fit, X, lambda net: net)


@pytest.mark.parametrize("kernel_width", [None, 2])
def test_ranker(kernel_width):
    def trial(rng):
        rows = np.r_[rng.choice(np.flatnonzero(Y), 8), rng.choice(np.flatnonzero(~Y), 400)]
        model = nl.fit_ranker(X[rows], Y[rows], kernel_width=kernel_width)
        c, truth = model.certificate, model.gibbs_risk(X, Y)
        return truth > c.bound, truth > nl.pac_bayes_bound(c.empirical_risk, c.divergence, 3200)

    assert_only_the_wrong_size_fails(trial, repeats=80 if kernel_width is None else 40)


def test_windows():
    def windows(before, after):
        return np.column_stack([X[before], X[centre], X[after], np.ones(3600)])

    centre, other = np.divmod(np.arange(3600), 60)
    kinds = windows(centre, centre), windows(other, centre), windows(centre, other)
    counts = [OBJECTS * (COPIES - 2), OBJECTS - 1, OBJECTS - 1]  # inside a run, and at its ends

    def trial(rng):
        rows = np.repeat(rng.integers(60, size=OBJECTS), COPIES)
        for memory in (COPIES - 1, 0):
            model = nl.fit_windowed(X[rows], Y[rows], radius=1, memory=memory)
            risks = [model.classifier.gibbs_losses(kind, Y[centre]).mean() for kind in kinds]
            yield np.average(risks, weights=counts) > model.certificate.bound

    assert_only_the_wrong_size_fails(lambda rng: list(trial(rng)))
